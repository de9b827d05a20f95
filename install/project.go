package install

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// excludePath stands in a stamp for the repository's private list of ignored
// files. Where that really is, we ask git, never the stamp.
const excludePath = ".git/info/exclude"

// editor returns the editor and the absolute path of a settings file.
func (r Root) editor(rel string) (file edit.File, path string, ok bool) {
	path = r.abs(rel)
	if rel == excludePath && r.Repo != "" {
		repo, _ := git.Find(r.Repo)
		file, ok = edit.File{Format: edit.Lines}, true
		if repo.Top == r.Repo {
			path = filepath.Join(repo.CommonDir, "info", "exclude")
		}
	} else {
		file, ok = r.Frontend.Editor(rel)
	}
	file.Name = path
	return file, path, ok
}

// keepOutOfGit adds to a project's goal the lines that make git ignore it.
func (r Root) keepOutOfGit(g *goal, before *stamp.Stamp) error {
	if repo, _ := git.Find(r.Repo); repo.Top != r.Repo {
		return fmt.Errorf("%s is not at the top of a git repository; leave out --project", r.Root)
	}
	if err := r.checkUntracked(g); err != nil {
		return err
	}
	paths := slices.AppendSeq([]string{stamp.Name}, maps.Keys(g.entries))
	paths = append(paths, r.exclusions(g, before)...)
	slices.Sort(paths)
	literal := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, ` `, `\ `, "\n", "?")
	for _, path := range paths {
		pattern := literal.Replace("/" + filepath.Base(r.Root) + "/" + path)
		value, err := json.Marshal(pattern)
		if err != nil {
			return err
		}
		g.entries[excludePath] = append(g.entries[excludePath], stamp.Entry{Kind: stamp.Item, Value: value, Noun: "git exclusion", Label: pattern})
	}
	return nil
}

// checkUntracked refuses a goal that has entries in a tracked file. Git must also
// answer for the frontend's other settings files, since the choice among them rests on that.
func (r Root) checkUntracked(g *goal) error {
	paths := slices.AppendSeq(slices.Clone(r.Frontend.Facts().SettingsFiles), maps.Keys(g.entries))
	slices.Sort(paths)
	for _, rel := range slices.Compact(paths) {
		isTracked, err := gitTracks(r.abs(rel))
		if err != nil {
			return fmt.Errorf("cannot tell whether git tracks %s: %w", r.abs(rel), err)
		}
		if _, wanted := g.entries[rel]; wanted && isTracked {
			return fmt.Errorf("git tracks %s, and a project install belongs to one machine; "+
				"untrack it with git rm --cached", r.abs(rel))
		}
	}
	return nil
}

// exclusions lists what git must ignore of a goal's files. A folder that is
// ours, such as a skill's, takes one line however much it holds. One directly
// in the root never does, since the user will put files of their own there.
func (r Root) exclusions(g *goal, before *stamp.Stamp) []string {
	ours, lines := map[string]bool{}, map[string]bool{}
	if before != nil {
		for _, dir := range before.Dirs {
			ours[dir] = true
		}
	}
	for rel := range g.files {
		if safefs.Within(r.Layout.Folder(), rel) {
			continue // it ignores itself
		}
		if parts := strings.SplitN(rel, "/", 3); len(parts) == 3 {
			dir := parts[0] + "/" + parts[1]
			if _, known := ours[dir]; !known {
				ours[dir] = !exists(r.abs(dir))
			}
			if ours[dir] {
				rel = dir + "/"
			}
		}
		lines[rel] = true
	}
	return slices.Collect(maps.Keys(lines))
}

// confine refuses a path of a project install that a link leads out of the
// working tree: the link may have come with the clone.
func (r Root) confine(path string) error {
	if r.Repo == "" {
		return nil
	}
	repo, resolved := safefs.Resolve(r.Repo), safefs.Resolve(path)
	if !safefs.Within(repo, resolved) || safefs.Within(filepath.Join(repo, ".git"), resolved) {
		return fmt.Errorf("%s leads to %s, outside the repository's files; remove the link", path, resolved)
	}
	return nil
}

// tracked reports whether git tracks a path of the root, or cannot say.
func (r Root) tracked(rel string) bool {
	isTracked, err := gitTracks(r.abs(rel))
	return isTracked || err != nil
}

func gitTracks(path string) (bool, error) {
	if !exists(path) {
		return false, nil
	}
	out, err := askGit(path, "ls-files")
	return out != "", err
}

// hasUncommitted reports whether git tracks a file and lacks its present content, or cannot say.
func hasUncommitted(path string) bool { return whyUncommitted(path) != "" }

// whyUncommitted words what hasUncommitted found, with the first way out. It is "" if that is false.
func whyUncommitted(path string) string {
	out, err := askGit(path, "status", "--porcelain", "--untracked-files=no")
	switch {
	case err != nil:
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return fmt.Sprintf("%s may have changes that git has not recorded (%s); mend that", path, cause)
	case out != "":
		return path + " has changes that git has not recorded; commit them"
	}
	return ""
}

// askGit runs a subcommand on one file. The answer is empty outside a repository.
func askGit(path string, args ...string) (string, error) {
	dir := safefs.Resolve(filepath.Dir(path))
	if _, ok := git.Find(dir); !ok {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	return git.Run(ctx, dir, append(args, "--", ":(literal)"+filepath.Base(path))...)
}
