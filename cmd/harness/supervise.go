package main

import "github.com/hookharness/harness/install/dispatch"

// supervise is how dispatch runs a hook that may outlive it. It is no command for users.
func (a *app) supervise(frontend string) error {
	m, err := a.machine()
	if err != nil {
		return err
	}
	return dispatch.Supervise(m, frontend, a.stdin, a.out.w)
}
