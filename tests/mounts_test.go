package tests

import (
	"os"
	"os/exec"
	"testing"
)

// withMounts runs a shell script in a mount namespace of its own, and returns what it prints.
func withMounts(t *testing.T, w world, script string) string {
	t.Helper()
	unshare, err := exec.LookPath("unshare")
	if err != nil || exec.Command(unshare, "-rm", "true").Run() != nil {
		t.Skip("this needs unshare -rm")
	}
	mount, err := exec.LookPath("mount")
	w.check(err)
	return w.using(unshare, "MOUNT="+mount).must("-rm", "sh", "-ec", script)
}

func TestASettingsFileThatIsMountedAloneIsWritten(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const original = "{\"model\": \"opus\"}\n"
	w.write("host.json", original)
	w.write(claudeSettings, "")
	const mount = "$MOUNT --bind host.json .claude/settings.json; "

	withMounts(t, w, mount+"harness install --apply; harness status")
	wantCount(w, w.read("host.json"), `"PreToolUse"`, 1)
	withMounts(t, w, mount+"harness uninstall --apply")

	if got := w.read("host.json"); got != original {
		t.Errorf("after the uninstall the file is %q", got)
	}
}

func TestAPurgeWorksOnAFullDisk(t *testing.T) {
	t.Parallel()
	left := withMounts(t, newWorld(t), `
		$MOUNT -t tmpfs -o size=64m disk "$HOME"; cd "$HOME"
		mkdir .claude; echo '{"model": "opus"}' >.claude/settings.json
		harness install --apply --frontend claude,omp >/dev/null
		cat /dev/zero >fill 2>/dev/null || true
		harness uninstall --apply --purge >/dev/null
		find . -type f | sort; cat .claude/settings.json`)
	if want := "./.claude/settings.json\n./fill\n{\"model\": \"opus\"}\n"; left != want {
		t.Errorf("the purge leaves:\n%s", left)
	}
}

func TestAHomeThatCannotRunProgramsIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	said := withMounts(t, w, `$MOUNT -t tmpfs -o noexec disk "$HOME"; cd "$HOME"; ! harness install --apply 2>&1; ls -A`)
	wantCount(w, said, "mounted noexec", 1)
	wantCount(w, said, ".local", 0)
}

func TestRootLeavesAnotherUsersHomeAlone(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("this needs root")
	}
	w := newWorld(t)
	w.write("team/harness.toml", `name = "team"`)
	w.check(os.Chown(w.home, 54321, 54321))
	sudo := w.using(release(), "SUDO_UID=54321")
	before := w.tree()

	for _, args := range [][]string{{"install", "--apply"}, {"init"}, {"bundle", "add", "team"}} {
		wantCount(w, sudo.run(args...).stderr, "without sudo", 1)
	}

	w.wantTree("after the refusals", before)
	if w.exists(".local") {
		t.Error("root made the state folder")
	}
	w.must("install", "--apply") // in a container, the owner may be no account at all
}
