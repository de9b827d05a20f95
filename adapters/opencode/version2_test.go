package opencode_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	at "github.com/hookharness/harness/adapters/internal/adaptertest"
	"github.com/hookharness/harness/adapters/internal/bridge"
)

const (
	userConfig    = ".config/opencode/opencode.json"
	projectConfig = "project/opencode.json"
	denyRemove    = `{"permissions": {"deny": ["Bash(rm x)"]}}`
)

func item(action, resource, effect string) string {
	return `{"action":"` + action + `","resource":"` + resource + `","effect":"` + effect + `"}`
}

func list(key string, items ...string) string {
	return `{"` + key + `":[` + strings.Join(items, ",") + `]}`
}

func TestInspectByVersion(t *testing.T) {
	denyPlugins, ours := item("plugin.use", "*", "deny"), item("shell", "rm x", "deny")
	allow := item("shell", "rm *", "allow")
	inProject := func(config string) files { return files{projectConfig: config} }
	for _, c := range []struct {
		name, in1, in2 string
		files, vars    files
	}{
		{name: "sound"},
		{"pure", "plugins-disabled", "", nil, files{"OPENCODE_PURE": "1"}},
		{"variable with rules", "rule-shadowed", "", nil, files{"OPENCODE_PERMISSION": `{"*":"allow"}`}},
		{"second copy", "plugin-duplicated", "", files{".opencode/plugin/harness-guards.js": ""}, nil},
		{"other folder", "", "root-replaced", nil, files{"OPENCODE_CONFIG_DIR": "~/other"}},
		{"same folder", "", "", nil, files{"OPENCODE_CONFIG_DIR": "~/.config/opencode"}},
		{"removed", "", "plugin-removed", inProject(list("plugins", `"-harness-guards"`)), nil},
		{"all removed from above", "", "plugin-removed", files{"opencode.json": list("plugins", `"-*"`)}, nil},
		{"put back", "", "", inProject(list("plugins", `"-*"`, `"harness-guards"`)), nil},
		{"another removed", "", "", inProject(list("plugins", `"-other"`, `{"package":"p"}`)), nil},
		{"policy", "", "plugin-denied", inProject(list("policies", denyPlugins)), nil},
		{
			"older policy", "", "plugin-denied",
			inProject(list("policies", item("integration.use", "plugin:*", "deny"))), nil,
		},
		{
			"policy with an exception", "", "",
			inProject(list("policies", denyPlugins, item("plugin.use", "*/harness-*", "allow"))), nil,
		},
		{"policy for another", "", "", inProject(list("policies", item("plugin.use", "other", "deny"))), nil},
		{"project list", "", "rule-shadowed", inProject(list("permissions", allow)), nil},
		{"unrelated list", "", "", inProject(list("permissions", item("edit", "*", "allow"))), nil},
		{"converted, with an allow before", "", "", files{userConfig: list("permissions", allow, ours)}, nil},
		{
			"converted, with an allow after", "", "rule-shadowed",
			files{userConfig: list("permissions", ours, allow)}, nil,
		},
		{"agent's list", "", "rule-shadowed", inProject(`{"agents":{"a":` + list("permissions", allow) + `}}`), nil},
		{
			"earlier plugin", "", "plugin-outdated",
			files{".config/opencode/plugins/harness-guards.js": "server() {}"}, nil,
		},
	} {
		for major, want := range map[string]string{"1": c.in1, "2": c.in2} {
			t.Run(c.name+"/"+major, func(t *testing.T) {
				vars := files{"HARNESS_OPENCODE_MAJOR": major}
				for name, value := range c.vars {
					vars[name] = value
				}
				site := at.Site(t, f, vars)
				at.Install(t, f, at.Request(t, f, site, denyRemove))
				at.Write(t, site.Home, c.files)
				if got := f.Inspect(site, true); at.Codes(got) != want {
					t.Errorf("got %v, want %q", got, want)
				}
			})
		}
	}
}

// OPENCODE_PURE is a finding exactly if the version is not known to be 2.
func TestVersionIsFound(t *testing.T) {
	const pure, says2 = "plugins-disabled", "#!/bin/sh\necho opencode v2.2.5\n"
	const service, says1 = ".config/opencode/service.json", "#!/bin/sh\necho 1.19.5\n"
	for _, c := range []struct {
		name, program, quick, thorough string
		files                          files
	}{
		{"no trace", "", pure, pure, nil},
		{"the program says", "opt/opencode", pure, "", files{"opt/opencode": says2}},
		{"its package", "node_modules/@opencode/cli/oc", "", "", files{"node_modules/@opencode/cli/oc": says2}},
		{"the service's file", "", "", "", files{service: "{}"}},
		{"a key of its own", "", "", "", files{projectConfig: list("permissions")}},
		{
			"back on version 1", "node_modules/opencode-ai/oc", pure, pure,
			files{service: "{}", "node_modules/opencode-ai/oc": says1},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			bin := t.TempDir()
			site := at.Site(t, f, files{"OPENCODE_PURE": "1", "PATH": bin})
			at.Write(t, site.Home, c.files)
			if c.program != "" {
				at.Must(t, os.Symlink(filepath.Join(site.Home, c.program), filepath.Join(bin, "opencode")))
			}
			quick, thorough := f.Inspect(site, false), f.Inspect(site, true)
			if at.Codes(quick) != c.quick || at.Codes(thorough) != c.thorough {
				t.Errorf("got %v and %v, want %q and %q", quick, thorough, c.quick, c.thorough)
			}
		})
	}
}

func TestProjectDependsOnTheUsersPlugin(t *testing.T) {
	site := at.Site(t, f, nil)
	site.Repo, site.Root = site.Cwd, filepath.Join(site.Cwd, ".opencode")
	expect := func(written files, want string) {
		t.Helper()
		at.Write(t, site.Home, written)
		if got := f.Inspect(site, false); at.Codes(got) != want {
			t.Errorf("after %v: got %v, want %q", written, got, want)
		}
	}
	expect(files{projectConfig: list("plugins", `"-`+bridge.ID(site)+`"`)}, "plugin-removed")
	expect(files{projectConfig: list("plugins", `"-harness-guards"`)}, "")
	expect(files{".config/opencode/hooks/harness/bin/harness": ""}, "plugin-removed")
}

func TestRulesThatVersion2DoesNotRead(t *testing.T) {
	site := at.Site(t, f, files{"HARNESS_OPENCODE_MAJOR": "2"})
	at.Write(t, site.Root, files{"config.json": "{}"})
	at.Install(t, f, at.Request(t, f, site, denyRemove))
	if got := f.Inspect(site, true); at.Codes(got) != "settings-ignored" {
		t.Errorf("got %v", got)
	}
}

func TestRenderIntoTheList(t *testing.T) {
	const proposal = `{"permissions": {"deny": ["Bash(d)", "Agent"], "ask": ["Bash(git *)"]}}`
	ask, push := item("shell", "git *", "ask"), item("shell", "git push", "deny")
	deny, noAgent := item("shell", "d", "deny"), item("subagent", "*", "deny")
	allowAll, shellOff := item("shell", "*", "allow"), item("shell", "*", "deny")
	const pushInObject = `{"permission":{"bash":{"git push":"deny"}},`
	for _, c := range []struct {
		name, before, after string
		notes               []string
	}{
		{
			"denies last",
			list("permissions", allowAll, push), list("permissions", allowAll, ask, push, deny, noAgent), nil,
		},
		{
			"a tool that is off",
			list("permissions", shellOff), list("permissions", shellOff, noAgent), []string{"Bash(d)", "Bash(git *)"},
		},
		{
			"a deny in the object", pushInObject + `"permissions":[]}`,
			pushInObject + list("permissions", deny, noAgent)[1:], []string{"would override"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			site := at.Site(t, f, nil)
			at.Write(t, site.Home, files{userConfig: c.before})
			for range 2 { // our own entries must not change the outcome
				out, got := at.Install(t, f, at.Request(t, f, site, proposal))
				if got != c.after {
					t.Errorf("got  %s\nwant %s", got, c.after)
				}
				at.HasNotes(t, out.Notes, c.notes)
			}
		})
	}
}

// The script plays OpenCode with a clock of its own, and prints what became of an ask.
func TestApprovalThatNobodyCouldHaveReadIsRefused(t *testing.T) {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip(err)
	}
	const script = `
for (const delay of [10, 2000]) {
  let now = 0;
  Date.now = () => now;
  const assert = async (request) => {
    dialogs.evaluate(request);
    now += delay;
  };
  const dialogs = new Dialogs({ permission: { assert } });
  console.log(delay, await dialogs.ask({}, { reason: "why" }).then(() => "approved", (error) => error.message));
}`
	site := at.Site(t, f, nil)
	out, err := f.Render(at.Request(t, f, site, "{}"))
	at.Must(t, err)
	at.Write(t, site.Home, files{"test.mjs": string(out.Files[0].Data) + script})

	cmd := exec.Command(node, filepath.Join(site.Home, "test.mjs"))
	cmd.Env = []string{"HOME=" + site.Home}
	got, err := cmd.CombinedOutput()

	for _, want := range []string{"10 why", "approves its dialogs by itself", "2000 approved"} {
		if !strings.Contains(string(got), want) {
			t.Errorf("the output lacks %q (%v):\n%s", want, err, got)
		}
	}
}
