package tomlfile

import (
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// largeSize is the size in bytes from which a file goes through readLarge.
const largeSize = 16 << 10

// origin says how a table came to be, which decides what may add to it.
type origin int

const (
	implied origin = iota // by a header for a table inside it
	headed
	dotted
	listed // the newest item of an array of tables
)

// openTable is a table that later lines may add to.
type openTable struct {
	origin origin
	values map[string]any
	inner  map[string]*openTable
}

func newTable(origin origin) *openTable {
	return &openTable{origin, map[string]any{}, map[string]*openTable{}}
}

// readLarge decodes a file in linear time. The TOML library takes quadratic time, because it looks for
// duplicates by comparing each key with all earlier ones. readLarge reports false for an invalid file,
// and the caller then asks the library for the error message.
func readLarge(data []byte) (map[string]any, bool) {
	root := newTable(headed)
	current := root
	var p unstable.Parser
	for p.Reset(data); p.NextExpression(); {
		node := p.Expression()
		if node.Kind != unstable.KeyValue {
			current = root.open(node)
		} else if !current.set(node) {
			return nil, false
		}
		if current == nil {
			return nil, false
		}
	}
	return root.values, p.Error() == nil
}

func keyParts(node *unstable.Node) (outer []string, last string) {
	for parts := node.Key(); parts.Next(); {
		outer = append(outer, string(parts.Node().Data))
	}
	return outer[:len(outer)-1], outer[len(outer)-1]
}

// enter returns the table called name, and makes it if need be. It is nil if another value has that name.
func (t *openTable) enter(name string, origin origin) *openTable {
	if _, taken := t.values[name]; !taken {
		t.inner[name] = newTable(origin)
		t.values[name] = t.inner[name].values
	}
	return t.inner[name]
}

// open returns the table that a header starts, or nil if it may not.
func (t *openTable) open(header *unstable.Node) *openTable {
	outer, name := keyParts(header)
	for _, part := range outer {
		t = t.enter(part, implied)
		if t == nil {
			return nil
		}
	}
	if header.Kind == unstable.ArrayTable {
		return t.appendTable(name)
	}
	t = t.enter(name, implied)
	if t == nil || t.origin != implied {
		return nil
	}
	t.origin = headed
	return t
}

func (t *openTable) appendTable(name string) *openTable {
	old, taken := t.values[name]
	if taken && (t.inner[name] == nil || t.inner[name].origin != listed) {
		return nil
	}
	items, _ := old.([]any)
	t.inner[name] = newTable(listed)
	t.values[name] = append(items, t.inner[name].values)
	return t.inner[name]
}

// set adds a key and its value, and reports whether it may.
func (t *openTable) set(pair *unstable.Node) (ok bool) {
	outer, name := keyParts(pair)
	for _, part := range outer {
		t = t.enter(part, dotted)
		if t == nil || t.origin != dotted {
			return false
		}
	}
	if _, taken := t.values[name]; taken {
		return false
	}
	t.values[name], ok = readValue(pair.Value())
	return ok
}

func readValue(node *unstable.Node) (any, bool) {
	switch node.Kind {
	case unstable.String:
		return string(node.Data), true
	case unstable.Array:
		items := []any{}
		for children := node.Children(); children.Next(); {
			item, ok := readValue(children.Node())
			if !ok {
				return nil, false
			}
			items = append(items, item)
		}
		return items, true
	case unstable.InlineTable:
		inline := newTable(headed)
		for pairs := node.Children(); pairs.Next(); {
			if !inline.set(pairs.Node()) {
				return nil, false
			}
		}
		return inline.values, true
	}
	// The library knows the many ways to write a number or a date.
	var line map[string]any
	err := toml.Unmarshal(slices.Concat([]byte("v = "), node.Data), &line)
	return line["v"], err == nil
}
