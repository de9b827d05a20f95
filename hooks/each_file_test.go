package hooks

import (
	"path"
	"slices"
	"testing"
)

func TestAPatchIsDecidedByAllOfItsFiles(t *testing.T) {
	byExtension := map[string]Decision{".md": Allow, ".sql": Ask, ".lock": Deny}
	for _, c := range []struct {
		event       string
		files, seen []string
		want        Decision
	}{
		{PreToolUse, []string{"a.md", "b.md", "a.md"}, []string{"a.md", "b.md"}, Allow},
		{PreToolUse, []string{"a.md", "b.go"}, []string{"a.md", "b.go"}, Pass},
		{PreToolUse, []string{"a.sql", "b.md"}, []string{"a.sql", "b.md"}, Ask},
		{PreToolUse, []string{"a.md", "b.lock", "c.md"}, []string{"a.md", "b.lock"}, Deny},
		{PostToolUse, []string{"a.lock", "b.go"}, []string{"a.lock", "b.go"}, Deny},
	} {
		e := &Event{Name: c.event, Tool: "Edit", Input: Object{}}
		e.Input.Set("file_paths", c.files)
		for _, name := range c.files {
			e.Files = append(e.Files, FileOp{Path: name})
		}
		var seen []string
		answer, err := forEachFile(func(call *Call) (Answer, error) {
			name := call.Input.String("file_path")
			seen = append(seen, name)
			return Answer{Verdicts: []Verdict{{Decision: byExtension[path.Ext(name)]}}}, nil
		})(&Call{Context: t.Context(), Event: e})
		if err != nil || answer.Decision() != c.want || !slices.Equal(seen, c.seen) {
			t.Errorf("%s of %v: got %v and %v after %v, want %v after %v",
				c.event, c.files, answer.Decision(), err, seen, c.want, c.seen)
		}
	}
}
