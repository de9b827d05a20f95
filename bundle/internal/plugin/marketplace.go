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
)

// MarketplacePath is where a folder has its list of plugins.
const MarketplacePath = ".claude-plugin/marketplace.json"

const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// Marketplace is a list of plugins.
type Marketplace struct {
	Plugins  []Entry
	Metadata struct{ PluginRoot string }
	// Renames maps former names to present ones.
	Renames map[string]any
}

// Entry is a plugin as a marketplace lists it. It may hold any key of a manifest.
type Entry map[string]json.RawMessage

// Text returns the value of a key if that is a string, else "".
func (e Entry) Text(key string) string {
	var text string
	_ = json.Unmarshal(e[key], &text)
	return text
}

// With returns a copy that has another value at a key.
func (e Entry) With(key string, value any) Entry {
	changed := Entry{}
	maps.Copy(changed, e)
	changed[key], _ = json.Marshal(value) // callers give plain data
	return changed
}

// ParseMarketplace reads marketplace.json, which errors call name.
func ParseMarketplace(name string, data []byte) (*Marketplace, error) {
	var m Marketplace
	if err := decode(name, data, &m); err != nil {
		return nil, err
	}
	m.Plugins = slices.DeleteFunc(m.Plugins, func(e Entry) bool { return e.Text("name") == "" })
	return &m, nil
}

// Names lists the plugins.
func (m *Marketplace) Names() []string {
	var names []string
	for _, e := range m.Plugins {
		names = append(names, e.Text("name"))
	}
	return names
}

// Find returns the entry with a present or a former name.
func (m *Marketplace) Find(name string) (Entry, bool) {
	renamed, _ := m.Renames[name].(string)
	for _, wanted := range []string{name, renamed} {
		if i := slices.Index(m.Names(), wanted); i >= 0 {
			return m.Plugins[i], true
		}
	}
	return nil, false
}

// Origin says where the files of a listed plugin are.
type Origin struct {
	// URL is that of another repository, or "" for the marketplace's own.
	URL string
	// Ref is a commit, a tag or a branch of that repository, or "" for its default branch.
	Ref string
	// Dir is the plugin's folder, from the top of that repository or from the marketplace's folder.
	Dir string
}

// Origin reads an entry's source. It refuses the kinds that git cannot pin.
func (m *Marketplace) Origin(e Entry) (Origin, error) {
	if dir := e.Text("source"); dir != "" {
		if !strings.HasPrefix(dir, ".") && !path.IsAbs(dir) {
			dir = path.Join(m.Metadata.PluginRoot, dir)
		}
		return cleanOrigin(Origin{Dir: dir})
	}
	var s struct{ Source, URL, Repo, Path, Ref, SHA string }
	if json.Unmarshal(e["source"], &s) != nil {
		return Origin{}, errors.New("its source is neither a folder nor an object; " +
			"ask the marketplace's owner to correct it")
	}
	const instead = "; add the plugin's own git repository or folder instead"
	switch s.Source {
	case "github", "url", "git-subdir":
		url := cmp.Or(s.Repo, s.URL)
		if full, ok := GitHubURL(url); ok {
			url = full
		}
		if url == "" {
			return Origin{}, fmt.Errorf("its %s source names no repository%s", s.Source, instead)
		}
		return cleanOrigin(Origin{URL: url, Ref: cmp.Or(s.SHA, s.Ref), Dir: s.Path})
	case "npm":
		return Origin{}, errors.New("its source is an npm package, and harness pins plugins by git commit" + instead)
	case "archive":
		return Origin{}, errors.New("its source is an archive to download, and harness fetches only with git" + instead)
	case "command":
		return Origin{}, errors.New("its source is a command, " +
			"and harness runs nothing before you have reviewed it" + instead)
	}
	return Origin{}, fmt.Errorf("its source is of the unknown kind %q%s", s.Source, instead)
}

func cleanOrigin(o Origin) (Origin, error) {
	o.Dir = path.Clean(o.Dir)
	if !fs.ValidPath(o.Dir) {
		return Origin{}, fmt.Errorf("its folder %q lies outside the repository; "+
			"ask the marketplace's owner to correct it", o.Dir)
	}
	return o, nil
}

// GitHubURL expands OWNER/REPO to a URL on GitHub, and reports whether the text has that form.
func GitHubURL(text string) (string, bool) {
	madeOf := func(name, characters string) bool { return name != "" && strings.Trim(name, characters) == "" }
	owner, repo, _ := strings.Cut(text, "/")
	isOwner := madeOf(owner, alphanumeric+"-_") && owner[0] != '-'
	isRepo := madeOf(repo, alphanumeric+"-_.") && !madeOf(repo, ".")
	return "https://github.com/" + text, isOwner && isRepo
}
