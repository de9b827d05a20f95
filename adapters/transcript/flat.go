package transcript

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/checks/flat"
	"github.com/hookharness/harness/stamp/safefs"
)

const pathHint = "pass the .transcriptPath from the check's input"

// Entry is a line of a transcript that holds a prompt or calls, as checks read it.
type Entry struct {
	Line   int          `json:"line"`
	Prompt string       `json:"prompt,omitempty"`
	Events []flat.Event `json:"events"`
	// Err is set if some of the line could not be read.
	Err error `json:"-"`
}

// Entries yields a transcript's prompts and its events of the given kinds. An error is always yielded
// last. A file that is not empty but has no recognisable line is an error.
func Entries(path string, env frontend.Env, kinds []string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		f, info, err := safefs.Open(path)
		if err != nil {
			yield(Entry{}, fmt.Errorf("%w; %s", err, pathHint))
			return
		}
		defer f.Close()
		history := flat.History{Kinds: kinds, Host: &hooks.Host{Home: env.Home, Getenv: env.Getenv}}
		isTranscript := info.Size() == 0
		for line, err := range Read(f, frontend.Session{Env: env}) {
			isTranscript = isTranscript || line.Fields.String("type") != ""
			if !yield(entryOf(line, &history), err) || err != nil {
				return
			}
		}
		if !isTranscript {
			yield(Entry{}, fmt.Errorf("%s is not a transcript that harness can read; %s", path, pathHint))
		}
	}
}

func entryOf(line Line, history *flat.History) Entry {
	entry := Entry{Line: line.Number, Prompt: line.Prompt, Events: []flat.Event{}, Err: line.Err}
	for _, call := range line.Calls {
		events, err := history.Next(call)
		entry.Events = append(entry.Events, events...)
		entry.Err = cmp.Or(entry.Err, call.Err, err)
	}
	return entry
}
