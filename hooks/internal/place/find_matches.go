package place

import (
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
)

// FindMatches returns what a find would match below one of its starting points, if it tests nothing
// but names and types. For any other find it returns nothing. It looks in the nearest folders only.
func (r *Resolver) FindMatches(find shell.Find, start string) (found []string) {
	parser := findParser{words: find.Expression}
	matches := parser.alternatives()
	if parser.unknown || len(parser.words) > 0 {
		return nil
	}
	dirs := []string{path.Clean(start)}
	for i := 0; i < len(dirs) && i < maxFolders && r.afford(diskCost); i++ {
		entries, _ := os.ReadDir(dirs[i]) // find cannot list an unreadable folder either
		for _, entry := range entries {
			name := path.Join(dirs[i], entry.Name())
			if matches(entry) {
				found = append(found, name)
			}
			if entry.IsDir() && entry.Name() != ".git" {
				dirs = append(dirs, name)
			}
		}
	}
	return found
}

// findTest is a part of find's expression.
type findTest func(fs.DirEntry) bool

// findParser turns the words of an expression into a test.
type findParser struct {
	words []shell.Word
	// unknown is set once there is a word that it cannot evaluate.
	unknown bool
}

func (p *findParser) isAt(texts ...string) bool { return len(p.words) > 0 && p.words[0].Is(texts...) }

func (p *findParser) next() string {
	if len(p.words) == 0 || !p.words[0].Known {
		p.words, p.unknown = nil, true
		return ""
	}
	text := p.words[0].Text
	p.words = p.words[1:]
	return text
}

func (p *findParser) alternatives() findTest {
	first := p.sequence()
	if !p.isAt("-o", "-or") {
		return first
	}
	p.next()
	rest := p.alternatives()
	return func(e fs.DirEntry) bool { return first(e) || rest(e) }
}

func (p *findParser) sequence() findTest {
	if len(p.words) == 0 || p.isAt("-o", "-or", ")") {
		return anyEntry
	}
	first, rest := p.primary(), p.sequence()
	return func(e fs.DirEntry) bool { return first(e) && rest(e) }
}

func (p *findParser) primary() findTest {
	switch p.next() {
	case "(":
		inner := p.alternatives()
		p.next()
		return inner
	case "!", "-not":
		inner := p.primary()
		return func(e fs.DirEntry) bool { return !inner(e) }
	case "-name":
		pattern := p.next()
		return func(e fs.DirEntry) bool { return fitsName(pattern, e.Name()) }
	case "-iname":
		pattern := strings.ToLower(p.next())
		return func(e fs.DirEntry) bool { return fitsName(pattern, strings.ToLower(e.Name())) }
	case "-type":
		kind, known := map[string]fs.FileMode{"f": 0, "d": fs.ModeDir, "l": fs.ModeSymlink}[p.next()]
		p.unknown = p.unknown || !known
		return func(e fs.DirEntry) bool { return e.Type() == kind }
	case "-a", "-and", "-depth", "-print", "-print0", "-exec", "-execdir", "-delete":
		return anyEntry
	}
	p.unknown = true
	return anyEntry
}

func anyEntry(fs.DirEntry) bool { return true }

func fitsName(pattern, name string) bool {
	fits, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name) // a faulty pattern matches nothing
	return fits
}
