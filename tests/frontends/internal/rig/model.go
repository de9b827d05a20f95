//go:build frontends && linux

package rig

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// finalText is the model's answer once its script has run out.
const finalText = "ScriptFinished"

// SubagentTask is the prompt that makes the model play a subagent, which makes no calls.
const SubagentTask = "PlayTheSubagent"

// contextWindow is the size in tokens that the frontends are told the model has.
const contextWindow = 200_000

// A Call is a tool call for the model to make, in the frontend's own terms.
type Call struct {
	Tool  string
	Input map[string]any
}

// A Transcript is what the model and the user were told in one session.
type Transcript struct {
	Results []string // the result of each call, as the model got it
	Context string   // all other text sent to the model
	Output  string   // what the frontend printed or showed
	Tools   string   // the tools on offer, as JSON
	Aside   string   // what was sent outside the conversation: to a subagent, or for a title or a summary
}

// model makes the calls of its script one turn at a time, whatever it is told.
type model struct {
	url string

	mu     sync.Mutex
	script []Call
	heard  Transcript
	ended  bool
	aside  string
	full   bool // the next reply reports a full context window
}

func newModel(t *testing.T) *model {
	m := &model{}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", m.speak(t, writeAnthropic))
	mux.Handle("POST /v1/chat/completions", m.speak(t, writeOpenAI))
	mux.HandleFunc("POST /v1/responses", m.speakResponses)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) load(script []Call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.heard, m.ended, m.aside = script, Transcript{}, false, ""
}

// transcript also reports whether the model has had the result of every call.
func (m *model) transcript() (heard Transcript, ended bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	heard = m.heard
	heard.Aside = m.aside
	return heard, m.ended
}

// request holds what the two protocols have in common.
type request struct {
	Model    string
	Tools    []json.RawMessage
	System   any
	Messages []struct {
		Role    string
		Content any
	}
}

// A reply is one turn of the model: a call, or the final text when call is nil.
type reply struct {
	model string
	turn  int
	call  *Call
	// summary, if set, takes the place of the final text.
	summary string
	tokens  int
}

func (m *model) speak(t *testing.T, write func(io.Writer, reply)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var req request
		if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
			t.Logf("model: unreadable request to %s: %v", r.URL, err)
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		write(w, m.next(req))
	}
}

func (m *model) next(req request) reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	heard := req.transcript()
	r := reply{model: req.Model, turn: len(heard.Results), summary: req.summary(), tokens: 1}
	isSubagent := strings.Contains(heard.Context, SubagentTask)
	if isSubagent || len(req.Tools) == 0 || r.summary != "" {
		m.aside += heard.Context + strings.Join(heard.Results, "\n")
		if isSubagent && strings.Contains(heard.Tools, `"name":"yield"`) { // oh-my-pi's way to end
			r.call = &Call{"yield", object{"data": finalText}}
		}
		return r
	}
	m.heard = heard
	if m.full {
		m.full, r.tokens = false, contextWindow-1000
	}
	if r.turn < len(m.script) {
		r.call = &m.script[r.turn]
	} else {
		m.ended = true
	}
	return r
}

// summary answers a request to fill in a template of headings, as OpenCode makes to compact a session.
func (req request) summary() string {
	last := text(req.Messages[len(req.Messages)-1].Content)
	if !strings.Contains(last, "<template>") {
		return ""
	}
	var summary strings.Builder
	for line := range strings.Lines(last) {
		if strings.HasPrefix(line, "#") {
			summary.WriteString(line + "- Nothing.\n")
		}
	}
	return summary.String()
}

func (req request) transcript() Transcript {
	var results []string
	context := []string{text(req.System)}
	for _, message := range req.Messages {
		if message.Role == "tool" {
			results = append(results, text(message.Content))
			continue
		}
		context = append(context, text(message.Content))
		blocks, _ := message.Content.([]any)
		for _, b := range blocks {
			if block, _ := b.(map[string]any); block["type"] == "tool_result" {
				results = append(results, text(block["content"]))
			}
		}
	}
	return Transcript{Results: results, Context: strings.Join(context, "\n"), Tools: toJSON(req.Tools)}
}

// text flattens content, which is a string or a list of blocks.
func text(content any) string {
	switch c := content.(type) {
	case string:
		return c
	case map[string]any:
		return text(c["text"])
	case []any:
		parts := make([]string, len(c))
		for i, block := range c {
			parts[i] = text(block)
		}
		return strings.Join(parts, "\n")
	}
	return ""
}

type object = map[string]any

func writeAnthropic(w io.Writer, r reply) {
	block := object{"type": "text", "text": ""}
	delta, stop := object{"type": "text_delta", "text": finalText}, "end_turn"
	if r.call != nil {
		block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", r.turn), "name": r.call.Tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": toJSON(r.call.Input)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	for _, event := range []object{
		{"type": "message_start", "message": object{
			"id": fmt.Sprint("msg_", r.turn), "type": "message", "role": "assistant",
			"model": r.model, "content": []any{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	} {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], toJSON(event))
	}
}

func writeOpenAI(w io.Writer, r reply) {
	delta, stop := object{"role": "assistant", "content": cmp.Or(r.summary, finalText)}, "stop"
	if r.call != nil {
		delta, stop = object{"role": "assistant", "tool_calls": []object{{
			"index": 0, "id": fmt.Sprint("call_", r.turn), "type": "function",
			"function": object{"name": r.call.Tool, "arguments": toJSON(r.call.Input)},
		}}}, "tool_calls"
	}
	for _, choice := range []object{
		{"index": 0, "delta": delta, "finish_reason": nil},
		{"index": 0, "delta": object{}, "finish_reason": stop},
	} {
		fmt.Fprintf(w, "data: %s\n\n", toJSON(object{"choices": []object{choice}}))
	}
	usage := object{"prompt_tokens": r.tokens, "completion_tokens": 1, "total_tokens": r.tokens + 1}
	fmt.Fprintf(w, "data: %s\n\n", toJSON(object{"choices": []object{}, "usage": usage}))
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// toJSON panics on a value that has no JSON form, which is a mistake in a test.
func toJSON(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}
