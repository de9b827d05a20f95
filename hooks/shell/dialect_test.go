package shell

import (
	"errors"
	"strings"
	"testing"
)

// programs lists the invocations of some programs, with ? for a word that is not known.
func programs(script *Script, wanted string) string {
	var lines []string
	for _, inv := range script.Invocations {
		if !strings.Contains(" "+wanted+" ", " "+inv.Program+" ") {
			continue
		}
		words := []string{inv.Program}
		for _, arg := range inv.Args {
			if !arg.Known {
				arg.Text = "?"
			}
			words = append(words, arg.Text)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, "; ")
}

func TestPowerShell(t *testing.T) {
	for line, want := range map[string]string{
		`git push --force`:                             "git push --force",
		`& 'C:\Program Files\Git\GIT.EXE' push`:        "git push",
		"git push `\n  --force # why":                  "git push --force",
		`git commit -m "a; git push" -m 'it''s'`:       "git commit -m a; git push -m it's",
		"git commit -m @'\n$(git push)\n'@":            "git commit -m $(git push)",
		`git log --format=%h,%s stash@{0}`:             "git log --format=%h,%s stash@{0}",
		`$b = "main"; git push origin $B`:              "git push origin main",
		`$a, $b = git push`:                            "git push",
		`$out=git push 2>&1`:                           "git push",
		`if($LASTEXITCODE -eq 0){git push}else{ls}`:    "git push",
		`try { git pull } catch { git reset --hard }`:  "git pull; git reset --hard",
		`Write-Host "at $(git rev-parse HEAD)"`:        "git rev-parse HEAD",
		`(git status).Length -gt 0 && git push`:        "git status; git push",
		`1..3 | % { git push }`:                        "git push",
		`@{a = 1; b = git push}`:                       "git push",
		`iex "git push"`:                               "git push",
		`Start-Process git -ArgumentList "push", "-f"`: "git push -f",
		`<# git push #> Write-Output 'git push'`:       "",

		`Remove-Item -Recurse -Force ~`:                          "rm -r -- /home/u",
		`REMOVE-ITEM $env:USERPROFILE\src -r -fo`:                "rm -r -- /home/u/src",
		`ri -Rec:$true -LiteralPath a, "b c" -EA 0`:              "rm -r -- a b c",
		`del -Path:a –Recurse`:                                   "rm -r -- a",
		`Microsoft.PowerShell.Management\Remove-Item a -Recurse`: "rm -r -- a",
		`rm -i -r ~`:                              "rm -r -- /home/u",
		`ri -Path:$HOME -r`:                       "rm -r -- /home/u",
		`ri C:\Users -r`:                          "rm -r -- /Users",
		`Remove-Item @options`:                    "rm -r -- ?",
		`rm -rf ~`:                                "rm -rf /home/u",
		`rd a -Recurse:$false`:                    "rm -- a",
		`Remove-Item -Recurse ~ -WhatIf`:          "",
		`Remove-Item Env:TOKEN`:                   "rm --",
		`Remove-Item src -Recurse -Include *.o`:   "rm -r -- src/**/*.o",
		`Remove-Item (Join-Path $HOME src) -Rec`:  "rm -r -- /home/u/src",
		`gci ~ | Remove-Item -Recurse`:            "rm -r -- /home/u/*",
		`gci -Recurse -Filter *.o | rm`:           "rm -- ./**/*.o",
		`gci | ? { $_.Length } | rm -Recurse`:     "rm -r -- ?",
		`"a", "b" | % { rm $_ -Recurse }`:         "rm -r -- a; rm -r -- b",
		`foreach ($d in "a", "b") { rm -r $d }`:   "rm -r -- a; rm -r -- b",
		`$all = @("a", "b"); Remove-Item -r $all`: "rm -r -- a b",
		`$d = "a"; Remove-Item -r $d`:             "rm -r -- a",
	} {
		script := Analyze(line, Env{Dir: "/w", Home: "/home/u", Dialect: PowerShell})
		if got := programs(script, "git rm"); got != want || script.Err != nil {
			t.Errorf("%s\n got %s (%v)\nwant %s", line, got, script.Err, want)
		}
	}
}

func TestPowerShellFromBash(t *testing.T) {
	script := Analyze(`pwsh -NoProfile -c 'Remove-Item -Recurse ~'`, Env{Dir: "/w", Home: "/home/u"})
	if got := programs(script, "rm"); got != "rm -r -- /home/u" {
		t.Errorf("got %s", got)
	}
}

func TestPowerShellPastItsLimits(t *testing.T) {
	for _, line := range []string{
		strings.Repeat("(", 1000),
		strings.Repeat("rm (", 45),
		strings.Repeat("a ", 1<<20),
		"gci " + strings.Repeat("a", 1<<19) + strings.Repeat("|sort {}", 1<<15),
	} {
		if err := Analyze(line, Env{Dialect: PowerShell}).Err; !errors.Is(err, ErrLimit) {
			t.Errorf("%.10s...: %v", line, err)
		}
	}
}

func TestAGuessedCommand(t *testing.T) {
	for line, want := range map[string]string{
		`Remove-Item -Recurse a`:          "rm -r -- a",
		`X=1 git push`:                    "git push",
		`if ($ok) { git push }`:           "git push",
		`SELECT count(*) FROM t WHERE a'`: "",
	} {
		script := Analyze(line, Env{Dialect: Guessed})
		if got := programs(script, "git rm"); got != want || script.Err != nil {
			t.Errorf("%s\n got %s (%v)\nwant %s", line, got, script.Err, want)
		}
	}
}

// No text is a syntax error in the translation, or the guards would ask about it.
func FuzzPowerShell(f *testing.F) {
	for _, line := range []string{
		`Get-Process | Where-Object { $_.CPU -gt 1 } | Select-Object -First 5 Name, @{n='MB';e={$_.WS / 1MB}}`,
		`[System.IO.File]::ReadAllText("$PWD\a.txt") -split "` + "`n" + `" > $null`,
		`for ($i = 0; $i -lt 3; $i++) { $a[$i] += "x" }; switch -Regex ($x) { '^a' { 1 } default { 2 } }`,
		"function F { param([string]$a = 'x') return $a }\n$t = @\"\n$(F)\n\"@ || & $f @rest",
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		err := Analyze(line, Env{Dir: "/w", Home: "/home/u", Dialect: PowerShell}).Err
		if err != nil && !errors.Is(err, ErrLimit) {
			t.Errorf("%q: %v", line, err)
		}
	})
}
