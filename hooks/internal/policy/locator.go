package policy

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/internal/options"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
	"github.com/hookharness/harness/stamp/tilde"
)

// locator tells in which folders a call happens, for the policies of one row.
type locator struct {
	*place.Resolver
	call *hooks.Call
	// project is set for a row of a project install.
	project *hooks.Project
	// repos caches the working tree of each path. The Repo of a path outside any has no Top.
	repos map[string]git.Repo
	// targets caches the resolved form of the folders that many policies start from.
	targets map[string]string
}

// locationsOf returns where a call as a whole happens: at its files, or else in its folder.
func locationsOf(call *hooks.Call) (all []string) {
	for _, op := range call.Files {
		all = append(all, op.Path)
	}
	if all == nil {
		return []string{cmp.Or(call.Dir, call.Cwd)}
	}
	return all
}

// dirsOf returns each folder in which an invocation may do its work. An unknown one is "".
func (p *locator) dirsOf(script *shell.Script, inv *shell.Invocation) []string {
	dirs := p.Dirs(script, inv)
	command, isGit := inv.Git()
	if !isGit {
		for _, folder := range chdirValues(inv) {
			for i, from := range dirs {
				dirs[i] = enter(from, folder)
			}
		}
		return dirs
	}
	if command.Global.Has("-C") {
		dirs = []string{command.Dir}
	}
	if command.GitDir != nil {
		dirs = nil
	}
	for _, other := range []*shell.Word{command.GitDir, command.WorkTree} {
		if other != nil {
			dir, _ := other.In(command.Dir)
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// chdirValues returns the folders that a program is told to work in, as by make -C.
func chdirValues(inv *shell.Invocation) (folders []shell.Word) {
	names := options.Chdir(inv.Program)
	for i, arg := range inv.Args {
		if names == "" || arg.Is("--") {
			break
		}
		for name := range strings.FieldsSeq(names) {
			if folder, ok := valueOf(name, arg, inv.Args[i+1:]); ok {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// valueOf returns the value of an option if arg is that option. rest holds the words after arg.
func valueOf(option string, arg shell.Word, rest []shell.Word) (shell.Word, bool) {
	if arg.Is(option) && len(rest) > 0 {
		return rest[0], true
	}
	if value, ok := arg.CutPrefix(option + "="); ok {
		return value, true
	}
	if len(option) == len("-C") {
		return arg.CutPrefix(option)
	}
	return shell.Word{}, false
}

// enter returns where a change to a folder leads, or "" if that is unknown.
func enter(from string, folder shell.Word) string {
	dir, known := folder.In(from)
	if !known || folder.Glob || len(dir) > place.MaxPath {
		return ""
	}
	return dir
}

// mayBeIn reports whether any of the paths is in a policy's folder, if it has
// one. An unknown path is taken for the session's folder.
func (p *locator) mayBeIn(in string, all []string) bool {
	return in == "" || slices.ContainsFunc(all, func(name string) bool {
		_, inside := p.enclosing(in, p.Target(cmp.Or(name, p.call.Cwd)))
		return inside
	})
}

// isSurelyIn reports whether all of the paths are in a policy's folder, if it has one.
func (p *locator) isSurelyIn(in string, all []string) bool {
	return in == "" || !slices.ContainsFunc(all, func(name string) bool {
		_, inside := p.enclosing(in, p.Target(name))
		return name == "" || !inside
	})
}

// enclosing reports whether a path is in a policy's folder, and returns that
// folder. For a path in a linked worktree, it is the folder's counterpart there.
func (p *locator) enclosing(in, name string) (folder string, inside bool) {
	folder, isAbsolute := p.absolute(in)
	if !isAbsolute {
		folder = path.Join(p.top(name), in)
	}
	folder = p.resolved(folder)
	if worktree := p.repo(name); worktree.Linked() {
		main := p.repo(folder)
		isSameRepository := main.Top != "" && p.Target(main.GitDir) == p.Target(worktree.CommonDir)
		if isSameRepository {
			folder = path.Join(worktree.Top, strings.TrimPrefix(folder, main.Top))
		}
	}
	return folder, safefs.Within(folder, name)
}

// absolute spells out a path that starts with / or ~, and reports false for any other.
func (p *locator) absolute(name string) (string, bool) {
	return tilde.Expand(name, p.call.Host.Home), tilde.Has(name) || path.IsAbs(name)
}

// top returns the folder from which a policy's relative path starts when it is compared with a file.
func (p *locator) top(name string) string {
	if p.project != nil {
		return p.projectTop(name)
	}
	return cmp.Or(p.repo(name).Top, p.call.ProjectDir())
}

// projectTop returns the top of the project's working tree that holds a path, which
// may lie in a repository nested there. If none holds it, that is the session's tree.
func (p *locator) projectTop(name string) string {
	own := p.repo(p.project.Top)
	for tree := p.repo(name); len(tree.Top) > len("/"); tree = p.repo(path.Dir(tree.Top)) {
		if tree.CommonDir == own.CommonDir || p.resolved(tree.CommonDir) == p.resolved(own.CommonDir) {
			return tree.Top
		}
	}
	return p.project.Top
}

// isProjectsFile reports whether a resolved path lies in the project, and is no part
// of the user's own setup, as it may be in a dotfiles repository.
func (p *locator) isProjectsFile(name string) bool {
	_, inside := p.enclosing(".", name)
	isUsersOwn := p.call.Host.IsUsersOwn
	return inside && (isUsersOwn == nil || !isUsersOwn(name))
}

func (p *locator) resolved(folder string) string {
	target, known := p.targets[folder]
	if !known {
		if p.targets == nil {
			p.targets = map[string]string{}
		}
		target = p.Target(folder)
		p.targets[folder] = target
	}
	return target
}

func (p *locator) repo(name string) git.Repo {
	repo, known := p.repos[name]
	if !known {
		if p.repos == nil {
			p.repos = map[string]git.Repo{}
		}
		repo, _ = git.Find(name)
		p.repos[name] = repo
	}
	return repo
}
