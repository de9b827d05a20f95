//go:build frontends && linux

package rig

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// freeform is the key of a Call's input for a tool that takes text instead of arguments.
const freeform = "input"

// speakResponses serves OpenAI's Responses API, which Codex uses.
func (m *model) speakResponses(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Model string
		Tools []json.RawMessage
		Input []struct {
			Type, Role      string
			Content, Output any
			Tools           []json.RawMessage
		}
	}
	err := json.NewDecoder(r.Body).Decode(&body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	req := request{Model: body.Model, Tools: body.Tools}
	for _, item := range body.Input {
		if strings.HasSuffix(item.Type, "_call_output") {
			item.Role, item.Content = "tool", item.Output
		}
		req.Tools = append(req.Tools, item.Tools...)
		req.Messages = append(req.Messages, struct {
			Role    string
			Content any
		}{item.Role, item.Content})
	}
	if !strings.Contains(toJSON(req.Tools), `"name":"exec`) {
		req.Tools = nil // a request beside the conversation, such as for a title, which has some other tools
	}
	next := m.next(req)
	usage := object{"input_tokens": next.tokens, "output_tokens": 1, "total_tokens": next.tokens + 1}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "response.output_item.done", "item": responseItem(next)},
		{"type": "response.completed", "response": object{"id": fmt.Sprint("resp_", next.turn), "usage": usage}},
	} {
		fmt.Fprintf(w, "data: %s\n\n", toJSON(event))
	}
}

// responseItem words a reply. A call's tool may be written as NAMESPACE.NAME.
func responseItem(r reply) object {
	if r.call == nil {
		content := []object{{"type": "output_text", "text": finalText}}
		return object{"type": "message", "role": "assistant", "content": content}
	}
	item := object{"call_id": fmt.Sprint("call_", r.turn), "name": r.call.Tool}
	namespace, name, isQualified := strings.Cut(r.call.Tool, ".")
	if isQualified {
		item["namespace"], item["name"] = namespace, name
	}
	if r.call.Input[freeform] != nil {
		item["type"], item["input"] = "custom_tool_call", r.call.Input[freeform]
	} else {
		item["type"], item["arguments"] = "function_call", toJSON(r.call.Input)
	}
	return item
}
