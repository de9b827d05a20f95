package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/settings/internal/syntax"
	"github.com/hookharness/harness/stamp"
)

// entry is a stamp.Entry with its value parsed.
type entry struct {
	stamp.Entry
	value *syntax.Node
	// given is the entry as the caller knows it, however the file spells it.
	given stamp.Entry
	// action is the fate of a wanted entry, once that is decided.
	action Action
}

func (f File) parseEntry(e stamp.Entry) (*entry, error) {
	value, err := syntax.ParseValue(e.Value)
	switch {
	case err != nil:
		return nil, errors.New("its value is not JSON")
	case e.Kind != stamp.Item && e.Kind != stamp.Member && e.Kind != stamp.Handler:
		return nil, fmt.Errorf("its kind %q is unknown", e.Kind)
	case f.Format == Lines && (e.Kind != stamp.Item || len(e.Path) > 0 || !isLine(value)):
		return nil, errors.New("it is not one line of text")
	case f.Format != Lines && e.Kind != stamp.Member && len(e.Path) == 0:
		return nil, errors.New("it has no path")
	case e.Kind == stamp.Handler && command(value) == "":
		return nil, errors.New("it has no command")
	}
	return &entry{Entry: e, value: value, given: e}, nil
}

func isLine(n *syntax.Node) bool {
	return n.Kind == syntax.String && n.Text != "" && !strings.ContainsAny(n.Text, "\r\n\x00")
}

// parseWanted drops repeats, and refuses entries that cannot all hold at once.
func (f File) parseWanted(want []stamp.Entry) ([]*entry, error) {
	var wanted []*entry
	for _, raw := range want {
		e, err := f.parseEntry(raw)
		if err != nil {
			return nil, fmt.Errorf("cannot add %s: %w", describe(raw), err)
		}
		if slices.ContainsFunc(wanted, e.sameValue) {
			continue
		}
		if i := slices.IndexFunc(wanted, e.conflicts); i >= 0 {
			return nil, fmt.Errorf("cannot add both %s and %s: drop one of them", describe(wanted[i].Entry), describe(raw))
		}
		wanted = append(wanted, e)
	}
	return wanted, nil
}

func describe(e stamp.Entry) string {
	return fmt.Sprintf("%q at %q", e.Value, strings.Join(append(slices.Clip(e.Path), e.Key), "."))
}

// sameSlot reports whether e and o are one entry, perhaps at different times.
func (e *entry) sameSlot(o *entry) bool {
	if e.Kind != o.Kind || !slices.Equal(e.Path, o.Path) {
		return false
	}
	switch e.Kind {
	case stamp.Member:
		return e.Key == o.Key
	case stamp.Handler:
		return command(e.value) == command(o.value)
	}
	return syntax.Equal(e.value, o.value)
}

func (e *entry) sameValue(o *entry) bool { return e.sameSlot(o) && syntax.Equal(e.value, o.value) }

func (e *entry) conflicts(o *entry) bool {
	return e.sameSlot(o) || e.covers(o) || o.covers(e) || e.Kind != o.Kind && slices.Equal(e.Path, o.Path)
}

// covers reports whether o would lie inside what e owns, or inside e's list.
func (e *entry) covers(o *entry) bool {
	if e.Kind == stamp.Member {
		return hasPrefix(o.Path, e.Path) && len(o.Path) > len(e.Path) && o.Path[len(e.Path)] == e.Key
	}
	return hasPrefix(o.Path, e.Path) && len(o.Path) > len(e.Path)
}

// containerKind returns the type of the value at e.Path.
func (e *entry) containerKind() syntax.Kind {
	if e.Kind == stamp.Member {
		return syntax.Object
	}
	return syntax.List
}

// valuePath returns the path of a member's value.
func (e *entry) valuePath() []string { return append(slices.Clip(e.Path), e.Key) }

// isOurs reports whether a wanted entry has been decided, and is to be recorded.
func (e *entry) isOurs() bool { return e.action != "" && e.action != Theirs && e.action != Yield }

// command returns the command of a handler, or "" if it has none.
func command(handler *syntax.Node) string {
	if c := handler.Get("command"); c != nil && c.Kind == syntax.String {
		return c.Text
	}
	return ""
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// Union returns the record for a file that may be in the state of a or of the
// later b, as after an interrupted apply. Merge converges with it from both.
func Union(a, b stamp.Settings) stamp.Settings {
	u := stamp.Settings{Path: b.Path, Created: a.Created || b.Created}
	if u.Path == "" {
		u.Path = a.Path
	}
	for _, e := range slices.Concat(a.Entries, b.Entries) {
		if !slices.ContainsFunc(u.Entries, func(o stamp.Entry) bool { return sameRecord(e, o) }) {
			u.Entries = append(u.Entries, e)
		}
	}
	// Where the two differ, b's original is the one that the file cannot tell again.
	for _, c := range slices.Concat(b.Containers, a.Containers) {
		if !slices.ContainsFunc(u.Containers, func(o stamp.Container) bool { return slices.Equal(c.Path, o.Path) }) {
			u.Containers = append(u.Containers, c)
		}
	}
	return u
}

func sameRecord(a, b stamp.Entry) bool {
	if a.Kind != b.Kind || a.Key != b.Key || a.Place != b.Place || !slices.Equal(a.Path, b.Path) {
		return false
	}
	x, errX := syntax.ParseValue(a.Value)
	y, errY := syntax.ParseValue(b.Value)
	return errX == nil && errY == nil && syntax.Equal(x, y)
}
