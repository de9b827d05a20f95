package edit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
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
	// action is what the merge did with a wanted entry. It is empty until that is decided.
	action Action
	// rank is a wanted entry's position among all that are wanted.
	rank int
	// slot caches the result of slotName.
	slot string
}

func (f File) parseEntry(e stamp.Entry) (*entry, error) {
	value, err := syntax.ParseValue(e.Value)
	switch {
	case err != nil:
		return nil, errors.New("its value is not JSON")
	case e.Kind != stamp.Item && e.Kind != stamp.Member && e.Kind != stamp.Handler:
		return nil, fmt.Errorf("its kind %q is unknown", e.Kind)
	case f.Format == Lines && !isLine(e, value):
		return nil, errors.New("it is not one line of text")
	case f.Format != Lines && e.Kind != stamp.Member && len(e.Path) == 0:
		return nil, errors.New("it has no path")
	case e.Kind == stamp.Handler && command(value) == "":
		return nil, errors.New("it has no command")
	}
	return &entry{Entry: e, value: value, given: e}, nil
}

// isLine reports whether e, whose value is n, can be an entry of a Lines file.
func isLine(e stamp.Entry, n *syntax.Node) bool {
	if e.Kind != stamp.Item || len(e.Path) > 0 {
		return false
	}
	return n.Kind == syntax.String && n.Text != "" && !strings.ContainsAny(n.Text, "\r\n\x00")
}

// parseWanted drops repeats, and refuses entries that cannot all hold at once.
func (f File) parseWanted(want []stamp.Entry) ([]*entry, error) {
	var wanted []*entry
	bySlot, shapes := map[string]*entry{}, shapes{}
	for _, raw := range want {
		e, err := f.parseEntry(raw)
		if err != nil {
			return nil, fmt.Errorf("cannot add %s: %w", describe(raw), err)
		}
		other := bySlot[e.slotName()]
		if other != nil && syntax.Equal(e.value, other.value) {
			continue
		}
		if other == nil {
			other = shapes.claim(e)
		}
		if other != nil {
			return nil, fmt.Errorf("cannot add both %s and %s: drop one of them", describe(other.Entry), describe(raw))
		}
		e.rank, bySlot[e.slotName()] = len(wanted), e
		wanted = append(wanted, e)
	}
	return wanted, nil
}

// shapes knows what the wanted entries need the value at each path to be.
type shapes map[string]shape

type shape struct {
	// holds is the kind of the entries in a container, and empty for a member's own value.
	holds stamp.Kind
	first *entry
}

// claim notes what e needs, and returns an earlier entry that needs something else, or nil.
func (s shapes) claim(e *entry) *entry {
	path := e.Path
	if e.Kind == stamp.Member {
		path = e.valuePath()
	}
	for depth := range len(path) + 1 {
		needed := stamp.Member
		if depth == len(e.Path) {
			needed = e.Kind
		} else if depth > len(e.Path) {
			needed = ""
		}
		name := pathName(path[:depth])
		known, taken := s[name]
		if !taken {
			s[name] = shape{needed, e}
		} else if known.holds != needed {
			return known.first
		}
	}
	return nil
}

// pathName encodes a path as a map key. Different paths give different keys.
func pathName(path []string) string {
	var name []byte
	for _, key := range path {
		name = append(append(strconv.AppendInt(name, int64(len(key)), 10), ':'), key...)
	}
	return string(name)
}

func describe(e stamp.Entry) string {
	return fmt.Sprintf("%q at %q", e.Value, strings.Join(append(slices.Clip(e.Path), e.Key), "."))
}

// slotName identifies an entry across merges. A member is identified by its key, a handler by its
// command, and an item by its value.
func (e *entry) slotName() string {
	if e.slot != "" {
		return e.slot
	}
	var name string
	switch e.Kind {
	case stamp.Member:
		name = e.Key
	case stamp.Handler:
		name = command(e.value)
	default:
		name = e.value.Fingerprint()
	}
	e.slot = string(e.Kind) + pathName(e.Path) + "=" + name
	return e.slot
}

// sameSlot reports whether e and o are the same entry, though their values may differ.
func (e *entry) sameSlot(o *entry) bool { return e.slotName() == o.slotName() }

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

// Union combines an earlier record a and a later record b, for a file that may be in either state, as
// after an interrupted apply. With the result, Merge gives the right file from both states.
func Union(a, b stamp.Settings) stamp.Settings {
	u := stamp.Settings{Path: b.Path, Created: a.Created || b.Created}
	if u.Path == "" {
		u.Path = a.Path
	}
	seen := map[string]bool{}
	for _, e := range slices.Concat(a.Entries, b.Entries) {
		name, ok := recordName(e)
		if !ok || !seen[name] {
			seen[name], u.Entries = true, append(u.Entries, e)
		}
	}
	clear(seen)
	// Where both record a container, b's original text wins, because it can no longer be read from the file.
	for _, c := range slices.Concat(b.Containers, a.Containers) {
		if name := pathName(c.Path); !seen[name] {
			seen[name], u.Containers = true, append(u.Containers, c)
		}
	}
	return u
}

// recordName returns a map key that equal entries share. It reports false if the value is not JSON.
func recordName(e stamp.Entry) (string, bool) {
	value, err := syntax.ParseValue(e.Value)
	if err != nil {
		return "", false
	}
	return pathName(append([]string{string(e.Kind), e.Key, string(e.Place), value.Fingerprint()}, e.Path...)), true
}
