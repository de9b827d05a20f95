package dispatch

import (
	"context"
	"fmt"
	"slices"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/internal/live"
	"github.com/hookharness/harness/stamp/safefs"
)

// Explanation is what the built-in guards make of a command line.
type Explanation struct {
	Command string `json:"command"`
	Cwd     string `json:"cwd"`
	// Error says why the rest of the line could not be read.
	Error       string       `json:"error,omitempty"`
	Invocations []Invocation `json:"invocations"`
	Guards      []Guard      `json:"guards"`
	// NotRun names the bundles' scripts that would see the command too, and may stop it.
	NotRun []string `json:"not_run,omitempty"`
	// Note is what session start would say of the repository, such as that its hooks are not applied.
	Note string `json:"note,omitempty"`
	// Decision is the one that wins among the guards that are on.
	Decision hooks.Decision `json:"decision"`
}

// Invocation is one program that the line may run.
type Invocation struct {
	Program string `json:"program"`
	// Argv is expanded. A part that cannot be known keeps its spelling, and
	// Unknown lists the indexes of such words.
	Argv    []string `json:"argv"`
	Unknown []int    `json:"unknown,omitempty"`
	// Cwd is "" if unknown. OtherCwds holds where it runs if a cd fails.
	Cwd       string   `json:"cwd"`
	OtherCwds []string `json:"other_cwds,omitempty"`
	// Via names the wrappers that were looked through.
	Via   []string `json:"via,omitempty"`
	Paths []Path   `json:"paths,omitempty"`
}

// Path is a file that an invocation reads by redirection, or changes.
type Path struct {
	Action string `json:"action"`
	Word   string `json:"word"`
	// Path is "" if unknown. Resolved is set if a symlink leads elsewhere.
	Path     string `json:"path"`
	Resolved string `json:"resolved,omitempty"`
}

// Guard is one guard's opinion, whether or not the config turns it on.
type Guard struct {
	Name     string         `json:"name"`
	Enabled  bool           `json:"enabled"`
	Decision hooks.Decision `json:"decision"`
	Verdicts []Verdict      `json:"verdicts"`
}

// Verdict is a guard's verdict, and the config line that would let the call pass.
type Verdict struct {
	hooks.Verdict
	Override string `json:"override,omitempty"`
	// Allow is the command that makes an exception to the rule.
	Allow string `json:"allow,omitempty"`
}

// Explain shows a command to the built-in guards of the current config. It
// runs neither the command, nor a bundle's script, nor the judge.
func Explain(m *install.Machine, sel install.Selection, command, cwd string) (*Explanation, error) {
	e := ShellCall(command, m.Abs(cwd))
	root, set, layers, err := configuredAt(m, sel, e)
	if err != nil {
		return nil, err
	}
	// A row of policies that is off must not lift a rule, so it gives no opinion either.
	d := Rehearsal(m, root, set, func(name string) bool { return !hooks.IsPolicyName(name) || set.Enabled(name) })
	enabled := set.Table(root.Target(), set.Enabled)
	for _, l := range layers {
		d.Table, enabled = l.Over(d.Table), l.Over(enabled)
	}
	table := d.Table
	table.Hooks = slices.DeleteFunc(table.Hooks, func(h hooks.Hook) bool { return !IsGuard(h.Name) || !h.Matches(e) })

	x := &Explanation{Command: command, Cwd: e.Cwd, Invocations: []Invocation{}}
	script := shell.Analyze(command, hooks.ShellEnv(e, d.Host))
	if script.Err != nil {
		x.Error = script.Err.Error()
	}
	for _, inv := range script.Invocations {
		if seen := describe(inv); len(seen.Argv)+len(seen.Paths) > 0 {
			x.Invocations = append(x.Invocations, seen)
		}
	}
	x.NotRun = scriptsOn(e, enabled)
	if !sel.Project {
		x.Note = m.ProjectWarning(root.Frontend, e.Cwd)
	}
	answer := d.Dispatch(context.Background(), e)
	for _, h := range table.Hooks {
		g := guardResult(h.Name, answer)
		if slices.ContainsFunc(x.Guards, func(other Guard) bool { return other.Name == h.Name }) {
			continue // the user and the repository both have it, and g has the verdicts of both
		}
		g.Enabled = slices.ContainsFunc(enabled.Hooks, func(on hooks.Hook) bool { return on.Name == h.Name })
		if g.Enabled {
			x.Decision = max(x.Decision, g.Decision)
		}
		x.Guards = append(x.Guards, g)
	}
	return x, nil
}

// configuredAt is like configured, and also returns the layers of the repositories around a
// call. With --project the layer is the repository's present config. Without it, the layers
// are those that were applied.
func configuredAt(
	m *install.Machine, sel install.Selection, e *hooks.Event,
) (install.Root, *bundle.Set, []live.Layer, error) {
	root, set, err := configured(m, sel)
	if err != nil {
		return root, nil, nil, err
	}
	if set.Config.User != nil {
		set, err = m.Fetched(set)
		if err != nil {
			return root, nil, nil, err
		}
		carried := set.Carried()
		at := hooks.Project{Root: root.Root, Top: root.Repo}
		layer := live.Layer{Table: carried.Table(root.Target(), carried.Enabled), At: at, Inside: true}
		users, err := m.Sources()
		return m.UserRoot(root), users, []live.Layer{layer}, err
	}
	if root.Repo != "" {
		return root, set, nil, nil
	}
	// With no frontend named, any in which the repository is applied will do.
	candidates, _ := m.Candidates(sel)
	for _, candidate := range candidates {
		if layers := m.Live().AppliedLayers(candidate.Frontend, e); len(layers) > 0 {
			set, err = m.SourcesOf(candidate)
			return candidate, set, layers, err
		}
	}
	return root, set, nil, nil
}

// scriptsOn names the hooks of a table that are not built in and have a say on a call.
func scriptsOn(e *hooks.Event, table *hooks.Table) (names []string) {
	for _, h := range table.Hooks {
		isScript := h.Run != hooks.RunBuiltin && !h.Async
		if isScript && h.Matches(e) {
			names = append(names, h.Name)
		}
	}
	return names
}

// addExceptions adds the enabled rows of policies that a table lacks, with no events. They
// then block nothing, but their exceptions still apply to the table's hooks.
func addExceptions(table *hooks.Table, root install.Root, set *bundle.Set) {
	isMissing := func(name string) bool {
		isThere := slices.ContainsFunc(table.Hooks, func(h hooks.Hook) bool { return h.Name == name })
		return hooks.IsPolicyName(name) && set.Enabled(name) && !isThere
	}
	for _, row := range set.Table(root.Target(), isMissing).Hooks {
		row.On = nil
		table.Hooks = append(table.Hooks, row)
	}
}

// Rehearsal returns a dispatcher for dry runs, as in explain and replay. It has only the
// chosen built-in guards and policies, and no judge.
func Rehearsal(m *install.Machine, root install.Root, set *bundle.Set, chosen func(string) bool) *hooks.Dispatcher {
	table := set.Table(root.Target(), func(name string) bool { return IsGuard(name) && chosen(name) })
	addExceptions(table, root, set)
	table.Judge = nil
	d := New(m, root, table)
	d.Host.Direct = true
	return d
}

// ShellCall returns the event of a shell command that is about to run.
func ShellCall(command, cwd string) *hooks.Event {
	e := &hooks.Event{Name: hooks.PreToolUse, Cwd: cwd, Tool: "Bash", Input: hooks.Object{}, Command: command, Dir: cwd}
	e.Input.Set("command", command)
	return e
}

func guardResult(hook string, answer hooks.Answer) Guard {
	g := Guard{Name: hook, Verdicts: []Verdict{}}
	for _, v := range answer.Verdicts {
		if v.Hook != hook {
			continue
		}
		shown := Verdict{Verdict: v}
		if v.Allowable && v.Decision != hooks.Pass {
			shown.Override = fmt.Sprintf(`%q = "pass"`, v.Rule)
			shown.Allow = "harness allow " + v.Rule + " --apply"
		}
		g.Decision, g.Verdicts = max(g.Decision, v.Decision), append(g.Verdicts, shown)
	}
	return g
}

func describe(inv *shell.Invocation) Invocation {
	seen := Invocation{Program: inv.Program, Argv: []string{}, Cwd: inv.Dir, OtherCwds: inv.OtherDirs, Via: inv.Via}
	if !inv.Bare() {
		for i, w := range append([]shell.Word{inv.Name}, inv.Args...) {
			seen.Argv = append(seen.Argv, w.Text)
			if !w.Known {
				seen.Unknown = append(seen.Unknown, i)
			}
		}
	}
	add := func(action string, w shell.Word) {
		p := Path{Action: action, Word: w.Text}
		p.Path, _ = inv.Path(w)
		if p.Path != "" && !safefs.Within("/dev", p.Path) {
			if resolved := safefs.Resolve(p.Path); resolved != p.Path {
				p.Resolved = resolved
			}
		}
		seen.Paths = append(seen.Paths, p)
	}
	for _, r := range inv.Redirects {
		if r.Kind == shell.ReadFile {
			add("read", r.Target)
		}
	}
	for _, effect := range inv.Effects() {
		add(string(effect.Op), effect.Target)
	}
	return seen
}
