package pi_test

import (
	"path/filepath"
	"strings"
	"testing"

	at "github.com/hookharness/harness/adapters/internal/adaptertest"
	"github.com/hookharness/harness/adapters/omp"
	"github.com/hookharness/harness/adapters/pi"
)

type files = map[string]string

var f pi.Frontend

func TestIsControl(t *testing.T) {
	env := at.Env("/h", files{"PI_CODING_AGENT_DIR": "~/moved"})
	for path, want := range map[string]bool{
		"/h/.pi/agent/settings.json": true, "/h/moved/trust.json": true, "/h/moved/extensions/a.js": true,
		"/r/.pi": true, "/r/.PI/harness-hooks/hooks.json": true, "/r/.pi/SYSTEM.md": true,
		"/h/.pi/agent/sessions/a.jsonl": false, "/r/settings.json": false, "/r/a.pi/extensions": false,
	} {
		if got := f.IsControl(env, path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestRenderSaysOnceWhatIsLeftOut(t *testing.T) {
	proposal := `{"permissions": {"deny": ["Bash(a)"], "allow": ["Read"]}}`
	out, settings := at.Install(t, f, at.Request(t, f, at.Site(t, f, nil), proposal))

	at.HasNotes(t, out.Notes, []string{"left out: deny Bash(a); allow Read"})
	if settings != "" {
		t.Errorf("it wrote the settings %s", settings)
	}
}

func TestASharedFolderHasOneOwner(t *testing.T) {
	for _, c := range []struct {
		name, paths string
		isPis       bool
	}{
		{"nothing tells", "", false},
		{"pi's files", "shared/settings.json", true},
		{"pi's default root", ".pi/agent/x", true},
		{"pi's program", "bin/pi", true},
		{"both programs", "bin/pi bin/omp", false},
		{"both programs and pi's files", "bin/pi bin/omp shared/auth.json", true},
		{"oh-my-pi's files", "bin/pi shared/agent.db shared/settings.json", false},
		{"oh-my-pi's old settings", "bin/omp shared/settings.json", false},
		{"the user's config", "bin/pi shared/config.yml", false},
		{"a config that harness made", "shared/config.yml shared/.harness-install.json shared/auth.json", true},
	} {
		home := t.TempDir()
		for path := range strings.FieldsSeq(c.paths) {
			at.Write(t, home, files{path: ""})
		}
		env, dir := at.Env(home, files{"PATH": filepath.Join(home, "bin")}), filepath.Join(home, "shared")
		isPis, isOMPs := f.Owns(env, dir), omp.Frontend{}.Owns(env, dir)
		if isPis != c.isPis || isOMPs == isPis {
			t.Errorf("%s: pi's %v, oh-my-pi's %v", c.name, isPis, isOMPs)
		}
	}
}

func TestInspect(t *testing.T) {
	const settings, folder = ".pi/agent/settings.json", ".pi/agent/extensions/"
	const ours = "extensions/harness-guards.js"
	list := func(entries ...string) string { return `{"extensions": ["` + strings.Join(entries, `", "`) + `"]}` }
	for _, c := range []struct {
		name, want string
		files      files
	}{
		{"sound", "", nil},
		{"another switched off", "", files{settings: list("-extensions/a.js", "!*.ts")}},
		{"switched off", "extension-disabled", files{settings: list("-./"+ours, "+"+ours)}},
		{"excluded", "extension-disabled", files{settings: list("!**/*.js")}},
		{"excluded but forced", "", files{settings: list("!*.js", "+"+ours)}},
		{"not listed by the project", "", files{"project/.pi/settings.json": list("-~/.pi/agent/" + ours)}},
		{"ignored", "extension-ignored", files{folder + ".ignore": "# all\n/*\n"}},
		{"ignored but for ours", "", files{folder + ".gitignore": "*\n!harness-guards.js\n"}},
		{"ignored but listed", "", files{folder + ".gitignore": "*", settings: list(ours)}},
		{"an index", "extension-shadowed", files{folder + "index.ts": ""}},
		{"a manifest", "extension-shadowed", files{folder + "package.json": `{"pi": ` + list("a.js") + `}`}},
		{"a package of dependencies", "", files{folder + "package.json": `{"dependencies": {}}`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			site := at.Site(t, f, nil)
			at.Install(t, f, at.Request(t, f, site, "{}"))
			at.Write(t, site.Home, c.files)
			if got := f.Inspect(site, false); at.Codes(got) != c.want {
				t.Errorf("got %v, want %q", got, c.want)
			}
		})
	}
}
