package opencode_test

import (
	"path/filepath"
	"strings"
	"testing"

	at "github.com/hookharness/harness/adapters/internal/adaptertest"
	"github.com/hookharness/harness/adapters/opencode"
)

type files = map[string]string

var f opencode.Frontend

func TestRoot(t *testing.T) {
	for value, want := range map[string]string{" ": "/h/.config/opencode", "/x": "/x/opencode"} {
		if got := f.Root(at.Env("/h", files{"XDG_CONFIG_HOME": value, "OPENCODE_CONFIG_DIR": "/y"})); got != want {
			t.Errorf("%q: got %s, want %s", value, got, want)
		}
	}
}

func TestIsControl(t *testing.T) {
	for path, want := range map[string]bool{
		"/h/.config/opencode/config.json": true, "/h/.config/opencode/plugins/a.js": true, "/r/opencode.jsonc": true,
		"/r/.opencode/agent/a.md": true, "/y/tools/a.ts": true,
		"/r/.opencode/plans/a.md": false, "/r/config.json": false, "/h/.config/opencode2/plugins": false,
	} {
		if got := f.IsControl(at.Env("/h", files{"OPENCODE_CONFIG_DIR": "/y"}), path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func permission(value string) string { return `{"permission":` + value + `}` }

func TestRender(t *testing.T) {
	const global, mixed = ".config/opencode/", `{"deny": ["Bash(d)"], "ask": ["Bash(git *)"], "allow": ["Bash(a)"]}`
	const all = `"a":"allow","git *":"ask","d":"deny"`
	for _, c := range []struct {
		name, rules, path, want string
		files                   files
		project                 bool
		notes                   []string
	}{{
		name: "a new file", rules: mixed, path: "opencode.json", want: `{"bash":{` + all + `}}`,
	}, {
		name:  "our denies come last and the rest before the user's denies",
		files: files{global + "opencode.json": "{}", global + "opencode.jsonc": permission(`{"bash":{"*":"ask","git push":"deny","z":"allow"}}`)},
		rules: mixed, path: "opencode.jsonc", want: `{"bash":{"*":"ask","a":"allow","git *":"ask","git push":"deny","z":"allow","d":"deny"}}`,
	}, {
		name: "a shorthand", files: files{global + "config.json": permission(`"ask"`)},
		rules: mixed, path: "config.json", want: `{"*":"ask","bash":{` + all + `}}`,
	}, {
		name: "a lower file's shorthand", files: files{global + "config.json": permission(`{"bash":"ask"}`), global + "opencode.json": "{}"},
		rules: mixed, path: "opencode.json", want: `{"bash":{"*":"ask",` + all + `}}`,
	}, {
		name: "a tool that is off stays off", files: files{global + "opencode.json": permission(`"deny"`)},
		rules: mixed, path: "opencode.json", want: `"deny"`, notes: []string{"Bash(d)", "Bash(git *)", "Bash(a)"},
	}, {
		name:  "a deny that only ends in a wildcard leaves the tool on",
		files: files{global + "opencode.json": permission(`{"bash":{"echo fix: *":"deny"}}`)},
		rules: `{"deny": ["Bash(d)"]}`, path: "opencode.json", want: `{"bash":{"echo fix: *":"deny","d":"deny"}}`,
	}, {
		name: "a lower file's deny", project: true, files: files{global + "opencode.json": permission(`{"bash":{"git push *":"deny"}}`)},
		rules: mixed, path: "opencode.jsonc", want: `{"bash":{"a":"allow","d":"deny"}}`, notes: []string{"would override the deny rule"},
	}, {
		name:  "exact forms only",
		rules: `{"deny": ["Bash(a:*)", "Bash(a * b *)", "Bash(a?)", "Bash(cat {file:x})", "Read(.env)", "WebFetch", "mcp__s__t"]}`,
		path:  "opencode.json", want: `{"bash":{"a *":"deny","a * b ?*":"deny"},"webfetch":"deny","s_t":"deny"}`,
		notes: []string{"Bash(a?)", "{file:x}", "Read(.env)"},
	}} {
		t.Run(c.name, func(t *testing.T) {
			site := at.Site(t, f, nil)
			if c.project {
				site.Repo, site.Root = site.Cwd, filepath.Join(site.Cwd, ".opencode")
			}
			at.Write(t, site.Home, c.files)
			req := at.Request(t, f, site, `{"permissions": `+c.rules+`}`)
			req.Tracked = func(path string) bool { return path == "opencode.json" }
			for range 2 { // our own entries must not change the outcome
				out, got := at.Install(t, f, req)
				if !strings.HasSuffix(got, permission(c.want)[1:]) || out.SettingsPath != c.path {
					t.Errorf("got %s: %s\nwant %s: %s", out.SettingsPath, got, c.path, c.want)
				}
				at.HasNotes(t, out.Notes, c.notes)
			}
		})
	}
}

func TestInspect(t *testing.T) {
	const own, project = ".config/opencode/opencode.json", "project/opencode.json"
	for _, c := range []struct {
		name, quick, thorough string
		files, vars           files
	}{
		{name: "sound"},
		{"pure", "plugins-disabled", "plugins-disabled", nil, files{"OPENCODE_PURE": "1"}},
		{"not pure", "", "", nil, files{"OPENCODE_PURE": "0"}},
		{"second copy", "", "plugin-duplicated", files{".opencode/plugin/harness-guards.js": ""}, nil},
		{"project allow", "", "rule-shadowed", files{project: permission(`{"bash":{"rm *":"allow"}}`)}, nil},
		{"other project allow", "", "", files{project: permission(`{"bash":{"ls *":"allow"}}`)}, nil},
		{"project shorthand", "", "rule-shadowed", files{project: permission(`{"bash":"allow"}`)}, nil},
		{"project denies all", "", "", files{project: permission(`{"bash":"deny"}`)}, nil},
		{"variable", "", "rule-shadowed", nil, files{"OPENCODE_PERMISSION": `{"*":"allow"}`}},
		{"agent", "", "rule-shadowed", files{project: `{"agent":{"a":` + permission(`{"bash":"allow"}`) + `}}`}, nil},
		{"agent that asks", "", "", files{project: `{"agent":{"a":` + permission(`{"bash":"ask"}`) + `}}`}, nil},
		{"deny ahead", "", "deny-shadowed", files{own: permission(`{"bash":{"git push":"deny","git *":"ask","rm x":"deny"}}`)}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			site := at.Site(t, f, c.vars)
			at.Install(t, f, at.Request(t, f, site, `{"permissions": {"deny": ["Bash(rm x)"], "ask": ["Bash(git *)"]}}`))
			at.Write(t, site.Home, c.files)
			if quick, thorough := f.Inspect(site, false), f.Inspect(site, true); at.Codes(quick) != c.quick || at.Codes(thorough) != c.thorough {
				t.Errorf("got %v and %v, want %q and %q", quick, thorough, c.quick, c.thorough)
			}
		})
	}
}
