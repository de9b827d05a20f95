package transcript_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/transcript"
	"github.com/hookharness/harness/hooks"
)

func env() frontend.Env {
	return frontend.Env{Home: "/home/u", Cwd: "/start", Getenv: func(string) string { return "" }}
}

func TestRead(t *testing.T) {
	text := `{"type":"user","cwd":"/a","message":{"content":"fix it"}}
{"type":"assistant","cwd":"/a/b","message":{"content":[{"type":"text","text":"ok"},{"type":"tool_use","name":"Bash","input":{"command":"ls"}},{"type":"tool_use","name":"Write","input":{"file_path":"~/f"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","content":"no prompt"}]}}
{"type":"user","isMeta":true,"message":{"content":"no prompt"}}
{"type":"user","isSidechain":true,"message":{"content":"no prompt"}}
{"type":"user","message":{"content":"<task-notification>no prompt"}}

{"type":"assistant","message":{"content":[{"ty
` + strings.Repeat("x", hooks.MaxEvent+1<<17) + `
{"type":"assistant","message":{"content":7}}
{"type":"session","id":"s","cwd":"/o"}
{"type":"message","message":{"role":"user","content":[{"type":"text","text":"ship it"}]}}
{"type":"message","message":{"role":"user","synthetic":true,"content":"no prompt"}}
{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","name":"bash","arguments":{"command":"make","cwd":"sub"}}]}}
{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","name":"write","arguments":{"path":"xd://ast_edit","content":"{\"paths\":[\"x.go\"]}"}}]}}`
	var got []string
	for line, err := range transcript.Read(strings.NewReader(text), frontend.Session{Env: env()}) {
		if err != nil {
			t.Fatal(err)
		}
		add := func(what string) { got = append(got, fmt.Sprintf("%d %s %s", line.Number, line.Frontend, what)) }
		if line.Err != nil {
			add("damaged")
		}
		if line.Prompt != "" {
			add(line.Prompt)
		}
		for _, e := range line.Calls {
			if e.Command != "" {
				add(e.Command + " in " + e.Dir)
			} else {
				add(e.Tool + " " + e.Files[0].Path)
			}
		}
	}
	want := []string{
		"1 claude fix it", "2 claude ls in /a/b", "2 claude Write /home/u/f", "8  damaged", "9  damaged", "10 claude damaged",
		"12 omp ship it", "14 omp make in /o/sub", "15 omp ast_edit /o/x.go",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLastRequestAcrossChunks(t *testing.T) {
	prompt := func(text string) string { return `{"type":"user","message":{"content":"` + text + `"}}` }
	path := filepath.Join(t.TempDir(), "t.jsonl")
	for _, size := range []int{1, 64<<10 - 80, 64<<10 - 40, 64 << 10, 500 << 10} {
		long := strings.Repeat("x", size)
		for content, want := range map[string]string{
			prompt(long): long,
			prompt("old") + "\n" + prompt(long) + "\n":                  long,
			prompt("old") + "\n" + prompt("new") + "\n" + long:          "new",
			prompt("new") + "\n" + strings.Repeat("{}\n", size/3) + "{": "new",
			long + "\n\n": "",
		} {
			if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			if got := transcript.LastRequest(path, env()); got != want {
				t.Errorf("size %d: got %.20q, want %.20q", size, got, want)
			}
		}
	}
	if got := transcript.LastRequest(filepath.Dir(path), env()); got != "" {
		t.Errorf("a folder gave %q", got)
	}
}
