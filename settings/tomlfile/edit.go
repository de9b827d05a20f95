package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hookharness/harness/stamp/bom"
)

// Array edits one top-level array of tables in a valid file, and keeps every
// comment and every other byte.
type Array struct {
	Name string
	Data []byte
}

// errNoString means that an existing table cannot be edited. A new table can still be appended.
var errNoString = errors.New("must be a string in quotes")

// span is a range of bytes.
type span struct{ from, to int }

// table locates one [[table]]: its header, then each of its keys.
type table struct {
	parts []span
	keys  map[string]span
}

func (a *Array) tables() ([]table, error) {
	body := bom.Trim(a.Data)
	at := func(r unstable.Range) span {
		from := len(a.Data) - len(body) + int(r.Offset)
		return span{from, from + int(r.Length)}
	}
	var tables []table
	inside, atTop := false, true
	var p unstable.Parser
	for p.Reset(body); p.NextExpression(); {
		node := p.Expression()
		keys := node.Key()
		keys.Next()
		name, key := string(keys.Node().Data), at(keys.Node().Raw)
		switch {
		case node.Kind != unstable.KeyValue:
			atTop, inside = false, node.Kind == unstable.ArrayTable && name == a.Name && keys.IsLast()
			if inside {
				header := span{
					from: bytes.LastIndex(a.Data[:key.from], []byte("[[")),
					to:   key.to + bytes.Index(a.Data[key.to:], []byte("]]")) + len("]]"),
				}
				tables = append(tables, table{parts: []span{header}, keys: map[string]span{}})
			}
		case atTop && name == a.Name:
			return nil, fmt.Errorf("%s is written as a list; "+
				"rewrite it as [[%[1]s]] tables, or edit it by hand", a.Name)
		case inside:
			t, value := &tables[len(tables)-1], at(node.Value().Raw)
			if node.Value().Kind != unstable.String {
				return nil, fmt.Errorf("%s %w", name, errNoString)
			}
			t.parts, t.keys[name] = append(t.parts, span{key.from, value.to}), value
		}
	}
	return tables, p.Error()
}

// Append adds a table of strings, given as key, value, key, value. Empty
// values are left out.
func (a *Array) Append(pairs ...string) error {
	if _, err := a.tables(); err != nil && !errors.Is(err, errNoString) {
		return err
	}
	text := "[[" + a.Name + "]]\n"
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			text += pair[0] + " = " + quote(pair[1]) + "\n"
		}
	}
	switch {
	case len(a.Data) == 0 || bytes.HasSuffix(a.Data, []byte(a.lineEnd()+a.lineEnd())):
	// No blank line needs to be added before the table.
	case bytes.HasSuffix(a.Data, []byte("\n")):
		text = "\n" + text
	default:
		text = "\n\n" + text
	}
	a.splice(span{len(a.Data), len(a.Data)}, text)
	return nil
}

// Set sets a key of table i to a string.
func (a *Array) Set(i int, key, value string) error {
	tables, err := a.tables()
	if err != nil {
		return err
	}
	if old, ok := tables[i].keys[key]; ok {
		a.splice(old, quote(value))
		return nil
	}
	last := tables[i].parts[len(tables[i].parts)-1]
	line := a.line(last)
	text := string(a.Data[line.from:last.from]) + key + " = " + quote(value) + "\n"
	if a.Data[line.to-1] != '\n' {
		text = "\n" + text
	}
	a.splice(span{line.to, line.to}, text)
	return nil
}

// Remove takes out table i. A comment in it stays, on a line of its own.
func (a *Array) Remove(i int) error {
	tables, err := a.tables()
	if err != nil {
		return err
	}
	start := a.line(tables[i].parts[0]).from
	for _, part := range slices.Backward(tables[i].parts) {
		line := a.line(part)
		if comment := bytes.IndexByte(a.Data[part.to:line.to], '#'); comment >= 0 {
			line = span{part.from, part.to + comment}
		}
		a.splice(line, "")
	}
	// Also remove the blank line that separated the table from the text above.
	eol := []byte(a.lineEnd())
	blankBefore := bytes.HasSuffix(a.Data[:start], slices.Concat(eol, eol))
	blankAfter := start == len(a.Data) || bytes.HasPrefix(a.Data[start:], eol)
	if blankBefore && blankAfter {
		a.splice(span{start - len(eol), start}, "")
	}
	return nil
}

// line widens a span to its indentation and past its line end.
func (a *Array) line(s span) span {
	s.from = len(bytes.TrimRight(a.Data[:s.from], " \t"))
	if n := bytes.IndexByte(a.Data[s.to:], '\n'); n >= 0 {
		return span{s.from, s.to + n + 1}
	}
	return span{s.from, len(a.Data)}
}

func (a *Array) lineEnd() string {
	if bytes.Contains(a.Data, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func (a *Array) splice(s span, text string) {
	a.Data = slices.Concat(a.Data[:s.from], []byte(strings.ReplaceAll(text, "\n", a.lineEnd())), a.Data[s.to:])
}

func quote(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
