package borrowed

import (
	"encoding/json"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/respond"
	"github.com/hookharness/harness/hooks"
)

// maxRounds is how often in a row Stop hooks may send the model back. Cursor sets Claude Code's hooks no limit.
const maxRounds = 8

// encodeCursor fills both messages: the command line gives the model the user's, and drops the agent's.
func encodeCursor(e *hooks.Event, a hooks.Answer) frontend.Reply {
	out := payload.Map{}
	refuses := a.Decision() == hooks.Deny
	switch {
	case e.Name == hooks.PreToolUse && refuses:
		out["permission"], out["user_message"], out["agent_message"] = "deny", a.Reason(), a.Reason()
	case e.Name == hooks.PreToolUse && a.Input != nil:
		out["updated_input"] = a.Input
	case e.Name == hooks.UserPromptSubmit && refuses:
		out["continue"], out["user_message"] = false, a.Reason()
	case e.Name == hooks.Stop || e.Name == eventname.SubagentStop:
		if refuses && rounds(e.Fields) < maxRounds {
			out["followup_message"] = a.Reason()
		}
	case e.Name == hooks.PostToolUse && refuses:
		out["additional_context"] = a.Reason()
	case e.Name != hooks.PreToolUse && a.Context != "":
		out["additional_context"] = a.Context
	}
	if len(out) == 0 {
		return frontend.Reply{}
	}
	return frontend.Reply{Stdout: respond.JSONLine(out)}
}

// rounds returns how often Stop hooks have sent the model back.
func rounds(fields hooks.Object) (n int) {
	_ = json.Unmarshal(fields["loop_count"], &n) // no count is no round
	return n
}
