package bundle

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/hookharness/harness/settings"
)

func teamEnv() Env {
	return Env{
		Home: "/h", Frontends: []string{"claude", "omp"}, Events: []string{"PreToolUse", "Stop"},
		SettingsFiles: []string{"settings.json"}, Adapters: []string{"extensions/guards.js"},
	}
}

// teamFolder writes files, given as path, content, path, content, over a least manifest.
func teamFolder(t testing.TB, files ...string) string {
	dir := t.TempDir()
	files = append([]string{manifestName, "name = 'team'\nversion = '1.2.0'"}, files...)
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// renderFolders renders bundles under a config that starts with text.
func renderFolders(text string, dirs ...string) (*Rendered, error) {
	for _, dir := range dirs {
		text += fmt.Sprintf("\n[[bundle]]\nsource = %q", dir)
	}
	config, err := settings.Parse("/c/config.toml", []byte(text), false)
	if err != nil {
		return nil, err
	}
	s, err := Open(config, teamEnv())
	if err != nil {
		return nil, err
	}
	return s.Render(Target{Frontend: "claude", SkillsDir: "skills"})
}

func wantAll(t *testing.T, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in:\n%v", want, err)
		}
	}
}

func TestTheFaultsOfABundleComeAtOnce(t *testing.T) {
	dir := teamFolder(t, manifestName, `name = "bin"
colour = 1
[[hook]]
name = "a"
on = ["PreToolUs"]
matcher = "(Bash"
run = "hooks/gone.sh"
on_failure = "explode"
[[hook]]
name = "A"
matcher = "Bash(git push *)"
run = "../x.sh"
timeout = 30000
[[hook]]
name = "../b"
run = "builtin"
frontends = ["claud"]
`, proposalName, `{"hooks":{}}`,
		"hooks/crlf.sh", "#!/bin/sh\r\n", "hooks/x", "", "hooks/x.tmpl", "", "hooks/bad.tmpl", "\n{{ if }}",
		"hooks/checks/c", "", "checks/c", "", "hooks/.tmpl", "", "hooks/...tmpl", "",
		"claude/Settings.json.tmpl", "", "claude/hooks/harness/bin/harness", "", "claude/.harness-install.json", "", "omp/extensions", "",
		"claude/skills/S/SKILL.md", "", "skills/s/SKILL.md", "", "skills/lost/notes.md", "", "skills/open/SKILL.md", "---\na: b\n")
	for _, err := range []error{os.Symlink("x", dir+"/hooks/link"), syscall.Mkfifo(dir+"/hooks/pipe", 0o644)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	_, err := Folder(dir, teamEnv())
	wantAll(t, err,
		`harness.toml:1:1: harness uses the name "bin"`, `harness.toml:2:1: unknown key "colour"`,
		`:5:7: unknown event "PreToolUs"; did you mean "PreToolUse"?`, `:6:1: the matcher "(Bash" is not a valid regular`,
		`:7:1: the script "hooks/gone.sh" is missing`, `:8:1: unknown on_failure value`, `:9:3: this hook has no event`,
		`:10:1: the name "A" in the bundle bin clashes with "a"`, `:11:1: the matcher "Bash(git push *)" is a permission rule`,
		`:12:1: the path "../x.sh" escapes`, `:13:1: the timeout is out of range`, `:15:1: "../b" is not a valid name`,
		`:16:1: run = "builtin" is only for`, `:17:14: unknown frontend`, `settings.proposal.json: a proposal cannot have a "hooks"`,
		"hooks/crlf.sh:1: the #! line contains a carriage return", "hooks/x.tmpl: it clashes with", dir+"/hooks/bad.tmpl:2: ",
		"hooks/checks/c: it clashes with", "hooks/.tmpl: without .tmpl", "hooks/...tmpl: without .tmpl",
		"Settings.json.tmpl: it would replace the settings file", "bin/harness: it would be installed at", "install.json: it would be installed at",
		"omp/extensions: it would be installed at", "differ only in case", "skills/lost: it has no SKILL.md", "open/SKILL.md:1: the front matter has no closing",
		"hooks/link: it is a symlink", "hooks/pipe: it is a FIFO")
}

func TestTablesOfAConfigAreExplained(t *testing.T) {
	for text, want := range map[string][]string{
		"[rules]\n'stage.all' = 'ask'": {":2:2: a bundle's harness.toml has [[rule]], not [rules].", "[[policy]]"},
		"[[rules]]":                    {":2:3: a bundle's harness.toml has [[rule]], not [[rules]].", "config.toml"},
		"[rule]\nname = 'a'":           {":2:2: a bundle's harness.toml has [[rule]], not [rule]."},
		"[hooks]\na = false":           {":2:2: a bundle's harness.toml has [[hook]], not [hooks].", "config.toml"},
		"[[hooks]]":                    {":2:3: a bundle's harness.toml has [[hook]], not [[hooks]]."},
		"[hook]\nname = 'a'":           {":2:2: a bundle's harness.toml has [[hook]], not [hook]."},
		"[[hook]]\n[hook]":             {":3:2: a bundle's harness.toml has [[hook]], not [hook]."},
	} {
		_, err := Folder(teamFolder(t, manifestName, "name = 'team'\n"+text), teamEnv())
		wantAll(t, err, want...)
		if err != nil && strings.Contains(err.Error(), "\n") {
			t.Errorf("%q has more than one error:\n%v", text, err)
		}
	}
}

func TestABundlePastTheLimitIsNotRead(t *testing.T) {
	dir := teamFolder(t, "hooks/big", "")
	if err := os.Truncate(dir+"/hooks/big", maxBytes+1); err != nil {
		t.Fatal(err)
	}
	_, err := Folder(dir, teamEnv())
	wantAll(t, err, "1 GiB")
}

func TestBundlesThatCannotCombine(t *testing.T) {
	a := teamFolder(t, proposalName, `{"model": "a", "permissions": {"deny": ["X"]}}`)
	b := teamFolder(t, manifestName, "name = 'b'", proposalName, `{"model": "b", "permissions": {"deny": ["X"]}}`)
	_, err := renderFolders("", a, b)
	wantAll(t, err, `the bundle team proposes model = "a", and the bundle b proposes model = "b"`)
	if _, err := renderFolders(`settings.skip = ['model = "a"']`, a, b); err != nil {
		t.Error(err)
	}
	twin := teamFolder(t, manifestName, "name = 'Team'")
	guard := teamFolder(t, manifestName, "name = 'g'\n[[hook]]\nname = 'guardrail'\non = ['Stop']\nrun = 'hooks/x'", "hooks/x", "")
	_, err = renderFolders("", a, a+"/", twin, guard)
	wantAll(t, err, "is named twice", a+" and "+twin+" are both bundles named", `"guardrail" in the bundle builtin`)
}

func TestTemplates(t *testing.T) {
	const vars = "[vars]\norg = \"it's \\\"a\\\"\"\nn = 3\nlist = ['a', 'b']\nend = '*/'"
	for _, c := range [][3]string{
		{"a", "{{.home}} {{.workspace}} {{.frontend}} {{.vars.org}}", `/h /h/Research claude it's "a"`},
		{"a.sh", "{{shell .vars.org}}", `'it'\''s "a"'`},
		{"a.json", `{"a": "\"{{.vars.org}}", "b": {{.vars.org}}, "n": {{.vars.n}}}`, `{"a": "\"it's \"a\"", "b": "it's \"a\"", "n": 3}`},
		{"a.json", `[{{json .vars.list}}{{range .vars.list}},{{.}}{{end}}]`, `[["a","b"],"a","b"]`},
		{"a.jsonc", "// \"\n/* {{.vars.end}} */ {{.vars.end}}", "// \"\n/* *\\/ */ \"*/\""},
		{"a", "\n{{.vars.nope}}", "a.tmpl:2:7: .vars.nope is not set; add it under [vars]"},
		{"a", `{{index .vars "no-pe"}}`, "a.tmpl:1:2: a variable is not set"},
		{"a", `{{index .vars "no-pe" | shell}}`, "is not set"},
		{"a", "{{.org}}", ".org is not set; a template has .vars.NAME"},
		{"a", "{{range 9999999}}0123456789{{printf `%100d` 0}}{{end}}", "more than 8 MiB"},
		{"a.json", "{ {{.home}} }", "once rendered it is not JSON"},
	} {
		r, err := renderFolders(vars, teamFolder(t, "hooks/"+c[0]+".tmpl", c[1]))
		if err != nil {
			wantAll(t, err, c[2])
		} else if f := r.Files[len(r.Files)-1]; string(f.Data) != c[2] || f.Path != "hooks/harness/team/"+c[0] {
			t.Errorf("%s: got %s at %s, want %s", c[1], f.Data, f.Path, c[2])
		}
	}
}

func TestAnyValueStaysTextInJSON(t *testing.T) {
	b, err := Folder(teamFolder(t, "hooks/a.json.tmpl", `["<{{.v}}>", {{.v}}]`), teamEnv())
	if err != nil {
		t.Fatal(err)
	}
	f, _ := b.lookUp("hooks/a.json.tmpl")
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.String().Draw(t, "v")
		data, err := b.expand(f, map[string]any{"v": v})
		var got []string
		if err != nil || json.Unmarshal(data, &got) != nil || len(got) != 2 || got[0] != "<"+v+">" || got[1] != v {
			t.Fatalf("got %s, %v", data, err)
		}
	})
}

func TestTheVersionGoesIntoAnyFrontMatter(t *testing.T) {
	const line = `harness-version: "1.0"`
	for page, want := range map[string]string{
		"Body":                             "---\nmetadata:\n  " + line + "\n---\nBody",
		"---\r\na: Use: x\r\n---\r\n---\n": "---\r\na: Use: x\r\nmetadata:\r\n  " + line + "\r\n---\r\n---\n",
		"---\nmetadata:\n    by: me # c\na: Use: x\n---\n": "---\nmetadata:\n    by: me # c\n    " + line + "\na: Use: x\n---\n",
		"---\nmetadata:\n  harness-version: old\n---\n":    "---\nmetadata:\n  " + line + "\n---\n",
		"---\nmetadata: {by: me}\n---\n":                   "---\nmetadata: {by: me, " + line + "}\n---\n",
		"---\nmetadata:\n---\n":                            "---\nmetadata:\n  " + line + "\n---\n",
	} {
		if got, err := withVersion([]byte(page), "1.0"); err != nil || string(got) != want {
			t.Errorf("%q:\n got %q, %v\nwant %q", page, got, err, want)
		}
	}
}

func BenchmarkFolder(b *testing.B) {
	var files []string
	for i := range 10_000 {
		files = append(files, fmt.Sprintf("hooks/%d/%d.sh", i/100, i), strings.Repeat(fmt.Sprintln(i), 100))
	}
	dir := teamFolder(b, files...)
	for b.Loop() {
		if _, err := renderFolders("", dir); err != nil {
			b.Fatal(err)
		}
	}
}
