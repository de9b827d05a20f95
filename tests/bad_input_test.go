package tests

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func shellEvent(command string) string {
	event, _ := json.Marshal(map[string]any{"tool_name": "Bash", "tool_input": map[string]string{"command": command}})
	return string(event)
}

// weighFlag makes the test binary a launcher. A child's peak memory starts at
// that of its parent, so the tests, which hold large inputs, cannot measure it.
const weighFlag = "-weigh"

// weigh runs a program, and returns its exit status, or 99 if it needed more than 256 MiB.
func weigh(argv []string) int {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		panic(err)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
	if runtime.GOOS == "darwin" { // which counts bytes
		peak >>= 10
	}
	if peak > 256 {
		fmt.Printf("it needed %d MiB", peak)
		return 99
	}
	return cmd.ProcessState.ExitCode()
}

// answerOf runs one hook, and returns its decision.
func answerOf(t *testing.T, hook, input string) string {
	t.Helper()
	w := newWorld(t)
	self, err := os.Executable()
	w.check(err)
	switch r := w.using(self).pipe(input, weighFlag, release(), "hook", hook); {
	case r == (result{}):
		return "pass"
	case r.status == 0 && strings.Contains(r.stdout, `"permissionDecision":"ask"`):
		return "ask"
	case r.status == 1 && strings.HasPrefix(r.stderr, hook):
		return "error"
	case r.status == 2 && strings.HasPrefix(r.stderr, hook):
		return "deny"
	default:
		return fmt.Sprintf("exit %d: %.500s%.500s", r.status, r.stdout, r.stderr)
	}
}

func TestUnreadableInputGetsTheFailurePolicy(t *testing.T) {
	t.Parallel()
	policies := map[string]string{
		"no-blind-stage": "pass", "no-shell-file-write": "pass", "sandbox-semantics": "pass", "gh-api-writes": "pass",
		"worktree-containment": "pass", "prompt-log": "pass", "cc-status": "pass",
		"guardrail": "ask", "rm-scope": "ask", "directory-scope": "ask", "worktree": "error",
	}
	inputs := map[string]string{
		"empty":          "",
		"not JSON":       "rm -rf x",
		"wrong types":    `{"cwd":1,"tool_input":{"command":["rm"],"path":2}}`,
		"invalid UTF-8":  "{\"tool_input\":\xff\xfe rm}",
		"over 32 MiB":    shellEvent("rm " + strings.Repeat("x", 33<<20)),
		"30 MiB":         shellEvent(strings.Repeat("rm x;", 6<<20)),
		"1 MB of (":      shellEvent(strings.Repeat("(", 1<<20) + "rm x"),
		"200,000 stages": shellEvent(strings.Repeat("cat | ", 200_000) + "rm x"),
	}
	for name, input := range inputs {
		for hook, want := range policies {
			if got := answerOf(t, hook, input); got != want {
				t.Errorf("%s on %s: %s, want %s", hook, name, got, want)
			}
		}
	}
}

func TestAwkwardInputIsStillJudged(t *testing.T) {
	t.Parallel()
	for name, input := range map[string]string{
		"a BOM":                   "\ufeff" + shellEvent("git add -A"),
		"invalid UTF-8 in a word": "{\"tool_input\":{\"command\":\"echo \xff; git add -A\"}}",
		"a 1 MB heredoc":          shellEvent("cat <<EOF\n" + strings.Repeat("(((( rm\n", 1<<17) + "EOF\ngit add -A"),
		"30 MiB beside it":        `{"tool_input":{"description":"` + strings.Repeat("x", 30<<20) + `","command":"git add -A"}}`,
	} {
		if got := answerOf(t, "no-blind-stage", input); got != "deny" {
			t.Errorf("%s: %s, want deny", name, got)
		}
	}
}
