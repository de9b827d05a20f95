package bundle

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/hookharness/harness/bundle/internal/tree"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/tomlfile"
)

// ownFormat is a folder with a harness.toml.
type ownFormat struct{}

func (ownFormat) walk(b *Bundle, t tree.Tree, dir string) tree.Walk {
	return ownWalk(t, dir, b.env.Frontends)
}

func (ownFormat) read(b *Bundle, problems []error) error {
	for _, f := range b.files {
		problems = append(problems, b.checkShebang(f))
	}
	return b.readOwn(slices.DeleteFunc(problems, func(err error) bool { return err == nil }))
}

// digest leaves a folder's cases out. They are never installed, so an edit of them is no drift.
func (ownFormat) digest(b *Bundle, forPin bool) string {
	return b.digest(func(f file) bool { return forPin || top(f.Path) != casesDir })
}

func (ownFormat) writeCached(string) error { return nil }

func (ownFormat) hookNames(b *Bundle) []string {
	var names []string
	for _, h := range b.manifest.Hooks {
		names = append(names, h.Name)
	}
	if name, ok := b.PolicyName(); ok {
		names = append(names, name)
	}
	return append(names, b.manifest.ruleScriptNames()...)
}

// checkOptions reports false: a bundle of ours reads [vars] through templates instead.
func (ownFormat) checkOptions(*Bundle, *tomlfile.File, map[string]any) bool { return false }

func (ownFormat) claimPaths(b *Bundle, paths *pathClaims) (problems []error) {
	for _, f := range b.files {
		// Scripts have a folder for each bundle, and cases are not installed.
		if slices.Contains([]string{hooksDir, checksDir, casesDir}, top(f.Path)) {
			continue
		}
		if err := paths.claimFile(b, f); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", b.at(f.Path), err))
		}
	}
	return problems
}

func (ownFormat) rows(s *Set, b *Bundle, t Target, chosen func(name string) bool) (rows []hooks.Hook) {
	for _, spec := range b.manifest.Hooks {
		if !chosen(spec.Name) || !spec.Frontends.covers(t.Frontend) {
			continue
		}
		if h := s.row(b, spec, t); len(h.On) > 0 {
			rows = append(rows, h)
		}
	}
	return rows
}

func (ownFormat) render(s *Set, b *Bundle, t Target) (part, error) {
	files, filesErr := b.ownFiles(t, s.values(t.Frontend))
	proposal, proposalErr := s.proposed(b, t.Frontend)
	p := part{files: files, proposal: proposal, notes: s.scriptNotes(b, t), requires: b.manifest.Requires}
	return p, errors.Join(filesErr, proposalErr)
}

// ownWalk selects the files of a bundle in our own format: those that isBundlePath accepts, and the
// folders of newer frontends that the manifest lists under "folders". This breaks no existing lock,
// because releases that do not know that key reject a manifest that has it.
func ownWalk(t tree.Tree, dir string, frontends []string) tree.Walk {
	listed := sync.OnceValue(func() []string {
		var m manifest
		text, _ := t.ReadFile(path.Join(dir, manifestName))
		_, _ = tomlfile.Decode(manifestName, text, &m) // reading the bundle reports any errors
		return m.Folders
	})
	keep := func(rel string) bool {
		if isBundlePath(rel) {
			return true
		}
		return slices.Contains(frontends, top(rel)) && slices.Contains(listed(), top(rel)) && !hasJunk(rel)
	}
	return tree.Walk{Keep: keep, Limit: maxFiles}
}
