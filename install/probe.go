package install

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// probeTimeout is above the time of any built-in guard, and of starting node.
const probeTimeout = 30 * time.Second

// Probed is what a root's registration answered to a test call.
type Probed struct {
	Decision hooks.Decision
	Reason   string
	Took     time.Duration
}

// Unverified names a file that a call through the root's registration would
// run or obey, and that is not as the stamp says. It returns "" if all are.
func (m *Machine) Unverified(r Root) string {
	owned := m.readInstalled(r).owned()
	for _, rel := range append([]string{r.Layout.Binary(), r.Layout.Table()}, r.Frontend.Facts().Adapters...) {
		sum, _ := stamp.SumFile(r.abs(rel))
		if stamped := owned.stamped(rel, &stamp.File{SHA256: sum}); stamped != nil && stamped.SHA256 != sum {
			return r.abs(rel)
		}
	}
	return ""
}

// Repair returns the command that repairs a root.
func (m *Machine) Repair(r Root) string {
	if remedy := m.Status(r).Remedy; remedy != "" {
		return remedy
	}
	return m.Command(r, "uninstall", "--apply", "--force") + " && " + m.Command(r, "install", "--apply")
}

// Probe offers a shell command to the hooks of an installed root, through its
// registration and in the given environment. The command is never run.
func (r Root) Probe(ctx context.Context, command string, environ []string) (Probed, error) {
	table, err := r.ReadTable()
	if err != nil {
		return Probed{}, err
	}
	scratch, err := os.MkdirTemp("", "harness-probe-")
	if err != nil {
		return Probed{}, err
	}
	defer func() { _ = safefs.RemoveTree(scratch) }()
	probe, err := r.Frontend.Probe(r.request(table, nil), command, scratch)
	if err != nil {
		return Probed{}, err
	}

	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	cmd := process.Command{Path: probe.Argv[0], Args: probe.Argv[1:], Dir: r.Cwd, Env: environ, Stdin: probe.Stdin}
	result := cmd.Run(ctx)
	p := Probed{Took: result.Took}
	switch result.End {
	case process.TimedOut:
		return p, fmt.Errorf("no answer within %v", probeTimeout)
	case process.NotStarted:
		return p, result.Err
	}
	reply := frontend.Reply{Stdout: result.Stdout, Stderr: result.Stderr, Status: result.Status}
	p.Decision, p.Reason, err = probe.Read(reply)
	return p, err
}
