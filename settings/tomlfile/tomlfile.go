// Package tomlfile reads the TOML files that people write, such as configs and manifests. It rejects
// unknown keys and wrong types, and gives the line and column of each problem.
package tomlfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/hashicorp/go-multierror"
	koanftoml "github.com/knadh/koanf/parsers/toml/v2"
	"github.com/knadh/koanf/providers/rawbytes"
	"github.com/knadh/koanf/v2"
	"github.com/pelletier/go-toml/v2"

	"github.com/hookharness/harness/settings/internal/diagnose"
	"github.com/hookharness/harness/stamp/bom"
)

// MaxSize is the size in bytes of the largest file that should be decoded.
const MaxSize = 8 << 20

// delimiter joins the parts of a key for koanf. It cannot be a dot, which rule ids and paths have in them.
const delimiter = "\x00"

// File is a parsed file that collects the problems found in it.
type File struct {
	name    string
	data    []byte
	offsets map[string]offset
	// lineStarts has the offset of each line, once offsets is filled.
	lineStarts []offset
	problems   *multierror.Error
	// removed holds the keys whose values did not fit.
	removed map[string]bool
	// top is the type that Decode fills in, or nil.
	top reflect.Type
	// values has what Decode has read.
	values *koanf.Koanf
}

// Key is the path to a value: a string for each key, and an int for each position in an array.
type Key []any

// Decode parses data into a struct with koanf tags. The error is for a file
// that does not parse. Unknown keys and wrong types are left out and become
// problems, so that the caller can add its own and report all at once.
//
// If into has a method ExplainHeader(header string) string, it is asked about each top-level
// table, such as "[[rules]]". An answer other than "" rejects the table, and is the message.
func Decode(name string, data []byte, into any) (*File, error) {
	if bom.IsWide(data) {
		return nil, fmt.Errorf("%s:1:1: the file is UTF-16; save it as UTF-8", name)
	}
	f := &File{name: name, data: bom.Trim(data), removed: map[string]bool{}}
	f.values = koanf.New(delimiter)
	if len(f.data) == 0 {
		return f, nil
	}
	f.top = reflect.TypeOf(into).Elem()
	explainer, explains := into.(headerExplainer)
	parser := checkingParser{koanftoml.Parser(), func(values map[string]any) {
		if explains {
			f.rejectWrongTables(values, explainer)
		}
		f.check(nil, values, f.top, "koanf")
	}}
	if err := f.values.Load(rawbytes.Provider(f.data), parser); err != nil {
		if explains {
			return nil, cmp.Or(f.wrongHeader(explainer), f.syntaxError(err))
		}
		return nil, f.syntaxError(err)
	}
	if err := f.values.Unmarshal("", into); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

// DecodeOver decodes the values of a decoded file laid over those of another,
// key by key. The top-level keys in own are taken from this file alone.
func (f *File) DecodeOver(base *File, own []string, into any) error {
	layers := base.values.Copy()
	for _, key := range own {
		layers.Delete(key)
	}
	if err := layers.Merge(f.values.Copy()); err != nil {
		return err
	}
	return layers.Unmarshal("", into)
}

// Keys lists the top-level keys of a decoded file, sorted.
func (f *File) Keys() []string { return f.values.MapKeys("") }

// Has reports whether a decoded file sets a key, given part by part.
func (f *File) Has(key ...string) bool { return f.values.Exists(strings.Join(key, delimiter)) }

// DecodeTrusted parses a file that is embedded in the program, by its toml tags. It checks nothing,
// and so is much faster than Decode. A test must show that Decode gives the same result.
func DecodeTrusted(name string, data []byte, into any) (*File, error) {
	return &File{name: name, data: data}, toml.Unmarshal(data, into)
}

// checkingParser checks the values before koanf sees them, because koanf silently converts wrong
// types.
type checkingParser struct {
	koanf.Parser
	check func(map[string]any)
}

func (p checkingParser) Unmarshal(data []byte) (map[string]any, error) {
	if len(data) >= largeSize {
		if values, ok := readLarge(data); ok {
			p.check(values)
			return values, nil
		}
	}
	values, err := p.Parser.Unmarshal(data)
	if err == nil {
		p.check(values)
	}
	return values, err
}

func (f *File) syntaxError(err error) error {
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	var decode *toml.DecodeError
	if !errors.As(err, &decode) {
		return fmt.Errorf("%s: %s; correct the file", f.name, cause)
	}
	line, column := decode.Position()
	d := f.diagnose(line, column, cause)
	return fmt.Errorf("%s:%d:%d: %s; %s", f.name, line, column, d.Cause, d.Next)
}

// diagnose explains a syntax error. It falls back on cause, the parser's own message.
func (f *File) diagnose(line, column int, cause string) diagnose.Diagnosis {
	if d, ok := diagnose.LineEnds(f.data); ok {
		return d
	}
	lines := bytes.SplitN(f.data, []byte("\n"), line+1)
	if line <= len(lines) && column <= len(lines[line-1]) {
		if d, ok := diagnose.At(lines[line-1][column-1:]); ok {
			return d
		}
	}
	return diagnose.Diagnosis{Cause: cause, Next: "correct the TOML there"}
}

// Problem records a problem with the value at key. It does nothing if that value was left out, so that
// a value of the wrong type is not also reported as missing.
func (f *File) Problem(key Key, format string, args ...any) {
	if f.removed[key.String()] {
		return
	}
	f.problems = multierror.Append(f.problems, fmt.Errorf("%s: %s", f.Position(key), fmt.Sprintf(format, args...)))
}

// Err returns all problems so far, one a line, or nil.
func (f *File) Err() error {
	return Join(f.problems.ErrorOrNil())
}

// Join returns the errors that are not nil as one, a line each, or nil.
func Join(errs ...error) error {
	all := multierror.Append(nil, errs...)
	all.ErrorFormat = func(errs []error) string { return errors.Join(errs...).Error() }
	return all.ErrorOrNil()
}
