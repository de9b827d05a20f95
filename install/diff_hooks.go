package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
)

// hookChanges tells how the plan changes the hooks of the bundle in a folder.
func (p *Plan) hookChanges(folder string) (changes []SettingChange) {
	change, ok := p.tableChange()
	if !ok {
		return nil
	}
	// A table that cannot be read has no hooks.
	found, _ := p.foundBytes(change)
	wanted, _ := wantedBytes(change)
	before, after := hookSettings(found, folder), hookSettings(wanted, folder)
	for _, name := range keysOfBoth(before, after) {
		add := func(action Action, detail string) {
			changes = append(changes, SettingChange{Action: action, Kind: "hook", Name: name, Detail: detail})
		}
		had, want := before[name], after[name]
		switch {
		case want == nil:
			add(Remove, "")
		case had == nil:
			var pairs []string
			for _, key := range slices.Sorted(maps.Keys(want)) {
				pairs = append(pairs, key+" = "+want[key])
			}
			add(Add, strings.Join(pairs, ", "))
		default:
			for _, key := range keysOfBoth(had, want) {
				if had[key] != want[key] {
					add(Update, fmt.Sprintf("%s %s -> %s", key, cmp.Or(had[key], "unset"), cmp.Or(want[key], "unset")))
				}
			}
		}
	}
	return changes
}

// hookSettings reads the hooks of one folder from a table: for each name, its dotted keys and their values.
func hookSettings(table []byte, folder string) map[string]map[string]string {
	var doc struct{ Hooks []json.RawMessage }
	if json.Unmarshal(table, &doc) != nil {
		return nil
	}
	all := map[string]map[string]string{}
	for _, row := range doc.Hooks {
		var h struct{ Name, Dir string }
		if json.Unmarshal(row, &h) != nil || h.Dir != folder {
			continue
		}
		if hooks.IsPolicyName(h.Name) {
			continue // policies are compared one by one
		}
		values := map[string]string{}
		flatten(values, "", row)
		// These keys identify the hook and its version. They are not settings.
		for _, key := range []string{"name", "dir", "handler.plugin", "handler.revision"} {
			delete(values, key)
		}
		all[h.Name] = values
	}
	return all
}

// flatten puts each value that is not an object under its dotted key, as JSON on one line.
func flatten(into map[string]string, key string, value json.RawMessage) {
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &object) != nil {
		var line bytes.Buffer
		_ = json.Compact(&line, value) // it is part of valid JSON
		into[key] = line.String()
		return
	}
	for name, inner := range object {
		flatten(into, strings.TrimPrefix(key+"."+name, "."), inner)
	}
}

// keysOfBoth returns the keys of two maps, sorted and without repeats.
func keysOfBoth[A, B any](a map[string]A, b map[string]B) []string {
	keys := slices.AppendSeq(make([]string, 0, len(a)), maps.Keys(a))
	for key := range b {
		if _, inBoth := a[key]; !inBoth {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
