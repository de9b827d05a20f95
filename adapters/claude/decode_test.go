package claude

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
)

// envAt returns an environment with only the given pairs of name and value.
func envAt(home, cwd string, pairs ...string) frontend.Env {
	vars := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		vars[pairs[i]] = pairs[i+1]
	}
	return frontend.Env{Home: home, Cwd: cwd, Getenv: func(name string) string { return vars[name] }}
}

func decode(data []byte) *hooks.Event { return Frontend{}.Decode(data, envAt("/h", "/w")) }

// recorded returns the payloads that Claude Code sent, by "EVENT-variant".
func recorded(t testing.TB) map[string][]byte {
	paths, _ := filepath.Glob("testdata/*.json")
	if len(paths) == 0 {
		t.Fatal("no recorded payloads")
	}
	payloads := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		payloads[strings.TrimSuffix(filepath.Base(path), ".json")] = data
	}
	return payloads
}

// summary words what guards read of an event. Files start out as "hello\n".
func summary(e *hooks.Event) string {
	text := e.Name + "/" + e.Tool
	if e.Command != "" {
		text += fmt.Sprintf(" %q in %s", e.Command, e.Dir)
	}
	for _, op := range e.Files {
		text += fmt.Sprintf(" %s %s", op.Action, op.Path)
		if op.Result != nil {
			after, known := op.Result("hello\n")
			text += fmt.Sprintf(" %q %v", after, known)
		}
	}
	if e.MCP {
		text += " mcp"
	}
	if e.Err != nil {
		text += " error: " + e.Err.Error()
	}
	return text
}

func TestDecodeRecordedCalls(t *testing.T) {
	payloads := recorded(t)
	for name, want := range map[string]string{
		"PreToolUse-Bash":          `PreToolUse/Bash "touch m" in /home/user/project`,
		"PreToolUse-Monitor":       `PreToolUse/Monitor "touch m" in /home/user/project`,
		"PreToolUse-Write":         `PreToolUse/Write write /home/user/project/b.txt "one\n" true`,
		"PreToolUse-Edit":          `PreToolUse/Edit write /home/user/project/a.txt "bye\n" true`,
		"PreToolUse-Read":          `PreToolUse/Read read /home/user/project/a.txt`,
		"PreToolUse-EnterWorktree": `PreToolUse/EnterWorktree`,
		"SessionStart":             `SessionStart/`,

		"PreToolUse-mcp__ccd_directory__change_directory": `PreToolUse/mcp__ccd_directory__change_directory mcp`,
	} {
		if got := summary(decode(payloads[name])); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestSampleGivesBackEveryRecordedPayload(t *testing.T) {
	for name, data := range recorded(t) {
		e := decode(data)
		if event, _, _ := strings.Cut(name, "-"); e.Err != nil || e.Name != event || !bytes.Equal(e.JSON(), data) {
			t.Errorf("%s: decoded as %s", name, summary(e))
		}
		sample, ok := Frontend{}.Sample(e)
		if !ok {
			t.Fatalf("%s: no sample", name)
		}
		if diff := cmp.Diff(parsed(t, data), parsed(t, sample)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	if _, ok := (Frontend{}).Sample(&hooks.Event{Name: "NoSuchEvent"}); ok {
		t.Error("got a sample of an unknown event")
	}
}

func parsed(t testing.TB, data []byte) (o object) {
	t.Helper()
	if err := json.Unmarshal(data, &o); err != nil {
		t.Fatalf("%v: %s", err, data)
	}
	return o
}

func TestDecodeBareAndBrokenPayloads(t *testing.T) {
	for _, c := range [][2]string{
		{`{"tool_input":{"command":"ls"}}`, `/Bash "ls" in /w`},
		{"\ufeff" + `{"cwd":"sub","tool_input":{"command":"l\u0073"}}`, `/Bash "ls" in /w/sub`},
		{`{"tool_input":{"command":"a","command":"b"},"cwd":null}`, `/Bash "b" in /w`},
		{`{}`, `/`},
		{`{"tool_name":"mcp__s__t","tool_input":{"command":"ls"}}`, `/mcp__s__t "ls" in /w mcp`},
		{`{"tool_name":"Read","tool_input":{"file_path":"~/a/../b"}}`, `/Read read /h/b`},
		{`{"tool_name":"Grep","tool_input":{"path":"src"}}`, `/Grep read /w/src`},
		{`{"tool_name":"Write","tool_input":{}}`, `/Write`},
		{`{"tool_name":"NotebookEdit","tool_input":{"notebook_path":"n"}}`, `/NotebookEdit write /w/n`},
		{
			`{"tool_name":"MultiEdit","tool_input":{"file_path":"a","edits":[{"old_string":"l","new_string":"L","replace_all":true},{"old_string":"eL","new_string":""}]}}`,
			`/MultiEdit write /w/a "hLo\n" true`,
		},
		{``, `PreToolUse/ error: the event is empty`},
		{`[]`, `PreToolUse/ error: the event is not a JSON object`},
		{`{"tool_input":{"command":["ls"]}}`, `PreToolUse/Bash error: command is not a string`},
		{`{"hook_event_name":"Stop","cwd":1}`, `Stop/ error: cwd is not a string`},
		{`{"hook_event_name":"Stop",`, `Stop/ error: the event is not JSON: unexpected end of JSON input at byte 26`},
	} {
		if got := summary(decode([]byte(c[0]))); got != c[1] {
			t.Errorf("%s: got %s, want %s", c[0], got, c[1])
		}
	}
}

func largeWrite(size int) []byte {
	const line = `0123456789 \"quoted\" 0123456789 0123456789 0123456789 0123456\n`
	return []byte(`{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"file_path":"a","content":"` +
		strings.Repeat(line, size/len(line)) + `"}}`)
}

func TestDecodeOfALargeEventTakesLittleMemory(t *testing.T) {
	data := largeWrite(30 << 20)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	e := decode(data)
	runtime.ReadMemStats(&after)
	if e.Err != nil || len(e.Files) != 1 {
		t.Fatalf("got %d files and error %v", len(e.Files), e.Err)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > uint64(len(data))*5/2 {
		t.Errorf("allocated %d MiB", used>>20)
	}
}

func BenchmarkDecode30MiB(b *testing.B) {
	data := largeWrite(30 << 20)
	b.ReportAllocs()
	for b.Loop() {
		decode(data)
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range recorded(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		e := decode(data)
		if !filepath.IsAbs(e.Cwd) || e.Err != nil && e.Name == "" || e.Err == nil && !json.Valid(e.JSON()) {
			t.Fatalf("in %q: %s", e.Cwd, summary(e))
		}
		for _, op := range e.Files {
			if !filepath.IsAbs(op.Path) || op.Path != filepath.Clean(op.Path) {
				t.Fatal(summary(e))
			}
		}
	})
}
