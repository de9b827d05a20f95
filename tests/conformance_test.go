package tests

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
)

// The tests in this file hold for every row of adapters.All, so a new frontend gets them without a line of its own.

// eachFrontend runs a test for each frontend, in a home with the repository "app" as its working directory.
func eachFrontend(t *testing.T, test func(t *testing.T, f adapters.Frontend, w world)) {
	t.Parallel()
	for _, f := range adapters.All() {
		t.Run(f.Facts().Name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.using("git").must("init", "-q", "app")
			w.dir = "app"
			test(t, f, w)
		})
	}
}

func envOf(w world) frontend.Env {
	return frontend.Env{Home: w.home, Cwd: w.path(w.dir), Getenv: func(string) string { return "" }}
}

func toolCall(w world, tool string, input ...string) *hooks.Event {
	e := &hooks.Event{Name: hooks.PreToolUse, Session: "s1", Cwd: w.path(w.dir), Tool: tool, Input: hooks.Object{}}
	for pair := range slices.Chunk(input, 2) {
		e.Input.Set(pair[0], pair[1])
	}
	return e
}

// send gives an event to a root's own copy of harness, as the frontend would word it, and returns all that it printed.
func send(t *testing.T, f adapters.Frontend, w world, root string, e *hooks.Event) string {
	t.Helper()
	data, ok := f.Sample(e)
	if !ok {
		t.Fatalf("there is no sample of %s %s", e.Name, e.Tool)
	}
	r := w.using(filepath.Join(root, f.Facts().Layout.Binary())).pipe(string(data), "dispatch", f.Facts().Name)
	if r.status != 0 && r.status != 2 {
		t.Fatalf("dispatch: exit %d\n%s", r.status, r.stderr)
	}
	return r.stdout + r.stderr
}

func wantText(t *testing.T, what, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", what, want, got)
		}
	}
}

func TestEveryFrontendReadsItsOwnEvents(t *testing.T) {
	eachFrontend(t, func(t *testing.T, f adapters.Frontend, w world) {
		decode := func(e *hooks.Event) *hooks.Event {
			data, _ := f.Sample(e)
			return f.Decode(data, envOf(w))
		}
		for _, name := range f.Facts().Events {
			e := toolCall(w, "Bash", "command", "ls")
			e.Name = name
			if got := decode(e); got.Name != name || got.Err != nil || got.Cwd != e.Cwd {
				t.Errorf("%s came back as %s in %s: %v", name, got.Name, got.Cwd, got.Err)
			}
		}
		const line = "echo 'a \"b\"' && ls\n"
		shell := decode(toolCall(w, "Bash", "command", line))
		if shell.Tool != "Bash" || shell.Command != line || shell.Dir != w.path("app") {
			t.Errorf("a shell call came back as %s %q in %s", shell.Tool, shell.Command, shell.Dir)
		}
		write := decode(toolCall(w, "Write", "file_path", w.path("app/a b.txt"), "content", "text\n"))
		if len(write.Files) != 1 || write.Files[0].Path != w.path("app/a b.txt") || write.Files[0].Action != hooks.Write {
			t.Errorf("a write came back as %+v", write.Files)
		}
		for _, broken := range []string{"", "{", "[]", "\xff"} {
			if got := f.Decode([]byte(broken), envOf(w)); got.Err == nil || got.Name != hooks.PreToolUse {
				t.Errorf("%q came back as %q with the error %v", broken, got.Name, got.Err)
			}
		}
	})
}

const conformanceManifest = `name = "team"

[[hook]]
name = "no-prod"
on = ["PreToolUse"]
matcher = "Bash"
run = "hooks/no-prod.sh"

[[rule]]
name = "no-yarn"
on = ["PreCommandInvoke"]
programs = ["yarn"]
checks = [{ script = "checks/no-yarn.sh" }]

[[policy]]
command = "npm install"
decision = "deny"
message = "Use pnpm."
`

// writeTeamHooks writes a config in dir, with a bundle that has every kind of hook, and a plugin.
func writeTeamHooks(w world, dir string) {
	w.write(dir+"/config.toml", "[[bundle]]\nsource = \"./team\"\n[[bundle]]\nsource = \"./kit\"\n")
	w.write(dir+"/team/harness.toml", conformanceManifest)
	w.write(dir+"/team/hooks/no-prod.sh", "#!/bin/sh\ngrep -q '\"deploy prod\"' || exit 0\necho 'Not from here.' >&2\nexit 2\n")
	w.write(dir+"/team/checks/no-yarn.sh", "#!/bin/sh\necho 'No yarn.'\nexit 1\n")
	w.write(dir+"/team/skills/notes/SKILL.md", "---\nname: notes\ndescription: Takes notes\n---\nBe brief.\n")
	w.write(dir+"/kit/.claude-plugin/plugin.json", `{"name": "kit"}`)
	w.write(dir+"/kit/hooks/hooks.json", `{"hooks": {"PreToolUse": [{"hooks": [
		{"type": "command", "command": "if grep -q by-plugin; then echo 'The plugin refuses.' >&2; exit 2; fi"}]}]}}`)
}

func wantGuarded(t *testing.T, f adapters.Frontend, w world, root string) {
	t.Helper()
	run := func(command string) string { return send(t, f, w, root, toolCall(w, "Bash", "command", command)) }
	for command, reason := range map[string]string{
		"git add -nA": "stage.all", "git push origin main": "remote.push-shared",
		"npm install": "Use pnpm.", "deploy prod": "Not from here.", "yarn": "No yarn.",
	} {
		wantText(t, "the answer to "+command, run(command), reason)
	}
	if got := run("git push origin main"); strings.Contains(got, `"ask"`) != f.Facts().Can.Ask {
		t.Errorf("Can.Ask is %v, and a call that needs approval got the answer %s", f.Facts().Can.Ask, got)
	}
	if got := run("git status"); strings.Trim(got, "{}\n") != "" {
		t.Errorf("a harmless call got the answer %s", got)
	}
}

func TestEveryFrontendIsGuardedAndLeftAsItWas(t *testing.T) {
	eachFrontend(t, func(t *testing.T, f adapters.Frontend, w world) {
		facts, root := f.Facts(), f.Root(envOf(w))
		writeTeamHooks(w, ".config/harness")
		before := w.tree()

		w.must("install", "--apply", "--frontend", facts.Name)

		w.must("status", "--frontend", facts.Name)
		wantText(t, "a second install", w.must("install", "--frontend", facts.Name), "Nothing to do")
		wantGuarded(t, f, w, root)
		if !facts.Plugins.Native {
			wantText(t, "the answer", send(t, f, w, root, toolCall(w, "Bash", "command", "by-plugin")), "The plugin refuses.")
		}
		w.using("cat").must(filepath.Join(root, facts.SkillsDir, "notes/SKILL.md"))
		for _, rel := range slices.Concat(facts.SettingsFiles, []string{facts.Layout.Table()}) {
			write := toolCall(w, "Write", "file_path", filepath.Join(root, rel), "content", "x\n")
			wantText(t, "the answer to a write of "+rel, send(t, f, w, root, write), "control.")
		}

		start := &hooks.Event{Name: hooks.SessionStart, Session: "s1", Cwd: w.path("app")}
		w.using("rm").must(filepath.Join(root, facts.Layout.Catalogue()))
		wantText(t, "session start", send(t, f, w, root, start), "rules.txt", "install --apply")
		w.must("install", "--apply", "--frontend", facts.Name)
		wantText(t, "doctor", w.run("doctor", "--frontend", facts.Name).stdout, "last ran in "+facts.Title)

		w.must("uninstall", "--apply", "--purge")
		w.wantTree("after the uninstall", before)
	})
}

func TestEveryFrontendTakesARepositorysHooks(t *testing.T) {
	eachFrontend(t, func(t *testing.T, f adapters.Frontend, w world) {
		name := f.Facts().Name
		writeTeamHooks(w, "app/.harness")
		git := w.using("git")
		git.must("add", ".harness")
		git.must("commit", "-qm", "Declare hooks")
		before := w.tree()

		w.must("install", "--apply", "--project", "--frontend", name)
		wantGuarded(t, f, w, w.path("app/"+f.Facts().ProjectDir))
		if status := git.must("status", "--porcelain"); status != "" {
			t.Errorf("git sees the install:\n%s", status)
		}

		w.must("install", "--apply", "--frontend", name)
		w.must("install", "--apply", "--project", "--frontend", name)
		w.must("status", "--project", "--frontend", name)
		wantGuarded(t, f, w, f.Root(envOf(w)))

		w.must("uninstall", "--apply", "--project")
		w.must("uninstall", "--apply", "--purge")
		// git status may have refreshed the index.
		before["app/.git/index"] = w.tree()["app/.git/index"]
		w.wantTree("after the uninstall", before)
	})
}
