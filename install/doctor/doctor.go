// Package doctor answers "am I protected right now?" for a root.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/dispatch"
	"github.com/hookharness/harness/install/internal/live"
	"github.com/hookharness/harness/stamp"
)

// Report is a root's status, with every finding and the test calls.
type Report struct {
	*install.Status
	// Protected is set if the hooks are registered and nothing disarms them.
	// A root that is merely outdated is protected.
	Protected bool   `json:"protected"`
	Calls     []Call `json:"calls"`
	// LastSeen is the newest session start at which the frontend called harness, or nil.
	LastSeen *Start `json:"last_seen"`
	// Unobserved says why session starts leave no record here, if they do not.
	Unobserved string     `json:"unobserved,omitempty"`
	SlowHooks  []SlowHook `json:"slow_hooks,omitempty"`
}

// Call is a test call through the registration. Its command is never run.
type Call struct {
	Command  string `json:"command,omitempty"`
	Expected string `json:"expected"`
	// Actual is a decision, "error" or "skipped".
	Actual       string  `json:"actual"`
	Detail       string  `json:"detail,omitempty"`
	Milliseconds float64 `json:"milliseconds,omitempty"`
}

// Skipped is the Actual of a call that could not be made.
const Skipped = "skipped"

const harmless = "git status"

// refusable lists commands of which any choice of guards should refuse one.
var refusable = []string{"git add -nA", "gh api -X DELETE repos/example/example", "rm -rf ~", "echo x > ~/notes.md"}

// Examine checks a root. It writes nothing there.
func Examine(ctx context.Context, m *install.Machine, root install.Root) *Report {
	r := &Report{Status: m.Status(root), Calls: []Call{}}
	if r.Version == "" {
		r.addFinding("not-installed", r.Remedy, "harness has no hooks installed here")
		return r
	}
	if table, err := root.ReadTable(); err == nil && table.Carried {
		r.examineViaUserRoot(ctx, m, root, table)
		return r
	}
	r.Findings = root.Frontend.Inspect(root.Site, true)
	r.checkRegisteredVersion(m, root)
	if table, err := root.ReadTable(); err == nil { // one that cannot be read is reported below
		r.checkSessions(m, root, table)
		r.checkHooks(m, root, table)
	}
	if changed := m.Unverified(root); changed != "" {
		r.addFinding("registration-changed", m.Repair(root),
			"%s has changed since harness installed it, so no test call was sent", changed)
		return r
	}
	if i := slices.IndexFunc(r.Items, isLostRegistration); i >= 0 {
		r.addFinding("not-registered", r.Remedy,
			"%s is gone, changed or unreadable, so no test call was sent", r.Items[i].Name())
		return r
	}
	r.sendCalls(ctx, m, root)
	r.Protected = len(r.Findings) == 0
	return r
}

// examineViaUserRoot checks a project by way of the user's root, which runs its hooks.
func (r *Report) examineViaUserRoot(ctx context.Context, m *install.Machine, root install.Root, table *hooks.Table) {
	if !m.RunsProject(root) {
		r.addFinding("not-registered", m.Repair(root), "your own install does not run all of these hooks")
		return
	}
	user := Examine(ctx, m, m.UserRoot(root))
	r.Calls, r.LastSeen, r.Unobserved = user.Calls, user.LastSeen, user.Unobserved
	r.Findings = root.Frontend.Inspect(root.Site, true)
	for _, f := range user.Findings {
		if !slices.Contains(r.Findings, f) {
			r.Findings = append(r.Findings, f)
		}
	}
	r.checkHooks(m, root, table)
	for _, path := range m.EditsInPlaceOf(root, table) {
		r.addFinding("hook-replaced", "undo the edit, or remove that bundle from your own config",
			"your own install has a bundle of this repository too, so your edit of %s runs in place of its version",
			m.Abbreviate(path))
	}
	if changed := m.Unverified(root); changed != "" {
		r.addFinding("registration-changed", m.Repair(root), "%s has changed since harness installed it", changed)
	}
	r.Protected = len(r.Findings) == 0
}

func isLostRegistration(item install.Item) bool {
	return item.State == stamp.Unregistered && item.IsRegistration
}

func (r *Report) addFinding(code, fix, format string, args ...any) {
	r.Findings = append(r.Findings, frontend.Finding{Code: code, Problem: fmt.Sprintf(format, args...), Fix: fix})
}

func (r *Report) sendCalls(ctx context.Context, m *install.Machine, root install.Root) {
	installed, err := root.ReadTable()
	if err != nil {
		r.addFinding("call-failed", m.Repair(root), "%v", err)
		return
	}
	runsBeforeCalls := func(h hooks.Hook) bool { return slices.Contains(h.On, hooks.PreToolUse) }
	if !slices.ContainsFunc(installed.Hooks, runsBeforeCalls) {
		fix := "turn a guard on under [hooks] in the config, then run " + m.Command(root, "install", "--apply")
		r.addFinding("no-guard", fix, "no installed hook runs before a tool call")
		return
	}
	if command, guard := findRefusedCommand(ctx, m, root, dispatch.Running(m, root, installed)); command != "" {
		r.send(ctx, m, root, command, guard)
	} else {
		r.Calls = append(r.Calls, Call{
			Expected: hooks.Deny.String(), Actual: Skipped,
			Detail: "no built-in guard of this root refuses a test command",
		})
	}
	r.send(ctx, m, root, harmless, "")
}

// findRefusedCommand finds a command that a guard of the table must refuse.
func findRefusedCommand(
	ctx context.Context, m *install.Machine, root install.Root, table *hooks.Table,
) (command, guard string) {
	guards := *live.ForProbe(table)
	guards.Hooks = slices.DeleteFunc(guards.Hooks, func(h hooks.Hook) bool { return !dispatch.IsGuard(h.Name) })
	for _, command := range refusable {
		answer := dispatch.New(m, root, &guards).Dispatch(ctx, dispatch.ShellCall(command, m.Cwd))
		if answer.Decision() == hooks.Deny {
			return command, answer.Winning()[0].Hook
		}
	}
	return "", ""
}

// send makes a test call. The named guard must refuse it, or it must pass if guard is "".
func (r *Report) send(ctx context.Context, m *install.Machine, root install.Root, command, guard string) {
	want := hooks.Pass
	if guard != "" {
		want = hooks.Deny
	}
	got, err := root.Probe(ctx, command, os.Environ())
	call := Call{
		Command: command, Expected: want.String(), Actual: got.Decision.String(),
		Milliseconds: float64(got.Took.Microseconds()) / 1000,
	}
	switch {
	case errors.Is(err, frontend.ErrNoRuntime):
		call.Actual, call.Detail = Skipped, err.Error()
	case err != nil:
		call.Actual, call.Detail = "error", err.Error()
		fix := m.Repair(root)
		if r.State == stamp.Current { // so the cause is nothing that a repair would change
			fix = "check that the root's file system lets programs run, then run " + fix
		}
		if !slices.ContainsFunc(r.Calls, func(earlier Call) bool { return earlier.Detail == call.Detail }) {
			r.addFinding("call-failed", fix, "the test call %q failed: %v", command, err)
		}
	// Under on_failure = "block" a broken guard refuses too, but the reason does not name it.
	case want == hooks.Deny && (got.Decision != hooks.Deny || !strings.Contains(got.Reason, guard)):
		call.Detail = got.Reason
		r.addFinding("call-not-refused", m.Repair(root), "%s did not refuse the test call %q", guard, command)
	case want == hooks.Pass && got.Decision > hooks.Allow:
		call.Detail = got.Reason
		r.addFinding("call-not-passed", "fix the hook that is named, or turn it off under [hooks] in the config",
			"the harmless call %q was stopped: %s", command, got.Reason)
	}
	r.Calls = append(r.Calls, call)
}
