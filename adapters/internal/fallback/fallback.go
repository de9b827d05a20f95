// Package fallback reads the tool calls that an adapter has no code for, so
// that a frontend's next tool or edit format does not slip past the guards.
//
// An adapter calls [Tool] for every tool that it does not know, and [Edit]
// after it has listed the files of a tool that changes some.
package fallback

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/change"
	"github.com/hookharness/harness/hooks"
)

// Tool guesses what an unknown tool does from its name and the names of its arguments. The event's
// Cwd, Tool, Input and MCP must be set. An argument of an unexpected type is skipped, and is not an
// error.
func Tool(e *hooks.Event, env frontend.Env) {
	if len(e.Input) == 0 {
		return
	}
	env.Cwd = e.Cwd
	name, args := toolWords(e.Tool), newArguments(e.Input)
	readCommand(e, env, name, args)
	// An MCP server's files may be on another machine, and the guardrail has separate rules for MCP tools.
	if !e.MCP && name.has("edit", "write", "patch") {
		readEdit(e, env, args)
	}
}

// Edit sets UnseenEdit on a call that changes files, if the adapter has not found out which. The
// guardrail then asks the user. Target is what the call names instead of a file, such as a URL, or "".
func Edit(e *hooks.Event, target string) {
	if len(e.Files) == 0 {
		e.UnseenEdit = cmp.Or(target, "files that the call does not name in a known form")
	}
}

func readEdit(e *hooks.Event, env frontend.Env, args arguments) {
	text := args.text("patch", "patchtext", "diff", "input")
	hasChange := text != "" || args.has("content", "contents", "edits", "newstring", "newstr", "newtext")
	if !hasChange {
		return // as with a tool that writes a list of tasks
	}
	e.Files = change.Patch(text, env.Abs)
	if path := args.text("filepath", "path", "file", "filename"); path != "" {
		e.Files = append(e.Files, change.Write(env.Abs(path), nil)...)
	}
	Edit(e, "")
}

// words are the parts of a name, in lower case.
type words []string

func (w words) has(wanted ...string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return slices.Contains(wanted, word) })
}

// toolWords splits a name in any of the usual styles: run_command, runCommand, run-command.
func toolWords(name string) words {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
