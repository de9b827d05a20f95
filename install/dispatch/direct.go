package dispatch

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/stamp/safefs"
)

// Direct runs one hook of the current config, installed or not, enabled or
// not, and answers in the hook protocol. The event is in the format of the
// frontend called format, or of the protocol if that is "".
func Direct(m *install.Machine, name, format string, sel install.Selection, stdin io.Reader) (frontend.Reply, error) {
	root, set, err := configured(m, sel)
	if err == nil && !slices.Contains(set.HookNames(), name) {
		set, err = m.Fetched(set)
	}
	if err != nil {
		return frontend.Reply{}, err
	}
	if err := suggest.Check("hook", name, set.HookNames()); err != nil {
		return frontend.Reply{}, err
	}
	table := set.Table(root.Target(), func(other string) bool { return other == name })
	if len(table.Hooks) == 0 {
		return frontend.Reply{}, fmt.Errorf("the hook %s does not run in %s; choose another with --frontend",
			name, root.Frontend.Facts().Title)
	}
	decoder, ok := adapters.Find(format)
	if !ok {
		decoder = adapters.Protocol()
	}
	sender, e := m.Live().Read(decoder, stdin)
	if on := table.Hooks[0].On; e.Name == "" || e.Err != nil && !slices.Contains(on, e.Name) {
		// The event does not say which it is, so take one that the hook runs on.
		e.Name = on[0]
		if slices.Contains(on, hooks.PreToolUse) {
			e.Name = hooks.PreToolUse
		}
	}
	named := slices.Clone(table.Hooks)
	addExceptions(table, root, set)
	d := New(m, root, table)
	d.Host.Direct = true
	if table.Hooks[0].Run != hooks.RunBuiltin {
		d.Host.Root, err = os.MkdirTemp("", "harness-hook-")
		if err != nil {
			return frontend.Reply{}, err
		}
		defer func() { _ = safefs.RemoveTree(d.Host.Root) }()
		if err := set.Unpack(root.Target(), d.Host.Root); err != nil {
			return frontend.Reply{}, err
		}
	}
	if sender.Borrows {
		return sender.Encode(e, d.Dispatch(context.Background(), e)), nil
	}
	if format != "" { // as from the frontend, so the matcher counts
		return adapters.Protocol().Encode(e, d.Dispatch(context.Background(), e)), nil
	}
	return adapters.Protocol().Encode(e, d.Run(context.Background(), e, named...)), nil
}

// configured returns the first selected root, and the sources that it would
// be installed from.
func configured(m *install.Machine, sel install.Selection) (install.Root, *bundle.Set, error) {
	roots, err := m.Candidates(sel)
	if err != nil {
		return install.Root{}, nil, err
	}
	set, err := m.SourcesOf(roots[0])
	return roots[0], set, err
}

// SessionStart answers in the hook protocol with the warnings of the selected
// roots. By default those are the running copy's own, or the installed ones.
func SessionStart(m *install.Machine, sel install.Selection) (frontend.Reply, error) {
	roots, err := m.SessionRoots(sel)
	var warnings []string
	for _, root := range roots {
		warnings = append(warnings, m.Warning(root))
		if root.Repo == "" {
			warnings = append(warnings, m.ProjectWarning(root.Frontend, m.Cwd))
		}
	}
	answer := hooks.Warning(strings.Join(distinct(warnings), "\n"))
	return adapters.Protocol().Encode(&hooks.Event{Name: hooks.SessionStart}, answer), err
}

// distinct leaves out the texts that are empty or repeated.
func distinct(texts []string) (rest []string) {
	for _, text := range texts {
		if text != "" && !slices.Contains(rest, text) {
			rest = append(rest, text)
		}
	}
	return rest
}
