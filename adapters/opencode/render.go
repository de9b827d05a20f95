package opencode

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/rules"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
)

// carried is the noun of the entry that repeats a shorthand from another file.
const carried = "default"

// Render returns the plugin, and the proposal's rules for the config.
func (f Frontend) Render(req frontend.Request) (frontend.Rendering, error) {
	proposed, notes := rules.Split(req.Proposal, title)
	notes = append(notes, Frontend{}.Facts().Notes(req.Table)...)
	name, ok := settingsFile(req)
	out := frontend.Rendering{Files: []frontend.File{plugin().Render(req)}, SettingsPath: name, Notes: notes}
	if !ok {
		out.Notes = append(out.Notes, rules.AllLeftOut(proposed, "git tracks both config files in "+req.Root)...)
		return out, nil
	}
	user := f.readUser(req.Site, filepath.Join(req.Root, name))
	objector, made := user.objector(), map[[2]string]bool{}
	for _, rule := range proposed {
		e, ok := translate(rule)
		if !ok {
			out.Notes = append(out.Notes, rule.LeftOut(title+" cannot express it exactly"))
		} else if why := objector.objection(e); why != "" {
			out.Notes = append(out.Notes, rule.LeftOut(why))
		} else if name := [2]string{strings.Join(e.Path, "."), e.Key}; !made[name] {
			made[name], out.Entries = true, append(out.Entries, e)
		}
	}
	// The last match wins, so the strongest rules go last.
	byDecision := map[hooks.Decision][]stamp.Entry{}
	for _, e := range out.Entries {
		decision := rules.Decision(conf.Text(e.Value))
		byDecision[decision] = append(byDecision[decision], e)
	}
	out.Entries = slices.Concat(byDecision[hooks.Allow], byDecision[hooks.Ask], byDecision[hooks.Deny])
	out.Entries = append(user.carry(out.Entries), out.Entries...)
	return out, nil
}

// settingsFile picks the existing file of highest precedence, else a new one.
// A project install passes over a file that git tracks.
func settingsFile(req frontend.Request) (string, bool) {
	names := globalNames()
	if req.Repo != "" {
		names = slices.DeleteFunc(localNames(), func(name string) bool { return req.Tracked != nil && req.Tracked(name) })
	}
	for _, name := range slices.Backward(names) {
		if conf.Exists(filepath.Join(req.Root, name)) {
			return name, true
		}
	}
	for _, name := range localNames() {
		if slices.Contains(names, name) {
			return name, true
		}
	}
	return "", false
}

func translate(rule rules.Proposed) (stamp.Entry, bool) {
	e := stamp.Entry{Kind: stamp.Member, Path: []string{"permission"}, Value: payload.Marshal(rule.Decision), Noun: rule.Noun()}
	if rule.Decision != hooks.Deny {
		e.Place = stamp.BeforeDenies
	}
	if e.Key = wholeTool(rule); e.Key != "" {
		e.Label = "the tool " + e.Key
		return e, true
	}
	glob, bare, ok := rule.Command()
	// OpenCode gives each of these a meaning, and has no way to escape it.
	if !ok || strings.Contains(glob, "?") || strings.Contains(glob, "{env:") || strings.Contains(glob, "{file:") ||
		strings.HasPrefix(glob, "~") || strings.HasPrefix(glob, "$HOME") {
		return e, false
	}
	// Here a final " *" always matches the bare command too.
	if head, ok := strings.CutSuffix(glob, " *"); ok && !bare {
		glob = head + " ?*"
	}
	e.Path, e.Key, e.Label = []string{"permission", "bash"}, glob, glob
	return e, true
}

// wholeTool names the permission that has the reach of a rule for every use of a tool.
func wholeTool(rule rules.Proposed) string {
	if rule.Specifier != "" {
		return ""
	}
	switch rule.Tool {
	case "Edit", "Read", "Glob", "Grep", "WebFetch", "WebSearch", "Skill", "TodoWrite":
		return strings.ToLower(rule.Tool)
	case "Agent", "Task":
		return "task"
	}
	if server, tool, ok := rule.MCP(); ok {
		return server + "_" + tool
	}
	return ""
}

// userRules is what the user has written in the file that we edit and in the
// files below it.
type userRules struct {
	file string
	// beside is the source of the rules that ours are written among.
	beside string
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
	user, recorded := userRules{file: file, beside: file}, conf.Recorded(global, site.Root)
	for _, path := range paths[:slices.Index(paths, file)+1] {
		doc := conf.ReadWithout(editor(), path, recorded[path])
		list := conf.Get(doc, listKey)
		user.permissions = user.merge(conf.Get(doc, "permission"), path, nil).withList(list, path, nil)
		if path == file && list != nil {
			user.beside = listSource(file)
		}
	}
	return user
}

// objector holds the user's rules, indexed to judge many entries.
type objector struct {
	beside         string
	inForce        []rules.Rule
	denies, others rules.Index
	// lastOfTool has the position in inForce of the winning rule for a tool, or -1.
	lastOfTool map[string]int
}

func (u userRules) objector() objector {
	inForce := u.inForce()
	return objector{
		beside: u.beside, inForce: inForce, lastOfTool: map[string]int{},
		denies: rules.NewIndex(inForce, func(r rules.Rule) bool { return r.Decision == hooks.Deny }),
		others: rules.NewIndex(inForce, func(r rules.Rule) bool { return r.Decision != hooks.Deny }),
	}
}

// objection says why an entry would weaken the user's rules, or "".
func (o objector) objection(e stamp.Entry) string {
	ours := ruleOf(e)
	tool, _ := subjectOf(e)
	last, known := o.lastOfTool[tool]
	if !known {
		last = slices.IndexFunc(o.inForce, func(r rules.Rule) bool { return r.Tool.Overlaps(ours.Tool) })
		o.lastOfTool[tool] = last
	}
	// OpenCode withholds a tool whose last rule denies everything; a later rule of any kind brings it back.
	if last >= 0 && o.inForce[last].Decision == hooks.Deny && strings.HasSuffix(o.inForce[last].Text, ": *") {
		return fmt.Sprintf("%s switches the tool off", o.inForce[last])
	}
	if ours.Decision == hooks.Deny {
		return ""
	}
	decidedAt := o.others.FirstCovering(ours)
	for _, i := range o.denies.Overlapping(ours) {
		// Only among its neighbours can our entry be put ahead of a deny.
		r := o.inForce[i]
		neighbour := r.Source == o.beside && slices.Equal(r.Tool, ours.Tool)
		if i < decidedAt && !neighbour {
			return fmt.Sprintf("it would beat %s", r)
		}
	}
	return ""
}

// carry repeats a lower file's "bash": "ask", which our object would replace.
func (u userRules) carry(entries []stamp.Entry) []stamp.Entry {
	at := slices.IndexFunc(u.permissions, func(g group) bool { return g.key == "bash" && g.short && g.rules[0].Source != u.file })
	isBash := func(e stamp.Entry) bool { return len(e.Path) == 2 }
	isAll := func(e stamp.Entry) bool { return isBash(e) && e.Key == "*" }
	if at < 0 || !slices.ContainsFunc(entries, isBash) || slices.ContainsFunc(entries, isAll) {
		return nil
	}
	r := u.permissions[at].rules[0]
	return []stamp.Entry{{
		Kind: stamp.Member, Path: []string{"permission", "bash"}, Key: "*", Value: payload.Marshal(r.Decision), Place: stamp.First,
		Noun: carried, Label: fmt.Sprintf("%s for other commands, as in %s", r.Decision, filepath.Base(r.Source)),
	}}
}
