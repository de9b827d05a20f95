package live

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/guards"
	"github.com/hookharness/harness/hooks/protocol"
)

// DriftHook is the name of the hook that warns at session start.
const DriftHook = "install-drift"

// call is one event on its way through a root.
type call struct {
	root  Root
	event *hooks.Event
	// sender is the root's frontend, unless another program has borrowed its registration.
	sender adapters.Sender
}

// Answer runs the installed hooks of a root on the event in stdin. byOwnCopy says
// that the running program is the root's copy of harness.
func (m Home) Answer(root Root, byOwnCopy bool, stdin io.Reader) (frontend.Reply, error) {
	c := call{root: root}
	c.sender, c.event = m.Read(root.Frontend, stdin)
	if c.event.Name == "" {
		c.event.Name = hooks.PreToolUse
	}
	table, release, err := holdTable(root, c.event)
	defer release()
	var answer hooks.Answer
	switch {
	case err == nil:
		c.root = m.RootAt(root.Frontend, root.Root, table.Project)
		answer = m.answer(c, table)
	case byOwnCopy && wasUninstalled(root, err):
		// An uninstall finished while this call was starting, so there are no hooks to run.
	case c.event.Name == hooks.SessionStart:
		answer = hooks.Warning(m.Checker.Warning(root))
	default:
		return frontend.Reply{}, fmt.Errorf("no hook ran: %w\nTo repair this, the user can run: %s",
			err, m.Checker.Repair(root))
	}
	return c.sender.Encode(c.event, answer), nil
}

func (m Home) answer(c call, table *hooks.Table) hooks.Answer {
	root, e := c.root, c.event
	// Only a call from the frontend may be left to another root. One by hand or from doctor tests this one.
	isReal := m.Getenv(protocol.InsideVar) != "" && e.Session != hooks.ProbeSession
	if isReal && m.ServedByAnother(root) {
		return hooks.Answer{}
	}
	if !c.sender.Borrows {
		m.recordStart(root, e)
	}
	if m.isRunElsewhere(c) {
		return m.answerWithoutHooks(c)
	}
	recordMade := m.Evidence(root).WatchFolders(table, e)
	answer, runs := m.run(c, table)
	recordMade()
	// A hook may have failed because an apply removed its script: one that this call gave up
	// waiting for, or one by an older harness. If the table has changed, run the new one.
	if slices.ContainsFunc(answer.Verdicts, func(v hooks.Verdict) bool { return v.Failed }) {
		now, err := root.ReadTable()
		if err == nil && !reflect.DeepEqual(now, table) {
			answer, runs = m.run(c, now)
		}
	}
	runs.record(m, root, e)
	m.record(c.sender.Name, e, answer)
	m.deliver(root, runs.table, e, &answer)
	return answer
}

// answerWithoutHooks is the answer of a project whose hooks another root runs.
func (m Home) answerWithoutHooks(c call) hooks.Answer {
	if c.event.Name != hooks.SessionStart || c.sender.Frontend != c.root.Frontend {
		return hooks.Answer{}
	}
	return hooks.Warning(m.Checker.UserRootWarning(c.root))
}

func (m Home) run(c call, table *hooks.Table) (hooks.Answer, *scriptRuns) {
	root, e := c.root, c.event
	if e.Session == hooks.ProbeSession {
		table = ForProbe(table)
	} else {
		var release func()
		table, release = m.withProjects(root, table, e)
		defer release()
	}
	d := m.Dispatcher(root, Without(m.UserRoot(c.sender.Frontend), table))
	if d.Table != table {
		d.Elsewhere = slices.DeleteFunc(slices.Clone(table.Hooks), func(h hooks.Hook) bool {
			return slices.ContainsFunc(d.Table.Hooks, func(own hooks.Hook) bool { return own.Name == h.Name })
		})
	}
	if root.Repo == "" {
		d.Host.Drift = func() string {
			own := m.Checker.Warning(root)
			return strings.TrimSpace(own + "\n" + m.Checker.ProjectWarning(root.Frontend, m.sessionDir(e)))
		}
	}
	runs := &scriptRuns{table: table}
	d.Rewrite = m.rewriter(c.sender)
	d.Host.ScriptRan = runs.add
	d.Host.Supervisor = supervisor(root, table.Frontend)
	return d.Dispatch(context.Background(), e), runs
}

// IsGuard reports whether a hook is built in and does nothing but decide about calls.
func IsGuard(name string) bool {
	b, ok := guards.Find(name)
	return ok && len(b.Rules) > 0 || hooks.IsPolicyName(name)
}

// ForProbe returns the part of a table that answers doctor's test calls. It leaves out
// scripts, rule scripts and policies. They cannot know that a call is a test, and would record
// it or refuse it.
func ForProbe(table *hooks.Table) *hooks.Table {
	rest := *table
	rest.Hooks = nil
	for _, h := range table.Hooks {
		if h.Policies != nil {
			h.On = nil // its exceptions still hold
		}
		if h.Run == hooks.RunBuiltin {
			rest.Hooks = append(rest.Hooks, h)
		}
	}
	return &rest
}

// Read decodes one event that came through a frontend's registration. Past the limit it reads no further.
func (m Home) Read(f adapters.Frontend, stdin io.Reader) (adapters.Sender, *hooks.Event) {
	data, err := readAtMost(stdin, hooks.MaxEvent+1)
	sender, e := adapters.Decode(f, data, m.Env)
	if err != nil {
		e.Err = fmt.Errorf("reading the event: %w", err)
	}
	return sender, e
}

// readAtMost grows its buffer once, straight to the limit: doubling would hold
// a large event several times over, and pages that stay unused cost nothing.
func readAtMost(r io.Reader, limit int) ([]byte, error) {
	buf := make([]byte, 16<<10)
	n, err := io.ReadFull(r, buf)
	if err == nil {
		debug.SetMemoryLimit(192 << 20) // the collector must keep up with the copies of a huge event
		buf = append(make([]byte, 0, limit), buf...)[:limit]
		var more int
		more, err = io.ReadFull(r, buf[n:])
		n += more
	}
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		err = nil
	}
	return buf[:n], err
}
