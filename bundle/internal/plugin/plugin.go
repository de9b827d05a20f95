// Package plugin reads Claude Code's plugins and marketplaces, as their authors publish them.
package plugin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle/handlers"
	"github.com/hookharness/harness/settings/edit"
)

// The default paths in a plugin.
const (
	ManifestPath = ".claude-plugin/plugin.json"
	HooksPath    = "hooks/hooks.json"
	ServersPath  = ".mcp.json"
)

// Files is the content of a plugin.
type Files struct {
	// Paths lists all files, in byte order.
	Paths []string
	Read  func(path string) ([]byte, error)
	// At names a file in a message.
	At func(path string) string
}

func (f Files) has(name string) bool {
	_, found := slices.BinarySearch(f.Paths, name)
	return found
}

// below lists the files in a folder and its sub-folders.
func (f Files) below(dir string) []string {
	if dir == "." {
		return f.Paths
	}
	from, _ := slices.BinarySearch(f.Paths, dir+"/")
	to, _ := slices.BinarySearch(f.Paths, dir+"0") // "0" follows "/"
	return f.Paths[from:to]
}

// Plugin is what a plugin declares.
type Plugin struct {
	// Name is the marketplace's name for the plugin. Prefix starts the names of its skills, commands and
	// agents, as in "Prefix:review". The two differ if the manifest has another name.
	Name, Prefix string
	Version      string
	// Entry is the plugin's entry for a marketplace, without the "source" key.
	Entry Entry

	Handlers []handlers.Handler
	Servers  []Server
	Pages    []Page
	Options  map[string]Option
	// Extras names the parts that only Claude Code has a use for, as in "output styles".
	Extras []string
	// Modules lists the code files that Claude Code loads as hooks.
	Modules []string
	// Dependencies names the plugins that it needs.
	Dependencies []string
	// Faults lists the handlers that Claude Code could not read either.
	Faults []handlers.Fault
}

// Option is a value that the user can set.
type Option struct {
	// Type is "string", "number", "boolean", "directory" or "file".
	Type                string
	Sensitive, Multiple bool
	Required            bool
}

// reader holds a plugin while it is read.
type reader struct {
	*Plugin
	files Files
	// declarations are the manifest and the marketplace's entry. Both apply.
	declarations []declaration
	problems     []error
}

type declaration struct {
	Entry
	where string
}

// Read reads a plugin. The entry is nil if it comes from no marketplace, and
// folder is its name if nothing gives it one.
func Read(files Files, entry Entry, folder string) (*Plugin, error) {
	r := reader{Plugin: &Plugin{}, files: files}
	var manifest Entry
	if files.has(ManifestPath) && !r.readJSON(ManifestPath, &manifest) {
		return nil, errors.Join(r.problems...)
	}
	r.declarations = []declaration{{manifest, files.At(ManifestPath)}, {entry, "its marketplace entry"}}
	r.Name = cmp.Or(entry.Text("name"), manifest.Text("name"), folder)
	r.Prefix = cmp.Or(manifest.Text("name"), r.Name)
	r.Version = cmp.Or(manifest.Text("version"), entry.Text("version"))
	r.Entry = entry.With("name", r.Name)

	r.readHooks()
	r.readServers()
	r.findPages()
	r.readOptions()
	r.findExtras()
	return r.Plugin, errors.Join(r.problems...)
}

// decode reads JSON as people save it, and gives the position of a syntax error.
func decode(name string, data []byte, into any) error {
	data, err := edit.File{Name: name, Format: edit.JSON}.Read(data)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %s is not in the format that Claude Code expects; correct it",
			name, cmp.Or(wrong.Field, "the file"))
	}
	return err
}

func (r *reader) readJSON(name string, into any) bool {
	data, err := r.files.Read(name)
	if err == nil {
		err = decode(r.files.At(name), data, into)
	}
	if err != nil {
		r.problems = append(r.problems, err)
	}
	return err == nil
}

// declared returns the values of a key in the manifest and the marketplace entry. Each is either a
// path in the plugin or an inline object.
func (r *reader) declared(key string) (paths []string, inline []declaration) {
	for _, d := range r.declarations {
		var items []json.RawMessage
		if value, given := d.Entry[key]; given && json.Unmarshal(value, &items) != nil {
			items = []json.RawMessage{value}
		}
		for _, item := range items {
			var name string
			var object Entry
			switch {
			case json.Unmarshal(item, &object) == nil:
				inline = append(inline, declaration{object, d.where})
			case json.Unmarshal(item, &name) == nil && fs.ValidPath(path.Clean(name)):
				paths = append(paths, path.Clean(name))
			default:
				r.problems = append(r.problems, fmt.Errorf(
					`%s: %s has %s, which is not a path inside the plugin; write it as in "./%[2]s"`,
					d.where, key, item))
			}
		}
	}
	return paths, inline
}

// objects returns the JSON objects for a key such as "hooks": those in the usual file and the declared
// files, and those declared inline.
func (r *reader) objects(key, usual string) (inFiles, inline []declaration) {
	paths, inline := r.declared(key)
	for _, name := range unique(append([]string{usual}, paths...)) {
		var object Entry
		switch {
		case path.Ext(name) != ".json":
			r.Extras = append(r.Extras, key+" in "+name)
		case r.files.has(name) && r.readJSON(name, &object):
			inFiles = append(inFiles, declaration{object, name})
		case !r.files.has(name) && name != usual:
			const reason = "the plugin names this file, but does not have it"
			r.Faults = append(r.Faults, handlers.Fault{Place: name, Reason: reason})
		}
	}
	return inFiles, inline
}

func (r *reader) readHooks() {
	inFiles, inline := r.objects("hooks", HooksPath)
	for _, file := range inFiles {
		var modules []string
		_ = json.Unmarshal(file.Entry["modules"], &modules) // most have none
		for _, module := range modules {
			r.Modules = append(r.Modules, path.Join(path.Dir(file.where), module))
		}
		var events Entry
		if json.Unmarshal(file.Entry["hooks"], &events) != nil && modules == nil {
			r.Faults = append(r.Faults, handlers.Fault{Place: file.where, Reason: `it has no "hooks" object`})
		}
		r.addHandlers(file.where, events)
	}
	for _, object := range inline {
		r.addHandlers(object.where, object.unwrap("hooks"))
	}
}

func (r *reader) addHandlers(where string, events Entry) {
	found, faults := handlers.Read(where+": hooks", events)
	r.Handlers, r.Faults = append(r.Handlers, found...), append(r.Faults, faults...)
}

// unwrap returns the object at key, or e itself if the author left that wrapper out.
func (e Entry) unwrap(key string) Entry {
	var inner Entry
	if json.Unmarshal(e[key], &inner) != nil {
		return e
	}
	return inner
}

func (r *reader) readOptions() {
	r.Options = map[string]Option{}
	for _, d := range r.declarations {
		var options map[string]Option
		if value, given := d.Entry["userConfig"]; given && json.Unmarshal(value, &options) != nil {
			r.problems = append(r.problems,
				fmt.Errorf("%s: userConfig is not in the format that Claude Code expects; correct it", d.where))
		}
		maps.Copy(r.Options, options)
	}
}

func (r *reader) findExtras() {
	for _, extra := range []struct{ key, usual, name string }{
		{"outputStyles", "output-styles", "output styles"},
		{"", "bin", "the programs in bin/"},
		{"settings", "settings.json", "its settings"},
		{"workflows", "workflows", "workflows"},
	} {
		isDeclared := slices.ContainsFunc(r.declarations, func(d declaration) bool { return d.Entry[extra.key] != nil })
		if isDeclared || r.files.has(extra.usual) || len(r.files.below(extra.usual)) > 0 {
			r.Extras = append(r.Extras, extra.name)
		}
	}
	for _, d := range r.declarations {
		var needed []json.RawMessage
		_ = json.Unmarshal(d.Entry["dependencies"], &needed) // most have none
		for _, item := range needed {
			var object Entry
			if json.Unmarshal(item, &object) != nil {
				object = Entry{"name": item}
			}
			name, _, _ := strings.Cut(object.Text("name"), "@")
			r.Dependencies = unique(append(r.Dependencies, name))
		}
	}
}

// unique drops the later copies of each text.
func unique(texts []string) []string {
	var kept []string
	for _, text := range texts {
		if !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return kept
}
