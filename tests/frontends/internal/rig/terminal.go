//go:build frontends && linux

package rig

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	enter  = "\r"
	escape = "\x1b"
	prompt = "go"
)

// A terminal is a frontend on a pseudo-terminal.
type terminal struct {
	keyboard io.Writer
	screen   *screen
	proc     *process
	model    *model
	question string // on the screen exactly while a permission dialog is open
}

func (m *Machine) openTerminal(question string, args ...string) *terminal {
	m.t.Helper()
	master, slave, err := openPTY()
	m.must(err)
	defer slave.Close()
	m.t.Cleanup(func() { master.Close() })

	cmd := m.command(m.programWith(args...))
	cmd.Env = append(slices.Clone(cmd.Env), "TERM=xterm-256color")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.SysProcAttr.Setctty = true
	term := &terminal{keyboard: master, screen: newScreen(), proc: m.spawn(cmd), model: m.model, question: question}
	go term.screen.follow(master, master)
	return term
}

func openPTY() (master, slave *os.File, err error) {
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, fmt.Errorf("open /dev/ptmx: %w", err)
	}
	master = os.NewFile(uintptr(fd), "/dev/ptmx")
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	err = errors.Join(err,
		unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0),
		unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: rows, Col: columns}))
	if err == nil {
		slave, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	if err != nil {
		return nil, nil, errors.Join(err, master.Close())
	}
	return master, slave, nil
}

func (t *terminal) process() *process { return t.proc }
func (t *terminal) shown() string     { return t.screen.String() }

func (t *terminal) dialog() string {
	if screen := t.shown(); strings.Contains(screen, t.question) {
		return screen
	}
	return ""
}

func (t *terminal) approve() error { return t.dismiss(enter) }
func (t *terminal) deny() error    { return t.dismiss(escape) }

func (t *terminal) answer(string) error {
	return errors.New("this frontend's dialog takes only Approve and Deny")
}

// dismiss presses key until the open dialog closes. The next dialog can replace it between two
// looks at the screen, so a new result at the model counts as closing too. A dialog also vanishes
// for a moment while it is redrawn, so it must stay away for a while.
func (t *terminal) dismiss(key string) error {
	before := t.results()
	lastSeen := time.Now()
	return t.press(key, func() bool {
		if t.dialog() != "" {
			lastSeen = time.Now()
		}
		return time.Since(lastSeen) > time.Second || t.results() > before
	})
}

func (t *terminal) results() int {
	heard, _ := t.model.transcript()
	return len(heard.Results)
}

// press repeats key, slowly, until it has had its effect: both programs draw a widget before it
// listens, and drop the keys that come in between.
func (t *terminal) press(key string, done func() bool) error {
	due := time.Now().Add(300 * time.Millisecond)
	return t.proc.until(func() bool {
		if done() {
			return true
		}
		if time.Now().After(due) {
			fmt.Fprint(t.keyboard, key)
			due = time.Now().Add(3 * time.Second)
		}
		return false
	})
}

// A haltingTerminal is a frontend in which a refusal ends the turn before the model hears of it.
type haltingTerminal struct{ *terminal }

// deny also sends another prompt.
func (t haltingTerminal) deny() error {
	before := t.results()
	if err := t.terminal.deny(); err != nil {
		return err
	}
	return t.enter("carry on", func() bool { return t.results() > before })
}

// enter types a line, and presses Enter until that has had its effect.
func (t *terminal) enter(line string, done func() bool) error {
	before := strings.Count(t.shown(), line)
	if err := t.press(line, func() bool { return strings.Count(t.shown(), line) > before }); err != nil {
		return fmt.Errorf("type %q: %w", line, err)
	}
	return t.press(enter, done)
}
