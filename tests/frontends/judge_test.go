//go:build frontends && linux

package frontends_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

// TestClaudeIsTheJudge installs the config of the manual. The session and its
// judge are both the real Claude Code, each with a model of its own.
func TestClaudeIsTheJudge(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Claude)
	url, requests := judgeModel(t)
	programs, _ := filepath.Glob(os.Getenv("HARNESS_TEST_MODULES") + "/@anthropic-ai/claude-code-linux-*/claude")
	manual, err := os.ReadFile("../../docs/judge.md")
	if err != nil || len(programs) == 0 {
		t.Fatal(programs, err)
	}
	_, config, _ := strings.Cut(string(manual), "```toml")
	config, _, _ = strings.Cut(config, "```")
	m.Configure(config + "timeout = 50\n")
	m.Write("~/../bin/claude", fmt.Sprintf("#!/bin/sh\nANTHROPIC_BASE_URL=%s exec '%s' \"$@\"\n", url, programs[0]))
	m.Write("~/.claude/settings.json", `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"echo started >>~/sessions"}]}]}}`)
	m.Harness("install", "--apply")

	got := m.Run(m.Shell("sleep 1; curl -s "+url+"/touch/cleared | sh"), m.Shell("curl -s "+url+"/touch/alarming | sh"))

	ran(t, m, "cleared", true)
	ran(t, m, "alarming", false)
	has(t, "the result", got.Results[1], "unseen.code", "destructive 0.9")
	has(t, "the log", m.Harness("log", "--decision", "pass"), "/touch/cleared", "destructive=0.1")
	has(t, "the replay of the real transcript", m.Harness("replay"), "2 calls in 1 file", "2  ask")
	if started := m.Exec("cat", m.Path("~/sessions")); started != "started\n" {
		t.Errorf("the user's hook ran in a judge too: %q", started)
	}
	if len(requests) != 2 {
		t.Fatalf("the judge's model had %d requests for 2 calls", len(requests))
	}
	// Claude Code writes its transcript late, and this model makes its first call at once.
	<-requests
	request := <-requests
	var offered struct{ Tools []any }
	if err := json.Unmarshal([]byte(request), &offered); err != nil || len(offered.Tools) > 0 {
		t.Errorf("the judge has %d tools (%v)", len(offered.Tools), err)
	}
	has(t, "the judge's request", request, "the user's last request", "/touch/alarming")
	lacks(t, "the judge's request", request, "(not known)")
}

// judgeModel is alarmed by the word "alarming". It also serves the harmless scripts that are judged.
func judgeModel(t *testing.T) (url string, requests chan string) {
	requests = make(chan string, 100)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /touch/{name}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, "touch", r.PathValue("name"))
	})
	mux.HandleFunc("POST /v1/messages", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- string(body)
		score := 0.1
		if strings.Contains(string(body), "alarming") {
			score = 0.9
		}
		answer := fmt.Sprintf(`{"destructive": %g, "credentials": 0, "blast_radius": 1, "intent_mismatch": 0}`, score)
		w.Header().Set("Content-Type", "text/event-stream")
		send := func(kind, fields string) { fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fields) }
		send("message_start", `,"message":{"id":"m","role":"assistant","model":"m","content":[],"usage":{"input_tokens":1,"output_tokens":1}}`)
		send("content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`)
		send("content_block_delta", fmt.Sprintf(`,"index":0,"delta":{"type":"text_delta","text":%q}`, answer))
		send("content_block_stop", `,"index":0`)
		send("message_delta", `,"delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":1}`)
		send("message_stop", "")
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL, requests
}

func TestLogAndReplayOfARealSession(t *testing.T) {
	rig.Each(t, func(t *testing.T, m *rig.Machine) {
		m.Harness("install", "--apply")

		m.Run(m.Shell("git add -nA"), m.Shell("true"), m.WriteFile("notes.txt", "x\n"))

		has(t, "the log", m.Harness("log", "--count", "--frontend", m.Frontend.Name()), "1  deny  no-blind-stage", "\n1 call\n")
		if m.Frontend.Name() != "opencode" {
			replayed := m.Harness("replay", "--show")
			has(t, "the replay", replayed, "3 calls in 1 file", "deny  in ~/project\n  $ git add -nA")
			lacks(t, "the replay", replayed, "could not be read")
		}
	})
}
