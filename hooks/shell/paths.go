package shell

import (
	"path"
	"slices"
	"strings"
)

// Path returns the clean absolute path that w names in [Invocation.Dir]. It
// reports false if w is unknown or empty, or is relative while the directory
// is unknown. Glob characters are kept. No link is followed, so where "link/.."
// or a final slash matters, use [Word.In].
func (inv *Invocation) Path(w Word) (string, bool) {
	full, ok := w.In(inv.Dir)
	if !ok {
		return "", false
	}
	return path.Clean(full), true
}

// Paths returns every known path that w may name, without repeats: its
// [Invocation.Path], and the same in each of [Invocation.OtherDirs]. For an
// unknown word these are the paths of its [Word.IfEmpty] form.
func (inv *Invocation) Paths(w Word) (paths []string) {
	if empty, ok := w.IfEmpty(); ok {
		w = empty
	}
	if rest, ok := w.CutPrefix(inv.Dir); ok && w.starts(workDir) && strings.HasPrefix(rest.Text+"/", "/") {
		w.Text = "." + rest.Text
	}
	for _, dir := range append([]string{inv.Dir}, inv.OtherDirs...) {
		if full, ok := w.In(dir); ok && !slices.Contains(paths, path.Clean(full)) {
			paths = append(paths, path.Clean(full))
		}
	}
	return paths
}

// InTemp reports whether w names something that mktemp made on this line, or
// lies below it: "$d"/out after d=$(mktemp -d), or * after a cd there. Check
// [Word.IfEmpty] first, which still applies if the assignment may be skipped.
func (inv *Invocation) InTemp(w Word) bool {
	elsewhere := slices.ContainsFunc(inv.origin.dirs, func(d directory) bool { return !d.temp })
	runsInTemp := len(inv.origin.dirs) > 0 && !elsewhere
	return w.isTemp() || runsInTemp && w.staysBelow()
}

func (w Word) isTemp() bool { return w.starts(temporary) && !w.climbs() }

func (w Word) staysBelow() bool { return w.Prefix() != "" && w.Text[0] != '/' && !w.climbs() }

func (w Word) climbs() bool { return strings.Contains("/"+w.Text+"/", "/../") }

// In returns the absolute path that the word names in dir, with its ".." and
// its final slash as written, for callers that resolve links. It reports false
// if the word is unknown or empty, or is relative while dir is "".
func (w Word) In(dir string) (string, bool) {
	switch {
	case !w.Known || w.Text == "":
		return "", false
	case w.Text[0] == '/':
		return w.Text, true
	case dir == "":
		return "", false
	}
	return strings.TrimSuffix(dir, "/") + "/" + w.Text, true
}

// Pattern is [Word.In] as a pattern for path.Match or doublestar: whatever was
// quoted, and all of dir, is escaped with backslashes.
func (w Word) Pattern(dir string) (string, bool) {
	full, ok := w.In(dir)
	if !ok {
		return "", false
	}
	var b strings.Builder
	for _, p := range append([]piece{{text: full[:len(full)-len(w.Text)]}}, w.parts()...) {
		special := `\{}*?[]`
		if p.is(globs) && w.Glob {
			special = `\{}`
		}
		for i := range len(p.text) {
			if strings.IndexByte(special, p.text[i]) >= 0 {
				b.WriteByte('\\')
			}
			b.WriteByte(p.text[i])
		}
	}
	return strings.ReplaceAll(b.String(), "[!", "[^"), true
}
