package tests

import (
	"io"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/hookharness/harness/hooks"
)

func TestAnInterruptEndsAChecksChildrenAndStartsNoMore(t *testing.T) {
	const manifest = `
[[rule]]
name = "slow"
on = ["Stop"]
timeout = 600
checks = [{ script = "checks/slow" }]
[[context]]
name = "mode"
on = ["Stop"]
enter = "checks/enter"
exit = "checks/exit"
`
	files := map[string]string{"slow": `trap '' TERM; sleep 300 >"$HOME/fifo" & wait`, "enter": "", "exit": `touch "$HOME/later"`}
	inEachFrontend(t, manifest, files, func(t *testing.T, g gated) {
		g.check(syscall.Mkfifo(g.path("fifo"), 0o600))
		var said strings.Builder
		cmd := g.using(g.path(g.root+"/"+hooks.BinaryPath)).command("dispatch", g.frontend)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(g.stopEvent(false)), &said, &said
		g.check(cmd.Start())
		// The FIFO opens once the child runs, and ends once it is dead.
		fifo, err := os.Open(g.path("fifo"))
		g.check(err)
		defer fifo.Close()
		g.check(cmd.Process.Signal(syscall.SIGTERM))
		_, err = io.ReadAll(fifo)
		g.check(err)
		_ = cmd.Wait() // a refusal may be an exit status
		says(t, said.String(), "team/checks/slow was interrupted")
		if g.exists("later") {
			t.Error("a script was started after the interrupt")
		}
	})
}

func TestTheRemedyForALostScriptRestoresAProjectsRoot(t *testing.T) {
	w := newWorld(t)
	w.must("bundle", "new", "team")
	w.must("bundle", "add", "team")
	w.write("repo/.git/HEAD", "ref: refs/heads/main\n")
	sh := w.using("/bin/sh", "HARNESS="+w.program)
	sh.must("-ec", `cd repo; git init -q; "$HARNESS" install --project --frontend claude --apply`)
	remedy := regexp.MustCompile("(?:the user can run: |the file with `)([^`\"]+)")
	for file, call := range map[string]string{
		"no-prod.sh":      `"tool_name": "Bash", "tool_input": {"command": "ls"}`,
		"checks/title.sh": `"tool_name": "Write", "tool_input": {"file_path": "notes/a.md", "content": ""}`,
	} {
		file = "repo/.claude/hooks/harness/team/" + file
		w.check(os.Remove(w.path(file)))
		r := w.using(w.path("repo/"+claudeBinary)).pipe(`{"hook_event_name": "PreToolUse", "cwd": "`+w.path("repo")+`", `+call+"}", "dispatch", "claude")
		found := remedy.FindStringSubmatch(r.stdout + r.stderr)
		if found == nil {
			t.Fatalf("no remedy for %s in %+v", file, r)
		}
		sh.must("-c", found[1])
		if !w.exists(file) || w.exists(claudeBinary) {
			t.Errorf("%s did not restore %s alone", found[1], file)
		}
	}
}
