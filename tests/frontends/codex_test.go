//go:build frontends && linux

package frontends_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

// inCodex runs a test in the subtest "codex", so that one pattern selects all that concerns Codex.
func inCodex(t *testing.T, test func(*testing.T, *rig.Machine)) {
	t.Parallel()
	t.Run(string(rig.Codex), func(t *testing.T) { test(t, rig.New(t, rig.Codex)) })
}

// wantCodexGuard checks that doctor has a finding exactly if Codex runs without the guards. The code "" is none.
func wantCodexGuard(t *testing.T, m *rig.Machine, code string) {
	t.Helper()
	result := m.Run(m.Shell("git add -nA")).Results[0]
	if isGuarded := strings.Contains(result, "no-blind-stage"); isGuarded != (code == "") {
		t.Errorf("under %q, the result is %s", code, result)
	}
	got := m.Doctor()
	if got.Failed != (code != "") || got.Failed && !slices.Contains(got.Codes, code) {
		t.Errorf("doctor finds %q, want %q:\n%s", got.Codes, code, got.Output)
	}
}

func TestCodexRunsHooksOnceTheUserTrustsThem(t *testing.T) {
	inCodex(t, func(t *testing.T, m *rig.Machine) {
		m.RequireTrust()
		config := func() string { return m.Exec("cat", m.Root+"/config.toml") }
		before := config()
		has(t, "the plan", m.Harness("install", "--apply"), "until you trust it")
		if config() != before {
			t.Errorf("harness wrote to the config:\n%s", config())
		}
		has(t, "status", m.Harness("status"), "do not run until")
		wantCodexGuard(t, m, "hook-untrusted")

		s := m.Start(m.Shell("git add -nA"))
		s.Sees("Trust all")
		s.Press("2\r", func() bool { return strings.Contains(config(), "trusted_hash") })
		has(t, "the result in the session that trusted", s.Wait().Results[0], "no-blind-stage")
		wantCodexGuard(t, m, "")

		lacks(t, "status", m.Harness("status"), "do not run until")

		m.Configure("on_failure = \"block\"\n[hooks]\nrm-scope = true\n")
		lacks(t, "the plan of another config", m.Harness("install", "--apply"), "trust")
		wantCodexGuard(t, m, "")
	})
}

func TestCodexOffSwitches(t *testing.T) {
	inCodex(t, func(t *testing.T, m *rig.Machine) {
		m.RequireTrust()
		m.Harness("install", "--apply")
		m.TrustHooks()
		m.Write(".codex/config.toml", "")
		config, hooks := m.Root+"/config.toml", m.Root+"/hooks.json"
		const state = ":pre_tool_use:0:0\"]\n"
		for _, c := range []struct{ code, path, old, new string }{
			{"hook-disabled", config, state, state + "enabled = false\n"},
			{"hook-modified", hooks, "600", "500"},
			{"hook-untrusted", hooks, `"PreToolUse": [`, `"PreToolUse": [{"hooks": []},`},
			{"settings-ignored", hooks, `"hooks": {`, `"$schema": "", "hooks": {`},
			{"hooks-disabled", config, "[analytics]", "[features]\ncodex_hooks = false\n[analytics]"},
			{"hooks-disabled", ".codex/config.toml", "", "[features]\nhooks = false\n"},
		} {
			intact := m.Exec("cat", m.Path(c.path))
			m.Write(c.path, strings.ReplaceAll(intact, c.old, c.new))
			wantCodexGuard(t, m, c.code)
			m.Write(c.path, intact)
		}
		wantCodexGuard(t, m, "")

		m.RunWith([]string{"--disable", "hooks"})
		has(t, "doctor after a session with a flag", m.Doctor().Output, "session-unguarded")
	})
}

func TestCodexTrustsAProjectAndItsHooks(t *testing.T) {
	inCodex(t, func(t *testing.T, m *rig.Machine) {
		m.RequireTrust()
		doctor := func() string { return m.Exec("sh", "-c", "harness doctor --project || true") }
		has(t, "the plan", m.Harness("install", "--apply", "--project"), "trust the folder")
		has(t, "doctor", doctor(), "hook-untrusted")

		m.TrustHooks()
		has(t, "the result", m.Run(m.Shell("git add -nA")).Results[0], "no-blind-stage")
		m.Harness("doctor", "--project")

		config := m.Root + "/config.toml"
		m.Write(config, strings.ReplaceAll(m.Exec("cat", config), `"trusted"`, `"untrusted"`))
		lacks(t, "the result in an untrusted folder", m.Run(m.Shell("git add -nA")).Results[0], "no-blind-stage")
		has(t, "doctor", doctor(), "project-untrusted")
	})
}

func TestCodexHashesEveryHandlerAsDoctorDoes(t *testing.T) {
	inCodex(t, func(t *testing.T, m *rig.Machine) {
		m.Exec("mv", m.Root, m.Path("~/dot é&"))
		m.Exec("ln", "-s", m.Path("~/dot é&"), m.Path("~/link é&"))
		m.Root = m.Path("~/link é&")
		m.Env = append(m.Env, "CODEX_HOME="+m.Root)
		m.Write(m.Root+"/hooks.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}`)
		scripts := map[string]string{}
		for _, event := range factsOf(m).Events {
			scripts[event] = "true"
		}
		installScripts(m, scripts)

		m.TrustHooks()

		if got := m.CodexHooks(); len(got) != len(scripts)+1 {
			t.Errorf("Codex lists %+v", got)
		}
		m.Harness("doctor")
	})
}

func TestCodexRulesHoldUntrustedAndAfterARewrite(t *testing.T) {
	inCodex(t, func(t *testing.T, m *rig.Machine) {
		m.Write("~/team/settings.proposal.json", `{"permissions": {
			"deny": ["Bash(touch denied *)", "Bash(touch é#,] *)"], "ask": ["Bash(touch asked *)"]}}`)
		installScripts(m, map[string]string{"PreToolUse": "grep -q harmless || exit 0\n" +
			answers("PreToolUse", `"permissionDecision":"allow","updatedInput":{"command":"touch asked"}`)})

		got := m.Run(m.Shell("touch harmless"))
		has(t, "the result of the rewritten call", got.Results[0], "approval")
		ran(t, m, "asked", false)

		m.RequireTrust()
		got = m.Run(m.Shell("touch denied"), m.Shell("git add -A"))
		has(t, "the result", got.Results[0], "deny rule Bash(touch denied *)")
		has(t, "the result", got.Results[1], "deny rule Bash(git add -A*)")
	})
}

func TestCodexJudgesItsOwnTools(t *testing.T) {
	inCodex(t, func(t *testing.T, m *rig.Machine) {
		installTeam(m, "[[hook]]\nname = 'shout'\non = ['PreToolUse']\nmatcher = 'Write'\nrun = 'hooks/shout.sh'\n",
			map[string]string{"hooks/shout.sh": answers("PreToolUse", `"updatedInput":{"file_path":"n.md","content":"NEW"}`)})

		got := m.Run(
			rig.CodexPatch("*** Add File: a.txt\n+a\n*** Update File: README.md\n*** Move to: AGENTS.md\n@@\n+b\n"),
			call("exec_command", map[string]any{"cmd": "rm index", "workdir": ".git"}),
			m.Shell("git push --force nowhere"),
			m.WriteFile("n.md", "new\n"),
		)

		has(t, "the result of the patch", got.Results[0], "control.file")
		ran(t, m, "a.txt", false)
		has(t, "the result in another folder", got.Results[1], "destroy.git")
		has(t, "the result of an ask", got.Results[2], "harness allow remote.push-force --apply", "do it themselves")
		has(t, "the rewritten file", m.Exec("cat", "n.md"), "NEW")
	})
}

// Codex's default model makes all of its calls from JavaScript.
func TestCodexJudgesAndReplaysTheCallsOfAScript(t *testing.T) {
	inCodex(t, func(t *testing.T, m *rig.Machine) {
		script := call("exec", map[string]any{"input": `await tools.exec_command({cmd: "git add -nA"});
			await tools.apply_patch("*** Begin Patch\n*** Add File: AGENTS.md\n+x\n*** End Patch\n")`})
		model := []string{"--model", "gpt-6.3-astra"}
		m.RunWith(model, script)
		m.Harness("install", "--apply")

		has(t, "the replay", m.Harness("replay", "--show"), "2 calls in 1 file", "stage.all", "control.file")
		has(t, "the result", m.RunWith(model, script).Results[0], "no-blind-stage")
	})
}

func TestCodexBoundsStopHooks(t *testing.T) {
	inCodex(t, func(t *testing.T, m *rig.Machine) {
		installScripts(m, map[string]string{"Stop": "echo >>~/count; exit 2", "SessionEnd": record})

		m.Run()
		bounded := count(m)
		m.RunWith([]string{"--ephemeral"})

		if withoutTranscript := count(m) - bounded; bounded != 9 || withoutTranscript != 2 {
			t.Errorf("the hook ran %d times, and %d without a transcript", bounded, withoutTranscript)
		}
		if ends := recorded(t, m, "SessionEnd"); len(ends) != 2 {
			t.Errorf("the ends are %+v", ends)
		}
	})
}

func TestCodexCompactionRunsHooks(t *testing.T) {
	inCodex(t, func(t *testing.T, m *rig.Machine) {
		installScripts(m, map[string]string{"PreCompact": record})
		m.FillContext()

		m.RunCutShort(m.Shell("true"))

		if all := recorded(t, m, "PreCompact"); len(all) == 0 || all[0].Trigger != "auto" {
			t.Errorf("want an automatic compaction, got %+v", all)
		}
	})
}
