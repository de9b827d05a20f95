package hooks

import "time"

// RunChecks is the Run of a bundle's rule or context, whose row has a Gate.
const RunChecks = "checks"

// The kinds of flat event that are no events of the protocol. All come of a
// PreToolUse, which is a kind too, as is Stop.
const (
	PreFileCreate    = "PreFileCreate"
	PreFileUpdate    = "PreFileUpdate"
	PreFileDelete    = "PreFileDelete"
	PreCommandInvoke = "PreCommandInvoke"
)

// CallKinds lists the kinds of flat event that a tool call can give.
func CallKinds() []string {
	return []string{PreToolUse, PreCommandInvoke, PreFileCreate, PreFileUpdate, PreFileDelete}
}

// DefaultMaxRefusals is how often in a row a rule may refuse a Stop, unless it says otherwise.
const DefaultMaxRefusals = 3

// Gate is a rule, which has Checks, or a context, which has Enter. Its files
// are named relative to the root.
type Gate struct {
	Trigger
	Checks []Check `json:"checks,omitempty"`
	Enter  string  `json:"enter,omitempty"`
	Exit   string  `json:"exit,omitempty"`
	// Timeout bounds each script, in seconds. Zero means the default.
	Timeout float64 `json:"timeout,omitempty"`
	// MaxRefusals caps the refusals of a Stop in a row. Zero means the default.
	MaxRefusals int `json:"max_refusals,omitempty"`
}

// IsContext tells a context from a rule.
func (g *Gate) IsContext() bool { return g.Enter != "" }

// ScriptLimit is how long one of the gate's scripts may take.
func (g *Gate) ScriptLimit() time.Duration { return Hook{Timeout: g.Timeout}.Limit() }

// Trigger selects flat events. Each list of globs narrows only the kinds that
// it can speak of, and an empty one takes them all.
type Trigger struct {
	Kinds    []string `json:"kinds"`
	Paths    []string `json:"paths,omitempty"`
	Programs []string `json:"programs,omitempty"`
	Tools    []string `json:"tools,omitempty"`
}

// Check is a script or a judge's prompt, and never both.
type Check struct {
	Script string `json:"script,omitempty"`
	Judge  string `json:"judge,omitempty"`
}

// Continued reports whether this is a Stop of a turn that a hook has already sent back.
func (e *Event) Continued() bool { return e.Name == Stop && e.Fields.Bool("stop_hook_active") }

// gated returns what runs a rule or context. That words its own refusal of an
// unreadable event, and caps those of a Stop. Should it break down altogether,
// a turn is sent back only once.
func (d *Dispatcher) gated(c *Call) Builtin {
	b := Builtin{Name: c.Hook.Name, OnFailure: Deny, Blind: true, Run: d.Checks}
	if c.Continued() || c.Name == Stop && c.Err != nil {
		b.OnFailure = Pass
	}
	return b
}
