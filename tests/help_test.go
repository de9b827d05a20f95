package tests

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// offers returns what completion offers for the last word of a line.
func (w world) offers(line string) (names []string) {
	w.t.Helper()
	for offer := range strings.Lines(w.must(append([]string{"__completeNoDesc"}, strings.Split(line, " ")...)...)) {
		if !strings.HasPrefix(offer, ":") {
			names = append(names, strings.TrimSpace(offer))
		}
	}
	return names
}

// helps returns the help of a command and of all below it, by their words after "harness".
func (w world) helps(command string, into map[string]string) map[string]string {
	help := w.must(strings.Fields(command + "--help")...)
	if into[command] = help; strings.Contains(help, "[command] --help") {
		for _, sub := range w.offers(command) {
			w.helps(command+sub+" ", into)
		}
	}
	return into
}

func tooWide(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return utf8.RuneCountInString(line) <= 80 })
}

func TestEveryHelpHasAnExampleAndFits(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	helps := w.helps("dispatch ", w.helps("", map[string]string{}))
	if helps["completion fish "] == "" || helps["bundle add "] == "" {
		t.Fatal("the subcommands were not found")
	}
	for command, help := range helps {
		_, examples, _ := strings.Cut(help, "\nExamples:\n")
		if examples, _, _ = strings.Cut(examples, "\n\n"); !strings.Contains(examples, strings.TrimSpace("harness "+command)) {
			t.Errorf("harness %s--help has no example of it", command)
		}
		for _, line := range tooWide(help) {
			t.Errorf("harness %s--help is too wide: %s", command, line)
		}
	}
}

func TestTheManualHasEveryCommandAndFlag(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	page, err := os.ReadFile("../docs/commands.md")
	w.check(err)
	var all string
	flag := regexp.MustCompile(`--[a-z][a-z-]+`)
	documented := flag.FindAllString(strings.ReplaceAll(string(page), "diff --git a/", ""), -1) // a patch has that line
	for command, help := range w.helps("", map[string]string{}) {
		all += help
		if !regexp.MustCompile("`" + strings.Join(strings.Fields(command), ` [a-z\\|]*`)).Match(page) {
			t.Errorf("the page lacks harness %s", command)
		}
		_, flags, _ := strings.Cut(help, "\nFlags:")
		for _, name := range flag.FindAllString(flags, -1) {
			if !slices.Contains(documented, name) {
				t.Errorf("the page lacks harness %s%s", command, name)
			}
		}
	}
	for _, name := range documented {
		if !strings.Contains(all, name+" ") {
			t.Errorf("no command has %s", name)
		}
	}
}

func TestCompletionOffersNames(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.must("bundle", "new", "team")
	w.must("bundle", "add", "team")
	for line, want := range map[string]string{
		"hook ": "no-prod", "test guardrail ": "rm-scope", "log --hook ": "notes-have-titles", "replay --hook ": "guardrail",
		"state get --owner ": "notes-have-titles", "log --rule ": "stage.all", "log --decision ask,": "ask,deny",
		"status --frontend ": "omp", "install --frontend claude,": "claude,opencode", "dispatch ": "claude",
		"init --preset ": "strict", "replay --preset ": "strict", "replay --threshold ": "destructive=",
		"bundle update ": "team", "bundle remove ": "team", "trajectory --events ": "PreCommandInvoke", "help bundle ": "add",
	} {
		if got := w.offers(line); !slices.Contains(got, want) {
			t.Errorf("%q offers %v, without %s", line, got, want)
		}
	}
	for line, unwanted := range map[string]string{
		"hook guardrail ": "rm-scope", "test guardrail ": "guardrail", "replay --hook ": "no-prod", "status --frontend omp,": "omp,omp",
	} {
		if slices.Contains(w.offers(line), unwanted) {
			t.Errorf("%q offers %s", line, unwanted)
		}
	}
	if w.write(configFile, "broken"); !slices.Contains(w.offers("hook "), "guardrail") {
		t.Error("a broken config hides the built-in hooks")
	}
}

func TestAMistakeGetsTheNextStep(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, c := range []struct {
		line, want string
		status     int
	}{
		{"instal", `mean "install"?`, 2},
		{"instal --apply", `mean "install"?`, 2},
		{"upgrade", `mean "install"?`, 2},
		{"version", `mean "--version"?`, 2},
		{"frobnicate", "see harness --help", 2},
		{"help stauts", `mean "status"?`, 2},
		{"bundle ad x --ref v1", `mean "add"?`, 2},
		{"state lst", `mean "list"?`, 2},
		{"completion bsh", `mean "bash"?`, 2},
		{"install --aply", `mean "--apply"?`, 2},
		{"install -apply", `mean "--apply"?`, 2},
		{"install apply", `mean "--apply"?`, 2},
		{"install omp", `mean "--frontend omp"?`, 2},
		{"install --frobnicate", "see harness install --help", 2},
		{"status --frontend cluade", `mean "claude"?`, 2},
		{"init --preset strcit", `mean "strict"?`, 2},
		{"test no-blind", `mean "no-blind-stage"?`, 2},
		{"replay --hook gaurdrail", `mean "guardrail"?`, 2},
		{"log --hook gaurdrail", `mean "guardrail"?`, 2},
		{"log --rule stage.al", `mean "stage.all"?`, 2},
		{"log --rule guardrail", "use --hook", 2},
		{"log -n x", "takes a whole number", 2},
		{"explain git status", "in quotes", 2},
		{"explain git add -A", "in quotes", 2},
		{"state set", "the key is missing", 2},
		{"hook gaurdrail", `mean "guardrail"?`, 1},
		{"hook guardrail --confg x", `mean "--config"?`, 1},
		{"dispatch cluade", `mean "claude"?`, 1},
		{"session-start --fronted omp", `mean "--frontend"?`, 0},
	} {
		if r := w.run(strings.Fields(c.line)...); r.status != c.status || r.stdout != "" || !strings.Contains(r.stderr, c.want) {
			t.Errorf("%s: want exit %d and %s, got %+v", c.line, c.status, c.want, r)
		}
	}
}

func TestTheLogSelectsAHookThatIsGone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(".local/state/harness/decisions.jsonl",
		`{"time":"2026-01-31T12:00:00Z","decision":"deny","verdicts":[{"hook":"retired","rule":"old.rule","decision":"deny"}]}`+"\n")
	if out := w.must("log", "--hook", "retired", "--rule", "old.rule"); !strings.Contains(out, "retired") {
		t.Errorf("got %s", out)
	}
}

func TestEveryReportHasJSON(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.must("bundle", "new", "team")
	w.write(claudeSettings, `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}`)
	for _, line := range []string{
		"bundle import mine", "bundle add team", "bundle list", "bundle update", "bundle remove team", "diff", "install --apply",
		"status", "doctor", "history", "rollback", "uninstall", "explain ls", "log", "replay -", "test no-blind-stage",
	} {
		var object map[string]any
		r := w.pipe(`{"command":"ls"}`, strings.Fields(line+" --json")...)
		if err := json.Unmarshal([]byte(r.stdout), &object); err != nil || r.status > 1 {
			t.Errorf("%s --json: %v: %+v", line, err, r)
		}
	}
}

func TestAMistakenCommandGetsAFittingSuggestion(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for typed, meant := range map[string]string{
		"list": "bundle list", "ls": "bundle list", "add": "bundle add", "update": "install", "tset": "test",
	} {
		wantText(t, "the error for "+typed, w.run(typed).stderr, `did you mean "`+meant+`"?`)
	}
}
