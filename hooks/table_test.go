package hooks

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestMatchers(t *testing.T) {
	tools := []string{"Bash", "Edit", "NotebookEdit", "mcp__srv__get"}
	all := strings.Join(tools, " ")
	for matcher, want := range map[string]string{
		"": all, "*": all, ".*": all,
		"Edit": "Edit", "Bash|Edit": "Bash Edit", "Bash, Edit": "Bash Edit",
		"bash": "", "Bas": "", "mcp__srv": "",
		"as.": "Bash", "^Edit$": "Edit", "Edit.*": "Edit NotebookEdit", "Bas|mcp__srv__.*": "Bash mcp__srv__get",
		"Bash,mcp.*": "", "Bash(": "", "Bash(touch *)": "",
	} {
		h := Hook{On: []string{PreToolUse}, Matcher: matcher}
		got := slices.DeleteFunc(slices.Clone(tools), func(tool string) bool { return !h.Matches(&Event{Name: PreToolUse, Tool: tool}) })
		if strings.Join(got, " ") != want {
			t.Errorf("%q takes %v, want %s", matcher, got, want)
		}
	}
}

func TestWhatAMatcherIsHeldAgainst(t *testing.T) {
	resumed := Event{Name: SessionStart, Fields: Object{"source": []byte(`"resume"`)}}
	for _, c := range []struct {
		matcher string
		event   Event
		want    bool
	}{
		{"^Bash$", Event{Name: PreToolUse, Tool: "Monitor", Command: "ls"}, true},
		{"Monitor", Event{Name: PreToolUse, Tool: "Monitor", Command: "ls"}, true},
		{"Edit", Event{Name: PreToolUse, Err: errors.New("unreadable")}, true},
		{"Task", Event{Name: PreToolUse, Tool: "Agent"}, true},
		{"^Task$", Event{Name: PreToolUse, Tool: "Agent"}, true},
		{"Agent", Event{Name: PreToolUse, Tool: "Task"}, true},
		{"KillShell", Event{Name: PreToolUse, Tool: "TaskStop"}, true},
		{"Task", Event{Name: PreToolUse, Tool: "TaskStop"}, false},
		{"Bash", Event{Name: PreSkillShellCommand, Tool: "Bash", Command: "ls"}, true},
		{"PowerShell", Event{Name: PreSkillShellCommand, Tool: "Bash", Command: "ls"}, false},
		{"Edit", Event{Name: PreSkillShellCommand, Tool: "Bash", Command: "ls"}, false},
		{"resume", resumed, true},
		{"startup", resumed, false},
		{"ignored", Event{Name: Stop}, true},
		{"", Event{Name: PostToolUse}, false},
	} {
		if h := (Hook{On: []string{PreToolUse, SessionStart, Stop}, Matcher: c.matcher}); h.Matches(&c.event) != c.want {
			t.Errorf("%q on %+v is not %t", c.matcher, c.event, c.want)
		}
	}
}

func TestReadTable(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, TablePath)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), syscall.Mkfifo(path, 0o644)); err != nil {
		t.Fatal(err)
	}
	read := func(text string) (*Table, error) {
		if err := errors.Join(os.Remove(path), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
		return ReadTable(root)
	}
	if _, err := ReadTable(root); err == nil {
		t.Error("a FIFO was read")
	}
	for _, text := range []string{"", "null", `{"format":2}`, `{"format":1,"rules":{"r":"maybe"}}`} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: %v", text, err)
		}
	}
	table, err := read(`{"format":1,"hooks":[{"on":["A","B"],"timeout":0.5},{"on":["B"]}]}`)
	if err != nil || !slices.Equal(table.Events(), []string{"A", "B"}) || table.Deadline("A") != time.Second/2 || table.Deadline("B") != defaultTimeout {
		t.Errorf("read %+v, %v", table, err)
	}
}

func TestAnEventAsAScriptReadsIt(t *testing.T) {
	e := Event{Name: PreToolUse, Cwd: "/w", Tool: "Bash", Input: Object{}, Fields: Object{"x": []byte("true")}}
	e.Input.Set("command", "a && b")
	const want = `{"cwd":"/w","hook_event_name":"PreToolUse","session_id":"","tool_input":{"command":"a && b"},"tool_name":"Bash","transcript_path":"","x":true}` + "\n"
	if got := string(e.JSON()); got != want {
		t.Errorf("got %s", got)
	}
}
