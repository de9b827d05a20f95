package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/otiai10/copy"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp/safefs"
)

const (
	// scriptsDir is the folder of scripts, in a bundle and by custom in a root.
	scriptsDir = "hooks"
	maxScript  = 8 << 20
	// maxHelpers is the most files in a folder that is taken for a script's own.
	maxHelpers = 200
)

// copyScript adds a script and its helpers to the bundle, and returns its path there.
// The root's hooks folder keeps its layout, so that relative paths still hold.
func (im *importer) copyScript(script string) string {
	base, to := filepath.Join(im.root.Root, scriptsDir), scriptsDir
	if !safefs.Within(base, script) {
		base = filepath.Dir(script)
		if im.bases[base] == "" {
			name := cmp.Or(bundle.Slug(filepath.Base(base)), "scripts")
			im.bases[base] = unique(scriptsDir+"/"+name, "", func(rel string) bool {
				_, err := os.Lstat(filepath.Join(im.root.Root, rel))
				return err == nil || slices.Contains(slices.Collect(maps.Values(im.bases)), rel)
			})
		}
		to = im.bases[base]
	}
	c := Copy{script, to + strings.TrimPrefix(script, base)}
	im.add(c, base)
	return c.To
}

// add copies a file, and then the files that it mentions in its own folder and those above, up
// to base. It does not copy the whole folder, which may hold logs and keys too.
func (im *importer) add(c Copy, base string) {
	if slices.ContainsFunc(im.Copied, func(o Copy) bool { return o.To == c.To }) {
		return
	}
	im.Copied = append(im.Copied, c)
	text, err := readText(c.From)
	if err != nil {
		return
	}
	im.noteUnportable(c.To, text)
	if strings.Contains(text, "../..") || strings.Contains(text, ".parent.parent") {
		im.note("%s: it uses a path above its own folder, which has moved; the project is in $%s", c.To, projectVar)
	}
	words := wordsOf(text)
	// A dotfiles manager links the script, whose helpers are then beside the real file.
	if dir := filepath.Dir(safefs.Resolve(c.From)); dir != safefs.Resolve(filepath.Dir(c.From)) {
		defer im.addNamed(Copy{dir, path.Dir(c.To)}, dir, words)
	}
	dir := c
	for {
		dir = Copy{filepath.Dir(dir.From), path.Dir(dir.To)}
		im.addNamed(dir, base, words)
		if dir.From == base {
			return
		}
	}
}

// addNamed takes the entries of a folder that are among the words of a script.
func (im *importer) addNamed(dir Copy, base string, words map[string]bool) {
	entries, _ := os.ReadDir(dir.From) // the script itself may be all that can be read
	// Any word may happen to name something in a home, a project or a root.
	isGeneralDir := slices.Contains([]string{im.m.Home, im.root.Repo, im.root.Root}, dir.From)
	for _, entry := range entries {
		name := entry.Name()
		named := words[name] || name == "package.json"
		if isSource(name) {
			named = named || words[stem(name)+"."]
		} else if isGeneralDir {
			named = false
		}
		if named {
			im.addHelper(Copy{filepath.Join(dir.From, name), dir.To + "/" + name}, base)
		}
	}
}

func (im *importer) addHelper(c Copy, base string) {
	isCopied := im.holds(c.To) && !isDir(c.From)
	isGenerated := c.From == filepath.Join(im.root.Root, hooks.Folder) || filepath.Base(c.From) == "__pycache__"
	if isCopied || isGenerated {
		return
	}
	if err := checkHelper(c.From); err != nil {
		im.note("%s is not copied: %v", im.m.Abbreviate(c.From), err)
		return
	}
	if !isDir(c.From) {
		im.add(c, base)
		return
	}
	if im.seen[safefs.Resolve(c.From)] {
		return
	}
	im.seen[safefs.Resolve(c.From)] = true
	entries, _ := os.ReadDir(c.From) // unwanted has read it
	for _, entry := range entries {
		im.addHelper(Copy{filepath.Join(c.From, entry.Name()), c.To + "/" + entry.Name()}, base)
	}
}

// checkHelper says why a helper should stay out of a shared repository.
func checkHelper(file string) error {
	name := strings.ToLower(filepath.Base(file))
	has := func(parts ...string) bool {
		isInName := func(part string) bool { return strings.Contains(name, part) }
		return !isSource(name) && slices.ContainsFunc(parts, isInName)
	}
	switch {
	case name[0] == '.' || has(".env", ".pem", ".key", "secret", "credential", "token", "id_rsa", "id_ed25519"):
		return errors.New("it may be private; copy it yourself if the team should have it")
	case has(".log", ".jsonl", ".db", ".sqlite") || name == "logs" || name == "log":
		return errors.New("it looks like a hook's output; have the script write outside the bundle")
	case isPackages(name):
		return errors.New("it holds installed packages")
	case isDir(file):
		return checkFolderSize(file)
	}
	text, err := readText(file)
	if err != nil {
		return err
	}
	return checkFile(file, text)
}

func checkFolderSize(dir string) error {
	n := 0
	return filepath.WalkDir(safefs.Resolve(dir), func(_ string, _ fs.DirEntry, err error) error {
		n++
		if n > maxHelpers {
			return fmt.Errorf("it holds over %d files; copy those that the script needs", maxHelpers)
		}
		return err
	})
}

// checkFile says why a bundle cannot hold a file as it is.
func checkFile(file, text string) error {
	first, _, _ := strings.Cut(text, "\n")
	switch {
	case strings.HasSuffix(file, ".tmpl"):
		return fmt.Errorf("a bundle would render %s as a template; rename it", filepath.Base(file))
	case strings.HasPrefix(first, "#!") && strings.Contains(first, "\r"):
		return fmt.Errorf("the #! line of %s holds a carriage return; save it with LF line ends", filepath.Base(file))
	}
	return nil
}

// wordsOf returns the names that a script may mean for files. A word on a line
// that loads a module also comes with a dot after it, for any extension.
func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	split := func(line, inner string) []string {
		return strings.FieldsFunc(line, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(inner, r)
		})
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
			continue
		}
		for _, word := range split(line, "._-") {
			// A bare word counts only as a step of a path, or in quotes of its own.
			inPath := strings.Contains(line, "/"+word) || strings.Contains(line, word+"/")
			isQuoted := strings.Contains(line, `"`+word+`"`) || strings.Contains(line, "'"+word+"'")
			if strings.Contains(word, ".") || inPath || isQuoted {
				words[word] = true
			}
		}
		loaded := split(line, "_-")
		if slices.ContainsFunc(loaded, func(w string) bool {
			return slices.Contains([]string{"import", "from", "require", "require_relative", "use"}, w)
		}) {
			for _, word := range loaded {
				words[word], words[word+"."] = true, true
			}
		}
	}
	return words
}

func readText(file string) (string, error) {
	data, err := safefs.ReadFile(file, maxScript)
	if err == nil && bytes.IndexByte(data, 0) >= 0 {
		err = errors.New("it is a binary file, which may work only on this machine")
	}
	return string(data), err
}

// isScript reports whether a file has a script's extension or a #! line.
func isScript(file string) bool {
	if isSource(file) {
		return true
	}
	text, _ := readText(file)
	return strings.HasPrefix(text, "#!")
}

func isSource(file string) bool {
	const extensions = " .sh .bash .zsh .fish .py .js .mjs .cjs .ts .mts " +
		".rb .pl .pm .php .lua .jl .R .ps1 .swift .applescript .jq .awk "
	return strings.Contains(extensions, " "+filepath.Ext(file)+" ")
}

func isPackages(name string) bool {
	return slices.Contains([]string{"node_modules", "site-packages", ".venv", "venv", "venvs"}, name)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

// into copies the file, at the end of its links, with a mode that git can keep.
func (c Copy) into(stage string) error {
	from, to := safefs.Resolve(c.From), filepath.Join(stage, c.To)
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info.Mode()&0o100 != 0 {
		mode = 0o755
	}
	if err := copy.Copy(from, to); err != nil {
		return err
	}
	return os.Chmod(to, mode)
}
