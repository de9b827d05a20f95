package opencode

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/rules"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/permission"
	"github.com/hookharness/harness/stamp"
)

// userRules is what the user has written in the file that we edit and in the
// files below it.
type userRules struct {
	file string
	// ownSource names the part of the file that our rules are written into.
	ownSource string
	permissions
}

func (f Frontend) readUser(site frontend.Site, file string) userRules {
	global := site.Root
	if site.Repo != "" {
		global = f.Root(site.Env)
	}
	paths := filesIn(global, globalNames())
	if site.Repo != "" {
		paths = slices.Concat(paths, filesIn(site.Repo, localNames()), filesIn(site.Root, localNames()))
	}
	user, recorded := userRules{file: file, ownSource: file}, conf.Recorded(global, site.Root)
	for _, path := range paths[:slices.Index(paths, file)+1] {
		doc := conf.ReadWithout(editor(), path, recorded[path])
		list := conf.Get(doc, listKey)
		user.permissions = user.merge(conf.Get(doc, "permission"), path, nil).withList(list, path, nil)
		if path == file && list != nil {
			user.ownSource = listSource(file)
		}
	}
	return user
}

// conflictFinder holds the user's rules, indexed so that many entries can be checked against them.
type conflictFinder struct {
	ownSource      string
	inForce        []rules.Rule
	denies, others rules.Index
	// lastOfTool has the position in inForce of the winning rule for a tool, or -1.
	lastOfTool map[string]int
}

func (u userRules) conflictFinder() conflictFinder {
	inForce := u.inForce()
	return conflictFinder{
		ownSource: u.ownSource, inForce: inForce, lastOfTool: map[string]int{},
		denies: rules.NewIndex(inForce, func(r rules.Rule) bool { return r.Decision == hooks.Deny }),
		others: rules.NewIndex(inForce, func(r rules.Rule) bool { return r.Decision != hooks.Deny }),
	}
}

// conflict says why an entry would weaken the user's rules, or "".
func (o conflictFinder) conflict(e stamp.Entry) string {
	ours := ruleOf(e)
	tool, _ := subjectOf(e)
	last, known := o.lastOfTool[tool]
	if !known {
		last = slices.IndexFunc(o.inForce, func(r rules.Rule) bool { return r.Tool.Overlaps(ours.Tool) })
		o.lastOfTool[tool] = last
	}
	// OpenCode hides a tool from the model if its last rule denies everything. Any later rule would
	// enable it again.
	if last >= 0 && deniesEverything(o.inForce[last]) {
		return fmt.Sprintf("%s switches the tool off", o.inForce[last])
	}
	if ours.Decision == hooks.Deny {
		return ""
	}
	decidedAt := o.others.FirstCovering(ours)
	for _, i := range o.denies.Overlapping(ours) {
		// Our entry can be put ahead of a deny only if both are in the same file and for the same tool.
		r := o.inForce[i]
		isSibling := r.Source == o.ownSource && slices.Equal(r.Tool, ours.Tool)
		if i < decidedAt && !isSibling {
			return fmt.Sprintf("it would override %s", r)
		}
	}
	return ""
}

// deniesEverything reports whether a rule is a deny with the pattern "*".
func deniesEverything(r rules.Rule) bool {
	return r.Decision == hooks.Deny && slices.Equal(r.Subjects[0], permission.Glob{permission.Any})
}

// repeatDefault returns an entry that repeats a shorthand such as "bash": "ask" from a lower file. Our
// "bash" object would otherwise replace it.
func (u userRules) repeatDefault(entries []stamp.Entry) []stamp.Entry {
	at := slices.IndexFunc(u.permissions, func(g group) bool {
		return g.key == "bash" && g.short && g.rules[0].Source != u.file
	})
	isBash := func(e stamp.Entry) bool { return len(e.Path) == 2 }
	isAll := func(e stamp.Entry) bool { return isBash(e) && e.Key == "*" }
	if at < 0 || !slices.ContainsFunc(entries, isBash) || slices.ContainsFunc(entries, isAll) {
		return nil
	}
	r := u.permissions[at].rules[0]
	return []stamp.Entry{{
		Kind: stamp.Member, Path: []string{"permission", "bash"}, Key: "*", Value: payload.Marshal(r.Decision),
		Place: stamp.First, Noun: nounDefault,
		Label: fmt.Sprintf("%s for other commands, as in %s", r.Decision, filepath.Base(r.Source)),
	}}
}
