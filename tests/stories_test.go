package tests

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
)

// TestStories runs the scripts in stories/. Each starts in $WORK with the home
// $WORK/home, harness 1.0.0 on PATH, and 1.1.0 at $NEXT.
func TestStories(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "stories",
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, environ(home)...)
			env.Setenv("NEXT", nextRelease())
			env.Setenv("RELEASE", release())
			env.Values["snapshots"] = map[string]map[string]string{}
			return os.MkdirAll(home, 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "offer": offer, "remedy": remedy, "snapshot": takeSnapshot, "matches": matchesSnapshot,
			"session": session,
		},
	})
}

// exits STATUS PROGRAM ARG... runs a program that must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// offer STATUS COMMAND [SETTINGS] offers a shell command to harness's handler
// in a settings file, as Claude Code would. The command is never run.
func offer(ts *testscript.TestScript, _ bool, args []string) {
	settings := filepath.Join(ts.Getenv("HOME"), ".claude", "settings.json")
	if len(args) > 2 {
		settings = args[2]
	}
	commands := handlersIn(ts, settings, "PreToolUse")
	if len(commands) == 0 {
		ts.Fatalf("%s has no handler of ours", settings)
	}
	event := eventAt(ts, "PreToolUse", args[1])
	exits(ts, false, []string{args[0], "sh", "-c", `printf %s "$1" | sh -c "$2"`, "sh", event, commands[0]})
}

// session STATUS EVENT [COMMAND] sends an event to every handler of ours that Claude Code
// would load here: the user's, and those of the current folder. STATUS is the highest.
func session(ts *testscript.TestScript, _ bool, args []string) {
	commands := handlersIn(ts, filepath.Join(ts.Getenv("HOME"), ".claude", "settings.json"), args[1])
	commands = append(commands, handlersIn(ts, ".claude/settings.local.json", args[1])...)
	const script = `event=$1 worst=0; shift
		for handler; do
			printf %s "$event" | CLAUDE_PROJECT_DIR=$PWD sh -c "$handler"
			status=$?; [ $status -le $worst ] || worst=$status
		done
		exit $worst`
	event := eventAt(ts, args[1], strings.Join(args[2:], " "))
	exits(ts, false, append([]string{args[0], "sh", "-c", script, "sh", event}, commands...))
}

func eventAt(ts *testscript.TestScript, name, command string) string {
	event, err := json.Marshal(map[string]any{
		"hook_event_name": name, "cwd": ts.MkAbs("."),
		"tool_name": "Bash", "tool_input": map[string]string{"command": command},
	})
	ts.Check(err)
	return string(event)
}

// handlersIn lists the commands of ours for an event in a settings file, which need not exist.
func handlersIn(ts *testscript.TestScript, settings, event string) (commands []string) {
	if _, err := os.Stat(ts.MkAbs(settings)); err != nil {
		return nil
	}
	var doc struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(settings)), &doc))
	for _, group := range doc.Hooks[event] {
		for _, handler := range group.Hooks {
			if strings.Contains(handler.Command, "dispatch claude") {
				commands = append(commands, handler.Command)
			}
		}
	}
	return commands
}

var remedyLine = regexp.MustCompile(`(?m)(?:[Rr]un): (.*)$`)

// remedy runs, as printed, the remedy in the last output.
func remedy(ts *testscript.TestScript, _ bool, _ []string) {
	text := ts.ReadFile("stdout")
	var answer struct{ SystemMessage string }
	if json.Unmarshal([]byte(text), &answer) == nil {
		text = answer.SystemMessage
	}
	found := remedyLine.FindStringSubmatch(text)
	if found == nil {
		ts.Fatalf("no remedy in %q", text)
	}
	ts.Check(ts.Exec("sh", "-c", found[1]))
}

func snapshotOf(ts *testscript.TestScript, args []string) (map[string]map[string]string, string, map[string]string) {
	key := strings.Join(args, " ")
	tree, err := snapshot(ts.MkAbs(args[len(args)-1]), args[0] == "-exact")
	ts.Check(err)
	return ts.Value("snapshots").(map[string]map[string]string), key, tree
}

// snapshot [-exact] DIR remembers a folder.
func takeSnapshot(ts *testscript.TestScript, _ bool, args []string) {
	all, key, tree := snapshotOf(ts, args)
	all[key] = tree
}

// matches [-exact] DIR checks that a folder is as remembered.
func matchesSnapshot(ts *testscript.TestScript, neg bool, args []string) {
	all, key, tree := snapshotOf(ts, args)
	if diff := cmp.Diff(all[key], tree); all[key] == nil || (diff != "") != neg {
		ts.Fatalf("%s against its snapshot:\n%s", key, diff)
	}
}
