package tomlfile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// headerExplainer may be implemented by the value that Decode fills in. Configs and manifests
// have tables with similar names, and a bare "unknown key" does not help someone who mixes them up.
type headerExplainer interface {
	// ExplainHeader says why a top-level header, written as "[name]" or "[[name]]", is wrong
	// in this kind of file and what to write instead. It returns "" for any other header.
	ExplainHeader(header string) string
}

// rejectWrongTables records a problem for each top-level table that e explains, and removes it from values.
func (f *File) rejectWrongTables(values map[string]any, e headerExplainer) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		header := headerOf(name, values[name])
		if header == "" {
			continue
		}
		if explanation := e.ExplainHeader(header); explanation != "" {
			f.Problem(Key{name}, "%s", explanation)
			delete(values, name)
			f.removed[Key{name}.String()] = true
		}
	}
}

// headerOf returns the header that would introduce a top-level value, or "" if it is not a table or a list of tables.
func headerOf(name string, value any) string {
	if is[map[string]any](value) {
		return "[" + name + "]"
	}
	if list, _ := value.([]any); len(list) > 0 && is[map[string]any](list[0]) {
		return "[[" + name + "]]"
	}
	return ""
}

// wrongHeader returns an error for the first header that e explains, or nil. It is for a file that
// does not decode: TOML itself forbids having both [name] and [[name]], but cannot say which is right.
func (f *File) wrongHeader(e headerExplainer) error {
	var p unstable.Parser
	p.Reset(f.data)
	for p.NextExpression() {
		node := p.Expression()
		key := node.Key()
		key.Next()
		if node.Kind == unstable.KeyValue || !key.IsLast() {
			continue
		}
		header := "[" + string(key.Node().Data) + "]"
		if node.Kind == unstable.ArrayTable {
			header = "[" + header + "]"
		}
		if explanation := e.ExplainHeader(header); explanation != "" {
			at := p.Shape(key.Node().Raw).Start
			return fmt.Errorf("%s:%d:%d: %s", f.name, at.Line, at.Column, explanation)
		}
	}
	return nil
}
