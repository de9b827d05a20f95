package pi_test

import (
	"strings"
	"testing"

	"github.com/hookharness/harness/adapters/frontend"
	at "github.com/hookharness/harness/adapters/internal/adaptertest"
	"github.com/hookharness/harness/adapters/transcript"
	"github.com/hookharness/harness/hooks"
)

func TestDecodeRecorded(t *testing.T) {
	at.Recorded(t, f, map[string]string{
		"agent-before-settle":     "Stop",
		"input":                   "UserPromptSubmit go",
		"result-bash":             `PostToolUse Bash "touch marker" in .`,
		"session-start":           "SessionStart startup",
		"session-start-new":       "SessionStart clear",
		"session-start-reload":    "SessionStart resume",
		"tool-bash":               `PreToolUse Bash "touch marker" in .`,
		"tool-bash-from-codemode": `PreToolUse Bash "touch nested" in .`,
		"tool-bash-unknown-keys":  `PreToolUse Bash "pwd" in .`,
		"tool-codemode":           "PreToolUse codemode",
		"tool-edit":               "PreToolUse Edit write:./a.txt",
		"tool-find":               "PreToolUse Glob",
		"tool-grep":               "PreToolUse Grep read:.",
		"tool-ls":                 "PreToolUse LS",
		"tool-mcp":                "PreToolUse mcp__my_srv__put_note",
		"tool-read":               "PreToolUse Read read:./a.txt",
		"tool-write":              "PreToolUse Write write:./a.txt",
		"tool-write-at-path":      "PreToolUse Write write:./at.txt",
		"tool-write-file-url":     "PreToolUse Write write:./url.txt",
		"tool-write-tilde":        "PreToolUse Write write:/home/user/work/app/tilde.txt",
	})
}

func FuzzDecode(fuzz *testing.F) { at.FuzzDecode(fuzz, f) }

func decodeCall(tool, input string) *hooks.Event {
	event := `{"type":"tool_call","toolName":"` + tool + `","input":` + input + `}`
	return f.Decode([]byte(`{"ctx":{"cwd":"/r"},"event":`+event+`}`), at.Env("/h", nil))
}

func TestAnEditLooksAtTheFileAsItWas(t *testing.T) {
	e := decodeCall("edit", `{"path":"f","edits":[{"oldText":"bc","newText":"a"},{"oldText":"a","newText":"bc"}]}`)
	for old, want := range map[string]string{"a bc\n": "bc a\n", "a a bc": "", "a": "", "a bc\r\n": ""} {
		got, known := e.Files[0].Result(old)
		if got != want || known != (want != "") {
			t.Errorf("%q became %q, known %v", old, got, known)
		}
	}
}

func TestARewriteComesBackInPisTerms(t *testing.T) {
	for _, c := range []struct{ tool, input string }{
		{"bash", `{"command":"ls","timeout":5}`},
		{"powershell", `{"command":"ls"}`},
		{"write", `{"content":"x","path":"/r/f"}`},
		{"edit", `{"edits":[{"newText":"b","oldText":"a"}],"path":"/r/f"}`},
		{"edit", `{"edits":[{"newText":"b","oldText":"a"},{"newText":"d","oldText":"c"}],"path":"/r/f"}`},
		{"find", `{"pattern":"*.go"}`},
		{"mcp__srv__putNote", `{"text":"x"}`},
	} {
		e := decodeCall(c.tool, c.input)
		got := string(f.Encode(e, hooks.Answer{Input: e.Input}).Stdout)
		if got != `{"input":`+c.input+"}\n" {
			t.Errorf("%s %s came back as %s", c.tool, c.input, got)
		}
	}
}

func TestEachTranscriptGoesToItsWriter(t *testing.T) {
	const header = `{"type":"session","version":3,"id":"s","cwd":"/r"}`
	const call = `{"type":"message","message":{"role":"assistant","content":[` +
		`{"type":"toolCall","name":"bash","arguments":{"command":"ls","cwd":"sub"}}]}}`
	text := strings.Join([]string{
		header, `{"type":"model_change","provider":"mock","modelId":"m"}`, call,
		header, `{"type":"model_change","model":"mock/m"}`, call,
	}, "\n")
	var got []string
	for line, err := range transcript.Read(strings.NewReader(text), frontend.Session{Env: at.Env("/h", nil)}) {
		at.Must(t, err)
		for _, e := range line.Calls {
			got = append(got, line.Frontend+" in "+e.Dir)
		}
	}
	if strings.Join(got, ", ") != "pi in /r, omp in /r/sub" {
		t.Errorf("got %q", got)
	}
}
