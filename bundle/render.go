package bundle

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/guards"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/stamp"
)

// Target is the root that a set is rendered for.
type Target struct {
	Frontend string
	Project  bool
	// Events lists those that the frontend has.
	Events []string
	// MaxDeadline, if not zero, is the longest that a tool call can be held up.
	MaxDeadline time.Duration
	// SkillsDir is where skills go, relative to the root.
	SkillsDir string
}

// Rendered is what a set wants in one root.
type Rendered struct {
	Table *hooks.Table
	// Files holds all but the binary and the registration.
	Files []File
	// Proposal is in the shape of the bundles' proposals, for the adapter to translate.
	Proposal []stamp.Entry
	// Notes are for the plan.
	Notes []string
}

// File is one file to install, with a path relative to the root.
type File struct {
	Path string
	Mode fs.FileMode
	Data []byte
}

// Render works out what the config wants in a root.
func (s *Set) Render(t Target) (*Rendered, error) {
	r := &Rendered{Table: s.Table(t, s.Enabled), Proposal: s.proposal(t)}
	table, err := stamp.JSON(r.Table)
	if err != nil {
		return nil, err
	}
	r.Files = []File{
		{hooks.TablePath, 0o644, table},
		{hooks.CataloguePath, 0o644, catalogue(r.Table)},
		{hooks.IgnorePath, 0o644, []byte("# This folder belongs to one machine.\n*\n")},
	}
	return r, nil
}

// Table returns the table of the chosen hooks that can run on the target.
func (s *Set) Table(t Target, chosen func(name string) bool) *hooks.Table {
	c := s.Config
	table := &hooks.Table{
		Format: hooks.TableFormat, Frontend: t.Frontend, Project: t.Project, Strict: c.Preset == "strict",
		Workspace: c.WorkspaceIn(s.env.Home), Block: c.OnFailure == "block", NeverAsk: c.Ask == "deny",
		Rules: map[string]hooks.Decision{}, Judge: c.Judge, Hooks: []hooks.Hook{},
	}
	for id, name := range c.Rules {
		var d hooks.Decision
		if d.UnmarshalText([]byte(name)) == nil {
			table.Rules[id] = d
		}
	}
	for _, b := range s.Bundles {
		for _, spec := range b.manifest.Hooks {
			if !chosen(spec.Name) || !spec.Frontends.covers(t.Frontend) {
				continue
			}
			if h := s.row(spec, t); len(h.On) > 0 {
				table.Hooks = append(table.Hooks, h)
			}
		}
	}
	return table
}

func (s *Set) row(spec hookSpec, t Target) hooks.Hook {
	h := hooks.Hook{Name: spec.Name, Matcher: spec.Matcher, Run: spec.Run, Args: spec.Args, Timeout: spec.Timeout}
	h.On = slices.DeleteFunc(slices.Clone(spec.On), func(e string) bool { return !slices.Contains(t.Events, e) })
	if b, ok := guards.Find(spec.Name); ok && spec.Run == hooks.RunBuiltin {
		h.Options, _ = s.options(b) // Open has reported its error
		if b.Judged && s.Config.Judge != nil {
			h.Timeout = h.Limit().Seconds() + s.Config.Judge.Timeout
		}
	}
	if t.MaxDeadline > 0 && h.Limit() > t.MaxDeadline && slices.Contains(h.On, hooks.PreToolUse) {
		h.Timeout = t.MaxDeadline.Seconds()
	}
	return h
}

// options returns a hook's options with the defaults filled in, so that a
// changed default shows in a diff. Options may have a Check method.
func (s *Set) options(b hooks.Builtin) (json.RawMessage, error) {
	if b.Options == nil {
		return nil, nil
	}
	options := b.Options()
	given, err := json.Marshal(s.Config.Options[b.Name])
	if err == nil {
		err = json.Unmarshal(given, options)
	}
	if checker, ok := options.(interface{ Check() error }); ok && err == nil {
		err = checker.Check()
	}
	if err != nil {
		return nil, fmt.Errorf("the options of %s: %w", b.Name, err)
	}
	return json.Marshal(options)
}

func (s *Set) proposal(t Target) []stamp.Entry {
	var entries []stamp.Entry
	for _, b := range s.Bundles {
		for _, e := range b.proposal {
			named := func(name string) bool { return settings.Names(name, e) }
			barred := func(spec settingSpec) bool { return slices.ContainsFunc(spec.Entries, named) && !s.holds(spec, t) }
			repeated := func(other stamp.Entry) bool { return other.Noun == e.Noun && other.Label == e.Label }
			if !slices.ContainsFunc(s.Config.Settings.Skip, named) &&
				!slices.ContainsFunc(b.manifest.Settings, barred) && !slices.ContainsFunc(entries, repeated) {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

func (s *Set) holds(spec settingSpec, t Target) bool {
	override, overridden := s.Config.Rules[spec.Rule]
	return spec.Frontends.covers(t.Frontend) && spec.Presets.covers(s.Config.Preset) &&
		(spec.Hook == "" || s.Enabled(spec.Hook)) && (!overridden || override == hooks.Deny.String())
}
