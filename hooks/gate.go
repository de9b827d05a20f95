package hooks

import "time"

// RunChecks is the Run of a bundle's rule script or context, whose row has a Gate.
const RunChecks = "checks"

// The kinds of event that rule scripts see besides PreToolUse and Stop. They are not
// part of the protocol: package flat derives them from a PreToolUse.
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

// DefaultMaxRefusals is how many times in a row a rule script may refuse a Stop, unless it sets its own limit.
const DefaultMaxRefusals = 3

// Gate is a bundle's rule script ([[rule]] in its manifest), which has Checks, or one of
// its contexts ([[context]]), which has Enter. Its files are named relative to the root.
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

// IsContext reports whether this is a context, and not a rule script.
func (g *Gate) IsContext() bool { return g.Enter != "" }

// ScriptLimit is how long one of the gate's scripts may take.
func (g *Gate) ScriptLimit() time.Duration { return Hook{Timeout: g.Timeout}.Limit() }

// Trigger selects flat events. Each list of globs filters only the kinds of event
// that have a path, a program or a tool. An empty list matches everything.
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

// Continued reports whether this is the Stop of a turn that went on because a hook refused an earlier Stop.
func (e *Event) Continued() bool { return e.Name == Stop && e.Fields.Bool("stop_hook_active") }

// ruleScriptRunner returns the implementation of a rule script or a context. It runs on an
// unreadable event too, because d.Checks has its own refusal for that, and its own limit on
// refused Stops. If d.Checks itself fails, a turn's Stop is refused at most once.
func (d *Dispatcher) ruleScriptRunner(c *Call) Builtin {
	b := Builtin{Name: c.Hook.Name, OnFailure: Deny, Blind: true, Run: d.Checks}
	if c.Continued() || c.Name == Stop && c.Err != nil {
		b.OnFailure = Pass
	}
	return b
}
