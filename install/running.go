package install

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hookharness/harness/install/internal/inuse"
)

// shortWait limits the wait for a hook that might not end before the apply does: one in the
// background, or one that is running this very command.
const shortWait = 5 * time.Second

// isRunByHook reports whether a bundle's program started this command.
func (m *Machine) isRunByHook() bool {
	return m.Getenv("HARNESS_BUNDLE") != "" && m.Getenv("HARNESS_FRONTEND") != ""
}

// yieldToOtherApply fails a command that a hook started, if another apply holds the lock for
// long. That apply is probably waiting for the hook, so the two would deadlock.
func (m *Machine) yieldToOtherApply() error {
	if !m.isRunByHook() {
		return nil
	}
	for began := time.Now(); m.store().Busy(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > shortWait {
			return errors.New("another harness is applying changes, and may be waiting for the hook " +
				"that ran this command; run it again later")
		}
	}
	return nil
}

// waitForHooks waits for the calls that are running a bundle's programs, and
// holds up new ones until the transaction ends. Only the first call does anything.
func (t *transaction) waitForHooks() error {
	if t.admitCalls != nil || !slices.ContainsFunc(t.Files, FileChange.acts) {
		return nil
	}
	patience := inuse.Patience{Calls: longestCall(t.root), Background: shortWait, Waiting: t.machine.WaitingForHooks}
	byHook := t.machine.isRunByHook()
	if byHook {
		patience = inuse.Patience{} // one of the calls is waiting for us
	}
	var left inuse.Users
	t.admitCalls, left = inuse.Claim(t.Root, t.root.Layout, patience)
	switch {
	case byHook:
		return nil // the hook that started this command is expected to be running
	case left.Calls:
		return fmt.Errorf("hooks are still running in %s after %v; wait for the agent to finish",
			t.Root, patience.Calls)
	case left.Background:
		t.Notes = append(t.Notes, "a hook was still running in the background, and may fail if it needs a changed file")
	}
	return nil
}

// waitBeforeClearing is waitForHooks for a plan that removes something before it
// stages its files. Any other plan stages them without holding up a call.
func (t *transaction) waitBeforeClearing() error {
	makesRoom := slices.ContainsFunc(t.Files, func(f FileChange) bool { return f.removeFirst && f.Action == Remove })
	if makesRoom || len(t.byProducts(t.isByProduct)) > 0 {
		return t.waitForHooks()
	}
	return nil
}

// letHooksRun ends what waitForHooks began.
func (t *transaction) letHooksRun() {
	if t.admitCalls != nil {
		t.admitCalls()
	}
}

// longestCall is a time by which any call that is now running in a root has ended.
func longestCall(root Root) time.Duration {
	var longest time.Duration
	if table, err := root.ReadTable(); err == nil {
		for _, event := range table.Events() {
			longest = max(longest, table.Deadline(event))
		}
	}
	return longest + shortWait
}
