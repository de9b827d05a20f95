// Package eventname names the events of the hook protocol that several adapters need, and that
// package hooks has no constant for because no built-in hook runs on them.
package eventname

// The events, as Claude Code spells them.
const (
	Interrupt          = "Interrupt"
	Notification       = "Notification"
	PostCompact        = "PostCompact"
	PostToolUseFailure = "PostToolUseFailure"
	PreCompact         = "PreCompact"
	SessionEnd         = "SessionEnd"
	SubagentStart      = "SubagentStart"
	SubagentStop       = "SubagentStop"
)
