package plugin

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/hookharness/harness/bundle/handlers"
)

// Server is a program that Claude Code keeps running for a plugin, or a service that it connects to.
type Server struct {
	// Kind is "MCP server", "language server" or "monitor".
	Kind, Name string
	// Either CommandLine or URL is set.
	CommandLine, URL string
}

func (r *reader) readServers() {
	for _, kind := range []struct{ key, usual, name string }{
		{"mcpServers", ServersPath, "MCP server"},
		{"lspServers", ".lsp.json", "language server"},
	} {
		inFiles, inline := r.objects(kind.key, kind.usual)
		for _, object := range slices.Concat(inFiles, inline) {
			servers := object.unwrap(kind.key)
			for _, name := range slices.Sorted(maps.Keys(servers)) {
				r.addServer(kind.name, name, servers[name])
			}
		}
	}
	r.readMonitors()
}

func (r *reader) addServer(kind, name string, value json.RawMessage) {
	// A server's command is spelled as a handler's is, and never has a shell.
	spec := handlers.Handler{Args: []string{}}
	if json.Unmarshal(value, &spec) != nil {
		return // a key such as "$schema"
	}
	s := Server{Kind: kind, Name: name, URL: spec.URL}
	if spec.Command != "" {
		s.CommandLine = spec.CommandLine()
	}
	r.Servers = append(r.Servers, s)
}

// readMonitors reads the shell commands that run beside a session.
func (r *reader) readMonitors() {
	paths, inline := r.declared("monitors")
	var monitors []Entry
	for _, d := range inline {
		monitors = append(monitors, d.Entry)
	}
	for _, name := range unique(append(paths, "monitors/monitors.json")) {
		var listed []Entry
		// Unlike the other files, this one is a list, which the editor behind decode does not read.
		if data, err := r.files.Read(name); err == nil && json.Unmarshal(data, &listed) == nil {
			monitors = append(monitors, listed...)
		}
	}
	for _, m := range monitors {
		r.Servers = append(r.Servers, Server{Kind: "monitor", Name: m.Text("name"), CommandLine: m.Text("command")})
	}
}
