package pi

import (
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/bridge"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/pifamily"
	"github.com/hookharness/harness/hooks"
)

func dialect() pifamily.Dialect {
	return pifamily.Dialect{
		Title: title, Switch: "session_start", Prompt: "input", PromptKey: "text", Stop: "agent_before_settle",
		Call: decodeCall, Native: native,
	}
}

func decodeCall(r *payload.Reader, e *hooks.Event, env frontend.Env, tool string) {
	call{r, e, env}.decode(tool)
}

// Decode reads what the extension forwards.
func (Frontend) Decode(data []byte, env frontend.Env) *hooks.Event {
	return dialect().Decode(data, env)
}

// Encode returns an answer in the form that the extension reads.
func (Frontend) Encode(e *hooks.Event, a hooks.Answer) frontend.Reply {
	return bridge.Encode(e, a, native)
}

// Sample returns what the extension would forward from a session with dialogs.
func (Frontend) Sample(e *hooks.Event) ([]byte, bool) {
	if e.Name == eventname.SubagentStop {
		return nil, false
	}
	return dialect().Sample(e)
}
