package pi

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/pifamily"
	"github.com/hookharness/harness/adapters/internal/version"
	"github.com/hookharness/harness/stamp/safefs"
	"github.com/hookharness/harness/stamp/tilde"
)

const maxIgnoreFile = 1 << 20

// Inspect lists what keeps the extension from loading in a session that starts in site.Cwd.
func (f Frontend) Inspect(site frontend.Site, thorough bool) []frontend.Finding {
	in := inspection{Site: site, file: filepath.Join(site.Root, extension().PathIn(site))}
	findings := pifamily.CheckOwner(site, pifamily.Pi)
	if conf.Exists(in.file) { // a project that the user's root runs has none
		findings = slices.Concat(findings, in.disabled(), in.hidden())
		if thorough { // only then, since a session may have been given --approve
			findings = append(findings, untrusted(site, f.Root(site.Env))...)
		}
	}
	if thorough {
		findings = append(findings, version.Check(site, f.Facts())...)
	}
	return findings
}

type inspection struct {
	frontend.Site
	// file is the installed extension.
	file string
}

func readSettings(dir string) json.RawMessage {
	return conf.Read(editor(), filepath.Join(dir, settingsName))
}

// entriesIn returns the list "extensions" in the settings of a folder.
func entriesIn(dir string) (entries []string) {
	for _, item := range conf.Items(conf.Get(readSettings(dir), "extensions")) {
		entries = append(entries, conf.Text(item))
	}
	return entries
}

// isAt reports whether a path in the settings of dir is that of the extension.
func (in inspection) isAt(dir, path string) bool {
	env := in.Env
	env.Cwd = dir
	return env.Abs(path) == in.file
}

// listedIn reports whether the settings of a folder name the extension, so that it needs no scan.
func (in inspection) listedIn(dir string) bool {
	return slices.ContainsFunc(entriesIn(dir), func(entry string) bool { return in.isAt(dir, entry) })
}

// disabled finds an entry that switches the extension off. A project's entries affect the user's
// extension only if the project also lists it.
func (in inspection) disabled() []frontend.Finding {
	dir := in.Root
	if project := filepath.Join(in.Cwd, projectDir); in.listedIn(project) {
		dir = project
	}
	entry := in.switchedOffBy(dir)
	if entry == "" {
		return nil
	}
	return []frontend.Finding{{
		Code:    "extension-disabled",
		Problem: filepath.Join(dir, settingsName) + " switches harness's extension off",
		Fix:     fmt.Sprintf("remove %q from extensions there", entry),
	}}
}

// switchedOffBy returns the entry that does so, or "". "-PATH" beats "+PATH", which beats "!GLOB".
func (in inspection) switchedOffBy(dir string) string {
	excluded, forced := "", false
	for _, entry := range entriesIn(dir) {
		switch {
		case strings.HasPrefix(entry, "-") && in.isAt(dir, entry[1:]):
			return entry
		case strings.HasPrefix(entry, "+") && in.isAt(dir, entry[1:]):
			forced = true
		case strings.HasPrefix(entry, "!") && in.fitsGlob(dir, entry[1:]):
			excluded = entry
		}
	}
	if forced {
		return ""
	}
	return excluded
}

// fitsGlob tries a glob on the extension's name, its path from dir, and its whole path.
func (in inspection) fitsGlob(dir, glob string) bool {
	glob = tilde.Expand(glob, in.Home)
	relative, _ := filepath.Rel(dir, in.file) // both are absolute
	paths := []string{filepath.Base(in.file), relative, in.file}
	return slices.ContainsFunc(paths, func(path string) bool { return doublestar.MatchUnvalidated(glob, path) })
}

// hidden finds a file in extensions/ that makes pi skip ours when it scans that folder.
func (in inspection) hidden() []frontend.Finding {
	if in.listedIn(in.Root) {
		return nil
	}
	orList := fmt.Sprintf(", or list %s under extensions in %s", in.file, filepath.Join(in.Root, settingsName))
	if index := in.index(); index != "" {
		return []frontend.Finding{{
			Code:    "extension-shadowed",
			Problem: fmt.Sprintf("pi skips %s, because %s makes that folder a single extension", in.file, index),
			Fix:     "move that extension into a folder of its own" + orList,
		}}
	}
	if where := in.ignoredBy(); where != "" {
		return []frontend.Finding{{
			Code:    "extension-ignored",
			Problem: fmt.Sprintf("pi skips %s, because %s ignores it", in.file, where),
			Fix:     "add the line !" + filepath.Base(in.file) + " after that one" + orList,
		}}
	}
	return nil
}

// index returns the file that pi follows in place of scanning extensions/, or "".
func (in inspection) index() string {
	dir := filepath.Dir(in.file)
	manifest := filepath.Join(dir, "package.json")
	named := conf.Items(conf.Get(conf.Read(editor(), manifest), "pi", "extensions"))
	if slices.ContainsFunc(named, func(item json.RawMessage) bool { return in.isAt(dir, conf.Text(item)) }) {
		return ""
	}
	if len(named) > 0 {
		return manifest
	}
	for _, name := range []string{"index.ts", "index.js"} {
		if path := filepath.Join(dir, name); conf.Exists(path) {
			return path
		}
	}
	return ""
}

// ignoredBy returns the file and line of the pattern that ignores the extension, or "". The last match decides.
func (in inspection) ignoredBy() (where string) {
	for _, name := range []string{".gitignore", ".ignore", ".fdignore"} {
		path := filepath.Join(filepath.Dir(in.file), name)
		data, _ := safefs.ReadFile(path, maxIgnoreFile) // one that cannot be read ignores nothing
		for i, line := range strings.Split(string(data), "\n") {
			glob, isException := strings.CutPrefix(strings.TrimRight(line, " \r"), "!")
			if !doublestar.MatchUnvalidated(strings.TrimPrefix(glob, "/"), filepath.Base(in.file)) {
				continue
			}
			where = fmt.Sprintf("%s:%d", path, i+1)
			if isException {
				where = ""
			}
		}
	}
	return where
}
