package guardrail

import (
	"errors"
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/loss"
)

// lostInSubmodules returns the files that the command would drop in the submodules which match the pathspecs.
func (g *gitCommand) lostInSubmodules(pathspecs []string) ([]loss.File, error) {
	switch {
	case !exists(g.top + "/.gitmodules"):
		return nil, nil
	case g.subcommand == "rm":
		return g.inSubmodules(g.dir, loss.Changed|loss.Untracked, pathspecs)
	case g.recurses():
		return g.inSubmodules(g.dir, loss.Changed, pathspecs)
	}
	return nil, nil
}

// recurses reports whether the setting submodule.recurse takes the command into submodules.
func (g *gitCommand) recurses() bool {
	if g.Has("--no-recurse-submodules") || !list.Has("reset checkout restore switch read-tree", g.subcommand) {
		return false
	}
	// The last value is the "false" that package git sets for every command that it runs.
	out, _ := g.query("config", "--type=bool", "--get-all", "submodule.recurse")
	return strings.HasSuffix(out, "true\nfalse\n")
}

// inSubmodules inspects each submodule separately, so that the submodule's own filters are switched off.
func (g *gitCommand) inSubmodules(dir string, states loss.State, pathspecs []string) (files []loss.File, err error) {
	out, err := git.Run(g.inspectCtx, dir, append([]string{"ls-files", "-z", "--stage", "--"}, pathspecs...)...)
	for entry := range strings.SplitSeq(out, "\x00") {
		facts, name, _ := strings.Cut(entry, "\t")
		submodule := path.Join(dir, name)
		if !strings.HasPrefix(facts, "160000 ") || !exists(submodule+"/.git") {
			continue
		}
		own, ownErr := loss.Status(g.inspectCtx, submodule, submodule, states, nil)
		nested, nestedErr := g.inSubmodules(submodule, states, nil)
		files = append(append(files, own...), nested...)
		err = errors.Join(err, ownErr, nestedErr)
	}
	return files, err
}
