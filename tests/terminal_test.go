//go:build linux

package tests

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// onTerminal runs a command on a pseudo-terminal of 80 columns, and returns every byte that it wrote.
func (w world) onTerminal(stdin string, args ...string) string {
	w.t.Helper()
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	w.check(err)
	defer master.Close()
	fd := int(master.Fd())
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	w.check(err)
	w.check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	w.check(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	slave, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	w.check(err)
	cmd := w.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), slave, slave
	w.check(cmd.Start())
	w.check(slave.Close())
	out, _ := io.ReadAll(master) // a terminal ends with an error
	_ = cmd.Wait()
	return strings.ReplaceAll(string(out), "\r\n", "\n")
}

const blindStage = `{"tool_input":{"command":"git add -nA"}}`

func TestOutputFitsATerminal(t *testing.T) {
	t.Parallel()
	w := newWorld(t).using(release(), "NO_COLOR=1")
	// Only a path or a command may stick out, on a line of its own.
	whole := regexp.MustCompile(`^ *(\S+|harness .*)$`)
	show := func(stdin string, args ...string) string {
		t.Helper()
		out := w.onTerminal(stdin, args...)
		for _, line := range tooWide(out) {
			if !whole.MatchString(line) {
				t.Errorf("%s: too wide: %s", args, line)
			}
		}
		if strings.Contains(out, "\x1b") {
			t.Errorf("%s: an escape under NO_COLOR: %q", args, out)
		}
		return out
	}
	for _, line := range []string{
		"status", "init --preset strict", "init", "bundle new team", "bundle add team", "bundle list", "bundle update",
		"install", "install --apply", "doctor", "history", "rollback", "replay", "test --bundle team", "uninstall",
	} {
		show("", strings.Fields(line)...)
	}
	show(`{"command":"git add -A"}`+"\nbroken\n", "replay", "--show", "-")
	w.check(os.Chmod(w.path(claudeBinary), 0o644))
	const remedy = "harness install --apply --frontend claude\n"
	for _, c := range [][]string{
		{remedy, "status"}, {"Fix: " + remedy, "doctor"}, {remedy, "--version"},
		{"`git status --short`", "hook", "no-blind-stage"},
		{`"remote.push-force" = "pass"`, "explain", "git push --force origin main"},
		{"harness bundle new\n", "bundle", "import", "other"},
		{"harness install --apply --frontend omp --target '" + w.path("a b, c") + "'\n", "doctor", "--frontend", "omp", "--target", "a b, c"},
	} {
		if out := show(blindStage, c[1:]...); !strings.Contains(out, c[0]) {
			t.Errorf("%s: %q is not in one piece:\n%s", c[1:], c[0], out)
		}
	}
}

func TestOnlyATerminalGetsColour(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, command := range []string{"install", "diff", "status", "doctor", "instal"} {
		if out := w.onTerminal("", command); !strings.Contains(out, "\x1b[") {
			t.Errorf("%s has no colour on a terminal", command)
		}
		r := w.run(command)
		if out := r.stdout + r.stderr + w.using(release(), "TERM=dumb").onTerminal("", command); strings.Contains(out, "\x1b") {
			t.Errorf("%s: an escape in a pipe or on a dumb terminal: %q", command, out)
		}
	}
}

func TestThousandsOfFilesStayReadable(t *testing.T) {
	t.Parallel()
	const files = 2000
	w := newWorld(t).using(release(), "NO_COLOR=1")
	fill := func(dir, content string) {
		for i := range files {
			w.write(fmt.Sprintf("%s/commands/%d.md", dir, i), content)
		}
	}
	w.write("big/harness.toml", "name = 'big'\nversion = '1.0.0'\n")
	fill("big/claude", "ours")
	w.must("bundle", "add", "big")

	out := w.onTerminal("", "install", "--apply")
	bar := regexp.MustCompile(`\A(?:\r(Writing \[[= ]+\] +\d+%))+\r( +)\rClaude Code[^\r\x1b]*\z`).FindStringSubmatch(out)
	if bar == nil || len(bar[2]) < len(bar[1]) {
		t.Errorf("want a bar that is erased before the plan, got %q", out)
	}
	fill(".claude", "edited")
	for _, line := range []string{"install", "install --apply", "status", "doctor", "uninstall", "install --apply --force", "history", "rollback"} {
		out := w.onTerminal("", strings.Fields(line)...)
		if n := strings.Count(out, "\n"); n > 100 || !regexp.MustCompile(`and 19\d\d more`).MatchString(out) {
			t.Errorf("%s: want a short listing that counts the rest, got %d lines:\n%.2000s", line, n, out)
		}
	}
	if r := w.run("uninstall", "--apply", "--json"); r.stderr != "" || strings.Count(r.stdout, `"commands/`) != files {
		t.Errorf("want every file in the JSON and no bar in a pipe; stderr: %q", r.stderr)
	}
}
