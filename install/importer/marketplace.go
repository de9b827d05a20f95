package importer

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/settings"
)

// listPath is where a marketplace's folder has its list of plugins.
const listPath = ".claude-plugin/marketplace.json"

// marketplace is Claude Code's record of one. The zero value is one that it does not know.
type marketplace struct {
	Source struct {
		Kind                 string `json:"source"`
		Repo, URL, Path, Ref string
	}
	// InstallLocation is Claude Code's copy.
	InstallLocation string
}

// isOurs reports whether harness generated the marketplace, for this root or for a project.
func (m marketplace) isOurs(name string) bool {
	if m.Source.Kind == "" {
		return name == "harness"
	}
	return m.Source.Kind == "directory" && strings.HasSuffix(m.Source.Path, "/"+hooks.Folder)
}

// addCommand returns the command that adds one of its plugins. A relative folder starts at base.
func (m marketplace) addCommand(name, base string) (string, error) {
	sub, err := m.subscription(base)
	if err == nil {
		err = sub.Check()
	}
	if err != nil {
		return "", err
	}
	// A marketplace that Claude Code has not fetched yet is taken on trust.
	if !sub.IsGit() {
		err = bundle.CheckOffered(sub.Source, name)
	} else if local := filepath.Join(m.InstallLocation, sub.Path); filepath.IsAbs(local) && isDir(local) {
		err = bundle.CheckOffered(local, name)
	}
	if err != nil {
		return "", err
	}
	words := []string{"harness bundle add", shell.Quote(sub.Source)}
	if sub.Ref != "" {
		words = append(words, "--ref", shell.Quote(sub.Ref))
	}
	if sub.Path != "" {
		words = append(words, "--path", shell.Quote(sub.Path))
	}
	return strings.Join(append(words, "--plugin", shell.Quote(name)), " "), nil
}

// subscription returns the marketplace as a source of ours.
func (m marketplace) subscription(base string) (sub settings.Subscription, err error) {
	const instead = "; add the plugin's own git repository or folder instead"
	source := m.Source
	switch source.Kind {
	case "":
		return sub, errors.New("its marketplace is not known to Claude Code" + instead)
	case "github", "git":
		sub.Source, sub.Ref = source.URL, source.Ref
		if source.Kind == "github" {
			// The short form would mean a folder, wherever one has that name.
			sub.Source = "https://github.com/" + source.Repo
		}
		if source.Path != "" {
			sub.Path, err = folderOfList(source.Path)
		}
	case "directory", "file":
		sub.Source = source.Path
		if !filepath.IsAbs(sub.Source) {
			sub.Source = filepath.Join(base, sub.Source)
		}
		if source.Kind == "file" {
			sub.Source, err = folderOfList(sub.Source)
		}
	default:
		err = fmt.Errorf("its marketplace has a source of the kind %q, which is neither git nor a folder", source.Kind)
	}
	if err != nil {
		return sub, fmt.Errorf("%w%s", err, instead)
	}
	return sub, nil
}

// folderOfList returns the marketplace's folder, given its list of plugins.
func folderOfList(file string) (string, error) {
	file = path.Clean(file)
	if file == listPath {
		return "", nil
	}
	dir, found := strings.CutSuffix(file, "/"+listPath)
	if !found {
		return "", fmt.Errorf("its marketplace is listed in %s, and harness reads only %s", file, listPath)
	}
	return dir, nil
}
