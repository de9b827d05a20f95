package bundle

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookharness/harness/bundle/internal/plugin"
	"github.com/hookharness/harness/hooks"
)

// rewritePages converts the plugin's skills, commands and agents for the frontend. Their front matter
// is rebuilt from the few keys that all frontends understand, because one unexpected key can keep a
// frontend from starting.
func (r *pluginRenderer) rewritePages() {
	for _, page := range r.plugin.Pages {
		name := r.plugin.Prefix + ":" + page.Name
		to := r.destination(page.Kind, name)
		if to == "" {
			r.leaveOut(string(page.Kind)+"s", page.Path)
			continue
		}
		text := r.frontMatter(page, name) + r.body(page)
		r.files = append(r.files, File{Path: to, Mode: 0o644, Data: []byte(text), Derived: true})
		for _, rel := range page.Attachments {
			original, _ := r.bundle.lookUp(rel)
			inSkill := strings.TrimPrefix(rel, path.Dir(page.Path)+"/")
			attached := r.bundle.copyOf(original, path.Join(path.Dir(to), inSkill))
			attached.Derived = true
			r.files = append(r.files, attached)
		}
		if page.Has("hooks") {
			r.leaveOut("hooks in front matter", page.Path)
		}
		if page.Kind == plugin.Agent && (page.Has("tools") || page.Has("disallowedTools")) {
			r.leaveOut("limits on agents' tools", page.Path)
		}
	}
}

// destination returns where a page goes in the root, or "" if the frontend has no such pages.
func (r *pluginRenderer) destination(kind plugin.PageKind, name string) string {
	dir, file := r.target.SkillsDir, name+"/"+plugin.SkillFile
	switch kind {
	case plugin.Command:
		dir, file = r.target.Plugins.CommandsDir, name+".md"
	case plugin.Agent:
		dir, file = r.target.Plugins.AgentsDir, name+".md"
	}
	if dir == "" {
		return ""
	}
	return dir + "/" + file
}

func (r *pluginRenderer) frontMatter(page plugin.Page, name string) string {
	var out strings.Builder
	set := func(key, value string) { fmt.Fprintf(&out, "%s: %s\n", key, yamlString(value)) }
	if page.Kind != plugin.Command {
		set("name", name)
	}
	set("description", r.fillIn(page, cmp.Or(page.Text("description"), firstLine(page.Body), name)))
	if hint := page.Text("argument-hint"); hint != "" && page.Kind != plugin.Agent {
		set("argument-hint", hint)
	}
	switch page.Kind {
	case plugin.Agent:
		for _, key := range slices.Sorted(maps.Keys(r.target.Plugins.AgentKeys)) {
			set(key, r.target.Plugins.AgentKeys[key])
		}
	case plugin.Skill:
		if page.Text("disable-model-invocation") == "true" {
			out.WriteString("disable-model-invocation: true\n")
		}
		out.WriteString("metadata:\n")
		set("  "+versionKey, cmp.Or(r.bundle.Source.Version, "unversioned"))
	}
	return "---\n" + out.String() + "---\n"
}

// yamlString quotes a text as JSON does, which YAML reads alike once control characters are gone.
func yamlString(text string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(strings.Map(spaceForControl, text)) // a string cannot fail
	return strings.TrimSuffix(out.String(), "\n")
}

func spaceForControl(r rune) rune {
	if r != '\n' && !strconv.IsGraphic(r) {
		return ' '
	}
	return r
}

func firstLine(body string) string {
	line, _, _ := strings.Cut(strings.TrimLeft(body, "# \t\n"), "\n")
	return line
}

func (r *pluginRenderer) body(page plugin.Page) string {
	body := r.fillIn(page, page.Body)
	if page.Kind == plugin.Command && !r.target.Plugins.Native {
		body = countArgumentsFromOne(body)
	}
	// The skill is copied out of the plugin, so "../" no longer leads to the plugin's other files.
	if page.Kind == plugin.Skill && strings.Contains(body, "../") {
		body = "Relative paths in this skill start at " + r.inRoot(path.Dir(page.Path)) + "\n\n" + body
	}
	return body
}

// inRoot returns the absolute path of a file of the plugin, once that is installed.
func (r *pluginRenderer) inRoot(rel string) string {
	return filepath.Join(r.target.Root, r.bundle.folder(r.target), rel)
}

// fillIn replaces the variables that Claude Code would replace.
func (r *pluginRenderer) fillIn(page plugin.Page, text string) string {
	var pairs []string
	for name, value := range map[string]string{
		"CLAUDE_PLUGIN_ROOT": r.inRoot("."),
		"CLAUDE_SKILL_DIR":   r.inRoot(path.Dir(page.Path)),
		"CLAUDE_PLUGIN_DATA": hooks.PluginData(r.set.env.State, r.bundle.Source.Name),
	} {
		pairs = append(pairs, "${"+name+"}", value, "$"+name, value)
	}
	for name, value := range r.options {
		if !r.plugin.Options[name].Sensitive {
			pairs = append(pairs, "${user_config."+name+"}", hooks.OptionText(value))
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// countArgumentsFromOne renumbers the arguments of a command that counts them from $0, as Claude Code
// does. A command that never uses $0 already means the first argument by $1.
func countArgumentsFromOne(body string) string {
	if !strings.Contains(body, "$0") && !strings.Contains(body, "$ARGUMENTS[") {
		return body
	}
	argument := regexp.MustCompile(`\$ARGUMENTS\[\d\]|\$\d(?:\.\d|\d)?`)
	usesZero := slices.Contains(argument.FindAllString(body, -1), "$0")
	return argument.ReplaceAllStringFunc(body, func(found string) string {
		isIndex := strings.HasPrefix(found, "$ARGUMENTS")
		isNumber := len(found) == len("$0")
		if !isIndex && (!isNumber || !usesZero) {
			return found // a price, or numbered from 1
		}
		n, _ := strconv.Atoi(strings.Trim(found, "$ARGUMENTS[]"))
		return "$" + strconv.Itoa(n+1)
	})
}
