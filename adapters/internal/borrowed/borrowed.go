// Package borrowed reads the events of programs that run the hooks in Claude Code's
// settings but send payloads of their own, and answers in a form that each obeys.
// None of them can be run offline, so all of this follows their documentation.
package borrowed

import (
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/respond"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/protocol"
	"github.com/hookharness/harness/hooks/protocol/wire"
)

// Program is a coding agent that runs Claude Code's hooks, and that harness does not install into.
type Program struct {
	// Name is for the log, and title for messages.
	Name, title string
	// rewrites is set if a hook can replace a shell command.
	rewrites bool
	encode   func(e *hooks.Event, a hooks.Answer) frontend.Reply
}

// Recognise finds out which program sent an event that was decoded as Claude Code's. It reports false
// if that was Claude Code itself.
func Recognise(e *hooks.Event, env frontend.Env) (Program, bool) {
	has := func(key string) bool { return payload.Has(e.Fields, key) }
	// A variable may be inherited by a Claude Code that the other program started.
	isSetBy := func(variable string) bool { return env.Getenv(variable) != "" && env.Getenv(protocol.InsideVar) == "" }
	isCamelCase := e.Name != "" && e.Name[:1] != strings.ToUpper(e.Name[:1])
	switch {
	case has("cursor_version"), has("workspace_roots"), isCamelCase:
		return Program{Name: "cursor", title: "Cursor", rewrites: true, encode: encodeCursor}, true
	case has("toolName"), strings.Contains(e.Fields.String("hookEventName"), "_"), isSetBy("GROK_HOOK_EVENT"):
		return Program{Name: "grok", title: "Grok Build", encode: encodeWithDecision("deny")}, true
	case e.Tool == "exec", isSetBy("DEVIN_PROJECT_DIR"):
		return Program{Name: "devin", title: "Devin CLI", encode: encodeWithDecision("block")}, true
	case isVSCodeTool(e.Tool), has("hookEventName"), has("timestamp") && env.Getenv(protocol.InsideVar) == "":
		return Program{Name: "vscode", title: "VS Code", rewrites: true, encode: encodeProtocol}, true
	}
	return Program{}, false
}

// Encode returns an answer in the program's format.
func (p Program) Encode(e *hooks.Event, a hooks.Answer) frontend.Reply { return p.encode(e, a) }

// Sample returns a shell call with a new command as Decode reads it. No other call can be rewritten.
func (p Program) Sample(e *hooks.Event) ([]byte, bool) {
	if !p.rewrites || e.Tool != "Bash" {
		return nil, false
	}
	return e.JSON(), true
}

func encodeProtocol(e *hooks.Event, a hooks.Answer) frontend.Reply {
	return frontend.Reply(wire.Write(e, a))
}

// encodeWithDecision refuses a call in two ways at once: by the protocol's exit
// status, and by the word that the program's own hooks use.
func encodeWithDecision(refusal string) func(*hooks.Event, hooks.Answer) frontend.Reply {
	return func(e *hooks.Event, a hooks.Answer) frontend.Reply {
		reply := encodeProtocol(e, a)
		if e.Name == hooks.PreToolUse && a.Decision() == hooks.Deny {
			reply.Stdout = respond.JSONLine(payload.Map{"decision": refusal, "reason": a.Reason()})
		}
		return reply
	}
}
