package install

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

// HookChange is a hook that a plan turns on, turns off or sets up otherwise.
type HookChange struct {
	Name   string   `json:"name"`
	On     []string `json:"on"`
	Action Action   `json:"action"`
	// Policies is set for a row of policies.
	Policies []PolicyChange `json:"policies,omitempty"`
}

// describe words a plan as people think of it.
func (p *Plan) describe() {
	p.From, p.To = versions(p.past.stamp), versions(p.goal.stamp)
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
		s.countTheirs(&t)
	}
	switch p.Summary = t.String(); {
	case p.changesContent():
	case p.past.pending != nil:
		p.Summary = "clears up after an interrupted apply"
	case p.goal.stamp == nil && !p.Changes():
		p.Summary = "not installed"
	case p.Changes():
		p.Summary = "only the stamp or the index of roots changes"
	case len(p.Unmerged) > 0:
		p.Summary = "cannot merge " + plural(len(p.Unmerged), "file")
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

// compareHooks tells the installed table from the wanted one.
func (p *Plan) compareHooks() {
	i := slices.IndexFunc(p.Files, func(f FileChange) bool { return f.Path == p.root.Layout.Table() && f.acts() })
	if i < 0 {
		return
	}
	var old, next hooks.Table
	for table, side := range map[*hooks.Table]func(FileChange) ([]byte, error){&old: p.foundBytes, &next: wantedBytes} {
		if data, err := side(p.Files[i]); err == nil {
			_ = json.Unmarshal(data, table) // a damaged table has no hooks
		}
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

// countTheirs counts the user's hooks, and their rules beside ours.
func (s *settingsChange) countTheirs(t *tally) {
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

// tally counts things by action and noun, in the order they come.
type tally []tallyRow

type tallyRow struct {
	action Action
	noun   string
	n      int
}

func (t *tally) count(action Action, noun string) {
	i := slices.IndexFunc(*t, func(r tallyRow) bool { return r.action == action && r.noun == noun })
	if i < 0 {
		i, *t = len(*t), append(*t, tallyRow{action: action, noun: noun})
	}
	(*t)[i].n++
}

func (t tally) String() string {
	var clauses []string
	for _, action := range []Action{Add, Update, Repair, Merge, Replace, Remove, Keep} {
		var things []string
		for _, r := range filter(t, func(r tallyRow) bool { return r.action == action }) {
			things = append(things, plural(r.n, r.noun))
		}
		verb := string(action) + "s"
		if action == Keep {
			verb += " your"
		}
		if len(things) > 0 {
			clauses = append(clauses, verb+" "+list(things))
		}
	}
	return strings.Join(clauses, ", ")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if noun == "policy" {
		return fmt.Sprintf("%d policies", n)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// list joins things as prose does.
func list(things []string) string {
	last := len(things) - 1
	if last == 0 {
		return things[0]
	}
	return strings.Join(things[:last], ", ") + " and " + things[last]
}
