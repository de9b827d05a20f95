// Package bridge is what the JavaScript adapters share: the code that calls
// dispatch, the answer that it reads, and a way to run one without its frontend.
package bridge

import (
	_ "embed"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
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

// Events lists the events that both adapters forward.
func Events() []string {
	return []string{hooks.PreToolUse, hooks.PostToolUse, hooks.PermissionRequest, hooks.SessionStart, hooks.UserPromptSubmit, hooks.Stop}
}

// Adapter is the JavaScript of one frontend.
type Adapter struct {
	Frontend string
	// Path and ProjectPath are where the file goes in a root.
	Path, ProjectPath string
	// Source imports bridge.js. Driver plays the frontend for a probe.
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
	Root      string           `json:"root"`
	File      string           `json:"file"`
	Binary    string           `json:"binary"`
	Block     bool             `json:"block"`
	Deadlines map[string]int64 `json:"deadlines"`
	Remedy    string           `json:"remedy"`
}

// Render returns the adapter as one file that needs no other. Under HOME its
// bytes are the same on every machine.
func (a Adapter) Render(req frontend.Request) frontend.File {
	s := setup{
		Frontend: a.Frontend, Root: req.Root, File: a.PathIn(req.Site), Binary: hooks.BinaryPath,
		Block: req.Table.Block, Deadlines: map[string]int64{}, Remedy: req.Remedy,
	}
	if rel, err := filepath.Rel(req.Home, req.Root); err == nil && filepath.IsLocal(rel) {
		s.Root = rel
	}
	for _, event := range req.Table.Events() {
		s.Deadlines[event] = (req.Table.Deadline(event) + grace).Milliseconds()
	}
	var out strings.Builder
	out.WriteString("// Installed by harness, which reports an edit of this file as drift.\n\n")
	for line := range strings.Lines(shared) {
		if strings.HasPrefix(line, "const setup = ") {
			line = "const setup = " + string(payload.Marshal(s)) + ";\n"
		}
		// A frontend may take any export for a plugin.
		out.WriteString(strings.TrimPrefix(line, "export "))
	}
	out.WriteString("\n")
	for line := range strings.Lines(a.Source) {
		if !strings.Contains(line, `/bridge/bridge.js"`) {
			out.WriteString(line)
		}
	}
	return frontend.File{Path: s.File, Mode: 0o644, Data: []byte(out.String())}
}
