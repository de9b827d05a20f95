package omp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/pifamily"
	"github.com/hookharness/harness/adapters/internal/rules"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
)

const maxToolName = 64

// pattern is an item of bash.patterns, of which the first that matches wins.
type pattern struct {
	Match    string `json:"match"`
	Approval string `json:"approval"`
}

// Render returns the extension, and the proposal's rules for the config.
func (f Frontend) Render(req frontend.Request) (frontend.Rendering, error) {
	proposed, notes := rules.Split(req.Proposal, title)
	notes = slices.Concat(notes, f.Facts().Notes(req.Table), pifamily.SharingNotes(req.Site, pifamily.OMP))
	name, exists := configIn(req.Root)
	out := frontend.Rendering{Files: []frontend.File{extension().Render(req)}, SettingsPath: name, Notes: notes}
	legacy := filepath.Join(req.Root, "settings.json")
	switch {
	case req.Repo != "":
		why := "a project's oh-my-pi rules would replace your own"
		out.Notes = append(out.Notes, rules.AllLeftOut(proposed, why)...)
	case !exists && conf.Exists(legacy):
		why := "a new " + name + " would hide " + legacy + " (start omp once to migrate it, then install again)"
		out.Notes = append(out.Notes, rules.AllLeftOut(proposed, why)...)
	default:
		added := map[string]bool{}
		for _, rule := range proposed {
			add(&out, rule, added)
		}
	}
	return out, nil
}

// configIn names the config of a folder, and reports whether it exists.
func configIn(dir string) (string, bool) {
	for _, name := range configNames() {
		if conf.Exists(filepath.Join(dir, name)) {
			return name, true
		}
	}
	return configNames()[0], false
}

// add appends the entries for a rule, except those that a stronger rule has already added.
func add(out *frontend.Rendering, rule rules.Proposed, added map[string]bool) {
	entries := translate(rule)
	if len(entries) == 0 {
		out.Notes = append(out.Notes, rule.LeftOut(title+" cannot express it exactly"))
	}
	for _, e := range entries {
		if name := string(e.Kind) + " " + e.Label; !added[name] {
			added[name] = true
			out.Entries = append(out.Entries, e)
		}
	}
}

func translate(rule rules.Proposed) []stamp.Entry {
	approval := rule.Decision.String()
	if rule.Decision == hooks.Ask {
		approval = "prompt"
	}
	if tool := wholeTool(rule); tool != "" {
		return []stamp.Entry{{
			Kind: stamp.Member, Path: []string{"tools", "approval"}, Key: tool, Value: payload.Marshal(approval),
			Noun: rule.Noun(), Label: "the tool " + tool,
		}}
	}
	glob, bare, ok := rule.Command()
	if !ok {
		return nil
	}
	globs, position := []string{glob}, stamp.AfterDenies
	if bare {
		globs = []string{strings.TrimSuffix(glob, " *"), glob}
	}
	if rule.Decision == hooks.Deny {
		position = stamp.First
	}
	var entries []stamp.Entry
	for _, match := range globs {
		entries = append(entries, stamp.Entry{
			Kind: stamp.Item, Path: []string{"bash", "patterns"}, Value: payload.Marshal(pattern{match, approval}),
			Place: position, Noun: rule.Noun(), Label: match,
		})
	}
	return entries
}

// wholeTool returns oh-my-pi's name for the tool, if a rule covers every use of a tool that does the
// same in both frontends. Read and Write do not: oh-my-pi's read also fetches URLs, and its write also
// calls other tools.
func wholeTool(rule rules.Proposed) string {
	if rule.Specifier != "" {
		return ""
	}
	switch rule.Tool {
	case "Grep", "Glob":
		return strings.ToLower(rule.Tool)
	case "WebSearch":
		return "web_search"
	case "Agent", "Task":
		return "task"
	}
	if server, tool, ok := rule.MCP(); ok {
		return mcpToolName(server, tool)
	}
	return ""
}

// mcpToolName returns oh-my-pi's name for an MCP tool, or "" if that is not simply mcp__SERVER_TOOL.
// oh-my-pi normalises and shortens other names, so two tools may end up with the same one.
func mcpToolName(server, tool string) string {
	name := server + "_" + tool
	hasOtherCharacters := strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != ""
	hasExtraUnderscores := slices.Contains(strings.Split(name, "_"), "")
	if hasOtherCharacters || hasExtraUnderscores {
		return ""
	}
	repeatsServer := strings.HasPrefix(tool, server+"_")
	if repeatsServer || len("mcp__"+name) > maxToolName {
		return ""
	}
	return "mcp__" + name
}
