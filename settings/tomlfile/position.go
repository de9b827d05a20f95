package tomlfile

import (
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// offset is a byte offset in the file.
type offset uint32

// Position returns NAME:LINE:COLUMN of a key, or of the nearest key around it
// that the file spells out.
func (f *File) Position(key Key) string {
	if f.offsets == nil {
		f.index()
	}
	for ; len(key) > 0; key = key[:len(key)-1] {
		if at, ok := f.offsets[key.String()]; ok {
			line, _ := slices.BinarySearch(f.lineStarts, at+1)
			return fmt.Sprintf("%s:%d:%d", f.name, line, 1+at-f.lineStarts[line-1])
		}
	}
	return f.name + ":1:1"
}

// index finds the offset of each key. It runs only when a problem needs a position.
func (f *File) index() {
	f.offsets, f.lineStarts = map[string]offset{}, []offset{0}
	for i, c := range f.data {
		if c == '\n' {
			f.lineStarts = append(f.lineStarts, offset(i+1))
		}
	}
	lengths := map[string]int{} // of each array of tables, so far
	var table Key
	var p unstable.Parser
	for p.Reset(f.data); p.NextExpression(); {
		switch node := p.Expression(); node.Kind {
		case unstable.Table:
			table, _ = f.indexKey(nil, node, lengths)
		case unstable.ArrayTable:
			array, at := f.indexKey(nil, node, lengths)
			table = array.and(lengths[array.String()])
			lengths[array.String()]++
			f.note(table, at)
		case unstable.KeyValue:
			f.indexPair(table, node)
		}
	}
}

// indexKey notes each part of a dotted key, and returns the whole.
func (f *File) indexKey(key Key, node *unstable.Node, lengths map[string]int) (Key, offset) {
	var at offset
	for parts := node.Key(); parts.Next(); {
		if n := lengths[key.String()]; n > 0 {
			key = key.and(n - 1)
		}
		key, at = key.and(string(parts.Node().Data)), offset(parts.Node().Raw.Offset)
		f.note(key, at)
	}
	return key, at
}

func (f *File) indexPair(table Key, pair *unstable.Node) {
	key, _ := f.indexKey(table, pair, nil)
	f.indexValue(key, pair.Value())
}

func (f *File) indexValue(key Key, value *unstable.Node) {
	if value.Raw.Length > 0 {
		f.note(key, offset(value.Raw.Offset))
	}
	children := value.Children()
	for i := 0; children.Next(); i++ {
		if value.Kind == unstable.InlineTable {
			f.indexPair(key, children.Node())
		} else {
			f.indexValue(key.and(i), children.Node())
		}
	}
}

func (f *File) note(key Key, at offset) {
	if _, seen := f.offsets[key.String()]; !seen {
		f.offsets[key.String()] = at
	}
}
