package install

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/words"
)

// HookChange is a hook that a plan turns on, turns off or reconfigures.
type HookChange struct {
	Name   string   `json:"name"`
	On     []string `json:"on"`
	Action Action   `json:"action"`
	// Policies is set for a row of policies.
	Policies []PolicyChange `json:"policies,omitempty"`
}

// describe fills in the parts of a plan that are shown to the user, such as its summary.
func (p *Plan) describe() {
	p.From, p.To = versions(p.installed.stamp), versions(p.wanted.stamp)
	p.compareHooks()
	p.describeBundles()
	p.Loosens = append(p.loosenings(), p.repositoryLoosenings()...)
	var t tally
	for _, h := range p.Hooks {
		for _, c := range h.Policies {
			t.count(c.Action, "policy")
		}
		if len(h.Policies) == 0 {
			t.count(h.Action, "hook")
		}
	}
	for _, e := range p.Entries {
		if e.Action != Keep {
			t.count(e.Action, e.DisplayNoun())
		}
	}
	for _, f := range p.Files {
		t.count(f.Action, "file")
	}
	for _, s := range p.settings {
		s.countUserEntries(&t)
	}
	switch {
	case p.changesContent():
		p.Summary = t.String()
	case p.installed.pending != nil:
		p.Summary = "cleans up after an interrupted apply"
	case p.wanted.stamp == nil && !p.Changes():
		p.Summary = "not installed"
	case p.Changes():
		p.Summary = "only updates harness's record of the install"
	case len(p.Unmerged) > 0:
		p.Summary = "cannot merge " + words.Count(len(p.Unmerged), "file")
	default:
		p.Summary = "up to date"
	}
}

// IsOwnFile reports whether a path of the root is one that harness installs whatever the config says.
func (p *Plan) IsOwnFile(rel string) bool {
	l := p.root.Layout
	return slices.Contains([]string{l.Binary(), l.Table(), l.Catalogue(), l.Ignore()}, rel)
}

// versions names the program and the other bundles of a stamp.
func versions(st *stamp.Stamp) string {
	if st == nil {
		return ""
	}
	names := []string{"harness " + st.Sources.Program.Version}
	for _, b := range st.Sources.Bundles {
		if b.Path != "" {
			names = append(names, strings.TrimSpace(b.Name+" "+b.Version))
		}
	}
	return strings.Join(names, ", ")
}

// tableChange returns the plan's change to the table of hooks, if it has one.
func (p *Plan) tableChange() (FileChange, bool) {
	for _, f := range p.Files {
		if f.Path == p.root.Layout.Table() && f.acts() {
			return f, true
		}
	}
	return FileChange{}, false
}

// compareHooks lists the differences between the installed table of hooks and the wanted one.
func (p *Plan) compareHooks() {
	change, ok := p.tableChange()
	if !ok {
		return
	}
	// A table that is missing or damaged has no hooks.
	var old, next hooks.Table
	if data, err := p.foundBytes(change); err == nil {
		_ = json.Unmarshal(data, &old)
	}
	if data, err := wantedBytes(change); err == nil {
		_ = json.Unmarshal(data, &next)
	}
	for _, h := range next.Hooks {
		j := slices.IndexFunc(old.Hooks, func(o hooks.Hook) bool { return o.Name == h.Name })
		if j < 0 {
			p.Hooks = append(p.Hooks, HookChange{h.Name, h.On, Add, comparePolicies(nil, h.Policies)})
			continue
		}
		was, _ := json.Marshal(old.Hooks[j])
		if will, _ := json.Marshal(h); string(was) != string(will) {
			policies := comparePolicies(old.Hooks[j].Policies, h.Policies)
			p.Hooks = append(p.Hooks, HookChange{h.Name, h.On, Update, policies})
		}
		old.Hooks = slices.Delete(old.Hooks, j, j+1)
	}
	for _, h := range old.Hooks {
		p.Hooks = append(p.Hooks, HookChange{h.Name, h.On, Remove, comparePolicies(h.Policies, nil)})
	}
}

// countUserEntries counts the user's own hooks and permission rules in a settings file, which the plan keeps.
func (s *settingsChange) countUserEntries(t *tally) {
	if !s.acts() || s.result.Data == nil || s.editor.Format == edit.Lines {
		return
	}
	raw, err := s.editor.Read(s.result.Data)
	var doc any
	if err != nil || json.Unmarshal(raw, &doc) != nil {
		return
	}
	counts, seen := map[string]int{}, map[string]bool{}
	for _, c := range s.result.Changes {
		noun, path := "rule", c.Entry.Path
		if c.Entry.Kind == stamp.Handler {
			noun, path = "hook", path[:min(1, len(path))]
		} else if !c.Entry.IsRule() {
			continue
		}
		if key := strings.Join(path, "\x00"); !seen[key] {
			seen[key] = true
			counts[noun] += countEntries(at(doc, path), c.Entry.Kind)
		}
		if c.Action != edit.Remove && c.Action != edit.Theirs && c.Action != edit.Yield {
			counts[noun]--
		}
	}
	for _, noun := range []string{"hook", "rule"} {
		for range counts[noun] {
			t.count(Keep, noun)
		}
	}
}

// at returns the value at a path of keys in decoded JSON, or nil.
func at(doc any, path []string) any {
	for _, key := range path {
		object, _ := doc.(map[string]any)
		doc = object[key]
	}
	return doc
}

func countEntries(container any, kind stamp.Kind) (n int) {
	object, _ := container.(map[string]any)
	if kind != stamp.Handler {
		list, _ := container.([]any)
		return len(object) + len(list)
	}
	for _, event := range object {
		groups, _ := event.([]any)
		for _, group := range groups {
			n += countEntries(at(group, []string{"hooks"}), stamp.Item)
		}
	}
	return n
}
