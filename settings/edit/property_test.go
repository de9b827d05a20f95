package edit_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

// TestMain seeds the properties. Flags on the command line still win.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "150", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// forEachFormat checks a property on generated files, the absent one included.
func forEachFormat(t *testing.T, property func(t *rapid.T, f edit.File, data []byte)) {
	for format, name := range []string{edit.JSON: "JSON", edit.JSONC: "JSONC", edit.YAML: "YAML", edit.Lines: "Lines"} {
		f := file(edit.Format(format))
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			var data []byte
			switch {
			case rapid.IntRange(0, 19).Draw(t, "absent") == 19:
			case f.Format == edit.Lines:
				data = drawText(t, f.Format, rapid.SliceOf(rapid.SampledFrom([]any{"u", "", "# c", "deny"})).Draw(t, "lines"))
			default:
				data = drawText(t, f.Format, drawSettings(t))
			}
			t.Logf("file: %q", data)
			property(t, f, data)
		}))
	}
}

func TestUninstallUndoesAnyUpgrades(t *testing.T) {
	forEachFormat(t, func(t *rapid.T, f edit.File, data []byte) {
		r := edit.Result{Data: data}
		for range rapid.IntRange(1, 3).Draw(t, "installs") {
			r = merge(t, f, r.Data, drawWant(t, f.Format), r.Record)
			t.Logf("installed: %q", r.Data)
		}
		sameBytes(t, "uninstall", merge(t, f, r.Data, nil, r.Record).Data, data)
	})
}

func TestInterruptedApplyConverges(t *testing.T) {
	forEachFormat(t, func(t *rapid.T, f edit.File, data []byte) {
		before := merge(t, f, data, pick(t, drawWant(t, f.Format), nil), stamp.Settings{})
		after := merge(t, f, before.Data, pick(t, drawWant(t, f.Format), nil), before.Record)
		want := pick(t, drawWant(t, f.Format), nil)
		for _, state := range [][]byte{before.Data, after.Data} {
			r := merge(t, f, state, want, edit.Union(before.Record, after.Record))
			if len(r.Record.Entries) != len(want) {
				t.Fatalf("from %q, only %d of %d entries are known as ours", state, len(r.Record.Entries), len(want))
			}
			sameBytes(t, "uninstall", merge(t, f, r.Data, nil, r.Record).Data, data)
		}
	})
}

func TestUserValuesSurvive(t *testing.T) {
	forEachFormat(t, func(t *rapid.T, f edit.File, data []byte) {
		r, theirs := edit.Result{Data: data}, load(t, f.Format, data)
		for i := range rapid.IntRange(1, 8).Draw(t, "steps") {
			switch pick(t, "install", "edit", "rewrite", "uninstall") {
			case "install":
				want := drawWant(t, f.Format)
				r = merge(t, f, r.Data, want, r.Record)
				checkHolds(t, load(t, f.Format, r.Data), want)
			case "edit":
				path, name := pick(t, "top", "rules.list", "hooks.Stop", "rules.new"), fmt.Sprint("u", i)
				if f.Format == edit.Lines {
					path = ""
				}
				theirs = appendAt(theirs, split(path), name)
				r.Data = drawText(t, f.Format, appendAt(load(t, f.Format, r.Data), split(path), name))
			case "rewrite":
				r.Data = drawText(t, f.Format, load(t, f.Format, r.Data))
			case "uninstall":
				if r = merge(t, f, r.Data, nil, r.Record); bytes.Contains(r.Data, []byte("ours")) {
					t.Fatalf("uninstall left %q", r.Data)
				}
			}
			if diff := cmp.Diff(meaning(theirs), meaning(load(t, f.Format, r.Data))); diff != "" {
				t.Fatalf("the user's values changed in %q:\n%s", r.Data, diff)
			}
		}
	})
}

// load reads a file as a frontend would, without the code under test.
func load(t tester, format edit.Format, data []byte) any {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	switch {
	case format == edit.Lines:
		lines := []any{}
		for line := range strings.Lines(string(data)) {
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
		return lines
	case format == edit.YAML || len(data) == 0:
		v := map[string]any{}
		if err := yaml.Unmarshal(data, &v); err != nil {
			t.Fatalf("%v in %q", err, data)
		}
		if v == nil {
			return map[string]any{}
		}
		data = encode(t, v)
	case format == edit.JSONC:
		standard, err := hujson.Standardize(slices.Concat(data, []byte("\n")))
		if err != nil {
			t.Fatalf("%v in %q", err, data)
		}
		data = standard
	}
	return decode[any](t, data)
}

func appendAt(v any, path []string, item any) any {
	if len(path) == 0 {
		list, _ := v.([]any)
		return append(slices.Clip(list), item)
	}
	m, _ := v.(map[string]any)
	if m == nil {
		m = map[string]any{}
	}
	m[path[0]] = appendAt(m[path[0]], path[1:], item)
	return m
}

func checkHolds(t tester, doc any, want []stamp.Entry) {
	for _, e := range want {
		v, value := doc, decode[any](t, e.Value)
		for _, key := range e.Path {
			v = v.(map[string]any)[key]
		}
		switch e.Kind {
		case stamp.Member:
			v = []any{v.(map[string]any)[e.Key]}
		case stamp.Handler:
			value = map[string]any{"hooks": []any{value}}
		}
		if !slices.ContainsFunc(v.([]any), func(item any) bool { return cmp.Equal(item, value) }) {
			t.Fatalf("%v lacks %s", doc, e.Value)
		}
	}
}

// meaning returns what v says without our entries, with empty containers left
// out and shorthands folded.
func meaning(v any) any {
	switch v := v.(type) {
	case []any:
		items := slices.DeleteFunc(slices.Clone(v), func(item any) bool { return strings.Contains(fmt.Sprint(item), "ours") })
		if len(items) == 0 {
			return nil
		}
		return items
	case map[string]any:
		members := map[string]any{}
		for key, value := range v {
			if value = meaning(value); value != nil && !strings.Contains(key, "ours") {
				members[key] = value
			}
		}
		if len(members) == 0 || len(members) == 1 && members["*"] != nil {
			return members["*"]
		}
		return members
	}
	return v
}
