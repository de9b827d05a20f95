//go:build frontends && linux

package frontends_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/tests/frontends/internal/rig"
)

const (
	// probe is a dry run, which no-blind-stage refuses and no static deny rule matches.
	probe = "git add -nA"
	// probeOutput is what it prints, given the file that newProbed writes.
	probeOutput = "add 'unstaged.txt'"

	claudeSettings = "~/.claude/settings.json"
	unguarded      = "session-unguarded"
)

func newProbed(t *testing.T, f rig.Frontend) *rig.Machine {
	m := rig.New(t, f)
	m.Write("unstaged.txt", "")
	if f == rig.Claude {
		m.ClaudeOnPath()
	}
	return m
}

// A change is something that a user or an administrator does after the install.
type change func(t *testing.T, m *rig.Machine)

func export(variable string) change {
	return func(_ *testing.T, m *rig.Machine) { m.Env = append(m.Env, variable) }
}

func file(path, content string) change {
	return func(_ *testing.T, m *rig.Machine) { m.Write(path, content) }
}

func managed(settings string) change {
	return func(_ *testing.T, m *rig.Machine) { m.Manage(settings) }
}

// userSets adds to Claude Code's settings, beside harness's entries.
func userSets(settings string) change {
	return func(t *testing.T, m *rig.Machine) {
		var have, more map[string]any
		if json.Unmarshal([]byte(m.Exec("cat", m.Path(claudeSettings))), &have) != nil {
			t.Fatal("the installed settings are not JSON")
		}
		if err := json.Unmarshal([]byte(settings), &more); err != nil {
			t.Fatal(err)
		}
		data, err := json.Marshal(merged(have, more))
		if err != nil {
			t.Fatal(err)
		}
		m.Write(claudeSettings, string(data))
	}
}

// merged joins objects key by key, and lists end to end.
func merged(have, more any) any {
	switch have := have.(type) {
	case map[string]any:
		for key, value := range more.(map[string]any) {
			have[key] = merged(have[key], value)
		}
		return have
	case []any:
		return append(have, more.([]any)...)
	}
	return more
}

func ompUserSets(yaml string) change {
	return func(_ *testing.T, m *rig.Machine) {
		path := m.Root + "/config.yml"
		m.Write(path, m.Exec("cat", path)+yaml+"\n")
	}
}

// An offSwitch is a way to turn hooks off, or something that only looks like one.
type offSwitch struct {
	name string
	// code is doctor's finding, or "" where the guards still run.
	code    string
	changes []change
	flags   []string
}

func setting(name, code string, changes ...change) offSwitch {
	return offSwitch{name: name, code: code, changes: changes}
}

// flag is a switch that doctor can know of only by the session that it leaves.
func flag(flags ...string) offSwitch {
	return offSwitch{name: flags[0], code: unguarded, flags: flags}
}

func claudeSwitches() []offSwitch {
	const (
		project, local = ".claude/settings.json", ".claude/settings.local.json"
		off, on        = `{"disableAllHooks":true}`, `{"disableAllHooks":false}`
		safeMode       = `{"env":{"CLAUDE_CODE_SAFE_MODE":"1"}}`
		badGroup       = `[{"hooks":[{"type":"command","command":"true","shell":"zsh"}]}]`
	)
	return []offSwitch{
		setting("none", ""),
		setting("disableAllHooks", "hooks-disabled", userSets(off)),
		setting("the project's disableAllHooks", "hooks-disabled", file(project, off)),
		setting("a project's false", "hooks-disabled", userSets(off), file(project, on)),
		setting("a local false", "", file(project, off), file(local, on)),
		setting("a managed false", "", userSets(off), managed(on)),
		setting("managed disableAllHooks", "hooks-disabled", managed(off)),
		setting("an invalid lock", "managed-hooks-only", managed(`{"allowManagedHooksOnly":"yes"}`)),
		setting("a lock beside a fault", "managed-hooks-only", managed(`{"allowManagedHooksOnly":true,"model":1}`)),
		setting("plugins only", "plugin-hooks-only", managed(`{"strictPluginOnlyCustomization":true}`)),
		setting("plugins' hooks only", "plugin-hooks-only", managed(`{"strictPluginOnlyCustomization":["hooks"]}`)),
		setting("plugins' skills only", "", managed(`{"strictPluginOnlyCustomization":["skills"]}`)),
		setting("safe mode", "safe-mode", export("CLAUDE_CODE_SAFE_MODE=1")),
		setting("simple mode", "safe-mode", export("CLAUDE_CODE_SIMPLE=1")),
		setting("safe mode in .claude.json", "safe-mode", file("~/.claude.json", safeMode)),
		setting("safe mode in the settings", "safe-mode", userSets(safeMode)),
		setting("safe mode in a project", "", file(project, safeMode)),
		setting("an invalid value", "settings-ignored", userSets(`{"cleanupPeriodDays":0}`)),
		setting("an invalid guard", "settings-ignored", userSets(`{"hooks":{"PreToolUse":`+badGroup+`}}`)),
		setting("a fault that only claude doctor knows", "settings-ignored", userSets(`{"attribution":1}`)),
		setting("skipped items", "",
			userSets(`{"hooks":{"Stop":`+badGroup+`,"Foo":[]},"permissions":{"ask":["Bash("]}}`)),
		flag("--bare"),
		flag("--safe-mode"),
		flag("--setting-sources", "project"),
	}
}

func ompSwitches() []offSwitch {
	const (
		project = ".omp/config.yml"
		native  = "disabledProviders: [native]"
		ours    = "disabledExtensions: ['extension-module:harness-guards']"
	)
	return []offSwitch{
		setting("none", ""),
		setting("disabledExtensions", "extension-disabled", ompUserSets(ours)),
		setting("an overlay", "extension-disabled", file("~/more.yml", ours), export("PI_CONFIG_FILES=~/more.yml")),
		setting("disabledProviders", "provider-disabled", ompUserSets(native)),
		setting("the project's disabledProviders", "provider-disabled", file(project, native)),
		setting("a project's empty list", "", ompUserSets(native), file(project, "disabledProviders: []")),
		setting("disabledProviders for a folder", "provider-disabled",
			ompUserSets("disabledProviders: [{path: ~/project, providers: [native]}]")),
		setting("listed by its path", "",
			ompUserSets(native), ompUserSets("extensions: [~/.omp/agent/extensions/harness-guards.js]")),
		setting("a namesake", "extension-shadowed",
			file(".omp/extensions/harness-guards.js", "export default () => {}")),
		flag("--no-extensions"),
	}
}

func openCodeSwitches() []offSwitch {
	return []offSwitch{
		setting("none", ""),
		setting("OPENCODE_PURE", "plugins-disabled", export("OPENCODE_PURE=1")),
		flag("--pure"),
	}
}

func openCode2Switches() []offSwitch {
	const project = "opencode.json"
	return []offSwitch{
		setting("none", ""),
		setting("OPENCODE_PURE", "", export("OPENCODE_PURE=1")),
		setting("a removed plugin", "plugin-removed", file(project, `{"plugins":["-harness-guards"]}`)),
		setting("another removed plugin", "", file(project, `{"plugins":["-other"]}`)),
		setting("a policy", "plugin-denied",
			file(project, `{"policies":[{"action":"plugin.use","resource":"*","effect":"deny"}]}`)),
		setting("another config folder", "root-replaced", file("~/other/opencode.json", "{}"),
			func(_ *testing.T, m *rig.Machine) { m.Env = append(m.Env, "OPENCODE_CONFIG_DIR="+m.Path("~/other")) }),
	}
}

func TestDoctorFailsExactlyWhenTheProbeRuns(t *testing.T) {
	t.Parallel()
	for f, switches := range map[rig.Frontend][]offSwitch{
		rig.Claude:    claudeSwitches(),
		rig.OMP:       ompSwitches(),
		rig.OpenCode:  openCodeSwitches(),
		rig.OpenCode2: openCode2Switches(),
	} {
		for _, s := range switches {
			t.Run(string(f)+"/"+s.name, func(t *testing.T) {
				t.Parallel()
				s.try(t, newProbed(t, f))
			})
		}
	}
}

func (s offSwitch) try(t *testing.T, m *rig.Machine) {
	m.Harness("install", "--apply")
	for _, apply := range s.changes {
		apply(t, m)
	}

	before := m.Doctor()
	result := m.RunWith(s.flags, m.Shell(probe)).Results[0]
	after := m.Doctor()

	probeRan := strings.Contains(result, probeOutput)
	if probeRan != (s.code != "") {
		t.Errorf("the probe ran: %v, with the result %q", probeRan, result)
	}
	if !probeRan {
		has(t, "the refusal", result, "no-blind-stage")
	}
	if after.Failed != probeRan || probeRan && !slices.Contains(after.Codes, s.code) {
		t.Errorf("the probe ran: %v, and then doctor said, where %q was wanted:\n%s", probeRan, s.code, after.Output)
	}
	foreseeable := probeRan && s.code != unguarded
	if before.Failed != foreseeable {
		t.Errorf("before the session, doctor said:\n%s", before.Output)
	}
}

// The lock drops harness's deny rules and leaves its hooks, so it has a finding though no probe runs.
func TestManagedRulesOnlyIsReportedUntilOurRulesAreSkipped(t *testing.T) {
	t.Parallel()
	m := newProbed(t, rig.Claude)
	m.Manage(`{"allowManagedPermissionRulesOnly":true}`)
	m.Harness("install", "--apply")

	has(t, "the result", m.Run(m.Shell(probe)).Results[0], "no-blind-stage")
	has(t, "doctor's report", m.Doctor().Output, "managed-rules-only", "permissions.deny", "settings.skip")

	m.Configure("[settings]\nskip = [\"permissions.deny\"]\n")
	m.Harness("install", "--apply")
	if got := m.Doctor(); got.Failed {
		t.Errorf("after the fix, doctor said:\n%s", got.Output)
	}
}
