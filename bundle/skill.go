package bundle

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/bom"
)

const (
	skillName = "SKILL.md"
	// versionKey goes under metadata in the front matter of an installed skill.
	versionKey = "harness-version"
)

// skill returns the folder of the skill that a file is part of, or "".
func (f file) skill() string {
	rest, ok := strings.CutPrefix(f.Path, skillsDir+"/")
	if name, _, inFolder := strings.Cut(rest, "/"); ok && inFolder {
		return skillsDir + "/" + name
	}
	return ""
}

// isSkillPage reports whether a file is the one by which frontends find a skill.
func (f file) isSkillPage() bool { return f.name() == f.skill()+"/"+skillName }

func (b *Bundle) checkSkills() (problems []error) {
	last := ""
	for _, f := range b.files {
		if skill := f.skill(); skill != "" && skill != last {
			last = skill
			_, plain := b.lookUp(skill + "/" + skillName)
			_, rendered := b.lookUp(skill + "/" + skillName + templateSuffix)
			if !plain && !rendered {
				problems = append(problems,
					fmt.Errorf("%s: it has no %s, so no frontend would find it; add one", b.at(skill), skillName))
			}
		}
		if f.isSkillPage() && f.name() == f.Path && f.SHA256 != "" {
			_, err := b.generate(f, nil)
			problems = append(problems, err)
		}
	}
	return problems
}

// isFence reports whether a line opens or closes front matter.
func isFence(line []byte) bool { return string(bytes.TrimRight(line, " \t\r\n")) == "---" }

// withVersion writes a version into a page's front matter, and keeps the rest as it is.
func withVersion(page []byte, version string) ([]byte, error) {
	value, err := json.Marshal(cmp.Or(version, "unversioned"))
	if err != nil {
		return nil, err
	}
	eol := "\n"
	if first, _, _ := bytes.Cut(page, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		eol = "\r\n"
	}
	block := []byte("metadata:" + eol + "  " + versionKey + ": " + string(value) + eol)
	page = bom.Trim(page)
	lines := slices.Collect(bytes.Lines(page))
	if len(lines) == 0 || !isFence(lines[0]) {
		return slices.Concat([]byte("---"+eol), block, []byte("---"+eol), page), nil
	}
	end := 1 + slices.IndexFunc(lines[1:], isFence)
	if end == 0 {
		return nil, errors.New("the front matter has no closing ---; add one")
	}
	// Frontends accept front matter that is not quite YAML, as with a colon in
	// the description, so only the metadata itself is parsed.
	from := slices.IndexFunc(lines[:end], func(line []byte) bool {
		key, _, ok := bytes.Cut(line, []byte(":"))
		return ok && string(bytes.Trim(bytes.TrimRight(key, " "), `"'`)) == "metadata"
	})
	to := end
	if from < 0 {
		from = end
	} else {
		startsKey := func(line []byte) bool { return !bytes.ContainsAny(line[:1], " \t\r\n#}") }
		if n := slices.IndexFunc(lines[from+1:end], startsKey); n >= 0 {
			to = from + 1 + n
		}
		block, err = setVersion(slices.Concat(lines[from:to]...), value)
		if err != nil {
			return nil, err
		}
	}
	return slices.Concat(slices.Concat(lines[:from]...), block, slices.Concat(lines[to:]...)), nil
}

// setVersion edits the YAML of the key metadata.
func setVersion(block []byte, value json.RawMessage) ([]byte, error) {
	editor := edit.File{Name: "its metadata", Format: edit.YAML}
	entry := func(value json.RawMessage) []stamp.Entry {
		return []stamp.Entry{{Kind: stamp.Member, Path: []string{"metadata"}, Key: versionKey, Value: value}}
	}
	text, err := editor.Read(block)
	if err != nil {
		return nil, err
	}
	var doc struct{ Metadata map[string]json.RawMessage }
	if json.Unmarshal(text, &doc) != nil {
		return nil, errors.New("metadata in the front matter is not a mapping; make it one")
	}
	// A page that was copied from an install already has a version, which is replaced.
	var had stamp.Settings
	if old, ok := doc.Metadata[versionKey]; ok {
		had.Entries = entry(old)
	}
	result, err := editor.Merge(block, entry(value), had)
	return result.Data, err
}
