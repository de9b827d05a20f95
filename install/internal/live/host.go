package live

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/transcript"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/checks"
	"github.com/hookharness/harness/hooks/guards"
	"github.com/hookharness/harness/hooks/script"
)

// Dispatcher returns a dispatcher for the hooks of a table, as if installed in root.
func (m Home) Dispatcher(root Root, table *hooks.Table) *hooks.Dispatcher {
	host := &hooks.Host{
		Home: m.Home, Root: root.Root, StateDir: m.Store.Dir, CreateStateDir: m.CreateStateDir, Getenv: m.Getenv,
		Drift: func() string {
			return strings.TrimSpace(m.Checker.Warning(root) + "\n" + m.Checker.UserRootWarning(root))
		},
		SandboxOn: func(cwd string) bool {
			site := root.Site
			site.Cwd = cwd
			return root.Frontend.SandboxOn(site)
		},
		LastRequest: func(path string) string { return transcript.LastRequest(path, m.Env) },
		IsControl:   m.controlTest(root),
		IsUsersOwn:  m.usersOwnTest(),
	}
	for _, f := range adapters.All() {
		host.Frontends = append(host.Frontends, f.Facts().Program)
	}
	var repairing sync.Mutex // the Checker is not safe for concurrent use
	repair := func(c *hooks.Call) string {
		repairing.Lock()
		defer repairing.Unlock()
		return m.Checker.Repair(m.rootOf(root, c.Hook))
	}
	return &hooks.Dispatcher{
		Table: table, Host: host, Builtin: guards.Find,
		Script: scriptRunner(repair), Checks: checks.LayeredRunner(repair),
		Rewrite: m.rewriter(root.Frontend),
	}
}

// scriptRunner runs a script hook, and names the remedy for one that is gone.
func scriptRunner(repair func(*hooks.Call) string) func(*hooks.Call) (hooks.Answer, error) {
	return func(c *hooks.Call) (hooks.Answer, error) {
		answer, err := script.Run(c)
		if errors.Is(err, script.ErrMissing) {
			err = fmt.Errorf("%w; to restore it, the user can run: %s", err, repair(c))
		}
		return answer, err
	}
}

// rewriter takes a new input through the frontend's own format and back, so that
// the guards check exactly the call that the frontend will make.
func (m Home) rewriter(f adapters.Speaker) func(*hooks.Event, hooks.Object) (*hooks.Event, bool) {
	return func(e *hooks.Event, input hooks.Object) (*hooks.Event, bool) {
		draft := *e
		draft.Input = input
		data, ok := f.Sample(&draft)
		if !ok {
			return nil, false
		}
		call := f.Decode(data, m.Env)
		call.Unattended, call.NoDefer, call.Request, call.Muted = e.Unattended, e.NoDefer, e.Request, e.Muted
		call.Headless = e.Headless
		return call, call.Err == nil
	}
}
