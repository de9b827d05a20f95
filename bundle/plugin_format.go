package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hookharness/harness/bundle/internal/plugin"
	"github.com/hookharness/harness/bundle/internal/tree"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// listingName is the file in which a cached plugin keeps its listing.
const listingName = ".harness-listing.json"

// listing is what is known of a plugin from outside its own folder.
type listing struct {
	// Entry is the marketplace's, without the source.
	Entry plugin.Entry `json:"entry,omitempty"`
	// Fallback names a plugin that has neither an entry nor a manifest.
	Fallback string `json:"fallback,omitempty"`
}

func (l listing) encode() []byte {
	data, _ := json.Marshal(l) // it was read from JSON
	return data
}

// pluginFormat is a Claude Code plugin. Its whole tree is installed as it is.
type pluginFormat struct {
	listing
	// expected is the name that the config gives a plugin without a marketplace.
	expected string
	// onlySkills, unless empty, lists the folders of skills/ that are this plugin's.
	onlySkills []string

	// These are set by read. names has the hook's name for each handler.
	plugin *plugin.Plugin
	names  []string
}

func newListedPlugin(entry plugin.Entry, origin plugin.Origin) *pluginFormat {
	f := &pluginFormat{listing: listing{Entry: maps.Clone(entry)}}
	delete(f.Entry, "source")
	// Plugins that share the marketplace's own folder each get the skills that they list.
	if origin.URL == "" && origin.Dir == "." && json.Unmarshal(entry["skills"], &f.onlySkills) == nil {
		for i, dir := range f.onlySkills {
			f.onlySkills[i] = path.Clean(dir)
		}
	}
	return f
}

// cachedFormat returns the format of a folder that a fetch has written.
func cachedFormat(dir string) format {
	data, err := safefs.ReadFile(filepath.Join(dir, listingName), tree.MaxRead)
	if err != nil {
		return ownFormat{}
	}
	f := &pluginFormat{}
	_ = json.Unmarshal(data, &f.listing) // damage shows in the digest
	return f
}

func (f *pluginFormat) writeCached(dir string) error {
	return os.WriteFile(filepath.Join(dir, listingName), f.encode(), 0o644)
}

func (f *pluginFormat) walk(*Bundle, tree.Tree, string) tree.Walk {
	return tree.Walk{Keep: f.includes, FollowLinks: true, Limit: maxFiles}
}

// includes decides what the digest in a lock covers, so it must never change.
func (f *pluginFormat) includes(rel string) bool {
	name := path.Base(rel)
	if strings.EqualFold(name, ".git") || safefs.IsTemp(name) {
		return false
	}
	if rel == listingName || name == ".DS_Store" || name == "__pycache__" {
		return false
	}
	isListed := func(dir string) bool { return safefs.Within(dir, rel) || safefs.Within(rel, dir) }
	return len(f.onlySkills) == 0 || top(rel) != skillsDir || slices.ContainsFunc(f.onlySkills, isListed)
}

func (f *pluginFormat) digest(b *Bundle, _ bool) string {
	files := []stamp.File{{Path: listingName, SHA256: stamp.Sum(f.encode())}}
	for _, file := range b.files {
		files = append(files, file.File)
	}
	return stamp.Digest(files)
}

func (f *pluginFormat) read(b *Bundle, problems []error) error {
	files := plugin.Files{At: b.at, Read: func(rel string) ([]byte, error) {
		found, ok := b.lookUp(rel)
		if !ok {
			return nil, fs.ErrNotExist
		}
		return b.content(found)
	}}
	for _, file := range b.files {
		files.Paths = append(files.Paths, file.Path)
		if !fs.ValidPath(file.Path) {
			problems = append(problems,
				fmt.Errorf("%s: the name is not UTF-8, so harness cannot record it; rename it", b.at(file.Path)))
		}
	}
	if len(problems) > 0 {
		return tomlfile.Join(problems...)
	}
	p, err := plugin.Read(files, f.Entry, f.Fallback)
	if err != nil {
		return err
	}
	f.plugin, f.names = p, nil
	if err := f.checkNames(b); err != nil {
		return err
	}
	b.Source = stamp.Source{Name: bundleName(p.Name), Version: strings.Join(strings.Fields(p.Version), " ")}
	onEvent := map[string]int{}
	for _, h := range p.Handlers {
		name := b.Source.Name + ":" + h.Event
		onEvent[h.Event]++
		if n := onEvent[h.Event]; n > 1 {
			name = fmt.Sprintf("%s:%d", name, n)
		}
		f.names = append(f.names, name)
		for _, script := range b.programsOf(h.CommandLine()).own {
			problems = append(problems, b.checkShebang(script))
		}
	}
	return tomlfile.Join(problems...)
}

func (f *pluginFormat) checkNames(b *Bundle) error {
	for _, name := range []string{f.plugin.Name, f.plugin.Prefix} {
		if !plugin.IsFileName(name) || strings.ContainsFunc(name, unicode.IsSpace) {
			return fmt.Errorf(`%s: %q is not a valid plugin name; use one word, as in "name": "my-plugin"`,
				b.at(plugin.ManifestPath), name)
		}
	}
	if f.expected != "" && f.expected != f.plugin.Name {
		return fmt.Errorf("%s is the plugin %s, not %s; leave out the plugin's name",
			b.where, f.plugin.Name, f.expected)
	}
	return nil
}

// bundleName returns a plugin's name as a bundle. It adds a suffix if harness uses that name itself.
func bundleName(pluginName string) string {
	if isReservedName(pluginName) {
		return pluginName + "-plugin"
	}
	return pluginName
}

func (f *pluginFormat) hookNames(*Bundle) []string { return slices.Clone(f.names) }

// claimPaths claims nothing, because every path that a plugin installs includes its name.
func (f *pluginFormat) claimPaths(*Bundle, *pathClaims) []error { return nil }

func (f *pluginFormat) checkOptions(b *Bundle, config *tomlfile.File, values map[string]any) bool {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		err := suggest.Check("option", name, slices.Sorted(maps.Keys(f.plugin.Options)))
		if err == nil {
			err = checkOption(f.plugin.Options[name], values[name])
		}
		if err != nil && len(f.plugin.Options) > 0 {
			config.Problem(tomlfile.Key{"options", b.Source.Name, name}, "%v", err)
		}
	}
	return len(f.plugin.Options) > 0
}

func checkOption(option plugin.Option, value any) error {
	var given string
	switch value.(type) {
	case string:
		given = "string"
	case bool:
		given = "boolean"
	case int64, float64:
		given = "number"
	case []any:
		if !option.Multiple {
			return errors.New("this option takes one value; remove the brackets")
		}
		given = "string"
	default:
		given = "table or date"
	}
	wanted := "string" // which a file and a directory are too
	if option.Type == "number" || option.Type == "boolean" {
		wanted = option.Type
	}
	if given != wanted {
		return fmt.Errorf("this is a %s; the plugin expects a %s", given, wanted)
	}
	return nil
}
