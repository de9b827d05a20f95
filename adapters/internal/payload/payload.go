// Package payload reads the JSON that a frontend sends. An event may be 32 MiB
// and is read before every tool call, so it is validated once and then cut
// into pieces that share its bytes.
package payload

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp/bom"
)

// MaxItems bounds the members of one object or list, and the files of one
// call. It keeps the memory that an event costs in proportion to its size.
const MaxItems = 1 << 16

// Reader takes typed values out of an event. A value that is absent or null reads as the zero value.
// So does a value of the wrong type, which also sets Err.
type Reader struct {
	// Err is the first error that occurred.
	Err error
}

// Fail records an error, unless there is one already.
func (r *Reader) Fail(format string, args ...any) {
	if r.Err == nil {
		r.Err = fmt.Errorf(format, args...)
	}
}

// Open validates an event and returns its members. The result is never nil.
func (r *Reader) Open(data []byte) hooks.Object {
	text := bytes.Trim(bom.Trim(data), space)
	switch {
	case len(data) > hooks.MaxEvent:
		r.Fail("the event is larger than %d MiB", hooks.MaxEvent>>20)
	case len(text) == 0:
		r.Fail("the event is empty")
	case !json.Valid(text):
		r.Fail("the event is not JSON: %s", syntaxError(text))
	case text[0] != '{':
		r.Fail("the event is not a JSON object")
	default:
		return r.AsObject(text, "the event")
	}
	return hooks.Object{}
}

func syntaxError(text []byte) string {
	err := json.Unmarshal(text, &struct{}{})
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Sprintf("%v at byte %d", err, syntax.Offset)
	}
	return fmt.Sprint(err)
}

// Sniff finds the first short string under key in text that may not be JSON.
func Sniff(data []byte, key string) string {
	_, rest, _ := bytes.Cut(data, []byte(`"`+key+`"`))
	rest, opened := bytes.CutPrefix(bytes.TrimLeft(rest, ":"+space), []byte(`"`))
	value, _, closed := bytes.Cut(rest[:min(len(rest), 64)], []byte(`"`))
	if !opened || !closed {
		return ""
	}
	return string(value)
}

// Has reports whether key has a value other than null.
func Has(o hooks.Object, key string) bool { return !absent(o[key]) }

func absent(raw []byte) bool { return len(raw) == 0 || raw[0] == 'n' }

// is reports whether raw starts with the byte that opens the wanted type.
func (r *Reader) is(raw []byte, opener byte, name, want string) bool {
	if !absent(raw) && raw[0] != opener {
		r.Fail("%s is not %s", name, want)
	}
	return !absent(raw) && raw[0] == opener
}

// String returns the string under key.
func (r *Reader) String(o hooks.Object, key string) string { return r.asString(o[key], key) }

// asString decodes a string. Bytes that are not UTF-8 become U+FFFD.
func (r *Reader) asString(raw []byte, name string) string {
	if !r.is(raw, '"', name, "a string") {
		return ""
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return strings.ToValidUTF8(string(raw[1:len(raw)-1]), "\uFFFD")
	}
	var s string
	if err := json.Unmarshal(raw, &s); err != nil {
		r.Fail("%s: %w", name, err)
	}
	return s
}

// Object returns the object under key. The result is never nil.
func (r *Reader) Object(o hooks.Object, key string) hooks.Object { return r.AsObject(o[key], key) }

// AsObject splits valid JSON into its members. The result is never nil.
func (r *Reader) AsObject(raw []byte, name string) hooks.Object {
	o := hooks.Object{}
	if r.is(raw, '{', name, "an object") {
		parts := r.split(raw, name, 2*MaxItems)
		for i := 0; i+1 < len(parts); i += 2 {
			o[r.asString(parts[i], name)] = parts[i+1]
		}
	}
	return o
}

// List returns the items of the list under key.
func (r *Reader) List(o hooks.Object, key string) [][]byte {
	if !r.is(o[key], '[', key, "a list") {
		return nil
	}
	return r.split(o[key], key, MaxItems)
}

// Strings returns the list of strings under key.
func (r *Reader) Strings(o hooks.Object, key string) []string {
	var list []string
	for _, item := range r.List(o, key) {
		list = append(list, r.asString(item, "an item of "+key))
	}
	return list
}

// StringMap returns the object of strings under key, or nil if it is empty.
func (r *Reader) StringMap(o hooks.Object, key string) map[string]string {
	members := r.Object(o, key)
	if len(members) == 0 {
		return nil
	}
	values := make(map[string]string, len(members))
	for name, raw := range members {
		values[name] = r.asString(raw, "a value of "+key)
	}
	return values
}

const space = " \t\r\n"

// split returns the values inside a valid list, or the keys and values inside
// a valid object in turn.
func (r *Reader) split(raw []byte, name string, limit int) [][]byte {
	var parts [][]byte
	rest := raw[1 : len(raw)-1]
	for {
		rest = bytes.TrimLeft(rest, ",:"+space)
		if len(rest) == 0 {
			return parts
		}
		if len(parts) == limit {
			r.Fail("%s has more than %d items", name, MaxItems)
			return nil
		}
		n := valueLen(rest)
		parts, rest = append(parts, rest[:n:n]), rest[n:]
	}
}

// valueLen measures the valid JSON value at the start of b.
func valueLen(b []byte) int {
	depth := 0
	for i := 0; i < len(b); i++ {
		switch b[i] {
		case '"':
			for i++; i < len(b) && b[i] != '"'; i++ {
				if b[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ',', ':', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return i
			}
		}
	}
	return len(b)
}
