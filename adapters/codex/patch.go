package codex

import (
	"cmp"
	"strings"

	"github.com/hookharness/harness/adapters/internal/change"
	"github.com/hookharness/harness/adapters/internal/fallback"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp/safefs"
)

const (
	addHeader    = "*** Add File: "
	updateHeader = "*** Update File: "
	// patchKey holds the whole patch in the input of an Edit.
	patchKey = "patchText"
)

// decodePatch makes a patch that adds one file a Write, and any other an Edit.
func decodePatch(e *hooks.Event, patch string) {
	e.Files = change.Patch(patch, func(path string) string {
		if path == "" {
			return ""
		}
		return payload.Join(e.Dir, path)
	})
	fallback.Edit(e, "")
	e.Input = hooks.Object{}
	before, after := oldAndNewText(patch)
	if len(e.Files) == 1 && strings.Contains(patch, "\n"+addHeader) {
		e.Tool = "Write"
		e.Input.Set("file_path", e.Files[0].Path)
		e.Input.Set("content", after)
		return
	}
	e.Tool = "Edit"
	payload.SetPaths(e)
	e.Input.Set("old_string", before)
	e.Input.Set("new_string", after)
	e.Input.Set(patchKey, patch)
}

// oldAndNewText returns the lines of all hunks as they are before and after a patch.
func oldAndNewText(patch string) (before, after string) {
	var old, changed strings.Builder
	for line := range strings.Lines(patch) {
		if line[0] == ' ' || line[0] == '-' {
			old.WriteString(line[1:])
		}
		if line[0] == ' ' || line[0] == '+' {
			changed.WriteString(line[1:])
		}
	}
	return old.String(), changed.String()
}

// patchFor returns the patch that carries out a Write or an Edit, and reports false if there is none.
func patchFor(e *hooks.Event) (string, bool) {
	if payload.Has(e.Input, patchKey) {
		return e.Input.String(patchKey), agreesWithPatch(e)
	}
	path := e.Input.String("file_path")
	if path == "" || strings.ContainsAny(path, "\r\n") {
		return "", false
	}
	body := addHeader + path + "\n" + prefixLines("+", e.Input.String("content"))
	if e.Tool == "Edit" {
		before, after := wholeLines(e, payload.Join(cmp.Or(e.Dir, e.Cwd), path))
		body = updateHeader + path + "\n@@\n" + prefixLines("-", before) + prefixLines("+", after)
	}
	return "*** Begin Patch\n" + body + "*** End Patch\n", true
}

// agreesWithPatch reports whether an Edit's other fields match its patch. If a hook has rewritten only
// one of the two, it is not clear which should apply.
func agreesWithPatch(e *hooks.Event) bool {
	derived := hooks.Event{Dir: cmp.Or(e.Dir, e.Cwd)}
	decodePatch(&derived, e.Input.String(patchKey))
	for _, key := range []string{"file_path", "old_string", "new_string"} {
		if payload.Has(e.Input, key) && e.Input.String(key) != derived.Input.String(key) {
			return false
		}
	}
	return true
}

// wholeLines returns the old and the new text of an Edit. An Edit can replace part of a line and a
// patch cannot, so it returns the whole file before and after the edit if the file can be read.
func wholeLines(e *hooks.Event, path string) (before, after string) {
	before, after = e.Input.String("old_string"), e.Input.String("new_string")
	data, err := safefs.ReadFile(path, hooks.MaxEvent)
	if err != nil {
		return before, after
	}
	result, isKnown := change.Replace(before, after, e.Input.Bool("replace_all"))(string(data))
	if !isKnown {
		return before, after
	}
	return string(data), result
}

// prefixLines puts a sign before each line of a text.
func prefixLines(sign, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(sign + strings.TrimSuffix(line, "\n") + "\n")
	}
	return out.String()
}
