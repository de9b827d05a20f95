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
			e := c.Entry
			switch action := entryChange(s.had.Path, c).Action; {
			case action == Keep:
			case action != Remove && (e.Noun == "allow rule" || settings.Loosens(e)):
				all = append(all, fmt.Sprintf("%s %s%s", e.Noun, e.Label, p.proposer(e)))
			case action == Remove && (e.Noun == "deny rule" || e.Noun == "ask rule" || settings.Restricts(e)) && !stillDenied(s.want, e):
				all = append(all, fmt.Sprintf("%s %s goes", e.Noun, e.Label))
			case action == Update && e.Noun == "ask rule" && stillDenied(s.had.Entries, e):
				all = append(all, fmt.Sprintf("deny rule %s becomes an ask rule", e.Label))
			}
		}
	}
	return append(all, p.grants()...)
}

// grants calls out what the skills, commands and agents that the plan writes bring with them.
func (p *Plan) grants() (all []string) {
	for _, b := range p.Bundles {
		if b.Changed {
			all = append(all, b.Grants...)
		}
	}
	for _, f := range p.Files {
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
