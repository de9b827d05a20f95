package plugin

import (
	"path"
	"slices"
	"strings"
)

// PageKind says what a Markdown file is to the frontend.
type PageKind string

// The kinds of page.
const (
	Skill   PageKind = "skill"
	Command PageKind = "command"
	Agent   PageKind = "agent"
)

// SkillFile is the page in a skill's folder.
const SkillFile = "SKILL.md"

// Page is a skill, a command or an agent.
type Page struct {
	Kind PageKind
	// Name lacks the plugin's prefix.
	Name string
	Path string
	// Attachments lists the other files in a skill's folder.
	Attachments []string
	Document
}

func (r *reader) findPages() {
	declared, _ := r.declared("skills")
	for _, dir := range unique(append([]string{"skills"}, declared...)) {
		r.findSkills(dir)
	}
	if len(r.Pages) == 0 && r.files.has(SkillFile) {
		r.addSkill(".")
	}
	r.findMarkdown(Command, "commands")
	r.findMarkdown(Agent, "agents")
}

// findSkills adds the skill in dir or, if dir is not a skill itself, the skills in its sub-folders.
func (r *reader) findSkills(dir string) {
	if r.files.has(path.Join(dir, SkillFile)) && dir != "skills" {
		r.addSkill(dir)
		return
	}
	for _, name := range r.files.below(dir) {
		if path.Base(name) == SkillFile && path.Dir(path.Dir(name)) == dir {
			r.addSkill(path.Dir(name))
		}
	}
}

func (r *reader) addSkill(dir string) {
	page := Page{Kind: Skill, Name: path.Base(dir), Path: path.Join(dir, SkillFile)}
	if dir == "." {
		page.Name = r.Prefix
	}
	for _, name := range r.files.below(dir) {
		// Some frontends would offer a SKILL.md further down as a skill of its own.
		if path.Base(name) != SkillFile {
			page.Attachments = append(page.Attachments, name)
		}
	}
	r.addPage(page)
}

// findMarkdown finds commands or agents. Declared paths take the place of the usual folder.
func (r *reader) findMarkdown(kind PageKind, key string) {
	paths, named := r.declared(key)
	if len(paths)+len(named) == 0 {
		paths = []string{key}
	}
	for _, declared := range paths {
		if r.files.has(declared) {
			r.addMarkdown(kind, path.Base(declared), declared)
		}
		for _, name := range r.files.below(declared) {
			r.addMarkdown(kind, strings.TrimPrefix(name, declared+"/"), name)
		}
	}
	if len(named) > 0 {
		r.Extras = append(r.Extras, key+" that the manifest defines inline")
	}
}

func (r *reader) addMarkdown(kind PageKind, rel, file string) {
	if name, ok := strings.CutSuffix(rel, ".md"); ok {
		r.addPage(Page{Kind: kind, Name: strings.ReplaceAll(name, "/", ":"), Path: file})
	}
}

func (r *reader) addPage(page Page) {
	data, err := r.files.Read(page.Path)
	if err != nil {
		r.problems = append(r.problems, err)
		return
	}
	page.Document = ParseDocument(data)
	if name := page.Text("name"); page.Kind == Agent && IsFileName(name) {
		page.Name = name
	}
	// Of two with one name, the first is offered. macOS would see one file for names that differ in case.
	isTwin := func(other Page) bool { return other.Kind == page.Kind && strings.EqualFold(other.Name, page.Name) }
	if !slices.ContainsFunc(r.Pages, isTwin) {
		r.Pages = append(r.Pages, page)
	}
}

// IsFileName reports whether a name from a plugin can safely be that of a file.
func IsFileName(name string) bool {
	const longest = 100
	isUnsafe := func(r rune) bool { return r < ' ' || r == 0x7f || r == '/' }
	if name == "" || name[0] == '.' {
		return false
	}
	return len(name) <= longest && !strings.ContainsFunc(name, isUnsafe)
}
