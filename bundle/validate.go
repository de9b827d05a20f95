package bundle

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
)

// maxHookTimeout, in seconds, catches a timeout that was meant as milliseconds.
const maxHookTimeout = 3600

// readOwn is read for our own format.
func (b *Bundle) readOwn(problems []error) error {
	if len(problems) == 1 && len(b.files) == 0 {
		return problems[0]
	}
	manifestErr := b.readManifest()
	if b.needsNewerHarness() { // whatever else seems wrong may be new to this release
		return fmt.Errorf("%s: the bundle needs harness %s or later, and this is %s; upgrade harness",
			b.file.Position(tomlfile.Key{"min_harness"}), b.manifest.MinHarness, b.env.Release)
	}
	problems = slices.Concat([]error{manifestErr}, problems,
		b.parseTemplates(), []error{b.readProposal()}, b.checkSkills())
	return tomlfile.Join(append(problems, b.checkPaths()...)...)
}

func (b *Bundle) readManifest() error {
	f, ok := b.lookUp(manifestName)
	if !ok {
		return fmt.Errorf("%s: there is no such file, and no plugin or marketplace either, so this is not a bundle; "+
			"name the folder that has one, or make one with harness bundle new", b.at(manifestName))
	}
	if f.SHA256 == "" {
		return nil // the scan has reported why it cannot be read
	}
	text, err := b.content(f)
	if err != nil {
		return err
	}
	b.file, err = tomlfile.Decode(b.at(manifestName), text, &b.manifest)
	if err != nil {
		return err
	}
	b.Source = stamp.Source{Name: b.manifest.Name, Version: b.manifest.Version}
	b.checkManifest()
	return b.file.Err()
}

// readProposal reads a plain proposal. A template is read later, once its values are known.
func (b *Bundle) readProposal() error {
	f, ok := b.lookUp(proposalName)
	if !ok || f.SHA256 == "" {
		return nil
	}
	if _, ok := b.lookUp(proposalName + templateSuffix); ok {
		return fmt.Errorf("%s: there is also a %s; keep one of them", b.at(proposalName+templateSuffix), proposalName)
	}
	text, err := b.content(f)
	if err == nil {
		b.proposal, err = settings.ParseProposal(b.at(proposalName), text)
	}
	return err
}

func (b *Bundle) checkManifest() {
	m := &b.manifest
	key := tomlfile.Key{"name"}
	if b.checkName(key, "bundle", m.Name) && isReservedName(m.Name) {
		b.file.Problem(key, "harness uses the name %q itself; choose another", m.Name)
	}
	if strings.ContainsFunc(m.Version, func(r rune) bool { return !unicode.IsPrint(r) }) {
		b.file.Problem(tomlfile.Key{"version"}, `the version is not one line of text; write it as in "1.2.0"`)
	}
	for i, h := range m.Hooks {
		b.checkHook(func(parts ...any) tomlfile.Key { return append(tomlfile.Key{"hook", i}, parts...) }, h)
	}
	for i, spec := range m.Settings {
		b.checkChoices(tomlfile.Key{"setting", i, "frontends"}, "frontend", spec.Frontends, b.env.Frontends)
		b.checkChoices(tomlfile.Key{"setting", i, "presets"}, "preset", spec.Presets, settings.Presets())
		if spec.Hook != "" {
			b.checkChoice(tomlfile.Key{"setting", i, "hook"}, "hook", spec.Hook, b.HookNames())
		}
	}
	b.checkRuleScripts()
	checkPolicies(b.file, m.Policies, false)
	b.checkRequirements()
	b.checkChoices(tomlfile.Key{"folders"}, "frontend", m.Folders, b.env.Frontends)
	var names nameSet
	for _, d := range b.declared() {
		if !b.checkName(d.key, fmt.Sprint(d.key[0]), d.name) {
			continue
		}
		if err := names.claim(b, d); err != nil {
			b.file.Problem(d.key, "%v", err)
		}
	}
}

// isReservedName reports whether a bundle's folder would take the place of a file of ours.
func isReservedName(name string) bool {
	folder := strings.ToLower(path.Join(hooks.Folder, name))
	ours := []string{path.Dir(hooks.BinaryPath), hooks.TablePath, hooks.CataloguePath, hooks.ScopePath}
	return strings.EqualFold(name, "builtin") || slices.Contains(ours, folder)
}

// checkName checks that a name is safe as a file name and on a command line.
func (b *Bundle) checkName(key tomlfile.Key, noun, name string) bool {
	const longest = 64
	isInvalid := func(r rune) bool { return !isASCIIAlphanumeric(r) && !strings.ContainsRune("-_.", r) }
	switch {
	case name == "":
		b.file.Problem(key, `this %s has no name; give one, as in name = "my-%s"`, noun, noun)
	case len(name) > longest, strings.ContainsFunc(name, isInvalid), name[0] == '-', name[0] == '.':
		b.file.Problem(key, "%q is not a valid name for a %s; "+
			"use up to %d letters, digits, dashes, dots and underscores, and do not start with a dash or a dot",
			name, noun, longest)
	default:
		return true
	}
	return false
}

func isASCIIAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func (b *Bundle) checkChoice(key tomlfile.Key, noun, value string, known []string) {
	if err := suggest.Check(noun, value, known); err != nil {
		b.file.Problem(key, "%v", err)
	}
}

func (b *Bundle) checkChoices(key tomlfile.Key, noun string, values, known []string) {
	for i, value := range values {
		b.checkChoice(append(slices.Clip(key), i), noun, value, known)
	}
}

// checkScript checks that the manifest names a file under hooks/ or checks/.
// The name of a template may leave out its suffix.
func (b *Bundle) checkScript(key tomlfile.Key, script string) {
	rel := path.Clean(script)
	_, plain := b.lookUp(rel)
	_, rendered := b.lookUp(rel + templateSuffix)
	switch {
	case script == "":
		b.file.Problem(key, `no script is named; give its path in the bundle, as in "hooks/guard.sh"`)
	case !fs.ValidPath(rel):
		b.file.Problem(key, "the path %q escapes the bundle; put the script under hooks/ or checks/", script)
	case top(rel) != hooksDir && top(rel) != checksDir:
		b.file.Problem(key,
			"the script %q is not under hooks/ or checks/, so it would not be installed; move it there", script)
	case !plain && !rendered && strings.Contains(rel, " "):
		b.file.Problem(key, "the script %q is missing; name only the file, and put its arguments in args", script)
	case !plain && !rendered:
		b.file.Problem(key, "the script %q is missing; add it to the bundle, or correct the path", script)
	}
}

// declaration is a name that a manifest gives to something that runs.
type declaration struct {
	name string
	key  tomlfile.Key
}

// declared lists the names in the namespace of hooks.
func (b *Bundle) declared() []declaration {
	var all []declaration
	for i, h := range b.manifest.Hooks {
		all = append(all, declaration{h.Name, tomlfile.Key{"hook", i, "name"}})
	}
	for i, rule := range b.manifest.Rules {
		all = append(all, declaration{rule.Name, tomlfile.Key{"rule", i, "name"}})
	}
	for i, context := range b.manifest.Contexts {
		all = append(all, declaration{context.Name, tomlfile.Key{"context", i, "name"}})
	}
	return all
}

// nameSet finds names that are given twice, in whatever case.
type nameSet map[string]func() string

func (s *nameSet) claim(b *Bundle, d declaration) error {
	if *s == nil {
		*s = nameSet{}
	}
	if holder, taken := (*s)[strings.ToLower(d.name)]; taken {
		return fmt.Errorf("the name %q in the bundle %s clashes with %s; rename one", d.name, b.Source.Name, holder())
	}
	(*s)[strings.ToLower(d.name)] = func() string {
		return fmt.Sprintf("%q in the bundle %s (%s)", d.name, b.Source.Name, b.file.Position(d.key))
	}
	return nil
}
