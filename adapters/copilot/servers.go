package copilot

import (
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
)

const (
	serversFile = "mcp-config.json"
	// githubServer is built in.
	githubServer = "github-mcp-server"
)

// serverOf returns the server in a name of the form server-tool. Either part may have
// hyphens of its own, so the longest known server wins, and else the first word.
func serverOf(tool string, env frontend.Env) string {
	server, rest, _ := strings.Cut(tool, "-")
	if !strings.Contains(rest, "-") {
		return server
	}
	for _, known := range knownServers(env) {
		if len(known) > len(server) && strings.HasPrefix(tool, known+"-") {
			server = known
		}
	}
	return server
}

func knownServers(env frontend.Env) []string {
	servers := []string{githubServer}
	project := env.Dir("COPILOT_PROJECT_DIR", env.Cwd)
	for _, path := range []string{
		filepath.Join(Frontend{}.Root(env), serversFile),
		filepath.Join(project, ".mcp.json"),
		filepath.Join(project, projectDir, "mcp.json"),
	} {
		for _, server := range conf.Members(readSetting(path, "mcpServers")) {
			servers = append(servers, server.Key)
		}
	}
	return servers
}
