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

// findSkills takes a folder for a skill, or else for a folder of skills.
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
	places, named := r.declared(key)
	if len(places)+len(named) == 0 {
		places = []string{key}
	}
	for _, place := range places {
		if r.files.has(place) {
			r.addMarkdown(kind, path.Base(place), place)
		}
		for _, name := range r.files.below(place) {
			r.addMarkdown(kind, strings.TrimPrefix(name, place+"/"), name)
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
	return name != "" && name[0] != '.' && len(name) <= longest && !strings.ContainsFunc(name, isUnsafe)
}
