package fallback

import (
	"maps"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// arguments holds a tool's input under normalised names, so that "commandline" finds command_line,
// commandLine and command-line.
type arguments map[string][][]byte

// newArguments reads a tool's input, including the members of an object that only wraps the real arguments.
func newArguments(input hooks.Object) arguments {
	args := arguments{}
	args.add(input)
	for _, wrapped := range args.values("action", "args", "arguments", "input", "options", "parameters", "params") {
		var r payload.Reader
		args.add(r.AsObject(wrapped, ""))
	}
	return args
}

func (a arguments) add(o hooks.Object) {
	for _, key := range slices.Sorted(maps.Keys(o)) {
		if payload.Has(o, key) {
			name := strings.Join(toolWords(key), "")
			a[name] = append(a[name], o[key])
		}
	}
}

func (a arguments) values(names ...string) (all [][]byte) {
	for _, name := range names {
		all = append(all, a[name]...)
	}
	return all
}

func (a arguments) has(names ...string) bool { return len(a.values(names...)) > 0 }

// text returns the first of the named arguments that is a string.
func (a arguments) text(names ...string) string {
	for _, raw := range a.values(names...) {
		if text := asText(raw); text != "" {
			return text
		}
	}
	return ""
}

// list returns the first of the named arguments that is a list of words.
func (a arguments) list(names ...string) []string {
	for _, raw := range a.values(names...) {
		if list := asList(raw); len(list) > 0 {
			return list
		}
	}
	return nil
}

func asText(raw []byte) string {
	var r payload.Reader
	return r.String(hooks.Object{"": raw}, "")
}

func asList(raw []byte) []string {
	var r payload.Reader
	return r.Strings(hooks.Object{"": raw}, "")
}

func asItems(raw []byte) [][]byte {
	var r payload.Reader
	return r.List(hooks.Object{"": raw}, "")
}
