package tomlfile

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/hookharness/harness/settings/suggest"
)

// CheckTable checks a table that was decoded into a map against the struct that shape points to, by
// its JSON tags. Unknown keys and values of the wrong type are removed from the table and recorded as
// problems.
func (f *File) CheckTable(key Key, table map[string]any, shape any) {
	f.check(key, table, reflect.TypeOf(shape).Elem(), "json")
}

// LeftOut reports whether the value at key was removed because of a problem that is already recorded.
func (f *File) LeftOut(key Key) bool { return f.removed[key.String()] }

// check reports whether a value fits a type. It removes the keys that do not fit from any table inside
// the value.
func (f *File) check(key Key, value any, t reflect.Type, tag string) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if wanted, ok := fits(value, t); !ok {
		hint := ""
		if _, dotted := value.(map[string]any); dotted && len(key) > 1 {
			hint = "; put a key that contains a dot in quotes"
		}
		if is[map[string]any](value) && len(key) == 1 && t.Kind() == reflect.Slice {
			hint = fmt.Sprintf("; write [[%s]], with double brackets", key)
		}
		f.Problem(key, "%s must be %s%s", key, wanted, hint)
		return false
	}
	ok := true
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			ok = f.check(key.and(i), item, element(t), tag) && ok
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			field, known := f.member(key, name, value[name], t, tag)
			if !known || !f.check(key.and(name), value[name], field, tag) {
				delete(value, name)
				f.removed[key.and(name).String()] = true
			}
		}
	}
	return ok
}

// element returns the type of what a list or map holds. An untyped value holds untyped values.
func element(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Interface {
		return t
	}
	return t.Elem()
}

// member returns the type of a table's key.
func (f *File) member(key Key, name string, value any, t reflect.Type, tag string) (reflect.Type, bool) {
	if t.Kind() != reflect.Struct {
		wanted, ok := fits(value, element(t))
		if !ok && f.belongsAtTop(key.and(name)) {
			f.Problem(key.and(name), "%s must be %s; %s", key.and(name), wanted, moveToTop)
			return nil, false
		}
		return element(t), true
	}
	var known []string
	for field := range t.Fields() {
		fieldName, _, _ := strings.Cut(field.Tag.Get(tag), ",")
		if fieldName == "" || fieldName == "-" {
			continue
		}
		if fieldName == name {
			return field.Type, true
		}
		known = append(known, fieldName)
	}
	hint := suggest.Hint(name, known)
	if f.belongsAtTop(key.and(name)) {
		hint = moveToTop
	}
	f.Problem(key.and(name), "unknown key %q; %s", key.and(name).String(), hint)
	return nil, false
}

const moveToTop = "if you mean the top-level key of that name, move this line above the first [table]"

// belongsAtTop reports whether a key inside a table has the name of a top-level key. In TOML,
// a line that is added to the end of a file becomes part of its last table.
func (f *File) belongsAtTop(key Key) bool {
	if len(key) < 2 || f.top == nil {
		return false
	}
	name, _ := key[len(key)-1].(string)
	return slices.Contains(plainKeys(f.top), name)
}

// plainKeys returns the keys of a struct whose values are neither tables nor lists of tables.
func plainKeys(t reflect.Type) (keys []string) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for field := range t.Fields() {
		holds := field.Type
		for holds.Kind() == reflect.Pointer || holds.Kind() == reflect.Slice {
			holds = holds.Elem()
		}
		name, _, _ := strings.Cut(field.Tag.Get("koanf"), ",")
		if name != "" && holds.Kind() != reflect.Struct && holds.Kind() != reflect.Map {
			keys = append(keys, name)
		}
	}
	return keys
}

func fits(value any, t reflect.Type) (wanted string, ok bool) {
	switch t.Kind() {
	case reflect.String:
		return "a string in quotes", is[string](value)
	case reflect.Bool:
		return "true or false", is[bool](value)
	case reflect.Int, reflect.Int64:
		return "a whole number", is[int64](value)
	case reflect.Float64:
		n, isFloat := value.(float64)
		isFinite := isFloat && !math.IsNaN(n) && !math.IsInf(n, 0)
		return "a finite number", isFinite || is[int64](value)
	case reflect.Slice:
		return "a list in [brackets]", is[[]any](value)
	case reflect.Map, reflect.Struct:
		return "a table", is[map[string]any](value)
	}
	// Values end up in JSON, which has no nan or inf.
	if is[float64](value) {
		return fits(value, reflect.TypeFor[float64]())
	}
	return "", true
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func (k Key) and(part any) Key { return append(slices.Clip(k), part) }

// String spells the key as people do, as in hook[0].name or rules."stage.all".
func (k Key) String() string {
	var b strings.Builder
	for _, part := range k {
		name, isName := part.(string)
		switch {
		case !isName:
			fmt.Fprintf(&b, "[%d]", part)
		case name == "" || strings.ContainsFunc(name, needsQuotes):
			fmt.Fprintf(&b, ".%q", name)
		default:
			fmt.Fprintf(&b, ".%s", name)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

func needsQuotes(r rune) bool {
	return r != '-' && r != '_' && !unicode.In(r, unicode.Letter, unicode.Digit)
}
