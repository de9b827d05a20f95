// Package conf reads a frontend's config files and looks up values in them. It is lenient: a file or
// a value that is missing, or has the wrong type, reads as empty.
package conf

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

const maxSettings = 8 << 20

// Exists reports whether anything is at path, even a dangling symlink.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Read returns a settings file as JSON, or nil if it is absent or unreadable.
// Reporting a broken file is left to the plan that edits it, or to the frontend.
func Read(editor edit.File, path string) json.RawMessage {
	return ReadWithout(editor, path, stamp.Settings{})
}

// ReadWithout is Read of the file as it would be without our recorded entries.
func ReadWithout(editor edit.File, path string, ours stamp.Settings) json.RawMessage {
	data, err := safefs.ReadFile(path, maxSettings)
	if err != nil {
		return nil
	}
	if len(ours.Entries) > 0 {
		if result, err := editor.Merge(data, nil, ours); err == nil {
			data = result.Data
		}
	}
	doc, _ := editor.Read(data)
	return doc
}

// Recorded returns what the stamps of some roots say that we put into each
// settings file, by absolute path.
func Recorded(roots ...string) map[string]stamp.Settings {
	records := map[string]stamp.Settings{}
	for _, root := range roots {
		if st, err := stamp.Read(root); err == nil && st != nil {
			for _, s := range st.Settings {
				records[filepath.Join(root, s.Path)] = s
			}
		}
	}
	return records
}

// Member is a key of an object and its value.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Members returns the members of an object in order, and none of another value.
func Members(object json.RawMessage) []Member {
	dec := json.NewDecoder(bytes.NewReader(object))
	if open, _ := dec.Token(); open != json.Delim('{') {
		return nil
	}
	var members []Member
	for dec.More() {
		var m Member
		key, err := dec.Token()
		if err != nil || dec.Decode(&m.Value) != nil {
			break
		}
		m.Key, _ = key.(string)
		members = append(members, m)
	}
	return members
}

// Items returns the items of a list, and none of another value.
func Items(list json.RawMessage) []json.RawMessage {
	var items []json.RawMessage
	if json.Unmarshal(list, &items) != nil {
		return nil
	}
	return items
}

// Get returns the value at a path of keys, or nil.
func Get(value json.RawMessage, path ...string) json.RawMessage {
	for _, key := range path {
		var object map[string]json.RawMessage
		if json.Unmarshal(value, &object) != nil {
			return nil
		}
		value = object[key]
	}
	return value
}

// Text returns a value if it is a string, else "".
func Text(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return ""
	}
	return text
}
