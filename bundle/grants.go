package bundle

import (
	"bytes"
	"path"
	"strings"
)

// Grants says what an installed file brings that no hook or setting of the plan
// shows: hooks that the frontend runs by itself, or tools that need no prompt.
// The path is relative to a root. It calls read only for a file that may have any.
func Grants(rel string, read func() ([]byte, error)) (grants []string) {
	folder, rest, _ := strings.Cut(rel, "/")
	skill, inSkill, _ := strings.Cut(rest, "/")
	var subject string
	switch folder = strings.ToLower(folder); {
	case folder == skillsDir && strings.EqualFold(inSkill, ".claude-plugin/plugin.json"):
		return []string{"the skill " + skill + " is also a plugin, whose hooks and servers Claude Code runs by itself"}
	case folder == skillsDir && strings.EqualFold(inSkill, "hooks/hooks.json"):
		return []string{"the skill " + skill + " carries hooks of its own, in " + inSkill}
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
	keys := frontMatter(page)
	if keys["hooks"] != "" {
		grants = append(grants, subject+" carries hooks of its own, in its front matter")
	}
	if keys["mcpServers"] != "" {
		grants = append(grants, subject+" brings MCP servers of its own")
	}
	if tools := keys["allowed-tools"]; tools != "" {
		grants = append(grants, subject+" may use tools without asking (allowed-tools: "+tools+")")
	}
	if mode := keys["permissionMode"]; mode != "" && mode != "default" && mode != "plan" && mode != "dontAsk" {
		grants = append(grants, subject+" runs in the permission mode "+mode)
	}
	return grants
}

// isPluginPage reports whether a path in a skill's folder is where a plugin has its pages.
func isPluginPage(rel string) bool {
	folder, _, _ := strings.Cut(strings.ToLower(rel), "/")
	return folder == "commands" || folder == "agents" || strings.EqualFold(path.Base(rel), skillName)
}

// frontMatter returns the top-level keys of a page, each with its value on one
// line. It goes by indentation, since frontends accept what is not quite YAML.
func frontMatter(page []byte) map[string]string {
	values := map[string][]string{}
	key, top := "", -1
	for _, line := range frontMatterLines(page) {
		text := strings.TrimSpace(line)
		if text == "" || text[0] == '#' {
			continue
		}
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if top < 0 {
			top = indent
		}
		item, isItem := strings.CutPrefix(text, "- ")
		if indent > top || isItem {
			values[key] = append(values[key], item)
			continue
		}
		name, value, _ := strings.Cut(text, ":")
		key = strings.Trim(name, `"' `)
		values[key] = append(values[key], value)
	}
	keys := map[string]string{}
	for key, parts := range values {
		keys[key] = strings.Trim(strings.Join(strings.Fields(strings.Join(parts, " ")), " "), `"'[]{}|> `)
	}
	return keys
}

func frontMatterLines(page []byte) (lines []string) {
	opened := false
	for line := range bytes.Lines(bytes.TrimPrefix(page, []byte("\ufeff"))) {
		switch {
		case isFence(line) == opened:
			return lines // at the closing fence, or there is no opening one
		case opened:
			lines = append(lines, string(line))
		}
		opened = true
	}
	return lines
}
