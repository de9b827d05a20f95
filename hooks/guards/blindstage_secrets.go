package guards

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/internal/secret"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

const maxIgnoreFile = 1 << 20

// staging is a git add that does not name its files, and what the line does before it.
type staging struct {
	call *hooks.Call
	dir  string
	opts shell.Options
	// written and deleted are the paths that earlier commands change.
	written, deleted []string
	// ignores holds the .gitignore patterns that git does not know yet, as when the line itself writes them.
	ignores []string
	// takesIgnored is set if the add is forced, or a .gitignore will be gone.
	takesIgnored bool
}

func newStaging(call *hooks.Call, dir string, opts shell.Options, earlier []*shell.Invocation) *staging {
	s := &staging{call: call, dir: dir, opts: opts, takesIgnored: opts.Has("-f", "--force")}
	for _, inv := range earlier {
		for _, effect := range inv.Effects() {
			if name, known := inv.Path(effect.Target); known {
				s.note(effect, name)
			}
		}
	}
	return s
}

func (s *staging) note(effect shell.Effect, name string) {
	isIgnoreFile := path.Base(name) == ".gitignore"
	switch {
	case effect.Op == shell.Delete || effect.Op == shell.Move:
		s.deleted = append(s.deleted, name)
		s.takesIgnored = s.takesIgnored || isIgnoreFile
	case isIgnoreFile && effect.Content != nil:
		s.ignores = append(s.ignores, strings.Fields(effect.Content.Text)...)
		s.takesIgnored = s.takesIgnored || effect.Op == shell.Write
	default:
		s.written = append(s.written, name)
		for _, source := range effect.Sources { // name may be a folder
			s.written = append(s.written, path.Join(name, path.Base(source.Text)))
		}
	}
}

// firstSecret returns an untracked file of credentials that would be staged, or "".
func (s *staging) firstSecret() (string, error) {
	addsNothingNew := s.opts.Has("-n", "--dry-run", "-u", "--update")
	if addsNothingNew || s.dir == "" {
		return "", nil
	}
	names, err := s.untracked()
	for _, name := range names {
		isGone := slices.ContainsFunc(s.deleted, func(gone string) bool { return safefs.Within(gone, name) })
		if !isGone && s.isExposedSecret(name) {
			return strings.TrimPrefix(name, s.dir+"/"), err
		}
	}
	for _, name := range s.written {
		if safefs.Within(s.dir, name) && s.isExposedSecret(name) && !s.gitIgnores(name) {
			return strings.TrimPrefix(name, s.dir+"/"), err
		}
	}
	return "", err
}

func (s *staging) isExposedSecret(name string) bool {
	return secret.Classify(s.call.Host.Home, name) != secret.None && !s.willIgnore(name)
}

// willIgnore reports whether one of s.ignores matches the name of a file or folder.
func (s *staging) willIgnore(name string) bool {
	return !s.opts.Has("-f", "--force") && slices.ContainsFunc(s.ignores, func(pattern string) bool {
		matched, _ := path.Match(strings.Trim(strings.TrimPrefix(pattern, "**/"), "/"), path.Base(name))
		return matched
	})
}

func (s *staging) gitIgnores(name string) bool {
	if s.takesIgnored {
		return false
	}
	_, err := git.Run(s.call.Context, s.dir, "check-ignore", "--quiet", "--", name)
	return err == nil
}

// untracked lists the files on the disk that would be new to git.
func (s *staging) untracked() (names []string, err error) {
	if _, err := os.Stat(s.dir); safefs.Absent(err) {
		return nil, nil // the line makes it
	}
	if _, inRepo := git.Find(s.dir); !inRepo {
		return s.beforeInit()
	}
	args := []string{"ls-files", "-z", "--others"}
	if !s.takesIgnored {
		args = append(args, "--exclude-standard")
	}
	out, err := git.Run(s.call.Context, s.dir, slices.Concat(args, []string{"--"}, s.pathspecs())...)
	for name := range strings.SplitSeq(out, "\x00") {
		if name != "" {
			names = append(names, path.Join(s.dir, name))
		}
	}
	return names, err
}

// pathspecs returns those of the add, or the whole repository if they cannot be told.
func (s *staging) pathspecs() (texts []string) {
	for _, w := range s.opts.Operands {
		if !w.Known {
			return []string{":/"}
		}
		texts = append(texts, w.Text)
	}
	if len(texts) == 0 {
		return []string{":/"}
	}
	return texts
}

// beforeInit lists the files of a folder that is no repository yet, as in `git init && git add .`.
func (s *staging) beforeInit() (names []string, err error) {
	if !s.takesIgnored {
		text, _ := safefs.ReadFile(path.Join(s.dir, ".gitignore"), maxIgnoreFile) // there may be none
		s.ignores = append(s.ignores, strings.Fields(string(text))...)
	}
	err = filepath.WalkDir(s.dir, func(name string, entry fs.DirEntry, unreadable error) error {
		isSubfolder := unreadable == nil && entry.IsDir() && name != s.dir
		if isSubfolder && s.willIgnore(name) {
			return fs.SkipDir
		}
		if unreadable == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return s.call.Context.Err()
	})
	return names, err
}
