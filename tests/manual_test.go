package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/hooks/guards"
)

var (
	// codeBlock captures the file that the line above a block names, if any, and the block's language and text.
	codeBlock = regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w*)\n(.*?\n)```")
	// localLink captures the file and the anchor of a link that is not a URL.
	localLink      = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading        = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	omittedLines   = regexp.MustCompile(`(?m)^\\\.\\\.\\\.\n`)
	quotedEllipsis = regexp.QuoteMeta("...")
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// pageReader follows a page of the manual in a temporary home. It runs each
// console block, and adds each other block to the file that the line above it names.
type pageReader struct {
	t      *testing.T
	world  world
	folder string // relative to the home
	unread string
}

func openPage(t *testing.T, w world, name string) *pageReader {
	return &pageReader{t: t, world: w, folder: ".", unread: readPage(t, name)}
}

func (r *pageReader) followUntil(heading string) {
	r.t.Helper()
	part, rest, found := strings.Cut(r.unread, "\n"+heading+"\n")
	if !found {
		r.t.Fatalf("the page has no heading %q", heading)
	}
	r.follow(part)
	r.unread = rest
}

func (r *pageReader) followToEnd() {
	r.t.Helper()
	r.follow(r.unread)
	r.unread = ""
}

func (r *pageReader) follow(part string) {
	r.t.Helper()
	if !strings.Contains(part, "```console") {
		r.t.Fatal("this part of the page has no session")
	}
	for _, block := range codeBlock.FindAllStringSubmatch(part, -1) {
		file, language, text := block[1], block[2], block[3]
		switch {
		case language == "console":
			r.runSession(text)
		case file != "":
			r.addToFile(r.resolve(file), language, text)
		}
	}
}

// resolve turns a path on the page into one that is relative to the home.
func (r *pageReader) resolve(path string) string {
	if inHome, found := strings.CutPrefix(path, "~/"); found {
		return inHome
	}
	return filepath.Join(r.folder, path)
}

func (r *pageReader) addToFile(path, language, text string) {
	old := r.world.read(path)
	if language == "toml" && !strings.HasPrefix(text, "[") {
		r.world.write(path, text+old) // a top-level key must come before the first table
		return
	}
	r.world.write(path, old+text)
}

// runSession runs each command of a console block, and compares what it prints.
func (r *pageReader) runSession(session string) {
	r.t.Helper()
	for _, step := range strings.Split("\n"+strings.TrimSuffix(session, "\n"), "\n$ ")[1:] {
		command, want, _ := strings.Cut(step+"\n", "\n")
		if folder, found := strings.CutPrefix(command, "cd "); found {
			r.folder = r.resolve(folder)
			continue
		}
		output, err := r.world.using("sh").inFolder(r.folder).command("-c", command).CombinedOutput()
		got := string(output)
		if !samplePattern(want).MatchString(got) {
			r.t.Errorf("$ %s\ngot:\n%s\nthe page says:\n%s", command, got, want)
		}
		// A sample that shows no output would otherwise match an error message too.
		if err != nil && want == "...\n" && !strings.HasPrefix(command, "harness diff") {
			r.t.Errorf("$ %s\n%s%v", command, got, err)
		}
	}
}

// samplePattern matches the output that a sample stands for. A line that is
// only "..." stands for any lines, and "..." within a line for any text.
func samplePattern(sample string) *regexp.Regexp {
	pattern := omittedLines.ReplaceAllLiteralString(regexp.QuoteMeta(sample), `(?:.*\n)*`)
	pattern = strings.ReplaceAll(pattern, quotedEllipsis, ".*")
	return regexp.MustCompile(`\A` + pattern + `\z`)
}

// anchors returns the anchors that GitHub gives a page's headings.
func anchors(page string) []string {
	var found []string
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		title := notInAnAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		found = append(found, strings.ReplaceAll(title, " ", "-"))
	}
	return found
}

func TestLinksOfTheManualLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, "../README.md") {
		page = strings.TrimPrefix(page, "../")
		for _, link := range localLink.FindAllStringSubmatch(readPage(t, page), -1) {
			file, anchor := link[1], link[2]
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(filepath.Join("..", target)); err != nil {
				t.Errorf("%s: %v", page, err)
				continue
			}
			if anchor != "" && !slices.Contains(anchors(readPage(t, target)), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
}

func TestTheManualHasEveryRule(t *testing.T) {
	var manual string
	for _, page := range []string{"hooks.md", "guardrail.md"} {
		manual += readPage(t, "docs/"+page)
	}
	for _, hook := range guards.All() {
		for _, rule := range hook.Rules {
			if !strings.Contains(manual, "| `"+rule.ID+"` |") {
				t.Errorf("the rule %s of %s has no row", rule.ID, hook.Name)
			}
		}
	}
}
