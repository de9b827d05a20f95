package frontend

// Abilities says what a frontend does with a hook's answer. The plan's notes
// and the manual's table are made from it.
type Abilities struct {
	// Ask is set if the frontend can ask the user about a call. Otherwise an ask refuses the call.
	Ask bool
	// Rewrite is set if a hook can change a call's input.
	Rewrite bool
	Rules   RuleSupport
	// Trust, if not "", says what the user must do before any hook runs.
	// ProjectTrust is the same for a project that registers itself.
	Trust, ProjectTrust string
	// Limits lists what script hooks can do in Claude Code, but not here.
	Limits []Limit
}

// RuleSupport says whether a frontend has permission rules, and when they apply.
type RuleSupport int

// The kinds of support.
const (
	NoRules RuleSupport = iota
	// RulesBeforeHooks means that a permission rule refuses a call before a hook can give its reason.
	RulesBeforeHooks
	RulesAfterHooks
)

// Limit is something that script hooks on an event cannot do in a frontend.
type Limit struct{ Event, Text string }

// EditNoter is a frontend in which our edit of a settings file can affect the user's own entries.
type EditNoter interface {
	// NoteEdit tells the user of such effects. A content is nil if the file does not exist.
	NoteEdit(path string, before, after []byte) []string
}

// TrustAsker is a frontend that skips a hook until the user has trusted it.
type TrustAsker interface {
	// AwaitsTrust reports whether the user has yet to trust some of the root's hooks.
	AwaitsTrust(site Site) bool
}
