package frontend

import "github.com/hookharness/harness/hooks"

// Recorder is a frontend that keeps its sessions as files of JSON lines.
type Recorder interface {
	// TranscriptDirs lists the folders that may hold the transcripts of a user's root.
	TranscriptDirs(site Site) []string
	// Recall reads one line, and notes in the session what later lines need. It
	// reports false if the line has no prompt or call in this frontend's format.
	Recall(line hooks.Object, s *Session) (Turn, bool)
}

// Session is what a transcript has told of itself so far.
type Session struct {
	Env
	ID string
	// Pinned keeps Cwd, whatever folder the transcript names.
	Pinned bool
	// Writer names the frontend whose transcript this is, once a line has told two of the same format apart.
	Writer string
}

// Enter moves the session to the folder that a line names, if it names one.
func (s *Session) Enter(cwd string) {
	if cwd != "" && !s.Pinned {
		s.Cwd = s.Abs(cwd)
	}
}

// Turn is what one line of a transcript holds.
type Turn struct {
	// Prompt is what the user typed, never text that was put in their name.
	Prompt string
	// Calls are the model's tool calls, as hooks would have seen them.
	Calls []*hooks.Event
	// Err is set if the line is damaged.
	Err error
}
