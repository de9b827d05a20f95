package unified

import (
	"io/fs"
	"testing"
)

func TestCountTellsContentFromHeaders(t *testing.T) {
	text := func(s string) *Side { return &Side{Data: []byte(s), Mode: 0o644} }
	for name, c := range map[string]struct {
		before, after  *Side
		added, removed int
		binary         bool
	}{
		"lines like headers":  {text("-- a/x\nsame\n"), text("++ b/x\ndiff --git\nBinary files\nsame\n"), 3, 1, false},
		"no final newline":    {nil, text("a\nb"), 2, 0, false},
		"a link becomes text": {&Side{Data: []byte("to"), Mode: fs.ModeSymlink}, text("a\n"), 1, 1, false},
		"only the mode":       {text("a\n"), &Side{Data: []byte("a\n"), Mode: 0o755}, 0, 0, false},
		"binary":              {text("a\n"), text("\x00"), 0, 0, true},
	} {
		added, removed, binary := Count(Diff("x", c.before, c.after))
		if added != c.added || removed != c.removed || binary != c.binary {
			t.Errorf("%s: got +%d -%d, binary %v", name, added, removed, binary)
		}
	}
}
