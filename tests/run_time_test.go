package tests

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
)

const teamFolder = ".claude/hooks/harness/team"

// withTeamHook subscribes to a bundle whose one hook is a script. The lines go into the hook's table.
func (w world) withTeamHook(name, script string, lines ...string) {
	w.write(configFile, "[[bundle]]\nsource = \"~/team\"\n")
	w.write("team/harness.toml", "name = \"team\"\n[[hook]]\nname = \"mine\"\non = [\"PreToolUse\"]\n"+
		"run = \"hooks/"+name+"\"\n"+strings.Join(lines, "\n"))
	w.write("team/hooks/"+name, script)
}

func (w world) call(command string) result {
	return w.using(w.path(claudeBinary)).pipe(shellEvent(command), "dispatch", "claude")
}

func TestAnApplyWaitsForARunningHook(t *testing.T) {
	t.Parallel()
	const script = "#!/bin/sh\ncat ~/go\n. \"$HARNESS_BUNDLE/helper.sh\"\n"
	for name, c := range map[string]struct{ command, setting string }{
		"upgrade":    {command: "install"},
		"rollback":   {command: "rollback"},
		"uninstall":  {command: "uninstall"},
		"background": {command: "install", setting: "async = true"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.withTeamHook("hook.sh", script, c.setting)
			w.write("team/hooks/helper.sh", ": >~/finished\n")
			w.must("install", "--apply", "--frontend", "claude")
			w.check(os.Remove(w.path("team/hooks/helper.sh")))
			w.check(syscall.Mkfifo(w.path("go"), 0o600))
			answer := make(chan result, 1)
			go func() { answer <- w.call("ls") }()
			hold, err := os.OpenFile(w.path("go"), os.O_WRONLY, 0) // returns once the hook runs
			w.check(err)

			apply := w.command(c.command, "--apply", "--frontend", "claude")
			stderr, err := apply.StderrPipe()
			w.check(err)
			w.check(apply.Start())
			said, _ := bufio.NewReader(stderr).ReadString('\n')
			w.check(hold.Close())
			_, _ = io.Copy(io.Discard, stderr)
			w.check(apply.Wait())

			got := <-answer
			if got != (result{}) || !w.exists("finished") || !strings.HasPrefix(said, "Waiting for running hooks") {
				t.Errorf("the call gave %+v, and the apply said %q", got, said)
			}
			if w.exists(teamFolder + "/helper.sh") {
				t.Error("the helper is still installed")
			}
		})
	}
}

func TestCallsNeverSeeHalfOfAnUpgrade(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	install := func(version string) {
		w.check(os.RemoveAll(w.path("team")))
		w.withTeamHook(version+".sh", "#!/bin/sh\ncd \"$HARNESS_BUNDLE\"\ngrep -q "+version+" data || exit 2\n")
		w.write("team/hooks/data", version)
		w.must("install", "--apply", "--frontend", "claude")
	}
	install("first")
	done := make(chan struct{})
	var callers sync.WaitGroup
	defer callers.Wait()
	defer close(done)
	for range 3 {
		callers.Go(func() {
			for {
				select {
				case <-done:
					return
				default:
				}
				if got := w.call("ls"); got != (result{}) {
					t.Errorf("a harmless call gave %+v", got)
				}
			}
		})
	}
	for _, version := range []string{"second", "third", "fourth", "fifth"} {
		install(version)
	}
}

func TestAHookCanUpgradeItsOwnRoot(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.withTeamHook("hook.sh", "#!/bin/sh\n'"+w.program+"' install --apply --frontend claude >&2\n")
	w.must("install", "--apply", "--frontend", "claude")
	w.write("team/hooks/new.txt", "new")
	if got := w.call("ls"); got != (result{}) || !w.exists(teamFolder+"/new.txt") {
		t.Errorf("the call gave %+v", got)
	}
}

func TestAPackageAboveTheRootChangesNoHook(t *testing.T) {
	t.Parallel()
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("node is not installed")
	}
	const commonJS, module = `require("process").exit(2)`, `import p from "process"; p.exit(2)`
	for _, c := range []struct{ above, own, script string }{
		{above: "module", script: commonJS},
		{above: "commonjs", own: "module", script: module},
	} {
		w := newWorld(t)
		w.write("package.json", `{"type": "`+c.above+`"}`)
		w.withTeamHook("hook.js", "#!"+node+"\n"+c.script)
		if c.own != "" {
			w.write("team/hooks/package.json", `{"type": "`+c.own+`"}`)
		}
		w.must("install", "--apply", "--frontend", "claude")
		if got := w.call("ls"); got.status != 2 {
			t.Errorf("below a package of type %s the hook gave %+v", c.above, got)
		}
	}
}

func TestWhatHooksMadeGoesWithTheirBundle(t *testing.T) {
	t.Parallel()
	const bytecode, notes = teamFolder + "/__pycache__/helper.pyc", teamFolder + "/state/notes.txt"
	w := newWorld(t)
	w.withTeamHook("hook.sh", "#!/bin/sh\n")
	w.write("precious/file", "mine")
	w.write(claudeSettings, "{}")
	original := w.tree()
	w.must("install", "--apply", "--frontend", "claude")
	w.write(bytecode, "stale")
	w.write(notes, "my notes")
	w.write(teamFolder+"/node_modules/left/index.js", "")
	w.check(os.Symlink(w.path("precious"), w.path(teamFolder+"/link")))

	w.write("team/hooks/hook.sh", "#!/bin/sh\n:\n")
	w.must("install", "--apply", "--frontend", "claude")
	if w.exists(bytecode) || !w.exists(notes) {
		t.Error("an upgrade must take the bytecode, and nothing else")
	}
	w.write("team/hooks/hook.sh", "#!/bin/sh\n")
	w.write(bytecode, "stale")

	w.must("uninstall", "--apply")
	w.wantTree("after uninstall", original)
	w.must("rollback", "--apply")
	if w.read(notes) != "my notes" || w.read(teamFolder+"/link/file") != "mine" {
		t.Error("a rollback did not bring back what may be the user's")
	}

	subscribed := w.read(configFile)
	w.write(configFile, "")
	w.must("install", "--apply", "--frontend", "claude")
	if w.exists(teamFolder) {
		t.Error("the folder outlived its bundle")
	}

	w.write(configFile, subscribed)
	w.must("install", "--apply", "--frontend", "claude")
	w.write(notes, "my notes")
	out := w.must("uninstall", "--apply", "--purge")
	if w.read(notes) != "my notes" || !strings.Contains(out, "notes.txt") {
		t.Errorf("a purge must leave and name what has no backup:\n%s", out)
	}
}

func TestFiftyRefusalsAtOnceAreAllLogged(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.must("install", "--apply", "--frontend", "claude")
	var calls sync.WaitGroup
	for range 50 {
		calls.Go(func() { w.call("git add -A") })
	}
	calls.Wait()
	if n := strings.Count(w.read(".local/state/harness/decisions.jsonl"), "git add -A\","); n != 50 {
		t.Errorf("the log has %d refusals", n)
	}
}

func TestTheDriftWarningEscapesAPathAndItsRemedyWorks(t *testing.T) {
	t.Parallel()
	const root = "a\x1b[31m\u202eb"
	w := newWorld(t)
	w.must("install", "--apply", "--frontend", "claude", "--target", w.path(root))
	w.check(os.Remove(w.path(root + "/hooks/harness/rules.txt")))
	var reply struct{ SystemMessage string }
	started := w.using(w.path(root+"/hooks/harness/bin/harness")).
		pipe(`{"hook_event_name":"SessionStart","source":"startup"}`, "dispatch", "claude")
	w.check(json.Unmarshal([]byte(started.stdout), &reply))
	_, remedy, found := strings.Cut(reply.SystemMessage, "run: ")
	if !found || strings.ContainsAny(reply.SystemMessage, "\x1b\u202e") {
		t.Fatalf("the warning is %q", reply.SystemMessage)
	}
	w.using("/bin/sh").must("-c", remedy)
	w.must("status", "--frontend", "claude", "--target", w.path(root))
}
