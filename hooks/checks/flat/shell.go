package flat

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

// maxWalked bounds the files below the folders that one call deletes, moves or copies.
const maxWalked = 300_000

// step is an effect of a command that runs in dir.
type step struct {
	shell.Effect
	inv *shell.Invocation
	dir string
}

func (c *changes) ofShell(script *shell.Script) {
	for _, inv := range script.Invocations {
		for _, dir := range c.resolver.Dirs(script, inv) {
			c.simulate(inv, dir, inv.Effects())
		}
		if plain, ok := withoutGit(inv); ok {
			c.simulate(plain, plain.Dir, plain.Effects())
		}
	}
}

// ofCode notes the changes that the program of an evaluating tool shows.
func (c *changes) ofCode(e *hooks.Event, home string) {
	if e.Code.Text != "" {
		code := shell.Code{Language: shell.Language(e.Code.Language), Text: shell.Literal(e.Code.Text)}
		c.simulate(&shell.Invocation{}, e.Cwd, code.Effects(home))
	}
}

// withoutGit returns the rm or mv that a git rm or git mv amounts to.
func withoutGit(inv *shell.Invocation) (*shell.Invocation, bool) {
	g, ok := inv.Git()
	harmless := func(w shell.Word) bool { return w.Is("--cached", "-n", "--dry-run") }
	movesOrRemoves := ok && (g.Subcommand == "rm" || g.Subcommand == "mv")
	if !movesOrRemoves || slices.ContainsFunc(g.Args, harmless) {
		return nil, false
	}
	return &shell.Invocation{Program: g.Subcommand, Args: g.Args, Dir: g.Dir}, true
}

// simulate applies a command's effects. A move takes its source away last, once
// the write has read it.
func (c *changes) simulate(inv *shell.Invocation, dir string, effects []shell.Effect) {
	for _, moves := range []bool{false, true} {
		for _, effect := range effects {
			if (effect.Op == shell.Move) != moves {
				continue
			}
			for _, path := range c.expand(effect.Target, dir) {
				c.apply(step{effect, inv, dir}, path)
			}
		}
	}
}

// expand returns the paths that a word names. In a call from a transcript, a glob stays as written.
func (c *changes) expand(w shell.Word, dir string) []string {
	w.Glob = w.Glob && !c.past()
	return c.resolver.Expand(w, dir)
}

func (c *changes) apply(s step, path string) {
	text, shown := s.text()
	switch {
	case s.Op == shell.Delete || s.Op == shell.Move:
		c.remove(path)
		if top := c.resolver.Entry(path); s.Recursive {
			for _, rel := range c.below(top, top) {
				c.remove(filepath.Join(top, rel))
			}
		}
	case s.Op == shell.Touch && (s.By == "mkdir" || strings.HasSuffix(s.By, "install")):
		for dir := c.resolver.Target(path); !c.folders[dir]; dir = filepath.Dir(dir) {
			c.folders[dir] = true
		}
	case s.Op == shell.Touch:
		c.touch(path)
	case s.Op == shell.Write && len(s.Sources) > 0:
		c.copyTo(s, path)
	case s.Op == shell.Write && shown:
		c.write(path, known(text))
	case s.Op == shell.Write:
		c.write(path, unknown)
	case s.Op == shell.Append && shown:
		c.edit(path, func(old string) (string, bool) { return old + text, len(old) <= maxContent })
	default:
		c.edit(path, nil)
	}
}

// text returns what the step puts into its file, if the line shows that. It
// does not show how often a loop appends.
func (s step) text() (string, bool) {
	if s.Op == shell.Append && s.inv.InLoop {
		return "", false
	}
	if s.Content == nil || !s.Content.Known || s.Content.Glob {
		return "", false
	}
	return s.Content.Text, true
}

// copyTo copies each source to a target, or into it if that is a folder.
func (c *changes) copyTo(s step, target string) {
	intoFolder := strings.HasSuffix(target, "/") || c.isFolder(target)
	for _, word := range s.Sources {
		sources := c.expand(word, s.dir)
		if len(sources) == 0 && !intoFolder {
			c.write(target, unknown)
		}
		for _, source := range sources {
			to := target
			if name := filepath.Base(source); s.landsByName(source, intoFolder, c.isFolder(source)) {
				to += "/" + name
			}
			c.copy(s, source, to)
		}
	}
}

// landsByName reports whether a source keeps its name below the target. For a
// folder, rsync goes by the source's final slash and not by the target.
func (s step) landsByName(source string, intoFolder, isFolder bool) bool {
	if s.By == "rsync" && isFolder {
		return !strings.HasSuffix(source, "/")
	}
	replacesTarget := func(w shell.Word) bool { return w.Is("-T", "--no-target-directory") }
	return intoFolder && !slices.ContainsFunc(s.inv.Args, replacesTarget)
}

func (c *changes) copy(s step, source, to string) {
	switch by := strings.TrimPrefix(s.By, "g"); {
	case !slices.Contains([]string{"cp", "mv", "install", "rsync"}, by): // a link or a download
		c.write(to, unknown)
	case !c.isFolder(source):
		c.write(to, c.read(source))
	case s.Recursive || by == "mv":
		from, to := c.resolver.Target(source), c.resolver.Target(to)
		for _, rel := range c.below(from, to) {
			c.write(filepath.Join(to, rel), c.read(filepath.Join(from, rel)))
		}
		c.folders[to] = true
	}
}

func (c *changes) isFolder(path string) bool {
	return c.folders[c.resolver.Target(path)] || c.resolver.IsDir(path)
}

// below lists the files in the folder top, including those that the call has made. It skips
// files on disk that the trigger would not match once they are in the folder destination.
func (c *changes) below(top, destination string) (files []string) {
	c.walked += len(c.order) / 100
	if c.walked > maxWalked {
		c.err = fmt.Errorf("it affects more than %d files", maxWalked)
		return nil
	}
	for _, f := range c.order {
		isNew := f.written && !f.existed
		if path := f.paths[0]; isNew && path != top && safefs.Within(top, path) {
			files = append(files, relative(top, path))
		}
	}
	if c.past() {
		return files
	}
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		rel := relative(top, path)
		c.walked++
		switch {
		case c.walked > maxWalked:
			return fmt.Errorf("it affects more than %d files", maxWalked)
		case err != nil: // the command cannot read it either
		case entry.IsDir() && !c.mayHold(filepath.Join(destination, rel)):
			return filepath.SkipDir
		case !entry.IsDir() && path != top:
			if _, matched := c.name(filepath.Join(destination, rel)); matched {
				files = append(files, rel)
			}
		}
		return c.ctx.Err()
	})
	if err != nil {
		c.err = err
	}
	return files
}
