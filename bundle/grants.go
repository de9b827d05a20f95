package bundle

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle/internal/plugin"
)

// Grants describes what an installed file may do that the plan's hooks and settings do not show: run
// hooks of its own, or use tools without a prompt. rel is relative to a root. read is called only for
// the kinds of file that can have such grants.
func Grants(rel string, read func() ([]byte, error)) (grants []string) {
	folder, rest, _ := strings.Cut(rel, "/")
	skill, inSkill, _ := strings.Cut(rest, "/")
	var subject string
	folder = strings.ToLower(folder)
	switch {
	case folder == skillsDir && strings.EqualFold(inSkill, ".claude-plugin/plugin.json"):
		return []string{"the skill " + skill + " is also a plugin, whose hooks and servers Claude Code runs by itself"}
	case folder == skillsDir && strings.EqualFold(inSkill, "hooks/hooks.json"):
		return []string{"the skill " + skill + " has hooks of its own, in " + inSkill}
	case !strings.EqualFold(path.Ext(rel), ".md"):
		return nil
	case folder == skillsDir && strings.EqualFold(inSkill, skillName):
		subject = "the skill " + skill
	case folder == skillsDir && isPluginPage(inSkill), folder == "commands", folder == "agents":
		subject = rel
	default:
		return nil
	}
	page, err := read()
	if err != nil {
		return []string{subject + " could not be checked for hooks and allowed-tools: " + err.Error()}
	}
	return pageGrants(subject, plugin.ParseDocument(page))
}

// pageGrants says what the front matter of a skill, a command or an agent brings.
func pageGrants(subject string, page plugin.Document) (grants []string) {
	if page.Line("hooks") != "" {
		grants = append(grants, subject+" has hooks of its own, in its front matter")
	}
	if page.Line("mcpServers") != "" {
		grants = append(grants, subject+" has MCP servers of its own")
	}
	if tools := page.Line("allowed-tools"); tools != "" {
		grants = append(grants, subject+" may use tools without asking (allowed-tools: "+tools+")")
	}
	if mode := page.Line("permissionMode"); !slices.Contains([]string{"", "default", "plan", "dontAsk"}, mode) {
		grants = append(grants, subject+" runs in the permission mode "+mode)
	}
	return grants
}

// isPluginPage reports whether a path in a skill's folder is where a plugin has its pages.
func isPluginPage(rel string) bool {
	folder, _, _ := strings.Cut(strings.ToLower(rel), "/")
	return folder == "commands" || folder == "agents" || strings.EqualFold(path.Base(rel), skillName)
}
