// Package wire reads and writes the answers of the hook protocol: an exit status,
// and JSON on standard output.
package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
)

// The lengths in bytes at which a hook's texts are cut off.
const (
	MaxReason  = 10_000
	MaxContext = 64 << 10
)

// parser reads a JSON answer. It takes out the fields that must be merged with
// other hooks' answers, and leaves the rest to be passed on.
type parser struct {
	event, stderr string
	answer        hooks.Answer
	// err is the first fault met.
	err error
}

// Read reads the answer to an event. If the answer is malformed, only an ask or a
// refusal in it counts: a typo must neither approve a call nor let it slip through.
func Read(event string, data []byte, stderr string) (hooks.Answer, error) {
	p := parser{event: event, stderr: stderr}
	top := p.object(data, "its answer")
	specific := p.object(take(top, "hookSpecificOutput"), "hookSpecificOutput")
	p.readTop(top)
	p.readSpecific(specific)
	if p.err != nil {
		stops := slices.DeleteFunc(p.answer.Verdicts, func(v hooks.Verdict) bool {
			return v.Decision != hooks.Ask && v.Decision != hooks.Deny
		})
		return hooks.Answer{Verdicts: stops}, p.err
	}
	return p.answer, nil
}

func (p *parser) readTop(top hooks.Object) {
	reason := p.text(top, "reason")
	switch decision := p.text(top, "decision"); {
	case decision == "block":
		p.decide(hooks.Deny, reason)
	case decision == "approve" && p.event == hooks.PreToolUse:
		p.decide(hooks.Allow, reason)
	case decision != "" && decision != "approve":
		p.fail(fmt.Errorf(`its decision is %.40q; use "block" or "approve"`, decision))
	}
	if top["permissionDecision"] != nil {
		p.fail(errors.New("its permissionDecision is at the top level; move it into hookSpecificOutput"))
	}
	p.answer.Message = Clip(p.text(top, "systemMessage"), MaxReason)
	p.checkTypes(top)
	if why := p.text(top, "stopReason"); string(take(top, "continue")) == "false" {
		p.answer.Halt = cmp.Or(Clip(why, MaxReason), "A hook stopped the run.")
	}
	// Passed on, these would put every other hook's answer in the background too.
	delete(top, "async")
	delete(top, "asyncTimeout")
	p.answer.Extra = top
}

func (p *parser) readSpecific(o hooks.Object) {
	if name := p.text(o, "hookEventName"); name != p.event && len(o) > 0 {
		p.fail(fmt.Errorf("its hookSpecificOutput has the hookEventName %.40q; make it %q", name, p.event))
	}
	p.answer.Context = Clip(p.text(o, "additionalContext"), MaxContext)
	switch p.event {
	case hooks.PreToolUse, hooks.PreSkillShellCommand:
		p.readCall(o)
	case hooks.PermissionRequest:
		p.readPermission(o)
	}
	p.checkTypes(o)
	p.answer.Specific = o
}

func (p *parser) readCall(o hooks.Object) {
	name, reason := p.text(o, "permissionDecision"), p.text(o, "permissionDecisionReason")
	var d hooks.Decision
	if d.UnmarshalText([]byte(name)) == nil && d != hooks.Pass {
		p.decide(d, reason)
	} else if name != "" {
		p.fail(fmt.Errorf("its permissionDecision is %.40q; use allow, ask, defer or deny", name))
	}
	p.readInput(o)
}

// readPermission reads a hook's answer to a permission dialog, given on the user's behalf.
func (p *parser) readPermission(o hooks.Object) {
	decision := p.object(take(o, "decision"), "hookSpecificOutput.decision")
	if decision == nil {
		return
	}
	switch behavior, message := decision.String("behavior"), p.text(decision, "message"); behavior {
	case "allow":
		p.decide(hooks.Allow, message)
		p.readInput(decision)
	case "deny":
		p.decide(hooks.Deny, message)
	default:
		p.fail(fmt.Errorf("its decision's behavior is %.40q; use allow or deny", behavior))
	}
	p.checkTypes(decision)
	o.Set("decision", decision)
}

// readInput keeps the nulls of a new input, which are the tool's business.
func (p *parser) readInput(o hooks.Object) {
	if raw := take(o, "updatedInput"); raw != nil && json.Unmarshal(raw, &p.answer.Input) != nil {
		p.fail(errors.New("its updatedInput is not an object"))
	}
}

func (p *parser) decide(d hooks.Decision, reason string) {
	if d == hooks.Deny {
		reason = cmp.Or(reason, p.stderr)
	}
	p.answer.Add(Verdict(d, reason))
}

// checkTypes checks the types of the fields that are passed on. The frontend drops the
// whole answer if one is wrong, and our answer carries the verdicts of all hooks.
func (p *parser) checkTypes(o hooks.Object) {
	for _, key := range slices.Sorted(maps.Keys(o)) {
		var into any
		var want string
		switch key {
		case "continue", "suppressOutput", "suppressOriginalPrompt", "reloadSkills", "retry", "interrupt":
			into, want = new(bool), "true or false"
		case "terminalSequence", "sessionTitle", "initialUserMessage", "displayContent", "action":
			into, want = new(string), "a string"
		case "watchPaths":
			into, want = new([]string), "a list of strings"
		case "updatedPermissions":
			into, want = new([]hooks.Object), "a list of objects"
		default:
			continue
		}
		if json.Unmarshal(o[key], into) != nil {
			p.fail(fmt.Errorf("its %s is not %s", key, want))
		}
	}
}

// object decodes an object, if there is one. A null member counts as absent.
func (p *parser) object(raw []byte, name string) (o hooks.Object) {
	if raw == nil {
		return nil
	}
	if err := json.Unmarshal(raw, &o); err != nil {
		p.fail(fmt.Errorf("%s is not one JSON object: %w", name, err))
	}
	maps.DeleteFunc(o, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return o
}

// text takes a string out of an object.
func (p *parser) text(o hooks.Object, key string) (s string) {
	if raw := take(o, key); raw != nil && json.Unmarshal(raw, &s) != nil {
		p.fail(fmt.Errorf("its %s is not a string", key))
	}
	return s
}

func (p *parser) fail(err error) { p.err = cmp.Or(p.err, err) }

func take(o hooks.Object, key string) []byte {
	raw := o[key]
	delete(o, key)
	return raw
}

// Verdict returns a script hook's verdict.
func Verdict(d hooks.Decision, reason string) hooks.Verdict {
	return hooks.Verdict{Decision: d, Reason: cmp.Or(Clip(reason, MaxReason), "the hook gave no reason")}
}

// Clip trims a script's output, cuts it off at limit bytes and makes it valid UTF-8.
func Clip(text string, limit int) string {
	text = strings.TrimSpace(text)
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "... (the rest is cut off)"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
