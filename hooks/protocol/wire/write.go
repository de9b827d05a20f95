package wire

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/mask"
	"github.com/hookharness/harness/hooks/protocol"
)

// Refusal is the exit status by which a hook stops what was about to happen.
const Refusal = 2

// AskNote is added to the reason of an ask. When Claude Code has nobody to ask,
// the model gets that reason as an error.
const AskNote = "This needs the user's approval. " +
	"Without it, tell the user what you wanted to do; do not work around it."

const rewriteNote = "harness: a hook rewrites this command, and Claude Code cannot change a command " +
	"in the text of a skill. Run it with the Bash tool instead."

// Reply is an answer as a hook's process gives it.
type Reply struct {
	Stdout, Stderr []byte
	Status         int
}

// Write encodes the answer to an event.
func Write(e *hooks.Event, a hooks.Answer) Reply {
	name := cmp.Or(e.Name, hooks.PreToolUse)
	if name == hooks.WorktreeCreate || name == hooks.WorktreeRemove {
		return encodeWorktree(name, a)
	}
	if name == hooks.PreSkillShellCommand {
		return encodeSkillCommand(e, a)
	}
	out := newOutput(name, a)
	var reply Reply
	if out.decide(a) {
		reply.Status, reply.Stderr = Refusal, []byte(a.Reason()+"\n")
	}
	reply.Stdout = out.bytes()
	hasFailed := slices.ContainsFunc(a.Verdicts, func(v hooks.Verdict) bool { return v.Failed })
	switch {
	case reply.Status != 0: // the refusal says it all
	case hasFailed && a.Message != "" && !protocol.Describe(name).ShowsMessage:
		// On this event, only a failing exit status gets the message to the user.
		reply.Status, reply.Stderr = 1, []byte(a.Message+"\n")
		if len(out.top) == 1 {
			reply.Stdout = nil // Claude Code ignores the status if there is JSON
		}
	case out.empty() && a.Plain != "" && name != hooks.PreToolUse:
		reply.Stdout = []byte(a.Plain + "\n")
	}
	return reply
}

// encodeWorktree prints no JSON: Claude Code would take it for the path.
func encodeWorktree(name string, a hooks.Answer) Reply {
	switch {
	case a.Decision() == hooks.Deny:
		return Reply{Status: 1, Stderr: []byte(a.Reason() + "\n")}
	case name == hooks.WorktreeCreate && a.Output != "":
		return Reply{Stdout: []byte(strings.TrimRight(a.Output, "\n") + "\n")}
	}
	return Reply{}
}

// encodeSkillCommand refuses a skill's inline command unless the hooks let it
// run as it is. Claude Code can neither ask about it, put it off nor change it.
func encodeSkillCommand(e *hooks.Event, a hooks.Answer) Reply {
	a.Context, a.Specific = "", nil // these belong to a tool call
	reply := Reply{Stdout: newOutput(hooks.PreSkillShellCommand, a).bytes()}
	switch {
	case a.Decision() >= hooks.Ask:
		reply.Status, reply.Stderr = Refusal, []byte(a.Reason()+"\n")
	case a.Input != nil && a.Input.String("command") != e.Command:
		reply.Status, reply.Stderr = Refusal, []byte(rewriteNote+"\n")
	}
	return reply
}

// output is the JSON answer to one event.
type output struct {
	event         string
	top, specific hooks.Object
}

func newOutput(event string, a hooks.Answer) output {
	out := output{event: event, top: withoutNulls(a.Extra), specific: withoutNulls(a.Specific)}
	delete(out.top, "hookSpecificOutput")
	delete(out.specific, "hookEventName")
	out.tell(a.Message)
	if a.Halt != "" {
		out.top.Set("continue", false)
		out.top.Set("stopReason", a.Halt)
	}
	if a.Context != "" {
		out.specific.Set("additionalContext", a.Context)
	}
	return out
}

// withoutNulls copies an object. One null field makes Claude Code drop the
// whole answer.
func withoutNulls(o hooks.Object) hooks.Object {
	clone := hooks.Object{}
	for key, value := range o {
		if len(value) > 0 && string(value) != "null" {
			clone[key] = value
		}
	}
	return clone
}

func (o output) empty() bool { return len(o.top)+len(o.specific) == 0 }

// tell adds a line for the user.
func (o output) tell(text string) {
	if text != "" {
		o.top.Set("systemMessage", strings.TrimPrefix(o.top.String("systemMessage")+"\n"+text, "\n"))
	}
}

// decide records the decision, and reports whether it takes exit status 2.
func (o output) decide(a hooks.Answer) (refuse bool) {
	switch decision := a.Decision(); {
	case o.event == hooks.PreToolUse:
		o.decideCall(a)
		return decision == hooks.Deny
	case o.event == hooks.PermissionRequest:
		o.decidePermission(a)
	case decision == hooks.Deny && protocol.Describe(o.event).TakesBlock && !o.empty():
		o.top.Set("decision", "block")
		o.top.Set("reason", a.Reason())
	case decision == hooks.Deny && o.event != hooks.SessionStart:
		return true
	case decision == hooks.Deny, decision == hooks.Ask:
		o.tell(a.Reason())
	}
	return false
}

func (o output) decideCall(a hooks.Answer) {
	decision, reason := a.Decision(), a.Reason()
	if a.Input != nil && decision != hooks.Deny {
		o.specific.Set("updatedInput", a.Input)
	}
	if decision == hooks.Pass || decision == hooks.Deny && o.empty() {
		return
	}
	if decision == hooks.Ask {
		reason = mask.Printable(reason) + "\n" + AskNote
	}
	o.specific.Set("permissionDecision", decision)
	o.specific.Set("permissionDecisionReason", reason)
}

// decidePermission answers a dialog on the user's behalf, keeping the further
// fields of a script's decision if that is the one that won.
func (o output) decidePermission(a hooks.Answer) {
	decision := a.Decision()
	var given hooks.Object
	_ = json.Unmarshal(o.specific["decision"], &given) // there may be none
	fields := withoutNulls(given)
	if fields.String("behavior") != decision.String() {
		clear(fields)
	}
	fields.Set("behavior", decision)
	switch {
	case decision == hooks.Deny:
		fields.Set("message", a.Reason())
	case decision != hooks.Allow:
		delete(o.specific, "decision")
		return
	case a.Input != nil:
		fields.Set("updatedInput", a.Input)
	}
	o.specific.Set("decision", fields)
}

func (o output) bytes() []byte {
	if o.empty() {
		return nil
	}
	if len(o.specific) > 0 {
		o.specific.Set("hookEventName", o.event)
		o.top.Set("hookSpecificOutput", o.specific)
	}
	return append(hooks.Marshal(o.top), '\n')
}
