// Package bridge is what the JavaScript adapters share: the code that calls
// dispatch, the answer that it reads, and a way to run one without its frontend.
package bridge

import (
	_ "embed"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
)

//go:embed bridge.js
var shared string

// Name and ProjectName are the file names of an adapter. They differ because
// a project's file may replace the user's of the same name.
const (
	Name        = "harness-guards.js"
	ProjectName = "harness-guards-project.js"
)

// grace is how much longer than dispatch's own deadline an adapter waits.
const grace = 3 * time.Second

// Events lists the events that an adapter can forward.
func Events() []string {
	return []string{
		hooks.PreToolUse, hooks.PostToolUse, hooks.PermissionRequest, hooks.SessionStart, hooks.UserPromptSubmit,
		hooks.Stop, eventname.SubagentStop, eventname.PreCompact, eventname.SessionEnd,
	}
}

// Limits lists what script hooks cannot do through any adapter, and then a frontend's own limits.
func Limits(own ...frontend.Limit) []frontend.Limit {
	return append([]frontend.Limit{
		{Event: hooks.PreToolUse, Text: `"allow" skips no permission prompt and "defer" is ignored`},
		{Event: hooks.PostToolUse, Text: "a hook can add to the tool's output but not replace it"},
		{Event: hooks.PermissionRequest, Text: "a hook sees the dialog but cannot answer it"},
	}, own...)
}

// Adapter is the JavaScript of one frontend.
type Adapter struct {
	Frontend string
	// Path and ProjectPath are where the file goes in a root.
	Path, ProjectPath string
	// Source is one or more modules joined together. They share one set of top-level names, and each
	// import of bridge.js or of another module must be on a single line. Driver is the script that
	// simulates the frontend for a probe.
	Source, Driver string
}

// PathIn returns the adapter's path relative to a root.
func (a Adapter) PathIn(site frontend.Site) string {
	if site.Repo != "" {
		return a.ProjectPath
	}
	return a.Path
}

// setup is the Setup of bridge.js.
type setup struct {
	Frontend  string           `json:"frontend"`
	ID        string           `json:"id"`
	Root      string           `json:"root"`
	File      string           `json:"file"`
	Binary    string           `json:"binary"`
	Block     bool             `json:"block"`
	Deadlines map[string]int64 `json:"deadlines"`
	Remedy    string           `json:"remedy"`
}

// ID returns the name under which a frontend knows the adapter of a root.
// OpenCode 2 runs only the first plugin of a name, and loads those of every
// enclosing project, so each project has its own.
func ID(site frontend.Site) string {
	if site.Repo == "" {
		return strings.TrimSuffix(Name, ".js")
	}
	return strings.TrimSuffix(ProjectName, ".js") + "-" + stamp.Sum([]byte(portableRoot(site)))[:8]
}

// portableRoot returns the root, relative to HOME if it lies there.
func portableRoot(site frontend.Site) string {
	rel, err := filepath.Rel(site.Home, site.Root)
	if err != nil || !filepath.IsLocal(rel) {
		return site.Root
	}
	return rel
}

// Render returns the adapter as one file that needs no other. Under HOME its
// bytes are the same on every machine.
func (a Adapter) Render(req frontend.Request) frontend.File {
	s := setup{
		Frontend: a.Frontend, ID: ID(req.Site), Root: portableRoot(req.Site), File: a.PathIn(req.Site),
		Binary: req.Layout.Binary(), Block: req.Table.Block, Deadlines: map[string]int64{}, Remedy: req.Remedy,
	}
	for _, event := range req.Table.Events() {
		s.Deadlines[event] = (req.Table.Deadline(event) + grace).Milliseconds()
	}
	var out strings.Builder
	out.WriteString("// Installed by harness, which reports an edit of this file as drift.\n\n")
	imported := map[string]bool{}
	for line := range strings.Lines(shared + "\n" + a.Source) {
		isImport := strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "/** @import ")
		switch {
		case isImport && (strings.Contains(line, ` from ".`) || imported[line]):
			continue // the file already holds what the line would bring
		case isImport:
			imported[line] = true
		case strings.HasPrefix(line, "export const setup = "):
			line = "const setup = " + string(payload.Marshal(s)) + ";\n"
		case !strings.HasPrefix(line, "export default "):
			line = strings.TrimPrefix(line, "export ") // a frontend may take any export for a plugin
		}
		out.WriteString(line)
	}
	return frontend.File{Path: s.File, Mode: 0o644, Data: []byte(out.String())}
}
