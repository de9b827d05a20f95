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
	claims := map[string]claim{}
	for i, b := range s.Bundles {
		for _, e := range parts[i].proposal {
			if !s.accepts(b, e, t) {
				continue
			}
			parts[i].contents.Proposal = append(parts[i].contents.Proposal, e)
			// A list has room for every item, and a key for one value.
			place := strings.Join(e.Path, "\x00") + "\x00" + e.Key
			if e.Kind == stamp.Item {
				place += "\x00" + e.Label
			}
			switch other, taken := claims[place]; {
			case !taken:
				claims[place], r.Proposal = claim{b, e.Label}, append(r.Proposal, e)
				for _, key := range []string{e.Noun, e.Noun + " " + e.Label} {
					r.Proposers[key] = slices.Compact(append(r.Proposers[key], b.Source.Name))
				}
			case other.label != e.Label:
				problems = append(problems, fmt.Errorf("the bundle %s proposes %s, and the bundle %s proposes %s; list one of them under [settings] skip in the config",
					other.bundle.Source.Name, other.label, b.Source.Name, e.Label))
			}
		}
	}
	return tomlfile.Join(problems...)
}

func (s *Set) accepts(b *Bundle, e stamp.Entry, t Target) bool {
	named := func(name string) bool { return settings.Names(name, e) }
	barred := func(spec settingSpec) bool { return slices.ContainsFunc(spec.Entries, named) && !s.holds(spec, t) }
	return !slices.ContainsFunc(s.Config.Settings.Skip, named) && !slices.ContainsFunc(b.manifest.Settings, barred)
}

func (s *Set) holds(spec settingSpec, t Target) bool {
	override, overridden := s.Config.Rules[spec.Rule]
	return spec.Frontends.covers(t.Frontend) && spec.Presets.covers(s.Config.Preset) &&
		(spec.Hook == "" || s.Enabled(spec.Hook)) && (!overridden || override == hooks.Deny.String())
}

func (s *Set) checkSkip(key tomlfile.Key, name string) {
	var labels []string
	for _, b := range s.Bundles {
		for _, frontend := range s.env.Frontends {
			proposed, err := s.proposed(b, frontend)
			if err != nil {
				return // Render reports it
			}
			for _, e := range proposed {
				if settings.Names(name, e) {
					return
				}
				labels = append(labels, e.Label)
			}
		}
	}
	s.Config.Choice(key, "proposed entry", name, slices.Compact(slices.Sorted(slices.Values(labels)))...)
}
