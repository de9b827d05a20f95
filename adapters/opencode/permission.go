package opencode

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/rules"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/permission"
	"github.com/hookharness/harness/stamp"
)

// globalNames and localNames list the config files of the global folder and of
// any other, from the lowest precedence up. All that exist are merged.
func globalNames() []string { return append([]string{"config.json"}, localNames()...) }
func localNames() []string  { return []string{"opencode.json", "opencode.jsonc"} }

func filesIn(dir string, names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}

// permissions is the "permission" object that several files merge into.
type permissions []group

// group holds the rules under one key, which matches the names of tools.
type group struct {
	key string
	// short is set if the value was a single word, which is short for {"*": word}.
	short bool
	rules []rules.Rule
}

func newRule(key, pattern, action, source string) rules.Rule {
	r := rules.Rule{
		Decision: rules.Decision(action), Tool: permission.ParseGlob(key, true),
		Subjects: []permission.Glob{permission.ParseGlob(pattern, true)},
		Text:     key + ": " + pattern, Source: source,
	}
	if bare, ok := strings.CutSuffix(pattern, " *"); ok {
		r.Subjects = append(r.Subjects, permission.ParseGlob(bare, true))
	}
	return r
}

// merge applies a "permission" value on top of p, as OpenCode does: an existing key keeps its
// position, and a word and an object replace each other completely. ours lists the entries that we
// have put into that source.
func (p permissions) merge(value json.RawMessage, source string, ours []stamp.Entry) permissions {
	p = slices.Clone(p)
	own, groupAt := ownRules(ours), map[string]int{}
	for i, g := range slices.Backward(p) {
		groupAt[g.key] = i
	}
	for _, m := range expand(value) {
		g := group{key: m.Key, short: conf.Text(m.Value) != ""}
		if at, exists := groupAt[g.key]; exists && !p[at].short && !g.short {
			g.rules = slices.Clone(p[at].rules)
		}
		ruleAt := map[string]int{}
		for i, r := range g.rules {
			ruleAt[r.Text] = i
		}
		for _, inner := range expand(m.Value) {
			r := newRule(g.key, inner.Key, conf.Text(inner.Value), source)
			r.Ours = own[ruleName{r.Text, r.Decision}]
			g.rules = put(g.rules, ruleAt, r.Text, r)
		}
		p = put(p, groupAt, g.key, g)
	}
	return p
}

func expand(value json.RawMessage) []conf.Member {
	if conf.Text(value) != "" {
		return []conf.Member{{Key: "*", Value: value}}
	}
	return conf.Members(value)
}

// put replaces the item of that name, or appends it. positions has the index of each name.
func put[T any](list []T, positions map[string]int, name string, item T) []T {
	if at, exists := positions[name]; exists {
		list[at] = item
		return list
	}
	positions[name] = len(list)
	return append(list, item)
}

// inForce lists the rules with the winner, which is the last written, first.
func (p permissions) inForce() []rules.Rule {
	var all []rules.Rule
	for _, g := range p {
		all = append(all, g.rules...)
	}
	slices.Reverse(all)
	return all
}

// ruleOf reads one of our entries as a rule.
func ruleOf(e stamp.Entry) rules.Rule {
	tool, pattern := subjectOf(e)
	return newRule(tool, pattern, conf.Text(e.Value), "")
}

// subjectOf returns the calls that one of our entries is about.
func subjectOf(e stamp.Entry) (tool, pattern string) {
	if len(e.Path) == 2 {
		return e.Path[1], e.Key
	}
	return e.Key, "*"
}

type ruleName struct {
	text     string
	decision hooks.Decision
}

// ownRules returns the permission rules that our entries add.
func ownRules(ours []stamp.Entry) map[ruleName]bool {
	own := map[ruleName]bool{}
	for _, e := range ours {
		if r := ruleOf(e); e.Noun != nounDefault {
			own[ruleName{r.Text, r.Decision}] = true
		}
	}
	return own
}
