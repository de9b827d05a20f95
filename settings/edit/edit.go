// Package edit keeps our entries in settings files that belong to the user.
// It does no I/O, and changes no bytes but those of our own entries.
package edit

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hookharness/harness/settings/internal/syntax"
	"github.com/hookharness/harness/stamp"
)

// Format is the syntax of a file.
type Format int

// The formats.
const (
	// JSON is strict: a comment or a trailing comma is an error.
	JSON Format = iota
	// JSONC is JSON with comments and trailing commas.
	JSONC
	// YAML is a single YAML document.
	YAML
	// Lines is plain text, taken as a list of strings. Its entries are items
	// with an empty path.
	Lines
)

func (f Format) syntax() syntax.Syntax {
	switch f {
	case YAML:
		return syntax.YAML{}
	case Lines:
		return syntax.Lines{}
	}
	return syntax.JSON{Lenient: f == JSONC}
}

// File describes a settings file. Each of its functions may be nil.
type File struct {
	// Name is what errors call the file.
	Name   string
	Format Format
	// Seed is the text that a file which does not exist starts from. New
	// entries follow its layout, so a seed on one line gives a file on one line.
	Seed string
	// Shorthand reports whether a string at a container's path means {"*": string}.
	Shorthand func(path []string) bool
	// IsDeny reports whether an item, or a member's value, is a deny rule.
	IsDeny func(value json.RawMessage) bool
	// AsItem converts a member into the equivalent list item, for a frontend that accepts a setting in
	// either form. In a file that has the list, an entry is recognised in both forms and is added as an
	// item. The record always holds the entry as it was given.
	AsItem func(member stamp.Entry) (item stamp.Entry, ok bool)
	// IsOurs recognises our handlers by their command, with or without a record.
	IsOurs func(command string) bool
	// Check returns an error if the file has a value that would make the frontend ignore all of it. Its
	// argument is the result of Read.
	Check func(doc json.RawMessage) error
}

// ErrUnfamiliar is wrapped by an error of Check about a name that a newer frontend may accept.
var ErrUnfamiliar = errors.New("unless a newer version has added that name")

// Result is a file after a merge.
type Result struct {
	// Data is the new content, or nil if the file should not exist.
	Data []byte
	// Record is what the next merge needs to know of this one.
	Record stamp.Settings
	// Changes has each wanted entry once, in order, and then each entry of
	// ours that was in the file and is no longer wanted.
	Changes []Change
}

// Change says what a merge did about one entry.
type Change struct {
	Entry  stamp.Entry
	Action Action
}

// Action is what a merge did with an entry.
type Action string

// The actions.
const (
	// Keep is for an entry of ours that is in place.
	Keep Action = "keep"
	// Add is for a new entry.
	Add Action = "add"
	// Restore is for a recorded entry that was gone or changed: drift.
	Restore Action = "restore"
	// Update is for an entry of ours whose wanted value or position changed.
	Update Action = "update"
	// Remove is for an entry of ours that is no longer wanted.
	Remove Action = "remove"
	// Theirs is for an entry that the user already had. It is not recorded,
	// and so survives an uninstall.
	Theirs Action = "theirs"
	// Yield is for a key at which the user has another value, which stays.
	Yield Action = "yield"
)

// Read returns the document as standard JSON with its keys in file order: {}
// if it is blank, and a list of strings for Lines. YAML's aliases and merge
// keys are resolved.
func (f File) Read(data []byte) (json.RawMessage, error) {
	doc, err := f.parse(data)
	if err != nil {
		return nil, f.named(err)
	}
	return doc.Root.JSON(), nil
}

// Merge edits data so that it holds the entries in want, and no other entries of ours. data is nil if
// the file does not exist. The same call installs, upgrades and repairs, and it uninstalls if want is
// empty. had is the Record of the previous merge; invalid parts of it are ignored.
//
// An error in the file reads "NAME:LINE:COLUMN: cause; next step".
func (f File) Merge(data []byte, want []stamp.Entry, had stamp.Settings) (Result, error) {
	wanted, err := f.parseWanted(want)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", f.Name, err)
	}
	if data == nil {
		data, had.Created, had.Containers = []byte(f.Seed), true, nil
	}
	doc, err := f.parse(data)
	if err != nil {
		return Result{}, f.named(err)
	}
	m := newMerger(f, doc, wanted, had)
	if err := m.run(); err != nil {
		return Result{}, f.named(err)
	}
	return m.result(had), nil
}

func (f File) named(err error) error { return fmt.Errorf("%s:%w", f.Name, err) }

func (f File) parse(data []byte) (*syntax.Document, error) {
	doc, err := syntax.Parse(f.Format.syntax(), data)
	if err == nil && f.Format != Lines && doc.Root.Kind != syntax.Object {
		cause := fmt.Sprintf("the top level is %s, not an object", doc.Root.Kind)
		return nil, doc.Error(doc.Root, cause, "make it one, or empty the file")
	}
	return doc, err
}
