//go:build frontends && linux

package rig

import (
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// command prepares argv to run in a session of its own. env(1) looks the program up in the
// machine's PATH, where os/exec would use the test's.
func (m *Machine) command(argv []string) *exec.Cmd {
	cmd := exec.Command("/usr/bin/env", argv...)
	cmd.Dir = m.Project
	cmd.Env = m.Env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	cmd.WaitDelay = time.Second
	return cmd
}

// A process is a started program.
type process struct {
	exited chan struct{}
	err    error  // valid once exited is closed
	stop   func() // kills the program's process group and waits for the program
}

func (m *Machine) spawn(cmd *exec.Cmd) *process {
	m.t.Helper()
	m.must(cmd.Start())
	p := &process{exited: make(chan struct{})}
	p.stop = sync.OnceFunc(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails when the group has already gone
		<-p.exited
	})
	go func() {
		// A helper that outlives the program and holds its output open is no failure.
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			p.err = err
		}
		close(p.exited)
	}()
	m.t.Cleanup(p.stop)
	return p
}

func (p *process) wait() error {
	defer p.stop()
	select {
	case <-p.exited:
		return p.err
	case <-time.After(patience):
		return fmt.Errorf("still running after %v", patience)
	}
}

// until polls done for as long as the program runs.
func (p *process) until(done func() bool) error {
	deadline := time.After(patience)
	for !done() {
		select {
		case <-p.exited:
			return errors.Join(errors.New("the program exited"), p.err)
		case <-deadline:
			return fmt.Errorf("gave up after %v", patience)
		case <-time.After(25 * time.Millisecond):
		}
	}
	return nil
}
