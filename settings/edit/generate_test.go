package edit_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

func pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "pick") }

// drawWant returns one version of a bundle. Each value or key has "ours" in it.
func drawWant(t *rapid.T, format edit.Format) []stamp.Entry {
	pool := entries(item("", `"ours 1"`), item("", `"/ours/*"`), item("", `"# ours é"`))
	if format != edit.Lines {
		pool = entries(
			item("rules.list", `"ours 1"`), item("rules.list", `"ours && <é>"`), item("rules.list", `{"ours":[1,{}],"is":"deny"}`),
			item("top", `"ours"`), member("", "ours", pick(t, "1", `{"k":[true]}`)),
			member("permission.bash", "ours *", pick(t, `"deny"`, `"ask"`)), member("permission.bash", "ours 2", `"deny"`),
			handler("Stop", pick(t, "harness ours", "harness ours 2")), handler("Start", "harness ours"))
	}
	pool = rapid.Permutation(pool).Draw(t, "order")[:rapid.IntRange(1, len(pool)).Draw(t, "count")]
	for i := range pool {
		pool[i].Place = pick(t, stamp.Last, stamp.First, stamp.BeforeDenies, stamp.AfterDenies)
	}
	return pool
}

// drawSettings returns a user's settings, in which each container that we need
// may be missing, null, empty, a shorthand or in use.
func drawSettings(t *rapid.T) map[string]any {
	list := func() any {
		return pick[any](t, nil, []any{}, []any{"u"}, []any{"deny", "a # b // c", map[string]any{"k": "v\nw\n", "l": []any{1.5}}})
	}
	some := func(m map[string]any) map[string]any {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if pick(t, false, true) {
				delete(m, key)
			}
		}
		return m
	}
	group := map[string]any{"matcher": "Bash", "hooks": []any{map[string]any{"command": "u"}, map[string]any{"type": "prompt"}}}
	return some(map[string]any{
		"a": list(), "top": list(), "z": "é",
		"rules":      pick[any](t, some(map[string]any{"list": list(), "other": list()}), nil),
		"permission": pick[any](t, some(map[string]any{"edit": "ask", "bash": pick[any](t, "ask", nil, some(map[string]any{"*": "ask", "rm": "deny"}))}), "allow"),
		"hooks":      pick[any](t, some(map[string]any{"Stop": pick[any](t, []any{group}, []any{}, nil)}), nil),
	})
}

// writer prints values in a layout that changes from one container to the next.
type writer struct {
	t      *rapid.T
	format edit.Format
	unit   string
}

func drawText(t *rapid.T, format edit.Format, value any) []byte {
	w := writer{t, format, pick(t, "  ", "    ", " ")}
	var text string
	switch format {
	case edit.Lines:
		for _, line := range value.([]any) {
			text += line.(string) + "\n"
		}
	case edit.YAML:
		text = pick(t, "", "---\n", "# c\n") + strings.TrimPrefix(w.block(value, "", true), "\n") + "\n" + pick(t, "", "\n", "# c\n")
	default:
		w.unit = pick(t, w.unit, "\t", "")
		text = w.flow(value, "") + w.comment() + "\n"
	}
	if pick(t, false, true) && (format != edit.Lines || !strings.HasSuffix("\n"+text, "\n\n")) {
		text = strings.TrimSuffix(text, "\n")
	}
	return []byte(pick(t, "", "\ufeff") + strings.ReplaceAll(text, "\n", pick(t, "\n", "\r\n")))
}

// comment returns what may follow a token at the end of a line.
func (w writer) comment() string {
	switch w.format {
	case edit.JSONC:
		return pick(w.t, "", " ", " // c,]", " /* c\n */")
	case edit.YAML:
		return pick(w.t, "", " ", " # c,]", "\n# c", "\n")
	}
	return pick(w.t, "", " ", "\n")
}

// children returns the members or items of v, each with what goes before it.
func (w writer) children(v any) (prefixes []string, values []any, brackets string) {
	switch v := v.(type) {
	case []any:
		return make([]string, len(v)), v, "[]"
	case map[string]any:
		for _, key := range rapid.Permutation(slices.Sorted(maps.Keys(v))).Draw(w.t, "keys") {
			prefixes, values = append(prefixes, fmt.Sprintf("%q:", key)), append(values, v[key])
		}
		return prefixes, values, "{}"
	}
	return nil, nil, ""
}

func (w writer) flow(v any, indent string) string {
	prefixes, values, brackets := w.children(v)
	if brackets == "" {
		return string(encode(w.t, v))
	}
	style := pick(w.t, "lines", "", " ", "mixed")
	gap := func(indent string) string {
		if style == "lines" || style == "mixed" && pick(w.t, false, true) {
			return w.comment() + "\n" + indent
		}
		return strings.Trim(style, "mixed")
	}
	text := brackets[:1]
	for i, value := range values {
		text += gap(indent+w.unit) + prefixes[i] + pick(w.t, " ", "") + w.flow(value, indent+w.unit)
		if i < len(values)-1 || w.format != edit.JSON && pick(w.t, false, true) {
			text += ","
		}
	}
	return text + gap(indent) + brackets[1:]
}

// block writes v as it follows a YAML key or dash at indent.
func (w writer) block(v any, indent string, root bool) string {
	prefixes, values, brackets := w.children(v)
	switch {
	case v == nil:
		return pick(w.t, "", " ~", " null")
	case root && len(values) == 0:
		return pick(w.t, "", "{}")
	case len(values) == 0 || pick(w.t, false, false, true):
		return " " + w.flow(v, indent+w.unit)
	}
	text := ""
	if !root && (brackets == "{}" || pick(w.t, true, false)) {
		indent += w.unit
	}
	for i, value := range values {
		if brackets == "[]" {
			prefixes[i] = "-"
		}
		text += w.comment() + "\n" + indent + prefixes[i] + w.block(value, indent, false)
	}
	return text
}
