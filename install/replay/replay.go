// Package replay shows past tool calls to the built-in guards, to tell how often
// they would interrupt. It runs no call, script or judge, and logs nothing.
package replay

import (
	"context"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/dispatch"
)

// Options says what to replay, and through which guards.
type Options struct {
	Selection install.Selection
	// Paths are files, folders of transcripts, or "-" for Stdin. With none, the
	// user's own transcripts are read.
	Paths []string
	Stdin io.Reader
	// Cwd, if set, replaces the folder of every call.
	Cwd string
	// Hooks, if set, are the guards to run, on or off. Preset replaces the config's.
	Hooks  []string
	Preset string
	// Show lists the calls that are stopped.
	Show bool
	// Progress is told how many kibibytes have been read.
	Progress func(done, total int)
}

// Report is what the guards would do.
type Report struct {
	Hooks []string `json:"hooks"`
	Files int      `json:"files"`
	Calls int      `json:"calls"`
	Pass  Share    `json:"pass"`
	Ask   Share    `json:"ask"`
	Deny  Share    `json:"deny"`
	// Unreadable counts the lines that are damaged or of no known format.
	Unreadable      int                  `json:"unreadable"`
	FirstUnreadable *Fault               `json:"first_unreadable,omitempty"`
	Rules           []dispatch.RuleCount `json:"rules"`
	Stopped         []Stopped            `json:"stopped,omitzero"`
	// Skipped says which of the files below a folder could not be read.
	Skipped []string `json:"skipped,omitempty"`
}

// Share is a part of all calls. Rate goes from 0 to 1.
type Share struct {
	Calls int     `json:"calls"`
	Rate  float64 `json:"rate"`
}

// Place is a line of an input.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Fault is a line that cannot be read.
type Fault struct {
	Place
	Error string `json:"error"`
}

// Stopped is a call that a guard would refuse or ask about.
type Stopped struct {
	Place
	dispatch.Entry
	order int
}

// call is a past tool call, numbered in the order of reading.
type call struct {
	Place
	frontend string
	event    *hooks.Event
	order    int
}

// Run replays the calls on all cores. The guards see the disk as it is now.
func Run(m *install.Machine, o Options) (*Report, error) {
	roots, err := m.Candidates(o.Selection)
	if err != nil {
		return nil, err
	}
	report := &Report{}
	guards, err := report.prepare(m, roots[0], o)
	if err != nil {
		return nil, err
	}
	in := &input{m: m, Options: o, report: report, calls: make(chan call, 256)}
	if err := in.find(roots); err != nil {
		return nil, err
	}
	stopped := make(chan Stopped)
	var workers sync.WaitGroup
	// Twice the cores, since some guards wait for git.
	for range 2 * runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for c := range in.calls {
				answer := guards.of(c).Dispatch(context.Background(), c.event)
				if entry, ok := dispatch.NewEntry(c.frontend, c.event, answer); ok {
					stopped <- Stopped{c.Place, entry, c.order}
				}
			}
		})
	}
	go func() {
		err = in.read()
		workers.Wait()
		close(stopped)
	}()
	report.collect(stopped, o.Show)
	return report, err
}

// collect counts the stopped calls until there are no more, and every call has been read.
func (r *Report) collect(stopped <-chan Stopped, show bool) {
	tally := dispatch.Tally{}
	if show {
		r.Stopped = []Stopped{}
	}
	for s := range stopped {
		tally.Add(s.Entry)
		if s.Decision == hooks.Deny {
			r.Deny.Calls++
		} else {
			r.Ask.Calls++
		}
		if show {
			r.Stopped = append(r.Stopped, s)
		}
	}
	slices.SortFunc(r.Stopped, func(a, b Stopped) int { return a.order - b.order })
	r.Rules = tally.Ranked()
	r.Pass.Calls = r.Calls - r.Ask.Calls - r.Deny.Calls
	for _, share := range []*Share{&r.Pass, &r.Ask, &r.Deny} {
		share.Rate = float64(share.Calls) / float64(max(r.Calls, 1))
	}
}
