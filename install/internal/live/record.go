package live

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/logfile"
	"github.com/hookharness/harness/hooks/mask"
)

const (
	// maxText is how many characters of a command or a reason an entry keeps.
	maxText = 2000
)

// Entry is a call that was refused, asked about or judged, with its secrets masked.
type Entry struct {
	Time     time.Time `json:"time,omitzero"`
	Frontend string    `json:"frontend,omitempty"`
	Session  string    `json:"session,omitempty"`
	Event    string    `json:"event"`
	Cwd      string    `json:"cwd"`
	Tool     string    `json:"tool,omitempty"`
	// A call has a Command if it runs a command line, and else a Subject: its
	// code, its files or its input.
	Command  string         `json:"command,omitempty"`
	Subject  string         `json:"subject,omitempty"`
	Decision hooks.Decision `json:"decision"`
	// Verdicts holds those that decided and the judge's, one for each rule.
	Verdicts []hooks.Verdict `json:"verdicts"`
}

// NewEntry returns the entry of an answered event, which has no time yet. It
// reports false for a call that passed without a judge.
func NewEntry(frontend string, e *hooks.Event, answer hooks.Answer) (Entry, bool) {
	decision := answer.Decision()
	var verdicts []hooks.Verdict
	for _, v := range answer.Verdicts {
		counts := v.Signals != nil || decision >= hooks.Ask && v.Decision == decision
		isSameRule := func(w hooks.Verdict) bool { return w.Hook == v.Hook && w.Rule == v.Rule }
		if counts && !slices.ContainsFunc(verdicts, isSameRule) {
			v.Reason, v.Scope = mask.Cut(v.Reason, maxText), ""
			verdicts = append(verdicts, v)
		}
	}
	if verdicts == nil {
		return Entry{}, false
	}
	return Entry{
		Frontend: frontend, Session: mask.Cut(e.Session, maxText), Event: mask.Cut(e.Name, maxText),
		Cwd: mask.Cut(cmp.Or(e.Dir, e.Cwd), maxText), Tool: mask.Cut(e.Tool, maxText),
		Command: mask.Cut(e.Command, maxText), Subject: mask.Cut(subject(e), maxText),
		Decision: decision, Verdicts: verdicts,
	}, true
}

// subject leaves out what a file tool would write, which may be a whole secret file.
func subject(e *hooks.Event) string {
	switch {
	case e.Command != "" || len(e.Input) == 0:
		return ""
	case e.Code.Text != "":
		return e.Code.Text
	case len(e.Files) > 0:
		paths := make([]string, len(e.Files))
		for i, f := range e.Files {
			paths[i] = f.Path
		}
		return strings.Join(paths, ", ")
	}
	input, _ := mask.JSON(hooks.Marshal(e.Input), maxText) // it was read as JSON
	return string(input)
}

// DecisionLog returns the log of the calls that were stopped or judged.
func (m Home) DecisionLog() logfile.Log {
	return logfile.Log{Path: filepath.Join(m.Store.Dir, "decisions.jsonl")}
}

// record logs an answer. It keeps its failures to itself, since a frontend
// would take any output for a part of the answer.
func (m Home) record(frontend string, e *hooks.Event, answer hooks.Answer) {
	entry, notable := NewEntry(frontend, e, answer)
	if !notable || e.Session == hooks.ProbeSession || m.CreateStateDir() != nil {
		return
	}
	entry.Time = time.Now().UTC().Truncate(time.Millisecond)
	_ = m.DecisionLog().Append(context.Background(), hooks.Marshal(entry))
}
