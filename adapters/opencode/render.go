package opencode

import (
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

// nounDefault is the noun of the entry that repeats a shorthand from another file.
const nounDefault = "default"

// Render returns the plugin, and the proposal's rules for the config.
func (f Frontend) Render(req frontend.Request) (frontend.Rendering, error) {
	proposed, notes := rules.Split(req.Proposal, title)
	notes = append(notes, f.Facts().Notes(req.Table)...)
	name, ok := settingsFile(req)
	out := frontend.Rendering{Files: []frontend.File{plugin().Render(req)}, SettingsPath: name, Notes: notes}
	if !ok {
		out.Notes = append(out.Notes, rules.AllLeftOut(proposed, "git tracks both config files in "+req.Root)...)
		return out, nil
	}
	user := f.readUser(req.Site, filepath.Join(req.Root, name))
	conflicts, added := user.conflictFinder(), map[[2]string]bool{}
	for _, rule := range proposed {
		e, ok := translate(rule)
		if !ok {
			out.Notes = append(out.Notes, rule.LeftOut(title+" cannot express it exactly"))
			continue
		}
		if why := conflicts.conflict(e); why != "" {
			out.Notes = append(out.Notes, rule.LeftOut(why))
			continue
		}
		key := [2]string{strings.Join(e.Path, "."), e.Key}
		if !added[key] {
			added[key] = true
			out.Entries = append(out.Entries, e)
		}
	}
	// The last match wins, so the strongest rules go last.
	byDecision := map[hooks.Decision][]stamp.Entry{}
	for _, e := range out.Entries {
		decision := rules.Decision(conf.Text(e.Value))
		byDecision[decision] = append(byDecision[decision], e)
	}
	out.Entries = slices.Concat(byDecision[hooks.Allow], byDecision[hooks.Ask], byDecision[hooks.Deny])
	out.Entries = append(user.repeatDefault(out.Entries), out.Entries...)
	return out, nil
}

// settingsFile picks the existing file of highest precedence, else a new one.
// A project install passes over a file that git tracks.
func settingsFile(req frontend.Request) (string, bool) {
	names := globalNames()
	if req.Repo != "" {
		isTracked := func(name string) bool { return req.Tracked != nil && req.Tracked(name) }
		names = slices.DeleteFunc(localNames(), isTracked)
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
	e := stamp.Entry{
		Kind: stamp.Member, Path: []string{"permission"}, Value: payload.Marshal(rule.Decision), Noun: rule.Noun(),
	}
	if rule.Decision != hooks.Deny {
		e.Place = stamp.BeforeDenies
	}
	if tool := wholeTool(rule); tool != "" {
		e.Key, e.Label = tool, "the tool "+tool
		return e, true
	}
	glob, bare, ok := rule.Command()
	if !ok || hasSpecialSyntax(glob) {
		return e, false
	}
	// Here a final " *" always matches the bare command too.
	if head, ok := strings.CutSuffix(glob, " *"); ok && !bare {
		glob = head + " ?*"
	}
	e.Path, e.Key, e.Label = []string{"permission", "bash"}, glob, glob
	return e, true
}

// hasSpecialSyntax reports whether a pattern has something that OpenCode expands, and has no way to escape.
func hasSpecialSyntax(glob string) bool {
	if strings.HasPrefix(glob, "~") || strings.HasPrefix(glob, "$HOME") {
		return true
	}
	return strings.Contains(glob, "?") || strings.Contains(glob, "{env:") || strings.Contains(glob, "{file:")
}

// wholeTool returns OpenCode's name for the permission, if a rule covers every use of a tool.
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
