package omp_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	at "github.com/hookharness/harness/adapters/internal/adaptertest"
	"github.com/hookharness/harness/adapters/omp"
)

type files = map[string]string

var f omp.Frontend

func TestRoot(t *testing.T) {
	for want, vars := range map[string]map[string]string{
		"/h/.omp/agent":            {"PI_CODING_AGENT_DIR": " ", "OMP_PROFILE": "", "PI_CONFIG_DIR": " ", "XDG_CONFIG_HOME": "/x"},
		"/h/agent":                 {"PI_CODING_AGENT_DIR": "~/agent", "OMP_PROFILE": "default"},
		"/h/.omp/profiles/a/agent": {"PI_CODING_AGENT_DIR": "/x", "OMP_PROFILE": "a", "PI_PROFILE": "b"},
		"/h/.pi/profiles/b/agent":  {"PI_CONFIG_DIR": ".pi", "PI_PROFILE": "b"},
	} {
		if got := f.Root(at.Env("/h", vars)); got != want {
			t.Errorf("%v: got %s, want %s", vars, got, want)
		}
	}
}

func TestIsControl(t *testing.T) {
	for path, want := range map[string]bool{
		"/h/.omp/agent/config.yml": true, "/h/.omp/agent/extensions/a.js": true, "/h/.omp/profiles/p/agent/hooks/pre/a.ts": true,
		"/r/.omp": true, "/r/.OMP/Config.yml": true, "/r/sub/AGENTS.md": true, "/h/.omp/agent/.harness-install.json": true,
		"/h/.omp/agent/sessions/a.jsonl": false, "/h/.omp/wt/a/config.yml": false, "/r/config.yml": false, "/r/a.omp/hooks": false,
	} {
		if got := f.IsControl(at.Env("/h", nil), path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestRender(t *testing.T) {
	for _, c := range []struct {
		name, proposal, path, want string
		files                      files
		project                    bool
		notes                      []string
	}{{
		name:     "our denies come first and the rest after the user's denies",
		files:    files{"config.yaml": "bash:\n  patterns:\n    - {match: u, approval: deny}\n    - {match: '*', approval: allow}\n"},
		proposal: `{"permissions": {"allow": ["Bash(a)", "Bash(d)"], "ask": ["Bash(k*)"], "deny": ["Bash(d:*)"]}}`,
		path:     "config.yaml",
		want: `{"bash":{"patterns":[{"match":"d","approval":"deny"},{"match":"d *","approval":"deny"},{"match":"u","approval":"deny"},` +
			`{"match":"k*","approval":"prompt"},{"match":"a","approval":"allow"},{"match":"*","approval":"allow"}]}}`,
	}, {
		name:     "what has no exact form is noted",
		proposal: `{"sandbox": {"enabled": true}, "permissions": {"deny": ["Read(.env)", "Bash(a * b:*)", "mcp__s", "mcp__s__t", "Bash(a * b *)"]}}`,
		path:     "config.yml",
		want:     `{"tools":{"approval":{"mcp__s_t":"deny"}},"bash":{"patterns":[{"match":"a * b *","approval":"deny"}]}}`,
		notes:    []string{"sandbox", "Read(.env)", "Bash(a * b:*)", "mcp__s "},
	}, {
		name: "legacy settings are not hidden", files: files{"settings.json": "{}"},
		proposal: `{"permissions": {"deny": ["Bash(d)"]}}`, path: "config.yml", notes: []string{"Bash(d)"},
	}, {
		name: "a project gets no lists", project: true,
		proposal: `{"permissions": {"deny": ["Bash(d)"]}}`, path: "config.yml", notes: []string{"Bash(d)"},
	}} {
		t.Run(c.name, func(t *testing.T) {
			site := at.Site(t, f, nil)
			if c.project {
				site.Repo, site.Root = site.Cwd, filepath.Join(site.Cwd, ".omp")
			}
			at.Write(t, site.Root, c.files)
			out, got := at.Install(t, f, at.Request(t, f, site, c.proposal))
			if got != c.want || out.SettingsPath != c.path {
				t.Errorf("got %s: %s\nwant %s: %s", out.SettingsPath, got, c.path, c.want)
			}
			at.HasNotes(t, out.Notes, c.notes)
		})
	}
}

func TestInspect(t *testing.T) {
	const config, ours = ".omp/agent/config.yml", "{match: rm x, approval: deny}, {match: 'git *', approval: prompt}"
	for _, c := range []struct {
		name, quick, thorough string
		files, vars           files
	}{
		{name: "sound"},
		{"same name", "extension-shadowed", "extension-shadowed", files{"project/.omp/extensions/harness-guards/index.ts": ""}, nil},
		{"switched off", "extension-disabled", "extension-disabled", files{"project/.omp/config.yml": "disabledExtensions: ['extension-module:harness-guards']"}, nil},
		{"idle profile", "", "profile-unguarded", files{".omp/profiles/p/agent/config.yml": ""}, nil},
		{"active profile", "profile-unguarded", "profile-unguarded", files{".omp/profiles/p/agent/config.yml": ""}, files{"OMP_PROFILE": "p"}},
		{"file ignored", "", "extension-ignored", files{".gitignore": "*.js"}, nil},
		{"folder ignored", "", "", files{".gitignore": "*"}, nil},
		{"ignored but listed", "", "", files{".gitignore": "*.js", config: "extensions: [~/.omp/agent/extensions/harness-guards.js]"}, nil},
		{"allow ahead", "", "rule-shadowed", files{config: "bash: {patterns: [{match: 'rm *', approval: allow}, " + ours + "]}"}, nil},
		{"other allow ahead", "", "", files{config: "bash: {patterns: [{match: 'ls *', approval: allow}, " + ours + "]}"}, nil},
		{"deny behind", "", "deny-shadowed", files{config: "bash: {patterns: [" + ours + ", {match: git push, approval: deny}]}"}, nil},
		{"project list", "", "rule-shadowed", files{"project/.omp/config.yml": "bash: {patterns: []}"}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			site := at.Site(t, f, c.vars)
			site.Root = filepath.Join(site.Home, ".omp/agent")
			t.Setenv("HOME", site.Home)
			git := exec.Command("git", "init", "-q", site.Home)
			git.Env = []string{"HOME=" + site.Home}
			at.Must(t, git.Run())
			at.Install(t, f, at.Request(t, f, site, `{"permissions": {"deny": ["Bash(rm x)"], "ask": ["Bash(git *)"]}}`))
			at.Write(t, site.Home, c.files)
			if quick, thorough := f.Inspect(site, false), f.Inspect(site, true); at.Codes(quick) != c.quick || at.Codes(thorough) != c.thorough {
				t.Errorf("got %v and %v, want %q and %q", quick, thorough, c.quick, c.thorough)
			}
		})
	}
}
