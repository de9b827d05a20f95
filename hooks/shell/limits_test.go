package shell

import (
	"errors"
	"runtime"
	"strings"
	"testing"
)

const megabyte = 1 << 20

func fill(unit string) string { return strings.Repeat(unit, megabyte/len(unit)) }

func nest(opening, closing string, levels int) string {
	return strings.Repeat(opening, levels) + "p" + strings.Repeat(closing, levels)
}

// measured fails the test if the analysis allocates more than 256 MiB in all.
func measured(t *testing.T, command string) *Script {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	script := Analyze(command, testEnv())
	runtime.ReadMemStats(&after)
	if used := (after.TotalAlloc - before.TotalAlloc) / megabyte; used > 256 {
		t.Errorf("allocated %d MiB", used)
	}
	return script
}

func TestLimitsKeepEarlierStatements(t *testing.T) {
	for name, command := range map[string]string{
		"parentheses":       fill("("),
		"subshells":         fill("( "),
		"substitutions":     fill("$("),
		"ifs":               fill("if "),
		"defaults":          fill("${a:-"),
		"negations":         "[[ " + fill("! "),
		"pipeline":          strings.Repeat("a | ", 200_000) + "a",
		"and list":          strings.Repeat("a && ", 200_000) + "a",
		"statements":        fill("a;"),
		"arguments":         "a" + strings.Repeat(fill(" a"), 3),
		"sum":               "((" + strings.Repeat("1+", 50_000) + "1))",
		"wrappers":          strings.Repeat("env ", 10_000) + "a",
		"evals":             strings.Repeat("eval ", 10_000) + "a",
		"eval of itself":    `x='eval "$x"'; eval "$x"`,
		"brace product":     "a " + strings.Repeat("{a,b}", 64),
		"brace range":       "a {-9223372036854775807..9223372036854775807}",
		"open braces":       "a " + fill("{"),
		"variable doubling": "x=ab" + strings.Repeat("; x=$x$x", 64),
		"array doubling":    "x=(a)" + strings.Repeat(`; x+=("${x[@]}")`, 64),
		"split doubling":    "x='" + fill("a ") + "'; a $x $x",
		"call doubling":     "a(){ p;p;p;p;p;p;p;p; }; b(){ a;a;a;a;a;a;a;a; }; c(){ b;b;b;b;b;b;b;b; }; d(){ c;c;c;c;c;c;c;c; }; d;d;d;d;d",
		"changing loops":    nest("while t; do x=$x.; cd a; ", "; done", 60),
		"one long word":     "a " + strings.Repeat("a", 30*megabyte),
		"many lines":        strings.Repeat("echo hello\n", 3*megabyte),
		"redirections":      "a" + fill(" >a"),
		"NUL bytes":         strings.Repeat("\x00", 30*megabyte) + "a",
		"invalid bytes":     strings.Repeat("\xff", 30*megabyte),
		"101 levels":        nest("$(", ")", 101),
	} {
		t.Run(name, func(t *testing.T) {
			script := measured(t, "first\n"+command)
			if !errors.Is(script.Err, ErrLimit) {
				t.Errorf("got error %v, want a limit", script.Err)
			}
			if len(script.Invocations) == 0 || script.Invocations[0].Program != "first" {
				t.Error("the statement before the limit is lost")
			}
		})
	}
}

func TestLargeHonestCommands(t *testing.T) {
	for name, command := range map[string]string{
		"quoted heredoc":   "cat >f <<'E'\n" + fill("if (a(b) { $(x) | y\n") + "E\np",
		"unquoted heredoc": "cat >f <<E\n" + fill("a line of (text) that names the variable $HOME\n") + "E\np",
		"long argument":    "p '" + fill("a b\n") + "'",
		"many statements":  strings.Repeat("x=1; cd a && b $x\n", 1000) + "p",
		"100 levels":       nest("$(", ")", 100),
		"100 blocks":       nest("{ ", "; }", 100),
	} {
		t.Run(name, func(t *testing.T) {
			script := measured(t, command)
			if script.Err != nil || !strings.Contains("; "+commands(script), "; p") {
				t.Errorf("p is not among %d commands; error: %v", len(script.Invocations), script.Err)
			}
		})
	}
}

func TestRepeatedLettersDoNotHideAnOption(t *testing.T) {
	inv := last(t, "rm"+strings.Repeat(" -"+strings.Repeat("f", 30), 30_000)+" -fr a", "rm")
	if opts := (Syntax{}).Parse(inv.Args); !opts.Has("-r") || len(opts.List) != maxRepeats+1 {
		t.Errorf("got %d options; -r among them: %v", len(opts.List), opts.Has("-r"))
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, seed := range []string{
		`cd a; for f in {1..3} *.o; do sudo rm -rf "${X:-$f}"/* 2>&1 >>log; done`,
		"f() { local x=(a b); shift; eval \"${x[@]}\" $@; }; f <<-E | sh -s\n\t$(pwd) `a`\nE",
		`find . -name x -exec sh -c 'sed -i "" p $1' _ {} + | xargs -I% git -C % add ${a%%.*}`,
		`printf '%s %b\n' $'\x41' ~/a | env -S 'python3 -c "open(\"a\",\"w\")"'; trap 'popd' 0`,
		`while read -r a; do case $a in @(b)) pushd $(mktemp -d);; esac; ((i++)); [[ -n $a ]] || break; done < <(ls)`,
		`rsync -a --delete a ${(f)b} && curl -O u; declare -x "a=b" c+=d; dd of=$c; time coproc a`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		script := Analyze(command, testEnv())
		if errors.Is(script.Err, errInternal) {
			t.Fatal(script.Err)
		}
		for _, inv := range script.Invocations[:min(50, len(script.Invocations))] {
			inv.Effects()
			inv.Git()
			inv.ScriptFile()
			for _, arg := range inv.Args[:min(50, len(inv.Args))] {
				inv.InTemp(arg)
				arg.Pattern(inv.Dir)
				for _, path := range inv.Paths(arg) {
					if path[0] != '/' {
						t.Errorf("%q is not absolute", path)
					}
				}
			}
		}
		if word := sanitize(command); !strings.Contains(word, "\r") && len(word) < megabyte {
			quoted := Analyze("p "+Quote(word), Env{}).Invocations
			if len(quoted) != 1 || len(quoted[0].Args) != 1 || !quoted[0].Args[0].Is(word) {
				t.Errorf("%q does not survive quoting", word)
			}
		}
	})
}

func BenchmarkAnalyze(b *testing.B) {
	env := testEnv()
	for name, command := range map[string]string{
		"short":   "git status",
		"typical": `cd src && go test ./... 2>&1 | tail -n 30; out=$(mktemp); grep -rn "TODO" . > "$out"`,
		"heredoc": "cat > f <<'E'\n" + fill("a line of text\n") + "E",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Analyze(command, env)
			}
		})
	}
}
