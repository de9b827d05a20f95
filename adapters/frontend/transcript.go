package frontend

import "github.com/hookharness/harness/hooks"

// Recorder is a frontend that keeps its sessions as files of JSON lines.
type Recorder interface {
	// TranscriptDirs lists the folders that may hold the transcripts of a user's root.
	TranscriptDirs(site Site) []string
	// Recall parses one line of a transcript, and records in the session what later lines need, such
	// as the working directory. It reports false if the line is not in this frontend's format, or has
	// nothing that harness uses.
	Recall(line hooks.Object, s *Session) (Turn, bool)
}

// Session holds what the lines of a transcript have said about their session so far.
type Session struct {
	Env
	ID string
	// Pinned keeps Cwd from changing when the transcript names another folder.
	Pinned bool
	// Writer names the frontend that wrote the transcript, where two share a format. It is "" until a
	// line shows which of them it was.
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
	// Prompt is what the user typed. It excludes text that the frontend or a hook sent as a user message.
	Prompt string
	// Calls are the model's tool calls, as hooks would have seen them.
	Calls []*hooks.Event
	// Err is set if the line is damaged.
	Err error
}
