package claude

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/adapters/frontend"
)

// The settings files of a machine, relative to its top.
const (
	user    = "home/.claude/settings.json"
	project = "repo/.claude/settings.json"
	local   = "repo/.claude/settings.local.json"
	managed = "etc/managed-settings.json"
	dropIn  = "etc/managed-settings.d/10.json"
)

type files = map[string]string

// machine writes files and returns the user's site, in a repository, and the managed places.
func machine(t *testing.T, content files) (frontend.Site, managedPaths) {
	dir := t.TempDir()
	write(t, dir+"/repo/.git/HEAD", "ref: refs/heads/main\n")
	write(t, dir+"/repo/.git/objects/keep", "")
	write(t, dir+"/repo/.git/refs/keep", "")
	for path, text := range content {
		write(t, filepath.Join(dir, path), text)
	}
	site := frontend.Site{Env: envAt(dir+"/home", dir+"/repo", "PATH", dir+"/bin"), Root: dir + "/home/.claude"}
	return site, managedPaths{files: dir + "/etc", profiles: dir + "/profiles", plutil: dir + "/bin/plutil"}
}

func findingsAt(site frontend.Site, managed managedPaths) []frontend.Finding {
	return inspect(site, readLevels(site, managed))
}

func withHandler(event, fields string) string {
	return fmt.Sprintf(`{"hooks":{%q:[{"hooks":[{"type":"command","command":%q,%s}]}]}}`, event, plainCommand, fields)
}

func codes(findings []frontend.Finding) string {
	var list []string
	for _, f := range findings {
		list = append(list, f.Code)
	}
	return strings.Join(list, " ")
}

func TestInspect(t *testing.T) {
	const off, only = `{"disableAllHooks":true}`, `{"allowManagedHooksOnly":true}`
	ours, async := withHandler("PreToolUse", `"timeout":15`), withHandler("PreToolUse", `"async":true`)
	for _, c := range []struct {
		files         files
		want, culprit string
	}{
		{files{}, "", ""},
		{files{user: ours, project: ours}, "", ""},
		{files{user: off, project: `{"disableAllHooks":false}`}, "hooks-disabled", user},
		{files{project: off}, "hooks-disabled", project},
		{files{local: off}, "hooks-disabled", local},
		{files{dropIn: off}, "hooks-disabled", dropIn},
		{files{"home/.claude/settings.local.json": off}, "", ""},
		{files{project: `{"disableAllHooks":true,"env":1}`}, "", ""},
		{files{managed: only}, "managed-hooks-only", managed},
		{files{managed: only, dropIn: `{"allowManagedHooksOnly":false}`}, "", ""},
		{files{user: only}, "", ""},
		{files{user: ours, local: async}, "async-twin", local},
		{files{user: ours, project: withHandler("PreToolUse", `"timeout":0.01`)}, "timeout-twin", project},
		{files{user: ours, project: withHandler("Stop", `"async":true`)}, "", ""},
		{files{user: ours, project: withHandler("PreToolUse", `"async":true,"args":[]`)}, "", ""},
		{files{user: ours, project: strings.Replace(async, "dispatch", " dispatch", 1)}, "", ""},
		{files{user: "{,"}, "settings-ignored", user},
	} {
		findings := findingsAt(machine(t, c.files))
		if codes(findings) != c.want || c.want != "" && !strings.Contains(findings[0].Fix, c.culprit) {
			t.Errorf("%v: got %+v, want %q in %s", c.files, findings, c.want, c.culprit)
		}
	}
}

func TestInspectFromASubdirectory(t *testing.T) {
	for path, want := range map[string]string{project: "", local: "hooks-disabled"} {
		site, etc := machine(t, files{path: `{"disableAllHooks":true}`})
		site.Cwd += "/sub"
		if got := codes(findingsAt(site, etc)); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestInspectAProjectFromElsewhere(t *testing.T) {
	site, etc := machine(t, files{user: `{"disableAllHooks":true}`, local: `{"hooks":null}`})
	site.Repo, site.Root, site.Cwd = site.Cwd, filepath.Join(site.Cwd, folder), site.Home
	if got := codes(findingsAt(site, etc)); got != "hooks-disabled settings-ignored" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAThoroughInspectionAsksForTheVersion(t *testing.T) {
	site, _ := machine(t, files{"bin/claude": "#!/bin/sh\necho '2.1.99 (Claude Code)'\n"})
	for _, thorough := range []bool{false, true} {
		if got := codes(Frontend{}.Inspect(site, thorough)); strings.Contains(got, "frontend-old") != thorough {
			t.Errorf("thorough %v: got %q", thorough, got)
		}
	}
}

func TestFaultsThatVoidAFile(t *testing.T) {
	group := func(text string) string { return `{"hooks":{"PermissionRequest":[` + text + `]}}` }
	for _, c := range [][2]string{
		{"\ufeff{}", ""},
		{`{"unknown":null,"permissions":{"deny":["Bash(",5]}}`, ""},
		{`{"model":1,"model":"m"}`, ""},
		{group(`{"hooks":[],"x":1},{"hooks":[{"type":"http","url":"http://localhost/"}]}`), ""},
		{withHandler("Stop", `"timeout":0`), ""},
		{"{\n// comment\n}", "settings.json:2:1"},
		{`{"a":1,}`, "settings.json:1:"},
		{`{"hooks":{"PreToolUse":null}}`, ""},
		{`{"hooks":{"PreToolUse":{}}}`, "hooks.PreToolUse is not a list"},
		{`null`, "not an object"},
		{`{"permissions":{"allow":null}}`, "permissions.allow is not a list"},
		{`{"permissions":{"defaultMode":"yolo"}}`, "permissions.defaultMode is not one of"},
		{`{"sandbox":{"excludedCommands":null}}`, "sandbox.excludedCommands is not a list"},
		{group(`null`), "hooks.PermissionRequest[0] is not an object"},
		{group(`{"hooks":null}`), "[0].hooks is not a list"},
		{group(`{"matcher":null,"hooks":[]}`), "[0].matcher is not a string"},
		{group(`{"hooks":[{"command":"x"}]}`), "[0].hooks[0].type is missing"},
		{group(`{"hooks":[{"type":"shell"}]}`), "type is not one of"},
		{group(`{"hooks":[{"type":"command"}]}`), "command is missing"},
		{withHandler("PreToolUse", `"args":null`), "args is not a list"},
		{withHandler("PreToolUse", `"timeout":"5"`), "timeout is not a number above 0"},
		{withHandler("PreToolUse", `"timeout":0`), "timeout is not a number above 0"},
		{withHandler("PreToolUse", `"shell":"powershell","onFailure":"continue","once":true,"statusMessage":""`), ""},
		{withHandler("PreToolUse", `"shell":"zsh"`), "shell is not one of"},
		{withHandler("PreToolUse", `"onFailure":"allow"`), "onFailure is not one of"},
		{withHandler("PreToolUse", `"statusMessage":null`), "statusMessage is not a string"},
		{withHandler("PreToolUse", `"once":"x"`), "once is not true or false"},
		{withHandler("PreToolUse", `"args":[1]`), "args is not a list of strings"},
		{withHandler("PreToolUse", `"asyncRewake":1`), "asyncRewake is not true or false"},
		{withHandler("PreSkillShellCommand", `"timeout":0`), "hooks.PreSkillShellCommand[0].hooks[0].timeout"},
		{group(`{"hooks":[{"type":"prompt","prompt":"p","shell":"zsh","onFailure":1}]}`), ""},
		{group(`{"hooks":[{"type":"prompt"}]}`), "prompt is missing"},
		{group(`{"hooks":[{"type":"http"}]}`), "url is missing"},
		{group(`{"hooks":[{"type":"mcp_tool","server":"s"}]}`), "tool is missing"},
		{`{"PreToolUse":[],"Stop":[{"hooks":[]}],"hooks":{"Stop":[{"hooks":[],"PreToolUse":[]},5]}}`, ""},
		{`{"PreToolUse":[{"hooks":[]}]}`, "PreToolUse belongs directly under"},
		{`{"hooks":{"Stop":[{"PreToolUse":[{"hooks":[]}]}]}}`, "hooks.Stop[0].PreToolUse belongs directly under"},
		{`{"cleanupPeriodDays":1e3,"enabledPlugins":{"a@b":["1"],"c.d@e":false},"autoUpdatesChannel":"rc"}`, ""},
		{`{"cleanupPeriodDays":0}`, "cleanupPeriodDays is not a whole number above 0"},
		{`{"cleanupPeriodDays":1.5}`, "cleanupPeriodDays is not a whole number above 0"},
		{`{"permissions":{"disableBypassPermissionsMode":true}}`, "disableBypassPermissionsMode is not one of"},
		{`{"enabledPlugins":{"a@b":"yes"}}`, `enabledPlugins["a@b"] is not true or false`},
		{`{"statusLine":{"type":"text","command":"x"}}`, "statusLine.type is not one of"},
		{`{"outputStyle":null}`, "outputStyle is not a string"},
		{`{"autoUpdatesChannel":"beta"}`, "autoUpdatesChannel is not one of"},
		{`{"permissions":null}`, "permissions is not an object"},
	} {
		findings := findingsAt(machine(t, files{user: c[0]}))
		named := slices.ContainsFunc(findings, func(f frontend.Finding) bool { return strings.Contains(f.Problem, c[1]) })
		if named != (c[1] != "") {
			t.Errorf("%s: got %+v, want %q", c[0], findings, c[1])
		}
	}
}

func TestSandboxOn(t *testing.T) {
	const on, off = `{"sandbox":{"enabled":true}}`, `{"sandbox":{"enabled":false}}`
	for _, c := range []struct {
		goos  string
		files files
		want  bool
	}{
		{"darwin", files{}, false},
		{"darwin", files{user: on, project: `{"sandbox":{}}`}, true},
		{"darwin", files{user: on, project: off}, false},
		{"darwin", files{project: off, local: on}, true},
		{"darwin", files{local: on, managed: off}, false},
		{"darwin", files{user: `{"sandbox":{"enabled":true,"excludedCommands":null}}`}, false},
		{"linux", files{user: on, "bin/bwrap": ""}, false},
		{"linux", files{user: on, "bin/socat": ""}, false},
		{"linux", files{user: on, "bin/bwrap": "", "bin/socat": ""}, true},
	} {
		if site, etc := machine(t, c.files); sandboxOn(site, etc, c.goos) != c.want {
			t.Errorf("%s with %v: want %v", c.goos, c.files, c.want)
		}
	}
}

func TestTheSandboxFollowsTheStartDirectory(t *testing.T) {
	site, etc := machine(t, files{project: `{"sandbox":{"enabled":true}}`})
	site.Env = envAt(site.Home, t.TempDir(), "CLAUDE_PROJECT_DIR", site.Cwd)
	if !sandboxOn(site, etc, "darwin") {
		t.Error("a cd turned the sandbox off")
	}
}
