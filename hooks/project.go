package hooks

import (
	"bytes"
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"
)

// Project is a project install whose hooks run beside the user's.
type Project struct {
	// Root is the installed root, which has the hooks' files.
	Root string `json:"root"`
	// Top is the top of the working tree that the session is in. In a linked
	// worktree that is not the folder above Root.
	Top string `json:"top"`
}

// Needs is what project installs need of a user's root that runs their hooks.
type Needs struct {
	// Deadlines has the events to register, each with the seconds that it may take.
	Deadlines map[string]float64 `json:"deadlines,omitempty"`
	// Lifted lists the built-in rules that some project lifts. They must not be copied into
	// the user's settings as permission rules, since those would apply in the project too.
	Lifted []string `json:"lifted,omitempty"`
}

// Equal reports whether both ask for the same.
func (n Needs) Equal(other Needs) bool {
	return maps.Equal(n.Deadlines, other.Deadlines) && slices.Equal(n.Lifted, other.Lifted)
}

// NeedsOf sums up the needs of project tables.
func NeedsOf(projects ...*Table) Needs {
	needs := Needs{Deadlines: map[string]float64{}}
	for _, project := range projects {
		for _, event := range project.Events() {
			needs.Deadlines[event] = max(needs.Deadlines[event], project.Deadline(event).Seconds())
		}
		needs.Lifted = append(needs.Lifted, project.Lifts...)
	}
	slices.Sort(needs.Lifted)
	needs.Lifted = slices.Compact(needs.Lifted)
	return needs
}

// Beyond returns the needs that the table's own hooks do not already meet.
func (t *Table) Beyond(needs Needs) Needs {
	own := Table{Hooks: t.Hooks}
	rest := Needs{Lifted: needs.Lifted}
	for event, limit := range needs.Deadlines {
		if own.allows(event, seconds(limit)) {
			continue
		}
		if rest.Deadlines == nil {
			rest.Deadlines = map[string]float64{}
		}
		rest.Deadlines[event] = limit
	}
	return rest
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

// allows reports whether the frontend sends an event to this table's root, and waits that long for it.
func (t *Table) allows(event string, limit time.Duration) bool {
	// A deadline is stored in seconds, which may round it down.
	return slices.Contains(t.Events(), event) && t.Deadline(event)+time.Millisecond > limit
}

// CanRun reports whether a user's table is registered for all that a project's hooks need.
func (t *Table) CanRun(project *Table) bool {
	if !t.Layered || !project.Layered {
		return false
	}
	for _, event := range project.Events() {
		if !t.allows(event, project.Deadline(event)) {
			return false
		}
	}
	return true
}

// With returns a user's table with a project's hooks and rules added. Unless
// the call starts inside the project, only what makes the guards stricter is taken.
// Even then, a rule that is less strict becomes a [Table.Loosening].
func (t *Table) With(project *Table, at Project, inside bool) *Table {
	both := *t
	both.Hooks = slices.Clone(t.Hooks)
	for _, h := range project.Hooks {
		if !t.Has(h, project) {
			h.Project = &at
			both.Hooks = append(both.Hooks, h)
		}
	}
	both.ProjectRules, both.ruleOwners = map[string]Decision{}, map[string][]*Project{}
	maps.Copy(both.ProjectRules, t.ProjectRules)
	maps.Copy(both.ruleOwners, t.ruleOwners)
	for id, decision := range project.ownRules(t) {
		if !inside && decision != Deny {
			continue
		}
		both.ProjectRules[id] = max(both.ProjectRules[id], decision)
		both.ruleOwners[id] = append(slices.Clip(both.ruleOwners[id]), &at)
	}
	if !project.Repository {
		both.takeStricterSettings(project)
	}
	return &both
}

// ownRules returns the overrides of a project's table that do not just repeat the user's.
func (t *Table) ownRules(user *Table) map[string]Decision {
	if t.Repository {
		return t.ProjectRules
	}
	own := maps.Clone(t.Rules)
	maps.DeleteFunc(own, func(id string, decision Decision) bool {
		users, isSet := user.Rules[id]
		return isSet && users == decision
	})
	return own
}

// takeStricterSettings is for a project that was installed from a whole config, with a preset of its own.
func (t *Table) takeStricterSettings(project *Table) {
	if !t.Strict {
		t.Strict, t.Workspace = project.Strict, project.Workspace
	}
	t.Quiet = t.Quiet && project.Quiet
	t.NeverAsk = t.NeverAsk || project.NeverAsk
	t.Judge = cmp.Or(t.Judge, project.Judge)
}

// IsStricterThan reports whether a project's guards may stop a call that the same guards of the user's let pass.
func (t *Table) IsStricterThan(user *Table) bool {
	for _, decision := range t.ownRules(user) {
		if decision != Pass {
			return true
		}
	}
	if t.Repository {
		return false
	}
	both := *user
	both.takeStricterSettings(t)
	return both.Strict != user.Strict || both.Quiet != user.Quiet || both.NeverAsk != user.NeverAsk
}

// Has reports whether the table already runs h, a hook of the table from. The same name
// is not enough: the options must match too and, for a script, the bundle's digest.
func (t *Table) Has(h Hook, from *Table) bool {
	if from.Repository && h.Name == PolicyName(OwnerUser, "") {
		return true // the repository's copy is only for users without a root, and may be out of date
	}
	if h.Run == RunBuiltin {
		return slices.ContainsFunc(t.Hooks, func(own Hook) bool {
			sameTerms := bytes.Equal(own.Options, h.Options) && reflect.DeepEqual(own.Policies, h.Policies)
			return own.Name == h.Name && sameTerms
		})
	}
	theirs, ours := from.bundleOf(h), t.bundleOf(h)
	if theirs.Digest == "" || ours.Digest != theirs.Digest {
		return false
	}
	hasRow := slices.ContainsFunc(t.Hooks, func(own Hook) bool { return own.Name == h.Name })
	return hasRow || slices.Contains(ours.Native, h.Name)
}

// bundleOf returns the table's bundle whose folder a row names, or the zero value.
func (t *Table) bundleOf(h Hook) Bundle {
	for _, b := range t.Bundles {
		if InFolder(h.Dir) == b.Name {
			return b
		}
	}
	return Bundle{}
}

// hostOf returns the host as a hook sees it: a project's hook has its files in the project's root.
func hostOf(h Hook, host *Host) *Host {
	if h.Project == nil {
		return host
	}
	own := *host
	own.Root = h.Project.Root
	return &own
}
