package process

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func sh(t *testing.T, script string) Command {
	dir := t.TempDir()
	return Command{Path: "sh", Args: []string{"-c", script}, Dir: dir, Env: []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}}
}

func TestInputDirAndEnvArrive(t *testing.T) {
	t.Setenv("LEAK", "leak")
	c := sh(t, `cat; echo "$X$LEAK" >&2; test . -ef "$HOME"`)
	c.Stdin, c.Env = []byte(strings.Repeat("in", 200_000)), append(c.Env, "X=x")
	if r := c.Run(t.Context()); r.Err != nil || string(r.Stdout) != string(c.Stdin) || string(r.Stderr) != "x\n" || r.Truncated {
		t.Errorf("%v, %d bytes, stderr %q", r.Err, len(r.Stdout), r.Stderr)
	}
}

func TestEndsAreDistinct(t *testing.T) {
	if r := sh(t, "exit 137").Run(t.Context()); r.End != Exited || r.Status != 137 || r.Err == nil {
		t.Errorf("exit: %+v", r)
	}
	if r := sh(t, "kill -KILL $$").Run(t.Context()); r.End != Signaled || r.Signal != syscall.SIGKILL || r.Status != -1 {
		t.Errorf("signal: %+v", r)
	}
	for _, c := range []Command{{Path: filepath.Join(t.TempDir(), "absent")}, {Path: t.TempDir()}, {Path: "sh", Dir: filepath.Join(t.TempDir(), "absent")}} {
		if r := c.Run(t.Context()); r.End != NotStarted || r.Err == nil {
			t.Errorf("%+v: %+v", c, r)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if r := sh(t, "sleep 600").Run(ctx); r.End != TimedOut || r.Err == nil {
		t.Errorf("timeout: %+v", r)
	}
}

func TestTheWholeGroupIsKilled(t *testing.T) {
	c := sh(t, `trap '' TERM; sleep 3600 >alive & wait`)
	fifo := filepath.Join(c.Dir, "alive")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan Result)
	go func() { done <- c.Run(ctx) }()
	alive, err := os.Open(fifo)
	if err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	cancel()
	// The read ends only when the grandchild is dead.
	if _, err := io.ReadAll(alive); err != nil || (<-done).End != TimedOut {
		t.Errorf("no timeout: %v", err)
	}
}

func TestABackgroundChildIsNeitherAwaitedNorKilled(t *testing.T) {
	c := sh(t, `exec 3<&0; sleep 3600 <&3 & echo $!`)
	c.Stdin = make([]byte, 1<<20)
	r := c.Run(t.Context())
	pid, err := strconv.Atoi(strings.TrimSpace(string(r.Stdout)))
	if err != nil || r.Err != nil {
		t.Fatalf("%+v", r)
	}
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Errorf("the child is gone: %v", err)
	}
}

func TestABackgroundChildMayPrintLater(t *testing.T) {
	c := sh(t, `mkfifo go report
		(exec 3>report; cat go; head -c 300000 /dev/zero && echo late >&2 && echo finished >&3) &`)
	if r := c.Run(t.Context()); r.Err != nil {
		t.Fatalf("%+v", r)
	}
	report, err := os.Open(filepath.Join(c.Dir, "report"))
	if err != nil {
		t.Fatal(err)
	}
	defer report.Close()
	if err := os.WriteFile(filepath.Join(c.Dir, "go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if said, _ := io.ReadAll(report); string(said) != "finished\n" {
		t.Errorf("the child reported %q", said)
	}
}

func TestOutputIsBounded(t *testing.T) {
	c := sh(t, `yes | head -c 3000000; echo end >&2`)
	c.MaxOutput = 4
	if r := c.Run(t.Context()); r.Err != nil || string(r.Stdout) != "y\ny\n" || string(r.Stderr) != "end\n" || !r.Truncated {
		t.Errorf("%+v", r)
	}
}

func TestScriptsThatCannotBeExecuted(t *testing.T) {
	for _, c := range []struct {
		text string
		mode os.FileMode
		want string
	}{
		{"#!/usr/bin/env echo\n", 0o644, "./script a b\n"},
		{"#! /bin/sh -e\necho \"$1\"; false; echo more", 0o644, "a b\n"},
		{`echo "$1"`, 0o644, "a b\n"},
		{`echo "$1"`, 0o755, "a b\n"},
		{"\x00\necho binary", 0o644, ""},
		{"#!/absent/interpreter\necho sh", 0o644, ""},
	} {
		cmd := sh(t, "")
		cmd.Path, cmd.Args = "./script", []string{"a b"}
		if err := os.WriteFile(filepath.Join(cmd.Dir, "script"), []byte(c.text), c.mode); err != nil {
			t.Fatal(err)
		}
		if r := cmd.Run(t.Context()); string(r.Stdout) != c.want || (r.End == NotStarted) != (c.want == "") {
			t.Errorf("%q: %q, %v", c.text, r.Stdout, r.Err)
		}
	}
}
