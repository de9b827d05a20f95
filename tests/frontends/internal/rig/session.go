//go:build frontends && linux

package rig

import "strings"

// A user sits at a running frontend.
type user interface {
	process() *process
	// shown returns what the user can see.
	shown() string
	// dialog returns the text of the open dialog, or "" if there is none.
	dialog() string
	// approve and deny answer the open dialog, and return once it has closed.
	approve() error
	deny() error
	// answer gives the open dialog an option's label, or free text.
	answer(text string) error
	// enter gives a line at the prompt, and returns once that has had its effect.
	enter(line string, done func() bool) error
}

// A Session is a frontend at work with a user present: Claude Code and OpenCode on a terminal,
// oh-my-pi over RPC. Its methods end the test on failure, and print what the user could see.
type Session struct {
	m     *Machine
	calls []Call
	user  user
}

// Start has the model make the calls in a session that can ask the user.
// A machine runs one session at a time: end it with Wait.
func (m *Machine) Start(calls ...Call) *Session {
	m.t.Helper()
	m.model.load(calls)
	return &Session{m: m, calls: calls, user: m.Frontend.driver().attend(m)}
}

// Sees waits until the user is shown text. Line breaks and spacing do not count.
func (s *Session) Sees(text string) {
	s.m.t.Helper()
	s.Until("the text "+text, func() bool { return shows(s.user.shown(), text) })
}

// Dialog waits for a dialog that shows text, and returns all that it shows.
func (s *Session) Dialog(text string) string {
	s.m.t.Helper()
	var dialog string
	s.Until("a dialog with "+text, func() bool {
		dialog = s.user.dialog()
		return dialog != "" && shows(dialog, text)
	})
	return dialog
}

// Approve lets the call of the open dialog run, this once.
func (s *Session) Approve() {
	s.m.t.Helper()
	s.Dialog("")
	s.check("approving", s.user.approve())
}

// Deny refuses the call of the open dialog. The model goes on with its script.
func (s *Session) Deny() {
	s.m.t.Helper()
	s.Dialog("")
	s.check("denying", s.user.deny())
}

// Answer picks the one option of an oh-my-pi dialog whose label contains text,
// or types text into a dialog that has no options.
func (s *Session) Answer(text string) {
	s.m.t.Helper()
	s.Dialog("")
	s.check("answering "+text, s.user.answer(text))
}

// Send types a line at the prompt, and waits until the user is shown reply.
// With calls, the model's script goes on with them.
func (s *Session) Send(line, reply string, calls ...Call) {
	s.m.t.Helper()
	if len(calls) > 0 {
		s.calls = append(s.calls, calls...)
		s.m.model.load(s.calls)
	}
	s.Enter(line, func() bool { return shows(s.user.shown(), reply) })
}

// Enter types a line at the prompt, and waits until that has had its effect.
func (s *Session) Enter(line string, done func() bool) {
	s.m.t.Helper()
	s.check("sending "+line, s.user.enter(line, done))
}

// Wait lets the script finish and ends the session.
// The transcript has exactly one result for each call.
func (s *Session) Wait() Transcript {
	s.m.t.Helper()
	s.Sees(finalText)
	s.Until("the last result", func() bool {
		_, ended := s.m.model.transcript()
		return ended
	})
	output := s.user.shown()
	s.user.process().stop()
	return s.m.transcript(s.calls, output)
}

// Until waits for a condition, which what describes.
func (s *Session) Until(what string, done func() bool) {
	s.m.t.Helper()
	s.check("waiting for "+what, s.user.process().until(done))
}

func (s *Session) check(doing string, err error) {
	s.m.t.Helper()
	if err != nil {
		heard, _ := s.m.model.transcript()
		s.m.t.Fatalf("%s: %v\nresults so far: %q\nthe user sees:\n%s", doing, err, heard.Results, s.user.shown())
	}
}

// shows ignores what wrapping adds to a text: white space and the borders of boxes.
func shows(screen, text string) bool {
	squeeze := func(r rune) rune {
		isBorder := '\u2500' <= r && r <= '\u259f'
		if r <= ' ' || r == '\u00a0' || isBorder {
			return -1
		}
		return r
	}
	return strings.Contains(strings.Map(squeeze, screen), strings.Map(squeeze, text))
}

// Heard returns what the model has been told so far.
func (s *Session) Heard() Transcript {
	heard, _ := s.m.model.transcript()
	return heard
}
