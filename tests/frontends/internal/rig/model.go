//go:build frontends && linux

package rig

import (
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
}

// model makes the calls of its script one turn at a time, whatever it is told.
type model struct {
	url string

	mu     sync.Mutex
	script []Call
	heard  Transcript
	ended  bool
}

func newModel(t *testing.T) *model {
	m := &model{}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", m.speak(t, writeAnthropic))
	mux.Handle("POST /v1/chat/completions", m.speak(t, writeOpenAI))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) load(script []Call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.heard, m.ended = script, Transcript{}, false
}

// transcript also reports whether the model has had the result of every call.
func (m *model) transcript() (heard Transcript, ended bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.heard, m.ended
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
	if len(req.Tools) == 0 { // a side request, such as for the session's title
		return reply{model: req.Model}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.heard = req.transcript()
	r := reply{model: req.Model, turn: len(m.heard.Results)}
	if r.turn < len(m.script) {
		r.call = &m.script[r.turn]
	} else {
		m.ended = true
	}
	return r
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
	return Transcript{Results: results, Context: strings.Join(context, "\n")}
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
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": finalText}, "end_turn"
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
	delta, stop := object{"role": "assistant", "content": finalText}, "stop"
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
