package hooks

import (
	"fmt"
	"slices"
	"strings"
)

// Decision is what a hook wants done with a call. A greater one wins over a
// lesser, and the zero value is no opinion.
type Decision int8

// The decisions. Only script hooks give Allow and Defer.
const (
	Pass Decision = iota
	Allow
	Ask
	Defer
	Deny
)

var decisionNames = [...]string{"pass", "allow", "ask", "defer", "deny"}

func (d Decision) String() string { return decisionNames[d] }

// MarshalText gives the decision's name.
func (d Decision) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads a decision's name.
func (d *Decision) UnmarshalText(text []byte) error {
	i := slices.Index(decisionNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("unknown decision %q; use pass, ask or deny", text)
	}
	*d = Decision(i)
	return nil
}

// Rule is one reason for which a built-in hook stops a call.
type Rule struct {
	// ID is stable: users name it in the config.
	ID       string   `json:"id"`
	Decision Decision `json:"decision"`
	// Summary says in one line what the rule stops.
	Summary string `json:"summary"`
	// Fixed marks a catastrophic rule, which nothing overrides.
	Fixed bool `json:"fixed,omitempty"`
	// Routine marks everyday work that can be undone, which the quiet preset passes.
	Routine bool `json:"routine,omitempty"`
	// SplitFrom is the rule that this one used to be part of. An override of
	// that rule covers this one too, unless it has its own.
	SplitFrom string `json:"split_from,omitempty"`
}

// Verdict returns the rule's verdict, with a reason worded for the model and
// the user: what is wrong with the call, and a form that works.
func (r Rule) Verdict(format string, args ...any) Verdict {
	return Verdict{
		Decision: r.Decision, Rule: r.ID, Reason: fmt.Sprintf(format, args...), Fixed: r.Fixed,
		Routine: r.Routine, SplitFrom: r.SplitFrom,
	}
}

// Verdict is one finding of one hook.
type Verdict struct {
	// Hook is filled in by the dispatcher.
	Hook     string   `json:"hook"`
	Decision Decision `json:"decision"`
	Rule     string   `json:"rule,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Fixed    bool     `json:"fixed,omitempty"`
	// Overridden is set if the config changed the rule's decision.
	Overridden bool `json:"overridden,omitempty"`
	// ByRepository is set if a repository's config decides the rule, by its [rules] or by turning the guard off.
	ByRepository bool `json:"by_repository,omitempty"`
	// Preset names the preset that changed the rule's decision, if one did.
	Preset string `json:"preset,omitempty"`
	// Exception names the row of policies whose exception made this a pass.
	Exception string `json:"exception,omitempty"`
	// Failed is set if the hook failed, and Decision comes from its failure policy.
	Failed bool `json:"failed,omitempty"`
	// Scope names what an approval covers until the user's next input. With
	// none, every call is asked about afresh.
	Scope string `json:"scope,omitempty"`
	// Recommend is Allow or Deny where the answer to an ask is clear.
	Recommend Decision `json:"recommend,omitempty"`
	// Signals holds the judge's scores, if it was consulted.
	Signals map[string]float64 `json:"signals,omitempty"`
	// Signed makes String put the hook's name after the reason, as for a bundle's rule script.
	Signed bool `json:"-"`
	// Attributed is set once the verdict has been tied to one command of the line,
	// and the exceptions have been checked against that command.
	Attributed bool `json:"-"`
	// Allowable is set if "harness allow" would lift it.
	Allowable bool `json:"-"`
	// Routine and SplitFrom are those of the rule.
	Routine   bool   `json:"-"`
	SplitFrom string `json:"-"`
}

// rule returns what a table needs to know of the verdict's rule.
func (v Verdict) rule() Rule {
	return Rule{ID: v.Rule, Decision: v.Decision, Fixed: v.Fixed, Routine: v.Routine, SplitFrom: v.SplitFrom}
}

// String gives the reason with the names of the hook and the rule.
func (v Verdict) String() string {
	if v.Signed {
		return fmt.Sprintf("%s [%s]", v.Reason, v.Hook)
	}
	if v.Rule == "" {
		return fmt.Sprintf("%s: %s", v.Hook, v.Reason)
	}
	return fmt.Sprintf("%s [%s]: %s", v.Hook, v.Rule, v.Reason)
}

// Answer is what one hook has to say about an event, or all of them together.
// The zero value is silence.
type Answer struct {
	Verdicts []Verdict
	// Message is for the user and Context for the model.
	Message, Context string
	// Output is the result of an event that has one: the path of a new worktree.
	Output string
	// Plain is what a script printed that is no answer. The frontend may have a use for it.
	Plain string
	// Halt, if not empty, ends the agent's run, and tells the user why.
	Halt string
	// Input, if not nil, replaces the call's input.
	Input Object
	// Extra and Specific are the further fields of a script hook's answer, at
	// the top level and under "hookSpecificOutput".
	Extra, Specific Object
}

// Add appends a verdict, unless the answer already holds the same one.
func (a *Answer) Add(v Verdict) {
	same := func(w Verdict) bool {
		sameSource := w.Hook == v.Hook && w.Rule == v.Rule
		return sameSource && w.Reason == v.Reason && w.Decision == v.Decision
	}
	if !slices.ContainsFunc(a.Verdicts, same) {
		a.Verdicts = append(a.Verdicts, v)
	}
}

// Decision returns the decision that wins.
func (a Answer) Decision() Decision {
	winner := Pass
	for _, v := range a.Verdicts {
		winner = max(winner, v.Decision)
	}
	return winner
}

// Winning returns the verdicts of the winning kind, and none for a pass.
func (a Answer) Winning() []Verdict {
	winner := a.Decision()
	return slices.DeleteFunc(slices.Clone(a.Verdicts), func(v Verdict) bool {
		return v.Decision != winner || winner == Pass
	})
}

// maxReasons keeps a generated command of a thousand faults from flooding the model.
const maxReasons = 12

// Reason returns every reason of the winning kind, one a line, and then how
// the user can lift the rules.
func (a Answer) Reason() string {
	var lines []string
	winning := a.Winning()
	for i, v := range winning {
		if i == maxReasons {
			lines = append(lines, fmt.Sprintf("... and %d more", len(winning)-i))
			break
		}
		lines = append(lines, v.String())
	}
	return strings.Join(append(lines, allowHints(winning)...), "\n")
}

// Warning returns an answer that tells both the user and the model about a
// fault of the install. An empty text is silence.
func Warning(text string) Answer {
	if text == "" {
		return Answer{}
	}
	return Answer{Message: text, Context: text + "\nPass this on to the user. Do not run the command yourself."}
}
