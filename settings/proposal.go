package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

// ParseProposal splits a settings proposal into the entries that can be owned
// one by one, in file order: each item of a list, and each other value.
func ParseProposal(name string, data []byte) ([]stamp.Entry, error) {
	doc, err := edit.File{Name: name, Format: edit.JSONC}.Read(data)
	if err != nil {
		return nil, err
	}
	entries, err := flatten(nil, doc)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return entries, nil
}

func flatten(path []string, value json.RawMessage) ([]stamp.Entry, error) {
	key := strings.Join(path, ".")
	isList := value[0] == '['
	switch {
	case key == "$schema":
		return nil, nil
	case key == "hooks":
		return nil, errors.New(`a proposal cannot have a "hooks" key; declare hooks in harness.toml`)
	case string(value) == "null":
		return nil, fmt.Errorf("%s is null; give it a value or leave it out", key)
	case key == "permissions" && value[0] != '{':
		return nil, errors.New(`permissions must be an object, as in {"deny": ["Bash(npm publish *)"]}`)
	case isPermissionList(path) && !isList:
		return nil, fmt.Errorf("%s must be a list of rules", key)
	case isList:
		return flattenList(path, value)
	case value[0] == '{':
		return flattenObject(path, value)
	}
	last := len(path) - 1
	return []stamp.Entry{{
		Kind: stamp.Member, Path: path[:last], Key: path[last], Value: value,
		Noun: stamp.NounSetting, Label: key + " = " + string(value),
	}}, nil
}

func flattenObject(path []string, object json.RawMessage) ([]stamp.Entry, error) {
	var entries []stamp.Entry
	dec := json.NewDecoder(bytes.NewReader(object))
	_, _ = dec.Token() // the opening brace
	for dec.More() {
		key, err := dec.Token()
		var value json.RawMessage
		if err := errors.Join(err, dec.Decode(&value)); err != nil {
			return nil, err
		}
		more, err := flatten(append(slices.Clip(path), fmt.Sprint(key)), value)
		if err != nil {
			return nil, err
		}
		entries = append(entries, more...)
	}
	return entries, nil
}

func flattenList(path []string, list json.RawMessage) ([]stamp.Entry, error) {
	var items []json.RawMessage
	if err := json.Unmarshal(list, &items); err != nil {
		return nil, err
	}
	var entries []stamp.Entry
	for _, item := range items {
		if string(item) == "null" {
			return nil, fmt.Errorf("%s contains null; remove it", strings.Join(path, "."))
		}
		e := stamp.Entry{
			Kind: stamp.Item, Path: path, Value: item,
			Noun: stamp.NounSetting, Label: strings.Join(path, ".") + " += " + string(item),
		}
		if isPermissionList(path) {
			e.Noun = stamp.RuleNoun(path[1])
			if item[0] != '"' || json.Unmarshal(item, &e.Label) != nil {
				return nil, fmt.Errorf("%s contains %s; write each permission rule as a string",
					strings.Join(path, "."), item)
			}
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func isPermissionList(path []string) bool {
	return len(path) == 2 && path[0] == "permissions" && slices.Contains([]string{"deny", "ask", "allow"}, path[1])
}

// Names reports whether name, as written in a config or a manifest, refers to the entry. See NamesOf.
func Names(name string, e stamp.Entry) bool { return slices.Contains(NamesOf(e), name) }

// NamesOf lists the names that refer to an entry: its label, its dotted key, and the dotted key of
// each object or list around it.
func NamesOf(e stamp.Entry) []string {
	key := strings.Join(append(slices.Clip(e.Path), e.Key), ".")
	names := []string{e.Label, key}
	for i, c := range key {
		if c == '.' {
			names = append(names, key[:i])
		}
	}
	return names
}
