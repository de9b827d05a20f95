package bundle

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle/internal/plugin"
	"github.com/hookharness/harness/bundle/internal/tree"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/stamp/safefs"
)

// snapshot is the files of a source at one moment.
type snapshot struct {
	tree.Tree
	// name is what messages call its top.
	name string
}

func (s snapshot) at(rel string) string {
	if rel == "." {
		return s.name
	}
	return s.name + "/" + rel
}

func (s snapshot) has(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return tree.Has(s, path.Join(dir, name)) })
}

// folder follows the symlinks in the path of a bundle's folder.
func (s snapshot) folder(rel string) (string, error) {
	dir, kind, err := tree.Resolve(s, rel)
	switch {
	case safefs.Absent(err):
		return "", fmt.Errorf("%s does not exist; check the path and the ref", s.at(rel))
	case err != nil:
		return "", fmt.Errorf("%s: %w; name a folder inside it", s.at(rel), err)
	case !kind.IsDir():
		return "", fmt.Errorf("%s is %s; name a folder", s.at(rel), describeType(kind))
	}
	return dir, nil
}

// location is where in a source a bundle lies, and in which format.
type location struct {
	// Origin has a URL if a marketplace points to another repository. Else its Dir is resolved.
	plugin.Origin
	format format
}

// locate finds the bundle that a subscription means.
func (s snapshot) locate(sub settings.Subscription) (location, error) {
	dir, err := s.folder(sub.Path)
	if err != nil {
		return location{}, err
	}
	here := plugin.Origin{Dir: dir}
	isMarketplace := s.has(dir, plugin.MarketplacePath)
	isOurs := s.has(dir, manifestName) || !isMarketplace && !s.isPlugin(dir)
	switch {
	case isOurs && sub.Plugin != "":
		return location{}, fmt.Errorf("%s is not a marketplace, so it has no plugin %q; "+
			"leave out the plugin, or name the folder that has %s",
			s.at(dir), sub.Plugin, plugin.MarketplacePath)
	case isOurs:
		return location{here, ownFormat{}}, nil
	case isMarketplace:
		return s.pick(dir, sub)
	}
	return location{here, s.lonePlugin(dir, sub)}, nil
}

// isPlugin reports whether a folder without a harness.toml is a plugin. A plugin needs no manifest, so
// a folder of skills or commands counts as one, unless it looks like a bundle whose harness.toml is
// missing.
func (s snapshot) isPlugin(dir string) bool {
	if s.has(dir, plugin.ManifestPath, plugin.HooksPath) {
		return true
	}
	return s.has(dir, "skills", "commands", "agents", plugin.ServersPath, plugin.SkillFile) &&
		!s.has(dir, hooksDir, checksDir, casesDir, proposalName)
}

// lonePlugin returns the format of a plugin that no marketplace lists.
func (s snapshot) lonePlugin(dir string, sub settings.Subscription) *pluginFormat {
	f := &pluginFormat{expected: sub.Plugin}
	if !s.has(dir, plugin.ManifestPath) {
		// A URL such as host:name.git has no slash.
		whole := strings.ReplaceAll(path.Join(sub.Source, sub.Path), ":", "/")
		f.Fallback = strings.TrimSuffix(path.Base(whole), ".git")
	}
	return f
}

// pick finds a plugin through the marketplace in dir.
func (s snapshot) pick(dir string, sub settings.Subscription) (location, error) {
	file := s.at(path.Join(dir, plugin.MarketplacePath))
	data, err := tree.Read(s, path.Join(dir, plugin.MarketplacePath))
	if err != nil {
		return location{}, fmt.Errorf("%s: %w", file, err)
	}
	market, err := plugin.ParseMarketplace(file, data)
	if err != nil {
		return location{}, err
	}
	name := sub.Plugin
	if name == "" && s.has(dir, plugin.ManifestPath) && len(market.Plugins) == 1 {
		// Many plugins come with a marketplace that lists only themselves.
		name = market.Names()[0]
	}
	entry, found := market.Find(name)
	switch {
	case name == "":
		return location{}, chooseOne(s.at(dir), market, sub)
	case !found:
		return location{}, fmt.Errorf("%s has no plugin %q; %s", file, name, suggest.Hint(name, market.Names()))
	}
	origin, err := market.Origin(entry)
	if err == nil && origin.URL != "" {
		err = checkListedRepository(origin)
	}
	if err != nil {
		return location{}, fmt.Errorf("%s: the plugin %s: %w", file, name, err)
	}
	f := newListedPlugin(entry, origin)
	if origin.URL == "" {
		origin.Dir, err = s.folder(path.Join(dir, origin.Dir))
	}
	return location{origin, f}, err
}

// checkListedRepository checks an address from a marketplace as strictly as one from the user.
func checkListedRepository(origin plugin.Origin) error {
	listed := settings.Subscription{Source: origin.URL, Ref: origin.Ref}
	if !listed.IsURL() && !path.IsAbs(origin.URL) {
		return fmt.Errorf("its source %q is not a git URL; ask the marketplace's owner to correct it", origin.URL)
	}
	return listed.Check()
}

// ChoiceError says that a source is a marketplace, and that no plugin of it was named.
type ChoiceError struct {
	Marketplace string
	Plugins     []Offer
	// Command adds one of them, once NAME is filled in.
	Command string
}

// Offer is a plugin of a marketplace.
type Offer struct{ Name, Description string }

func (e *ChoiceError) Error() string {
	return fmt.Sprintf("%s is a marketplace; choose one of its plugins with: %s", e.Marketplace, e.Command)
}

func chooseOne(where string, market *plugin.Marketplace, sub settings.Subscription) error {
	words := []string{"harness bundle add", shell.Quote(sub.Source)}
	if sub.Ref != "" {
		words = append(words, "--ref", shell.Quote(sub.Ref))
	}
	if sub.Path != "" {
		words = append(words, "--path", shell.Quote(sub.Path))
	}
	choice := &ChoiceError{Marketplace: where, Command: strings.Join(words, " ") + " --plugin NAME"}
	for _, entry := range market.Plugins {
		choice.Plugins = append(choice.Plugins, Offer{entry.Text("name"), entry.Text("description")})
	}
	slices.SortFunc(choice.Plugins, func(a, b Offer) int { return cmp.Compare(a.Name, b.Name) })
	return choice
}

// CheckOffered returns the error that Add would give if it could not find the named plugin in a
// marketplace. dir is a copy of that marketplace. It fetches nothing, and does not read the plugin
// itself.
func CheckOffered(dir, name string) error {
	files, err := folderSource(dir).snapshot()
	if err != nil {
		return err
	}
	_, err = files.locate(settings.Subscription{Source: dir, Plugin: name})
	return err
}
