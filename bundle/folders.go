package bundle

import (
	"path"
	"slices"
	"sync"

	"github.com/hookharness/harness/bundle/internal/tree"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/settings/tomlfile"
)

// ownWalk says which files of a folder are part of a bundle in our format: those that
// always belong, and the folders of later frontends that its manifest lists. No existing
// lock is touched by that, since the first release refuses a manifest with such a list.
func ownWalk(t tree.Tree, dir string, frontends []string) tree.Walk {
	listed := sync.OnceValue(func() []string {
		var m manifest
		text, _ := t.ReadFile(path.Join(dir, manifestName))
		_, _ = tomlfile.Decode(manifestName, text, &m) // reading the bundle reports its faults
		return m.Folders
	})
	keep := func(rel string) bool {
		if belongs(rel) {
			return true
		}
		return slices.Contains(frontends, top(rel)) && slices.Contains(listed(), top(rel)) && !hasLitter(rel)
	}
	return tree.Walk{Keep: keep, Limit: maxFiles}
}

func (b *Bundle) checkFolders() {
	for i, name := range b.manifest.Folders {
		if !slices.Contains(b.env.Frontends, name) {
			b.file.Problem(tomlfile.Key{"folders", i}, "unknown frontend %q; %s", name, suggest.Hint(name, b.env.Frontends))
		}
	}
}
