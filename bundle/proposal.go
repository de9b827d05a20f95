package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
)

// proposed returns all the settings that a bundle proposes for a frontend.
func (s *Set) proposed(b *Bundle, frontend string) ([]stamp.Entry, error) {
	f, ok := b.lookUp(proposalName + templateSuffix)
	if !ok || f.template == nil {
		return b.proposal, nil
	}
	text, err := b.expand(f, s.values(frontend))
	if err != nil {
		return nil, err
	}
	return settings.ParseProposal(b.at(f.Path), text)
}

// propose combines the settings that the config accepts from each bundle.
func (s *Set) propose(r *Rendered, t Target, parts []part) error {
	type claim struct {
		bundle *Bundle
		label  string
	}
	var problems []error
	claims, skipped := map[string]claim{}, map[string]bool{}
	for _, name := range s.Config.Settings.Skip {
		skipped[name] = true
	}
	if s.isRepository() {
		for _, name := range s.Config.User.Settings.Skip {
			skipped[name] = true
		}
	}
	for i, b := range s.Bundles {
		excludedEntries := s.excludedEntries(b, t, r.Table)
		isLeftOut := func(name string) bool { return skipped[name] || excludedEntries[name] }
		for _, e := range parts[i].proposal {
			if slices.ContainsFunc(settings.NamesOf(e), isLeftOut) {
				continue
			}
			parts[i].contents.Proposal = append(parts[i].contents.Proposal, e)
			// Bundles can each add items to one list, but they must agree on the value of a key.
			slot := strings.Join(e.Path, "\x00") + "\x00" + e.Key
			if e.Kind == stamp.Item {
				slot += "\x00" + e.Label
			}
			other, taken := claims[slot]
			switch {
			case !taken:
				claims[slot], r.Proposal = claim{b, e.Label}, append(r.Proposal, e)
				for _, key := range []string{e.Noun, e.Noun + " " + e.Label} {
					r.Proposers[key] = slices.Compact(append(r.Proposers[key], b.Source.Name))
				}
			case other.label != e.Label:
				problems = append(problems, fmt.Errorf("the bundle %s proposes %s, and the bundle %s proposes %s; "+
					"list one of them under [settings] skip in the config",
					other.bundle.Source.Name, other.label, b.Source.Name, e.Label))
			}
		}
	}
	return tomlfile.Join(problems...)
}

// excludedEntries returns the names of the entries whose conditions in a manifest do not hold.
func (s *Set) excludedEntries(b *Bundle, t Target, table *hooks.Table) map[string]bool {
	names := map[string]bool{}
	for _, spec := range b.manifest.Settings {
		relaxedByProject := slices.Contains(t.Projects.Lifted, spec.Rule)
		if s.conditionsHold(spec, t) && !isRelaxed(spec.Rule, table) && !relaxedByProject {
			continue
		}
		for _, name := range spec.Entries {
			names[name] = true
		}
	}
	return names
}

func (s *Set) conditionsHold(spec settingSpec, t Target) bool {
	hookIsOn := spec.Hook == "" || s.Enabled(spec.Hook)
	fitsFrontend := spec.Frontends.covers(t.Frontend) && (!t.NoBackups || !spec.Backup)
	return hookIsOn && fitsFrontend && s.inPreset(spec.Presets)
}

// isRelaxed reports whether the config or the preset sets a built-in rule to less than deny, or a
// policy makes an exception to it. A permission rule in the settings would then block calls that the
// user has allowed.
func isRelaxed(id string, table *hooks.Table) bool {
	rule, err := findRule(id)
	if err != nil {
		return false
	}
	if len(table.Exceptions(rule)) > 0 {
		return true
	}
	choice := table.Choose(rule)
	return choice.Decision != hooks.Deny && (choice.Configured || choice.Preset != "")
}

// checkSkips reports each name under skip that matches no proposed entry.
func (s *Set) checkSkips(skips []string) {
	var labels []string
	known := map[string]bool{}
	for _, b := range s.Bundles {
		for _, frontend := range s.env.Frontends {
			proposed, err := s.proposed(b, frontend)
			if err != nil {
				return // Render reports it
			}
			for _, e := range proposed {
				labels = append(labels, e.Label)
				for _, name := range settings.NamesOf(e) {
					known[name] = true
				}
			}
		}
	}
	slices.Sort(labels)
	labels = slices.Compact(labels)
	for i, name := range skips {
		if !known[name] {
			s.Config.Choice(tomlfile.Key{"settings", "skip", i}, "proposed entry", name, labels...)
		}
	}
}
