package policy

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

// places tells where a call happens, for the policies of one row.
type places struct {
	*place.Resolver
	call *hooks.Call
	// project is set for a row of a project install.
	project *hooks.Project
	// repos keeps the working tree of each path. One that is in none has no Top.
	repos map[string]git.Repo
	// targets keeps where the folders lead that many policies start from.
	targets map[string]string
}

// placesOf returns where a call as a whole happens: at its files, or else in its folder.
func placesOf(call *hooks.Call) (all []string) {
	for _, op := range call.Files {
		all = append(all, op.Path)
	}
	if all == nil {
		return []string{cmp.Or(call.Dir, call.Cwd)}
	}
	return all
}

// dirsOf returns each folder in which an invocation may do its work. An unknown one is "".
func (p *places) dirsOf(script *shell.Script, inv *shell.Invocation) []string {
	dirs := p.Dirs(script, inv)
	command, isGit := inv.Git()
	if !isGit {
		return dirs
	}
	if command.Global.Has("-C") {
		dirs = []string{command.Dir}
	}
	if other := cmp.Or(command.GitDir, command.WorkTree); other != nil {
		dir, _ := other.In(command.Dir)
		return []string{dir}
	}
	return dirs
}

// mayBeIn reports whether any of the places is in a policy's folder, if it has
// one. An unknown place is taken for the session's folder.
func (p *places) mayBeIn(in string, all []string) bool {
	return in == "" || slices.ContainsFunc(all, func(name string) bool {
		_, inside := p.enclosing(in, p.Target(cmp.Or(name, p.call.Cwd)))
		return inside
	})
}

// isSurelyIn reports whether all of the places are in a policy's folder, if it has one.
func (p *places) isSurelyIn(in string, all []string) bool {
	return in == "" || !slices.ContainsFunc(all, func(name string) bool {
		_, inside := p.enclosing(in, p.Target(name))
		return name == "" || !inside
	})
}

// enclosing reports whether a path is in a policy's folder, and returns that
// folder. For a path in a linked worktree, it is the folder's counterpart there.
func (p *places) enclosing(in, name string) (folder string, inside bool) {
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
func (p *places) absolute(name string) (string, bool) {
	if name == "~" || strings.HasPrefix(name, "~/") {
		return p.call.Host.Home + name[1:], true
	}
	return name, path.IsAbs(name)
}

// top returns where a relative path of a policy starts, when it is held against a file.
func (p *places) top(name string) string {
	if p.project != nil {
		return p.project.Top
	}
	return cmp.Or(p.repo(name).Top, p.call.ProjectDir())
}

func (p *places) resolved(folder string) string {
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

func (p *places) repo(name string) git.Repo {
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
