package install

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// excludePath is the name by which a stamp refers to the repository's private list of
// ignored files. The real location comes from the repository, never from the stamp.
const excludePath = ".git/info/exclude"

// nounExclusion is the kind of the entries in that file.
const nounExclusion = "git exclusion"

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

// keepOutOfGit adds the exclude lines that make git ignore a project's install.
func (m *Machine) keepOutOfGit(r Root, w *wantedState, before *stamp.Stamp) error {
	if repo, _ := git.Find(r.Repo); repo.Top != r.Repo {
		return fmt.Errorf("%s is not at the top of a git repository; leave out --project", r.Root)
	}
	if err := r.checkUntracked(w); err != nil {
		return err
	}
	paths := slices.AppendSeq([]string{stamp.Name}, maps.Keys(w.entries))
	paths = append(paths, m.exclusions(r, w, before)...)
	slices.Sort(paths)
	literal := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, ` `, `\ `, "\n", "?")
	for _, path := range paths {
		inGit := r.pathInGit(path)
		w.excluded = append(w.excluded, inGit)
		pattern := literal.Replace("/" + inGit)
		value, err := json.Marshal(pattern)
		if err != nil {
			return err
		}
		entry := stamp.Entry{Kind: stamp.Item, Value: value, Noun: nounExclusion, Label: pattern}
		w.entries[excludePath] = append(w.entries[excludePath], entry)
	}
	return nil
}

// pathInGit returns the name by which git knows a path of the root. Git follows no links, so it sees
// a file where it really is. Only the root and a folder directly in it may be links.
func (r Root) pathInGit(rel string) string {
	dir := r.Root
	if top, rest, inFolder := strings.Cut(rel, "/"); inFolder {
		dir, rel = r.abs(top), rest
	}
	repo, resolved := safefs.Resolve(r.Repo), safefs.Resolve(dir)
	if !safefs.Within(repo, resolved) {
		repo, resolved = r.Repo, dir // the plan refuses this link
	}
	return strings.TrimPrefix(resolved[len(repo):]+"/"+rel, "/")
}

// checkUntracked refuses to put entries in a file that git tracks. It also fails if git cannot
// answer for the frontend's other settings files, since the adapter chose among them by that
// answer.
func (r Root) checkUntracked(w *wantedState) error {
	paths := slices.AppendSeq(slices.Clone(r.Frontend.Facts().SettingsFiles), maps.Keys(w.entries))
	slices.Sort(paths)
	for _, rel := range slices.Compact(paths) {
		isTracked, err := gitTracks(r.abs(rel))
		if err != nil {
			return fmt.Errorf("cannot tell whether git tracks %s: %w", r.abs(rel), err)
		}
		if _, wanted := w.entries[rel]; wanted && isTracked {
			return fmt.Errorf("git tracks %s, and a project install belongs to one machine; "+
				"untrack it with git rm --cached", r.abs(rel))
		}
	}
	return nil
}

// exclusions lists the wanted files that git must ignore. A folder that is ours, such as a
// skill's, takes one line however much it holds. A folder directly in the root is never
// ignored whole, since users put their own files there.
func (m *Machine) exclusions(r Root, w *wantedState, before *stamp.Stamp) []string {
	ours, lines := map[string]bool{}, map[string]bool{}
	if before != nil {
		for _, dir := range before.Dirs {
			ours[dir] = true
		}
	}
	for rel := range w.files {
		if safefs.Within(r.Layout.Folder(), rel) {
			continue // it ignores itself
		}
		if parts := strings.SplitN(rel, "/", 3); len(parts) == 3 {
			dir := parts[0] + "/" + parts[1]
			if _, known := ours[dir]; !known {
				ours[dir] = !exists(r.abs(dir)) || m.siblingMade(r, dir)
			}
			if ours[dir] {
				rel = dir + "/"
			}
		}
		lines[rel] = true
	}
	return slices.Collect(maps.Keys(lines))
}

// siblingMade reports whether another root of the repository made a folder, which it shares through a link.
func (m *Machine) siblingMade(r Root, dir string) bool {
	return slices.ContainsFunc(m.store().Roots(), func(other store.Root) bool {
		if other.Repo == "" || !sameFile(filepath.Join(other.Path, dir), r.abs(dir)) {
			return false
		}
		st, _ := stamp.Read(other.Path) // its own status reports a damaged one
		return st != nil && slices.Contains(st.Dirs, dir)
	})
}

// recallExclusions claims the exclude lines of a project whose root was deleted, as by git clean.
// Those lines are outside the root, so they outlive its stamp.
func (m *Machine) recallExclusions(p *Plan) {
	if !p.Project || !p.listed || len(p.installed.stamps()) > 0 {
		return
	}
	history, _ := m.store().History(p.root.key())
	if len(history) == 0 || history[0].After == nil {
		return
	}
	for _, record := range history[0].After.Settings {
		if record.Path == excludePath {
			p.owned.settings[excludePath] = record
		}
	}
}

// noteVisibleFiles notes it if a .gitignore overrides the exclude lines that a plan adds.
func (p *Plan) noteVisibleFiles() {
	addsExclusion := func(e EntryChange) bool { return e.File == excludePath && e.Action == Add }
	if !slices.ContainsFunc(p.Entries, addsExclusion) {
		return
	}
	if rule := gitUnignores(p.root.Repo, p.wanted.excluded); rule != "" {
		p.Notes = append(p.Notes, rule+" overrides the git exclusions, so installed files will show in git status; "+
			"do not commit them")
	}
}

// confine refuses a path of a project install if a link leads it out of the working tree. The
// link may have come with the clone.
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
