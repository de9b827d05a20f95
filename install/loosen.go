package install

import (
	"fmt"
	"strings"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/stamp"
)

// loosenings describes each change of an install that lets the agent do more. It looks at the
// entries as the frontend gets them, so it skips a permission rule that the adapter drops or
// that the user already has.
func (p *Plan) loosenings() (all []string) {
	if p.command != Install {
		return nil
	}
	for _, s := range p.settings {
		denied, stillDenied := deniedBy(s.had.Entries), deniedBy(s.want)
		for _, c := range s.result.Changes {
			all = append(all, p.loosening(entryChange(s.had.Path, c).Action, c.Entry, denied, stillDenied)...)
		}
	}
	for _, h := range p.Hooks {
		all = append(all, h.loosenings()...)
	}
	return append(all, grants(p.Bundles, p.Files)...)
}

// loosening describes the change of one entry, if that lets the agent do more. denied and
// stillDenied hold the labels of our deny rules, before and after.
func (p *Plan) loosening(action Action, e stamp.Entry, denied, stillDenied map[string]bool) []string {
	loosens := e.Noun == stamp.NounAllowRule || settings.Loosens(e)
	restricts := e.Noun == stamp.NounDenyRule || e.Noun == stamp.NounAskRule || settings.Restricts(e)
	switch {
	case action == Keep:
		return nil
	case action != Remove && loosens:
		return []string{fmt.Sprintf("%s %s%s", e.Noun, e.Label, p.proposer(e))}
	case action == Remove && restricts && !stillDenied[e.Label]:
		return []string{fmt.Sprintf("%s %s is removed", e.Noun, e.Label)}
	case action == Update && e.Noun == stamp.NounAskRule && denied[e.Label]:
		return []string{fmt.Sprintf("deny rule %s becomes an ask rule", e.Label)}
	}
	return nil
}

// grants describes the permissions that a plan's skills, commands and agents bring with them.
func grants(bundles []BundleContents, files []FileChange) (all []string) {
	for _, b := range bundles {
		if b.Changed {
			all = append(all, b.Grants...)
		}
	}
	for _, f := range files {
		if f.writes() {
			all = append(all, bundle.Grants(f.Path, func() ([]byte, error) { return wantedBytes(f) })...)
		}
	}
	return all
}

// deniedBy returns the labels of the deny rules among entries.
func deniedBy(entries []stamp.Entry) map[string]bool {
	labels := map[string]bool{}
	for _, e := range entries {
		if e.Noun == stamp.NounDenyRule {
			labels[e.Label] = true
		}
	}
	return labels
}

// proposer names the bundle that an entry comes from. If an adapter has rewritten a permission
// rule, it names every bundle that proposes that kind of entry.
func (p *Plan) proposer(e stamp.Entry) string {
	names := p.wanted.proposers[e.Noun+" "+e.Label]
	if names == nil {
		names = p.wanted.proposers[e.Noun]
	}
	if names == nil {
		return ""
	}
	return ", from the bundle " + strings.Join(names, " or ")
}
