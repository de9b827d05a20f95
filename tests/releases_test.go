package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// buildRelease builds the harness of a past commit, as version 0.9.0.
func buildRelease(t *testing.T, commit string) string {
	if exec.Command("git", "cat-file", "-e", commit).Run() != nil {
		t.Skipf("the release %s is not in this checkout; .ci/run api fails on that", commit)
	}
	dir := t.TempDir()
	const script = `git -C .. archive "$1" | tar -x -C "$2" && cd "$2" &&
		go build -buildvcs=false -ldflags='-s -w -X main.version=0.9.0' -o harness ./cmd/harness`
	if out, err := exec.Command("sh", "-c", script, "sh", commit, dir).CombinedOutput(); err != nil {
		t.Fatalf("building the release %s: %v\n%s", commit, err, out)
	}
	return filepath.Join(dir, "harness")
}

// TestUpgradeFromEachRelease runs the real binaries of the past releases.
func TestUpgradeFromEachRelease(t *testing.T) {
	t.Parallel()
	releases, err := os.ReadFile("../.ci/releases")
	if err != nil {
		t.Fatal(err)
	}
	for commit := range strings.FieldsSeq(string(releases)) {
		t.Run(commit[:7], func(t *testing.T) {
			program := buildRelease(t, commit)
			t.Run("install", func(t *testing.T) { testUpgradeAndBack(t, program) })
			t.Run("merge", func(t *testing.T) { testMergeAfterRelease(t, program, commit) })
			t.Run("lock", func(t *testing.T) { testLockIsShared(t, program) })
		})
	}
}

const lockFile = ".config/harness/harness.lock"

// inFolder returns the same home, with commands started in a folder of it.
func (w world) inFolder(rel string) world {
	w.dir = rel
	return w
}

// commit records all that a folder holds, in a repository that it makes if need be.
func (w world) commit(rel string) {
	w.t.Helper()
	git := w.using("git").inFolder(rel)
	git.must("init", "-q", "-b", "main")
	git.must("add", ".")
	git.must("commit", "-q", "-m", "Change")
}

// publishTeamBundle makes a git bundle, with a folder for a frontend that no release has, and returns its URL.
func publishTeamBundle(w world) string {
	w.write("team/harness.toml", `name = "team"
version = "1.0.0"
[[hook]]
name = "no-prod"
on = ["PreToolUse"]
matcher = "Bash"
run = "hooks/no-prod.sh"
`)
	w.write("team/hooks/no-prod.sh", "#!/bin/sh\ngrep -q prod || exit 0\necho not in production >&2\nexit 2\n")
	w.write("team/skills/notes/SKILL.md", "---\ndescription: Notes\n---\nTake notes.\n")
	w.write("team/codex/README.md", "Not part of the bundle.\n")
	w.commit("team")
	return "file://" + w.path("team")
}

func testUpgradeAndBack(t *testing.T, program string) {
	w := newWorld(t)
	old := w.using(program)
	for _, f := range userFiles() {
		w.write(f.path(), f.starts[2])
	}
	w.write("app/README.md", "An app.\n")
	w.commit("app")
	old.must("bundle", "add", publishTeamBundle(w))
	w.check(os.RemoveAll(w.path(".cache")))
	original := w.tree()

	both := func(w world, args ...string) string {
		return w.must(args...) + w.inFolder("app").must(append(args, "--project")...)
	}
	wantGuarded := func() {
		t.Helper()
		r := w.using(w.path(claudeBinary)).pipe(`{"tool_input":{"command":"echo prod"}}`, "dispatch", "claude")
		wantCount(w, r.stderr, "not in production", 1)
	}
	both(old, "install", "--apply")
	installed := w.tree()

	wantCount(w, both(w, "install", "--apply"), "from harness 0.9.0, team 1.0.0 to harness 1.0.0, team 1.0.0", 2)
	wantCount(w, w.must("status"), ": current, harness 1.0.0", 6)
	wantCount(w, w.read(lockFile), strings.TrimPrefix(original[lockFile], "-rw-r--r-- "), 1)
	wantGuarded()

	both(w, "rollback", "--apply")
	wantCount(w, w.must("status"), ": current, harness 0.9.0", 6)
	wantCount(w, old.must("status"), ": current, harness 0.9.0", 6)
	rolledBack := w.tree()
	for path, content := range installed {
		// A stamp also remembers what it was rolled back from.
		if filepath.Base(path) != ".harness-install.json" && rolledBack[path] != content {
			t.Errorf("after the rollback, %s is not as the release installed it", path)
		}
	}
	wantGuarded()

	both(w, "uninstall", "--apply", "--purge")
	w.check(os.Remove(w.path(".cache")))
	w.wantTree("after the uninstall", original)
}

// testMergeAfterRelease shows that the first release left no base, and that the user is told.
func testMergeAfterRelease(t *testing.T, program, commit string) {
	if !strings.HasPrefix(commit, "20b62bc") {
		t.Skip("later releases keep bases")
	}
	const file = ".claude/skills/notes/SKILL.md"
	w := newWorld(t)
	w.write("team/harness.toml", "name = \"team\"\n")
	w.write("team/skills/notes/SKILL.md", page("first", "last"))
	w.using(program).must("bundle", "add", w.path("team"))
	w.using(program).must("install", "--apply")
	w.write(file, page("mine", "last"))
	w.write("team/skills/notes/SKILL.md", page("first", "new"))
	wantCount(w, w.run("install", "--apply", "--merge").stdout, "no copy of the version that you edited", 1)
	wantCount(w, w.read(file), page("mine", "last"), 1)
}

// testLockIsShared shows that teammates on different releases write, and accept, the same lock.
func testLockIsShared(t *testing.T, program string) {
	lead, mate := newWorld(t), newWorld(t).using(program)
	source := publishTeamBundle(lead)
	lead.must("bundle", "add", source)
	mate.write(configFile, lead.read(configFile))
	mate.write(lockFile, lead.read(lockFile))

	wantCount(mate, mate.must("install", "--apply"), "+ hook no-prod", 1)
	mate.check(os.Remove(mate.path(lockFile)))
	mate.must("bundle", "update")
	if got, want := lead.read(lockFile), mate.read(lockFile); got != want {
		t.Errorf("today's lock is\n%s\nand the release's is\n%s", got, want)
	}
}
