// Package inuse keeps an apply from changing a root's files under the programs that use them.
//
// It locks three folders that every installed root has, so it leaves no file behind:
//
//   - Harness's own folder. Calls share this lock, and an apply takes it exclusively.
//   - The binary's folder. This lock is a turnstile that each call passes through. A
//     waiting apply holds it, so that a stream of new calls cannot starve the apply.
//   - The root. Hooks in the background share this lock.
//
// A folder that is absent, or cannot be locked, blocks nobody.
package inuse

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/hookharness/harness/hooks"
)

const (
	// callPatience bounds a call's wait for an apply, which may be suspended.
	callPatience = 5 * time.Second
	// turn is how long a waiting apply holds up new calls, before it lets them in for a pause.
	turn  = time.Second
	pause = 50 * time.Millisecond
	poll  = 2 * time.Millisecond
)

func turnstileOf(root string, l hooks.Layout) string {
	return filepath.Join(root, filepath.Dir(l.Binary()))
}
func callsOf(root string, l hooks.Layout) string { return filepath.Join(root, l.Folder()) }

// ByCall marks a root as used by a call, until release is called. It first waits for an apply that is under way.
func ByCall(root string, l hooks.Layout) (release func()) {
	deadline := time.Now().Add(callPatience)
	openTurnstile, _ := lock(turnstileOf(root, l), syscall.LOCK_SH, deadline)
	defer openTurnstile()
	release, _ = lock(callsOf(root, l), syscall.LOCK_SH, deadline)
	return release
}

// ByBackground marks a root as used by a hook that may outlive its call.
func ByBackground(root string) (release func()) {
	release, _ = lock(root, syscall.LOCK_SH, time.Now().Add(turn))
	return release
}

// Patience says how long an apply waits.
type Patience struct {
	Calls, Background time.Duration
	// Waiting, if not nil, is called once if the wait is long enough to notice.
	Waiting func()
}

// Users says who still used a root when the patience ran out.
type Users struct{ Calls, Background bool }

// Claim waits until no program uses a root, and holds up new calls until release is called.
func Claim(root string, l hooks.Layout, patience Patience) (release func(), left Users) {
	began := time.Now()
	for {
		endOfTurn := time.Now().Add(turn)
		openTurnstile, _ := lock(turnstileOf(root, l), syscall.LOCK_EX, endOfTurn)
		admitCalls, noCalls := lock(callsOf(root, l), syscall.LOCK_EX, endOfTurn)
		// This lock need not be kept: while calls are blocked, no new background hook can start.
		unlockRoot, noBackground := lock(root, syscall.LOCK_EX, endOfTurn)
		unlockRoot()
		release = func() {
			admitCalls()
			openTurnstile()
		}
		waited := time.Since(began)
		doneWithCalls := noCalls || waited >= patience.Calls
		doneWithBackground := noBackground || waited >= patience.Background
		if doneWithCalls && doneWithBackground {
			return release, Users{Calls: !noCalls, Background: !noBackground}
		}
		release()
		if patience.Waiting != nil {
			patience.Waiting()
			patience.Waiting = nil
		}
		time.Sleep(pause)
	}
}

// lock reports false if others held a folder's lock until the deadline. Either way unlock may be called.
func lock(dir string, how int, deadline time.Time) (unlock func(), ok bool) {
	f, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return func() {}, true
	}
	unlock = func() { f.Close() }
	for errors.Is(syscall.Flock(int(f.Fd()), how|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		if time.Now().After(deadline) {
			return unlock, false
		}
		time.Sleep(poll)
	}
	return unlock, true
}
