package adapters

import (
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/borrowed"
	"github.com/hookharness/harness/hooks"
)

// Speaker is the part of a [Frontend] that decodes events and encodes answers.
type Speaker interface {
	Decode(data []byte, env frontend.Env) *hooks.Event
	Encode(e *hooks.Event, a hooks.Answer) frontend.Reply
	Sample(e *hooks.Event) ([]byte, bool)
}

// Borrower is a Frontend that also runs ("borrows") the hooks in Claude Code's settings, but sends
// them events in its own format.
type Borrower interface {
	// Borrows reports whether this frontend sent an event that came through Claude Code's registration.
	Borrows(data []byte, env frontend.Env) bool
}

// Sender is the program that sent an event.
type Sender struct {
	Speaker
	Name string
	// Borrows is set if the event came through another program's registration.
	Borrows bool
	// Frontend is the one whose roots the sender loads. For a program that
	// harness does not install into, that is the one which it borrows from.
	Frontend Frontend
}

// Decode reads an event that came through a frontend's registration, and says who sent it.
func Decode(f Frontend, data []byte, env frontend.Env) (Sender, *hooks.Event) {
	own := Sender{Speaker: f, Name: f.Facts().Name, Frontend: f}
	if f != Protocol() {
		return own, f.Decode(data, env)
	}
	for _, other := range All() {
		if borrower, ok := other.(Borrower); ok && borrower.Borrows(data, env) {
			sender := Sender{Speaker: other, Name: other.Facts().Name, Borrows: true, Frontend: other}
			return sender, other.Decode(data, env)
		}
	}
	e := f.Decode(data, env)
	if program, ok := borrowed.Recognise(e, env); ok {
		return Sender{Speaker: program, Name: program.Name, Borrows: true, Frontend: f}, program.Decode(data, env)
	}
	return own, e
}
