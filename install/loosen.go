package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/stamp"
)

// loosenings calls out each change of an install that lets the agent do more.
// It goes by the entries as the frontend gets them, so that a rule which is
// left out, or which the user has already, is not among them.
func (p *Plan) loosenings() (all []string) {
	if p.command != Install {
		return nil
	}
	for _, s := range p.settings {
		for _, c := range s.result.Changes {
			all = append(all, p.loosening(entryChange(s.had.Path, c).Action, c.Entry, s.had.Entries, s.want)...)
		}
	}
	return append(all, grants(p.Bundles, p.Files)...)
}

// loosening calls out the change of one entry, if it lets the agent do more.
// had and want are all our entries, before and after.
func (p *Plan) loosening(action Action, e stamp.Entry, had, want []stamp.Entry) []string {
	loosens := e.Noun == "allow rule" || settings.Loosens(e)
	restricts := e.Noun == "deny rule" || e.Noun == "ask rule" || settings.Restricts(e)
	switch {
	case action == Keep:
		return nil
	case action != Remove && loosens:
		return []string{fmt.Sprintf("%s %s%s", e.Noun, e.Label, p.proposer(e))}
	case action == Remove && restricts && !stillDenied(want, e):
		return []string{fmt.Sprintf("%s %s goes", e.Noun, e.Label)}
	case action == Update && e.Noun == "ask rule" && stillDenied(had, e):
		return []string{fmt.Sprintf("deny rule %s becomes an ask rule", e.Label)}
	}
	return nil
}

// grants calls out what the skills, commands and agents among a plan's bundles and files bring with them.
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

// stillDenied reports whether one of the entries denies what a rule is about.
func stillDenied(entries []stamp.Entry, rule stamp.Entry) bool {
	return slices.ContainsFunc(entries, func(e stamp.Entry) bool { return e.Noun == "deny rule" && e.Label == rule.Label })
}

// proposer names the bundle behind an entry. An adapter may have respelled a
// rule, and then each bundle that proposes its kind is named.
func (p *Plan) proposer(e stamp.Entry) string {
	names := p.goal.proposers[e.Noun+" "+e.Label]
	if names == nil {
		names = p.goal.proposers[e.Noun]
	}
	if names == nil {
		return ""
	}
	return ", from the bundle " + strings.Join(names, " or ")
}
