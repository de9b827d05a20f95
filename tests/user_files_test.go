package tests

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

const everyFrontend = "claude,omp,opencode"

// userFile is a frontend's settings file, and what its user does with it.
type userFile struct {
	root, name, adapter string
	// starts are its contents before any install; "" is no file. The last
	// holds a rule that harness proposes too.
	starts []string
	// rule spells a setting that denies a command.
	rule string
}

func (f userFile) path() string { return f.root + "/" + f.name }

func (f userFile) isYAML() bool { return strings.HasSuffix(f.name, ".yml") }

func userFiles() []userFile {
	return []userFile{{
		root: ".claude", name: "settings.json", rule: `{"permissions": {"deny": ["Bash(%s)"]}}`,
		starts: []string{
			"", "{}", "{\r\n\t\"model\": \"öpus\",\r\n\t\"permissions\": {\"deny\": []}\r\n}\r\n",
			`{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"true"}]}]},"permissions":{"deny":["Bash(git add .)"]}}`,
		},
	}, {
		root: ".omp/agent", name: "config.yml", adapter: "extensions/harness-guards.js",
		rule: "bash:\n  patterns:\n    - match: %s\n      approval: deny\n",
		starts: []string{
			"", "# only a comment\n", "---\ntheme: dark # mine\nbash: {patterns: []}",
			"bash:\n    patterns:\n    - {match: rm -rf /, approval: deny}\n    - {match: ls, approval: allow}\n",
		},
	}, {
		root: ".config/opencode", name: "opencode.json", adapter: "plugins/harness-guards.js", rule: `{"permission": {"bash": {"%s": "deny"}}}`,
		starts: []string{
			"", "{}\n", "{\n    // mine\n    \"theme\": \"dark\",\n}",
			`{"permission": {"edit": "ask", "bash": {"*": "ask", "git add .": "deny"}}}`,
		},
	}}
}

// tree parses the file into ordered nodes. JSON is YAML once its comments are gone.
func (f userFile) tree(w world, text string) *yaml.Node {
	data := []byte(text)
	if !f.isYAML() && text != "" {
		var err error
		data, err = hujson.Minimize(data)
		w.check(err)
	}
	var doc yaml.Node
	w.check(yaml.Unmarshal(data, &doc))
	if len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		return &yaml.Node{Kind: yaml.MappingNode}
	}
	return doc.Content[0]
}

// values lists each scalar and each item of a list, with its path.
func (f userFile) values(w world, text string) []string {
	var values []string
	var walk func(path string, n *yaml.Node)
	walk = func(path string, n *yaml.Node) {
		for i, child := range n.Content {
			if n.Kind == yaml.SequenceNode {
				values = append(values, path+"[] = "+asJSON(child))
			} else if i%2 == 1 {
				walk(path+"/"+n.Content[i-1].Value, child)
			}
		}
		if n.Kind == yaml.ScalarNode && path != "/$schema" {
			values = append(values, path+" = "+n.Value)
		}
	}
	walk("", f.tree(w, text))
	slices.Sort(values)
	return values
}

// rewritten is the file as a program would write it, with the settings of more added.
func (f userFile) rewritten(w world, text, more string, indent int) string {
	tree := f.tree(w, text)
	graft(tree, f.tree(w, more))
	var out bytes.Buffer
	if f.isYAML() {
		enc := yaml.NewEncoder(&out)
		enc.SetIndent(indent)
		w.check(enc.Encode(tree))
	} else {
		w.check(json.Indent(&out, []byte(asJSON(tree)), "", strings.Repeat(" ", indent)))
	}
	return out.String()
}

func graft(into, from *yaml.Node) {
	for i := 0; into.Kind == yaml.MappingNode && len(from.Content) > 0 && i < len(into.Content); i += 2 {
		if into.Content[i].Value == from.Content[0].Value {
			graft(into.Content[i+1], from.Content[1])
			return
		}
	}
	into.Content = append(into.Content, from.Content...)
}

// asJSON keeps the order of keys, which decides what rule wins.
func asJSON(n *yaml.Node) string {
	var parts []string
	for i, child := range n.Content {
		if n.Kind == yaml.SequenceNode {
			parts = append(parts, asJSON(child))
		} else if i%2 == 1 {
			parts = append(parts, asJSON(n.Content[i-1])+":"+asJSON(child))
		}
	}
	switch {
	case n.Kind == yaml.SequenceNode:
		return "[" + strings.Join(parts, ",") + "]"
	case n.Kind == yaml.MappingNode:
		return "{" + strings.Join(parts, ",") + "}"
	case n.Tag == "!!str":
		return fmt.Sprintf("%q", n.Value)
	}
	return n.Value
}

// settings returns the settings file of each frontend.
func (w world) settings() map[string]string {
	all := map[string]string{}
	for _, f := range userFiles() {
		all[f.path()] = w.read(f.path())
	}
	return all
}

func (w world) wantSettings(when string, want map[string]string) {
	w.t.Helper()
	if diff := cmp.Diff(want, w.settings()); diff != "" {
		w.t.Fatalf("the settings %s (-want +got):\n%s", when, diff)
	}
}

// followRemedies runs each remedy that status prints, as printed, checks that
// no drift is left, and returns how many there were.
func (w world) followRemedies() int {
	w.t.Helper()
	remedies := remedyLine.FindAllStringSubmatch(w.run("status").stdout, -1)
	for _, remedy := range remedies {
		w.using("/bin/sh").must("-c", remedy[1])
	}
	if out := w.run("status").stdout; remedyLine.MatchString(out) || !strings.Contains(out, ": current") {
		w.t.Fatalf("after the remedies %q:\n%s", remedies, out)
	}
	return len(remedies)
}
