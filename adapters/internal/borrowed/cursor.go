package borrowed

import (
	"encoding/json"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/respond"
	"github.com/hookharness/harness/hooks"
)

// maxRounds is how many times in a row Stop hooks may make the model continue. Cursor has no such
// limit for Claude Code's hooks.
const maxRounds = 8

// encodeCursor puts a refusal into both user_message and agent_message, because Cursor's command-line
// agent shows the model only the first.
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

// rounds returns how many times Stop hooks have made the model continue.
func rounds(fields hooks.Object) (n int) {
	_ = json.Unmarshal(fields["loop_count"], &n) // a missing count means none
	return n
}
