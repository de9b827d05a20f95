package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	global      = "home/.claude.json"
	serverCopy  = "home/.claude/remote-settings.json"
	profile     = "profiles/" + profileFile
	fakePlutil  = "#!/bin/sh\nexec /bin/cat \"$5\"\n"
	lockedHooks = `{"allowManagedHooksOnly":true}`
)

// A switchCase gives the codes wanted on a machine, and what the first fix must name.
type switchCase struct {
	files         files
	want, culprit string
}

func (c switchCase) check(t *testing.T, vars ...string) {
	t.Helper()
	site, paths := machine(t, c.files)
	site.Env = envAt(site.Home, site.Cwd, vars...)
	findings := findingsAt(site, paths)
	if codes(findings) != c.want || c.want != "" && !strings.Contains(findings[0].Fix, c.culprit) {
		t.Errorf("%v %v: got %+v, want %q in %s", c.files, vars, findings, c.want, c.culprit)
	}
}

func TestWhichLevelDecidesDisableAllHooks(t *testing.T) {
	const off, on = `{"disableAllHooks":true}`, `{"disableAllHooks":false}`
	for _, c := range []switchCase{
		{files{project: off, local: on}, "", ""},
		{files{user: off, local: on}, "", ""},
		{files{user: off, managed: on}, "", ""},
		{files{managed: off, dropIn: on}, "", ""},
		{files{managed: `{"disableAllHooks":"yes"}`}, "", ""},
		{files{user: off, project: on}, "hooks-disabled", user},
		{files{user: on, project: off}, "hooks-disabled", project},
		{files{user: off, managed: `{"disableAllHooks":"false"}`}, "hooks-disabled", user},
		{files{user: off, local: off}, "hooks-disabled hooks-disabled", user},
		{files{user: off, local: on, managed: off}, "hooks-disabled", managed},
	} {
		c.check(t)
	}
}

func TestManagedLocks(t *testing.T) {
	only := func(value string) string { return `{"allowManagedHooksOnly":` + value + `}` }
	plugins := func(value string) string { return `{"strictPluginOnlyCustomization":` + value + `}` }
	for _, c := range []switchCase{
		{files{managed: only(`"yes"`)}, "managed-hooks-only", managed},
		{files{managed: only(`{}`)}, "managed-hooks-only", managed},
		{files{managed: only(`true,"model":1`)}, "managed-hooks-only", managed},
		{files{managed: only("true"), dropIn: only("null")}, "managed-hooks-only", managed},
		{files{managed: only(`"false"`)}, "", ""},
		{files{managed: `{"model":1}`}, "", ""},
		{files{managed: plugins("true")}, "plugin-hooks-only", managed},
		{files{managed: plugins(`"false"`)}, "plugin-hooks-only", managed},
		{files{managed: plugins(`["hooks",{}]`), dropIn: plugins(`["skills"]`)}, "plugin-hooks-only", managed},
		{files{managed: plugins("true"), dropIn: plugins(`["skills"]`)}, "", ""},
		{files{managed: plugins(`["hooks"]`), dropIn: plugins("false")}, "", ""},
		{files{user: plugins("true")}, "", ""},
		{files{managed: "{,"}, "managed-settings-invalid", managed},
		{files{dropIn: "[]"}, "managed-settings-invalid", dropIn},
		{files{managed: ""}, "", ""},
		{files{managed: `{"allowManagedPermissionRulesOnly":true}`}, "", ""}, // no rule of ours is there to lose
	} {
		c.check(t)
	}
}

func TestTheHighestManagedSourceAppliesAlone(t *testing.T) {
	const other, merged = `{"model":"m"}`, `{"managedSourcesBehavior":"merge","allowManagedHooksOnly":false}`
	for _, c := range []switchCase{
		{files{serverCopy: lockedHooks}, "managed-hooks-only", serverCopy},
		{files{serverCopy: other, managed: lockedHooks}, "", ""},
		{files{serverCopy: "{}", managed: lockedHooks}, "managed-hooks-only", managed},
		{files{serverCopy: "{,", managed: lockedHooks}, "managed-hooks-only", managed},
		{files{serverCopy: merged, managed: lockedHooks}, "managed-hooks-only", managed},
		{files{serverCopy: other, managed: "{,"}, "managed-settings-invalid", managed},
		{files{serverCopy: other, managed: `{"env":{"CLAUDE_CODE_SIMPLE":"1"}}`}, "safe-mode", managed},
		{files{"bin/plutil": fakePlutil, profile: lockedHooks}, "managed-hooks-only", profile},
		{files{"bin/plutil": fakePlutil, profile: "{}", managed: lockedHooks}, "managed-hooks-only", managed},
		{files{"bin/plutil": fakePlutil, profile: lockedHooks, serverCopy: other}, "", ""},
		{files{profile: "unread", managed: lockedHooks}, "", ""},
	} {
		c.check(t)
	}
}

func TestServerSettingsApplyOnlyThroughAnthropic(t *testing.T) {
	locked := files{serverCopy: lockedHooks}
	switchCase{locked, "managed-hooks-only", serverCopy}.check(t, "ANTHROPIC_BASE_URL", "https://api.anthropic.com")
	switchCase{locked, "", ""}.check(t, "ANTHROPIC_BASE_URL", "http://localhost:4000")
	switchCase{locked, "", ""}.check(t, "CLAUDE_CODE_USE_BEDROCK", "1")
}

func TestVariablesThatTurnHooksOff(t *testing.T) {
	for _, name := range []string{safeModeVar, simpleVar} {
		env := func(value string) string { return `{"env":{"` + name + `":` + value + `}}` }
		switchCase{nil, "safe-mode", "unset " + name}.check(t, name, " TRUE ")
		switchCase{nil, "", ""}.check(t, name, "0")
		switchCase{files{user: env(`"0"`)}, "", ""}.check(t, name, "1")
		switchCase{files{user: env("1"), project: env(`"0"`)}, "safe-mode", user}.check(t, name, "0")
		switchCase{files{user: env(`"1"`), managed: env(`"0"`)}, "", ""}.check(t)
		switchCase{files{global: env(`"1"`)}, "safe-mode", global}.check(t)
		switchCase{files{project: env(`"1"`), local: env(`"1"`)}, "", ""}.check(t)
	}
	switchCase{nil, "safe-mode", "unset " + restrictedVar}.check(t, restrictedVar, "1")
	switchCase{files{user: `{"env":{"CLAUDE_CODE_RESTRICTED":"1"}}`}, "", ""}.check(t)
}

// withDoctor returns a claude whose doctor reports a channel and the faults of
// the project's settings. It keeps a copy of those, and of its environment.
func withDoctor(version, channel string, errs ...string) string {
	script := "#!/bin/sh\n[ $1 = doctor ] || { echo " + version + "; exit; }\n" +
		"{ /bin/cat .claude/settings.json; /usr/bin/env; } >\"$HOME/seen\"\n" +
		"printf 'Auto-update channel: " + channel + "\\n\\nInvalid settings\\n'\n" +
		"echo '- /etc/claude-code/managed-settings.json › model: Expected string'\n"
	for _, err := range errs {
		script += "echo \"- $PWD/.claude/settings.json › " + err + "\"\n"
	}
	return script
}

func TestClaudeDoctorIsAskedAboutOurFile(t *testing.T) {
	const voids, skipped = "ignoredKey: Expected object", "hooks.Foo: Unknown hook event was ignored."
	tested := Frontend{}.Facts().Tested
	for _, c := range []struct{ name, claude, want string }{
		{"a fault that voids the file", withDoctor(tested, "latest", skipped, voids), "settings-ignored"},
		{"a skipped item", withDoctor(tested, "latest", skipped), ""},
		{"a complaint about a file that was applied", withDoctor(tested, "stable", voids), ""},
		{"a fault of another file", withDoctor(tested, "latest"), ""},
		{"a failed run", withDoctor(tested, "latest", voids) + "exit 1\n", ""},
		{"an old version", withDoctor("2.1.63", "latest", voids), "frontend-old"},
	} {
		site, _ := machine(t, files{user: "{}", "bin/claude": c.claude})
		if got := (Frontend{}).Inspect(site, false); got != nil {
			t.Errorf("%s: a quick inspection found %+v", c.name, got)
		}
		got := Frontend{}.Inspect(site, true)
		if codes(got) != c.want {
			t.Errorf("%s: got %+v, want %q", c.name, got, c.want)
		} else if c.want == "settings-ignored" && !strings.HasSuffix(got[0].Problem, user+": "+voids) {
			t.Errorf("%s: got %q", c.name, got[0].Problem)
		}
	}
}

func TestClaudeDoctorGetsNoKeyAndNoRealFolder(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "secret")
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	site, _ := machine(t, files{
		user:         `{"model":"mine","env":{"ANTHROPIC_API_KEY":"secret"}}`,
		"bin/claude": withDoctor(Frontend{}.Facts().Tested, "stable"),
	})
	Frontend{}.Inspect(site, true)

	data, err := os.ReadFile(filepath.Join(site.Home, "seen"))
	seen := string(data)
	if err != nil || !strings.Contains(seen, `"mine"`) || !strings.Contains(seen, "CLAUDE_CONFIG_DIR="+scratch) {
		t.Errorf("claude doctor saw %s (%v)", seen, err)
	}
	if strings.Contains(seen, "secret") {
		t.Errorf("claude doctor saw a key: %s", seen)
	}
	if left, _ := filepath.Glob(filepath.Join(scratch, "harness-*")); left != nil {
		t.Errorf("left behind: %v", left)
	}
}
