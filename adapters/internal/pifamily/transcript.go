package pifamily

import (
	"cmp"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/sessionfile"
	"github.com/hookharness/harness/hooks"
)

// SessionsSince dates the sessions below some folders by the headers of their transcripts.
func SessionsSince(dirs []string, since time.Time) []frontend.PastSession {
	return sessionfile.Since(dirs, since, func(line sessionfile.Line) string {
		if line.Type != "session" {
			return ""
		}
		return line.ID
	})
}

// ReadLine reads one line of a transcript for the named frontend. It reports false for a message that
// the other frontend wrote.
//
// Headers and messages look the same in both. The line that names the model comes before the
// first message, and only pi's has a "modelId". A transcript without one counts as oh-my-pi's.
func ReadLine(name string, line hooks.Object, s *frontend.Session, decode DecodeCall) (turn frontend.Turn, ok bool) {
	var r payload.Reader
	switch r.String(line, "type") {
	case "session":
		s.ID, s.Writer = r.String(line, "id"), ""
		s.Enter(r.String(line, "cwd"))
	case "model_change":
		s.Writer = OMP
		if payload.Has(line, "modelId") {
			s.Writer = Pi
		}
		return turn, false
	case "message":
		if cmp.Or(s.Writer, OMP) != name {
			return turn, false
		}
		turn = readMessage(&r, r.Object(line, "message"), s, decode)
	default:
		return turn, false
	}
	turn.Err = r.Err
	return turn, true
}

func readMessage(r *payload.Reader, message hooks.Object, s *frontend.Session, decode DecodeCall) frontend.Turn {
	var turn frontend.Turn
	switch role := r.String(message, "role"); {
	case role == "assistant":
		for _, block := range r.Blocks(message, "toolCall") {
			turn.Calls = append(turn.Calls, pastCall(block, s, decode))
		}
	case role == "user" && !message.Bool("synthetic") && r.String(message, "attribution") != "agent":
		turn.Prompt = r.Prompt(message)
	}
	return turn
}

func pastCall(block hooks.Object, s *frontend.Session, decode DecodeCall) *hooks.Event {
	var r payload.Reader
	e := payload.PastCall(s, r.String(block, "id"))
	e.Input = r.Object(block, "arguments")
	decode(&r, e, s.Env, r.String(block, "name"))
	return r.Finish(e)
}
