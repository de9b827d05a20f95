package bundle

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// The folders at the top of a bundle, besides one for each frontend.
const (
	hooksDir  = "hooks"
	checksDir = "checks"
	skillsDir = "skills"
	casesDir  = "cases"
)

// folder is where the bundle's scripts are installed, relative to a root.
func (b *Bundle) folder(t Target) string { return t.Layout.Bundle(b.Source.Name) }

// installed returns where a script that the manifest names is, relative to a root.
func (b *Bundle) installed(script string, t Target) string {
	rel := strings.TrimSuffix(path.Clean(script), templateSuffix)
	return b.folder(t) + "/" + strings.TrimPrefix(rel, hooksDir+"/")
}

// destination returns where a file goes in a root, or "" if it is not installed.
func (b *Bundle) destination(f file, t Target) string {
	dir, rest, inFolder := strings.Cut(f.name(), "/")
	switch {
	case !inFolder:
		return "" // the manifest or the proposal
	case dir == hooksDir, dir == checksDir:
		return b.installed(f.Path, t)
	case dir == skillsDir && t.SkillsDir != "" && strings.Contains(rest, "/"):
		return t.SkillsDir + "/" + rest
	case dir == t.Frontend:
		return rest
	}
	return ""
}

// checkPaths finds the files that cannot be installed where they would go.
func (b *Bundle) checkPaths() (problems []error) {
	l := pathClaims{taken: make(map[claimedPath]pathOwner, len(b.files))}
	for _, f := range b.files {
		err := b.checkPath(f)
		if err == nil {
			err = l.claimFile(b, f)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", b.at(f.Path), err))
		}
	}
	return problems
}

func (b *Bundle) checkPath(f file) error {
	dir, rest, inFolder := strings.Cut(f.name(), "/")
	base := f.name()[strings.LastIndexByte(f.name(), '/')+1:]
	switch {
	case !utf8.ValidString(f.Path) || strings.ContainsFunc(f.Path, unicode.IsControl):
		return fmt.Errorf("the name %q is not printable text; rename it", f.Path)
	case base == "", base == ".", base == "..", isJunk(base):
		return fmt.Errorf("without %s it has no usable name; rename it", templateSuffix)
	case !inFolder && dir != manifestName && dir != proposalName:
		return fmt.Errorf("it is a file, and %s must be a folder; move it away", dir)
	case !slices.Contains(b.env.Frontends, dir):
		return nil
	}
	rest = strings.ToLower(rest)
	overlaps := func(ours string) bool { return safefs.Within(ours, rest) || safefs.Within(rest, ours) }
	reserved, known := b.env.Reserved[dir]
	if !known {
		reserved = Reserved{SettingsFiles: b.env.SettingsFiles, Adapters: b.env.Adapters}
	}
	if i := slices.IndexFunc(reserved.SettingsFiles, overlaps); i >= 0 {
		return fmt.Errorf("it would replace the settings file %s; propose settings in %s",
			reserved.SettingsFiles[i], proposalName)
	}
	if slices.ContainsFunc(reserved.ConsentFiles, overlaps) {
		return fmt.Errorf("it would be installed at %s, which holds the user's own trust or permissions; "+
			"remove it, and propose permission rules in %s", rest, proposalName)
	}
	if reserved.Layout == hooks.BesideHooks && overlaps(hooksDir) {
		return fmt.Errorf("it would be installed at %s, "+
			"but this frontend reserves the hooks folder for its own use; move it", rest)
	}
	if overlaps(reserved.Layout.Folder()) || overlaps(stamp.Name) || slices.ContainsFunc(reserved.Adapters, overlaps) {
		return fmt.Errorf("it would be installed at %s, where harness keeps its own files; rename it", rest)
	}
	return nil
}

// pathClaims finds the files that would be installed at the same path, even on a file system that
// ignores case. The zero value is ready to use.
type pathClaims struct{ taken map[claimedPath]pathOwner }

// claimedPath is a path, in lower case, in the root of one frontend.
type claimedPath struct{ frontend, path string }

// pathOwner is the file that claimed a path. For a folder, it is the first file below it.
type pathOwner struct {
	bundle       *Bundle
	source, path string
	isFolder     bool
}

// claimFile claims each path at which a file would be installed.
func (l *pathClaims) claimFile(b *Bundle, f file) error {
	switch top(f.Path) {
	case hooksDir, checksDir: // these have the same path in every root, which no other file can take
		return l.claim("", pathOwner{bundle: b, source: f.Path, path: b.installed(f.Path, Target{})})
	case casesDir:
		return l.claim("", pathOwner{bundle: b, source: f.Path, path: f.Path})
	}
	for _, name := range b.env.Frontends {
		if to := b.destination(f, Target{Frontend: name, SkillsDir: skillsDir}); to != "" {
			if err := l.claim(name, pathOwner{bundle: b, source: f.Path, path: to}); err != nil {
				return err
			}
		}
	}
	return nil
}

// claim claims a path and the folders above it.
func (l *pathClaims) claim(frontend string, o pathOwner) error {
	if l.taken == nil {
		l.taken = map[claimedPath]pathOwner{}
	}
	for ; o.path != "."; o.path, o.isFolder = path.Dir(o.path), true {
		at := claimedPath{frontend, strings.ToLower(o.path)}
		other, taken := l.taken[at]
		switch {
		case !taken:
			l.taken[at] = o
		case other.path != o.path:
			return fmt.Errorf("%s and %s, from %s, differ only in case; rename one",
				o.path, other.path, other.bundle.at(other.source))
		case other.isFolder && o.isFolder:
			return nil
		default:
			return fmt.Errorf("it clashes with %s of the bundle %s, as both need %s; rename one",
				other.bundle.at(other.source), other.bundle.Source.Name, o.path)
		}
	}
	return nil
}
