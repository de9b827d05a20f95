// Package dispatch answers a frontend's event: it joins an installed root, or
// the current config, to the hooks.
package dispatch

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
	"github.com/hookharness/harness/hooks/protocol"
	"github.com/hookharness/harness/install"
)

// Installed runs the installed hooks of a frontend's root on the event in
// stdin. It reads neither the config nor the bundles.
func Installed(m *install.Machine, name string, sel install.Selection, stdin io.Reader) (frontend.Reply, error) {
	root, err := calledRoot(m, name, sel)
	if err != nil {
		return frontend.Reply{}, err
	}
	e := read(m, root.Frontend, stdin)
	if e.Name == "" {
		e.Name = hooks.PreToolUse
	}
	table, release, err := holdTable(root, e)
	defer release()
	if err != nil {
		if wasUninstalled(m, root, err) {
			return root.Frontend.Encode(e, hooks.Answer{}), nil
		}
		if e.Name == hooks.SessionStart {
			return root.Frontend.Encode(e, hooks.Warning(m.Warning(root))), nil
		}
		return frontend.Reply{}, fmt.Errorf("no hook ran: %w\nTo repair this, the user can run: %s", err, m.Status(root).Remedy)
	}
	root = m.RootAt(root.Frontend, root.Root, table.Project)
	// A call by hand, or doctor's, is meant for this very root.
	if m.Getenv(protocol.InsideVar) != "" && e.Session != hooks.ProbeSession && m.ServedByAnother(root) {
		return root.Frontend.Encode(e, hooks.Answer{}), nil
	}
	recordStart(m, root, e)
	if isRunByUsers(m, root, e) {
		return root.Frontend.Encode(e, standDown(m, root, e)), nil
	}
	recordMade := m.Evidence(root).WatchFolders(table, e)
	answer, runs := run(m, root, table, e)
	recordMade()
	// An apply that we gave up waiting for, or that of an older harness, may have taken a script away.
	if slices.ContainsFunc(answer.Verdicts, func(v hooks.Verdict) bool { return v.Failed }) {
		if now, err := root.ReadTable(); err == nil && !reflect.DeepEqual(now, table) {
			table = now
			answer, runs = run(m, root, table, e)
		}
	}
	runs.record(m, root, e)
	record(m, name, e, answer)
	deliver(m, root, runs.table, e, &answer)
	return root.Frontend.Encode(e, answer), nil
}

// calledRoot returns the root that the running copy lies in, unless the user
// names another or runs no copy.
func calledRoot(m *install.Machine, name string, sel install.Selection) (install.Root, error) {
	if f, ok := adapters.Find(name); ok && sel.IsDefault() {
		if root, ok := m.OwnRootOf(f); ok {
			return root, nil
		}
	}
	sel.Frontends = []string{name}
	roots, err := m.Candidates(sel)
	if err != nil {
		return install.Root{}, err
	}
	return roots[0], nil
}

// standDown is the answer of a project whose hooks the user's root runs.
func standDown(m *install.Machine, root install.Root, e *hooks.Event) hooks.Answer {
	if e.Name != hooks.SessionStart {
		return hooks.Answer{}
	}
	return hooks.Warning(m.UnheardWarning(root))
}

func run(m *install.Machine, root install.Root, table *hooks.Table, e *hooks.Event) (hooks.Answer, *scriptRuns) {
	if e.Session == hooks.ProbeSession {
		table = ForProbe(table)
	} else {
		var release func()
		table, release = withProjects(m, root, table, e)
		defer release()
	}
	d := New(m, root, Running(m, root, table))
	if d.Table != table {
		d.Elsewhere = slices.DeleteFunc(slices.Clone(table.Hooks), func(h hooks.Hook) bool {
			return slices.ContainsFunc(d.Table.Hooks, func(own hooks.Hook) bool { return own.Name == h.Name })
		})
	}
	if root.Repo == "" {
		d.Host.Drift = func() string {
			return strings.TrimSpace(m.Warning(root) + "\n" + m.ProjectWarning(root.Frontend, sessionDir(m, e)))
		}
	}
	runs := &scriptRuns{table: table}
	d.Host.ScriptRan = runs.add
	d.Host.Supervisor = supervisor(root, table.Frontend)
	return d.Dispatch(context.Background(), e), runs
}

// ForProbe returns what of a table answers doctor's test calls. Scripts, rules and policies
// cannot know that a call is a test: they would record it, or refuse it by the team's own rules.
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

// read decodes one event. Past the limit it reads no further.
func read(m *install.Machine, f adapters.Frontend, stdin io.Reader) *hooks.Event {
	data, err := readAtMost(stdin, hooks.MaxEvent+1)
	e := f.Decode(data, m.Env)
	if err != nil {
		e.Err = fmt.Errorf("reading the event: %w", err)
	}
	return e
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
