//go:build frontends && linux

package frontends_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

// onStart is a hooks.json with one command at session start.
func onStart(command string) string {
	return `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "` + command + `"}]}]}}`
}

// toolServer is an MCP server with the one tool ping.
const toolServer = `#!/bin/sh
while read -r line; do
	id=$(printf '%s' "$line" | grep -o '"id":[0-9]*' | cut -d : -f 2)
	case $line in
	*'"initialize"'*)
		result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
	*'"tools/list"'*) result='{"tools":[{"name":"ping","inputSchema":{"type":"object"}}]}' ;;
	*'"tools/call"'*) result='{"content":[{"type":"text","text":"<<from the server>>"}]}' ;;
	*) result='{}' ;;
	esac
	[ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$result"
done
`

func heardExactly(t *testing.T, got rig.Transcript, want ...string) {
	t.Helper()
	slices.Sort(want)
	if heard := said(got.Context + strings.Join(got.Results, "\n")); !slices.Equal(heard, want) {
		t.Errorf("the model heard %q, want %q\n%s", heard, want, tail(got.Output))
	}
}

func TestClaudeRunsPluginsOfEveryShape(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Claude)
	writeMarketplace(m,
		`{"name": "tools", "source": "./tools"}`,
		`{"name": "bare", "source": "./bare"}`,
		`{"name": "listed", "source": "./renamed"}`,
		`{"name": "loose", "source": "./loose", "strict": false, "skills": ["./extra/sweep"]}`)
	writeFiles(m, "~/market", map[string]string{
		"tools/.claude-plugin/plugin.json": `{"name": "tools"}`,
		"tools/.mcp.json":                  `{"mcpServers": {"own": {"command": "${CLAUDE_PLUGIN_ROOT}/server"}}}`,
		"tools/server":                     toolServer,
		"tools/bin/acme-hello":             "#!/bin/sh\necho '<<from bin>>'\n",
		"bare/hooks/hooks.json":            onStart("echo '<<no manifest>>'"),
		"renamed/.claude-plugin/plugin.json": `{"name": "inner",
			"userConfig": {"team": {"type": "string", "title": "Team", "description": "A name."}}}`,
		"renamed/hooks/hooks.json": onStart(
			`touch $CLAUDE_PLUGIN_DATA/kept && echo \"<<two names, $CLAUDE_PLUGIN_OPTION_TEAM>>\"`),
		"renamed/skills/wash/SKILL.md": "---\ndescription: Washes.\n---\nWash.\n",
		"loose/extra/sweep/SKILL.md":   "---\ndescription: Sweeps.\n---\nSweep.\n",
	})
	m.Configure(fromMarket("tools") + fromMarket("bare") + fromMarket("listed") + fromMarket("loose") +
		"[options.listed]\nteam = \"blue\"\n")
	m.Harness("install", "--apply")
	lacks(t, "the settings, which may be synced", m.Exec("cat", m.Root+"/settings.json"), m.Home)

	const ping = "mcp__plugin_tools_own__ping"
	got := m.RunWith([]string{"--allowedTools", ping}, m.Shell("acme-hello"), rig.Call{Tool: ping, Input: input{}})

	heardExactly(t, got, "from bin", "from the server", "no manifest", "two names, blue")
	has(t, "what is on offer", got.Context+got.Tools, "inner:wash", "loose:sweep")
	lacks(t, "the output", got.Output, "plugin_errors")
	m.Harness("status")

	m.Harness("uninstall", "--apply", "--purge")
	got = m.Run()

	heardExactly(t, got)
	lacks(t, "the output after the uninstall", got.Output, "plugin_errors", "harness")
	lacks(t, "the list of plugins", m.Program("plugin", "list"), "harness")
	lacks(t, "the list of marketplaces", m.Program("plugin", "marketplace", "list"), "harness")
	lacks(t, "Claude Code's files", m.Exec("find", m.Root), "/kept")
}

// writeCounter writes a plugin that tells of its version, its copy, and how often it has run.
func writeCounter(m *rig.Machine, version string) {
	writeMarketplace(m, `{"name": "counter", "source": "./counter"}`)
	writeFiles(m, "~/market/counter", map[string]string{
		".claude-plugin/plugin.json": `{"name": "counter", "version": "1.0.0"}`,
		"hooks/hooks.json":           onStart("${CLAUDE_PLUGIN_ROOT}/count"),
		"count": `#!/bin/sh
echo >>~/count
echo >>"$CLAUDE_PLUGIN_DATA/runs"
echo "<<` + version + ` in ${CLAUDE_PLUGIN_ROOT#"$HOME"/}, run $(wc -l <"$CLAUDE_PLUGIN_DATA/runs")>>"
`,
	})
}

func TestClaudeRunsThePinnedPluginOnceAndItsUpgrade(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Claude)
	writeCounter(m, "old")
	installNatively(m, "counter")
	m.Configure(fromMarket("counter"))
	has(t, "the plan", m.Harness("install", "--apply"), "also installed through Claude Code")

	heardExactly(t, m.Run(), "old in .claude/hooks/harness/counter, run 1")
	m.Harness("status")

	writeCounter(m, "new")
	m.Harness("install", "--apply")
	heardExactly(t, m.Run(), "new in .claude/hooks/harness/counter, run 2")

	m.Harness("uninstall", "--apply")
	heardExactly(t, m.Run(), "new in market/counter, run 1")
	marketplaces := m.Program("plugin", "marketplace", "list")
	has(t, "the list of marketplaces", marketplaces, "acme")
	lacks(t, "the list of marketplaces", marketplaces, "harness")
	if n := count(m); n != 3 {
		t.Errorf("the hook ran %d times in 3 sessions", n)
	}
}

func TestClaudeRunsAProjectsPlugin(t *testing.T) {
	t.Parallel()
	m := rig.New(t, rig.Claude)
	writeMarketplace(m, `{"name": "talker", "source": "./talker"}`)
	writeFiles(m, "~/market/talker", talker)
	m.Configure(fromMarket("talker") + "[options.talker]\nteam = \"blue\"\ntoken = \"dummy\"\n")
	plan := m.Harness("install", "--apply", "--project", "--frontend", "claude")
	has(t, "the plan", plan, "the option team, which is not read from a project's settings")

	heardExactly(t, m.Run(), "CLAUDECODE is 1", "project is project", "options are  and ", "folders exist")
	if status := m.Git("status", "--porcelain"); status != "" {
		t.Errorf("git sees the install:\n%s", status)
	}
	m.Harness("status", "--project")

	m.Harness("uninstall", "--apply", "--project")
	lacks(t, "the list of marketplaces", m.Program("plugin", "marketplace", "list"), "harness")
}
