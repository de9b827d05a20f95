package live

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/script"
	"github.com/hookharness/harness/install/internal/inuse"
	"github.com/hookharness/harness/install/internal/mailbox"
)

// SuperviseCommand is the command by which harness calls Supervise, with the frontend's name after it.
const SuperviseCommand = "supervise-hook"

// supervisor returns the command line that runs a root's hook detached. It names
// the root's own copy of harness, since the running program may be another.
func supervisor(root Root, frontend string) []string {
	return []string{root.Binary(), SuperviseCommand, frontend}
}

// Supervise runs one hook for a dispatcher that may exit before the hook does. A late result
// is kept for a later event of the session, and recorded in the log of failures if it failed.
func (m Home) Supervise(root Root, stdin io.Reader, stdout io.Writer) error {
	release := inuse.ByBackground(root.Root)
	defer release()
	late, err := script.Supervise(stdin, stdout)
	if err != nil || late == nil {
		return err
	}
	// After an uninstall there is no table. Stop then, so as not to recreate what a purge removed.
	table, err := root.ReadTable()
	if err != nil {
		return err
	}
	root = m.RootAt(root.Frontend, root.Root, table.Project)
	e := &hooks.Event{Name: late.Event, Session: late.Session}
	if late.Run.Fault == "" {
		late.Run.Took = 0 // it held nothing up, so it was not slow
	}
	m.Evidence(m.rootOf(root, late.Hook)).AddRuns(e, late.Hook, []hooks.ScriptRun{late.Run})
	mailbox.ClearOld(m.mailFolder(root))
	if late.Context == "" {
		return nil
	}
	if err := m.CreateStateDir(); err != nil {
		return err
	}
	return mailbox.Open(m.mailFolder(root), late.Session).Post(late.Context)
}

func (m Home) mailFolder(root Root) string {
	records := m.Evidence(root)
	return filepath.Join(records.Store.RunDir(records.Root), "mail")
}

// deliver adds to an answer the messages that background hooks have left for the session. If
// the answer might not reach the model, they wait for a later event.
func (m Home) deliver(root Root, table *hooks.Table, e *hooks.Event, answer *hooks.Answer) {
	goesAhead := e.Err == nil && answer.Decision() <= hooks.Allow && answer.Halt == ""
	if !goesAhead || !slices.Contains(table.DeliveryEvents(), e.Name) {
		return
	}
	texts := mailbox.Open(m.mailFolder(root), e.Session).Take()
	if len(texts) > 0 {
		answer.Context = strings.TrimSpace(answer.Context + "\n" + strings.Join(texts, "\n"))
	}
}
