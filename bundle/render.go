package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/guards"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// Target is the root that a set is rendered for.
type Target struct {
	Frontend string
	Project  bool
	// Root is absolute.
	Root string
	// Events lists those that the frontend has.
	Events []string
	// MaxDeadline, if not zero, is the longest that the frontend waits for a hook.
	MaxDeadline time.Duration
	// SkillsDir is where skills go, relative to the root.
	SkillsDir string
	Plugins   PluginSupport
	Layout    hooks.Layout
	// NoBackups is set if a deny rule in the settings cannot back up a guard, or would hide the guard's reason.
	NoBackups bool
	// Projects is what is needed by the repositories whose hooks this root runs.
	Projects hooks.Needs
	// OwnMarketplace is set if another root has the usual name, in settings that the two share.
	OwnMarketplace bool
}

// Rendered is what a set wants in one root.
type Rendered struct {
	Table *hooks.Table
	// Files holds all but the binary and the registration.
	Files []File
	// Proposal is in the shape of the bundles' proposals, for the adapter to translate.
	Proposal []stamp.Entry
	// Proposers names the bundles behind the proposal, by an entry's noun and
	// label, and by its noun alone.
	Proposers map[string][]string
	// Notes are for the plan.
	Notes []string
	// Contents has an item for each bundle.
	Contents []Contents
}

// Render works out what the config wants in a root.
func (s *Set) Render(t Target) (*Rendered, error) {
	if !s.Complete() {
		return nil, errors.New("a pinned bundle is not in the cache; harness diff fetches it")
	}
	parts, err := s.parts(t)
	r := &Rendered{Table: s.Table(t, s.Enabled), Proposers: map[string][]string{}}
	if err := tomlfile.Join(err, s.propose(r, t, parts)); err != nil {
		return nil, err
	}
	var listings []any
	for i, p := range parts {
		r.Files = append(r.Files, p.files...)
		r.Notes = append(r.Notes, p.notes...)
		r.Contents = append(r.Contents, p.contents)
		summary := s.Bundles[i].summary(p, r.Table)
		summary.Digest = s.scriptsDigest(s.Bundles[i], p, t)
		r.Table.Bundles = append(r.Table.Bundles, summary)
		if p.marketplaceEntry != nil {
			listings = append(listings, p.marketplaceEntry)
		}
	}
	if len(listings) > 0 {
		marketplace, err := t.marketplaceFile(listings)
		if err != nil {
			return nil, err
		}
		r.Files = append(r.Files, marketplace)
	}
	r.Files = withPackageJSON(r.Files, t)
	r.Table.RecordsStarts = true
	r.Notes = slices.Concat(r.Notes, leftOutNote(r.Contents), missingJudgeNotes(r.Table), matcherNotes(r.Table))
	stored := *r.Table
	stored.Workspace = s.Config.Workspace
	table, err := stamp.JSON(stored)
	if err != nil {
		return nil, err
	}
	r.Files = append([]File{
		{Path: t.Layout.Table(), Mode: 0o644, Data: table},
		{Path: t.Layout.Catalogue(), Mode: 0o644, Data: catalogue(r.Table)},
		{Path: t.Layout.Ignore(), Mode: 0o644, Data: []byte("# This folder belongs to one machine.\n*\n")},
	}, r.Files...)
	return r, nil
}

// withPackageJSON adds an empty package.json above the bundles' folders, if there are any. It stops
// Node from using a package.json above the root to decide whether a script is an ES module.
func withPackageJSON(files []File, t Target) []File {
	if !slices.ContainsFunc(files, func(f File) bool { return safefs.Within(t.Layout.Folder(), f.Path) }) {
		return files
	}
	return append([]File{{Path: t.Layout.Scope(), Mode: 0o644, Data: []byte("{}\n")}}, files...)
}

// parts renders each bundle of the set.
func (s *Set) parts(t Target) ([]part, error) {
	var parts []part
	var problems []error
	for _, b := range s.Bundles {
		p, err := b.format.render(s, b, t)
		p.contents.Bundle = b.Source.Name
		for i := range p.files {
			p.files[i].Bundle = b.Source.Name
		}
		parts, problems = append(parts, p), append(problems, err)
	}
	return parts, tomlfile.Join(problems...)
}

// Table returns the table of the chosen hooks that can run on the target.
func (s *Set) Table(t Target, chosen func(name string) bool) *hooks.Table {
	c := s.Config
	table := &hooks.Table{
		Format: hooks.TableFormat, Frontend: t.Frontend, Project: t.Project,
		Strict: c.Preset == "strict", Quiet: c.Preset == "quiet",
		Workspace: c.WorkspaceIn(s.env.Home), Block: c.OnFailure == "block", NeverAsk: c.Ask == "deny",
		Rules: decisions(c.Rules), Judge: c.Judge, Hooks: []hooks.Hook{},
	}
	for _, b := range s.Bundles {
		table.Hooks = append(table.Hooks, b.format.rows(s, b, t, chosen)...)
	}
	table.Hooks = append(table.Hooks, s.ruleScriptRows(t, chosen)...)
	table.Hooks = append(table.Hooks, s.policyRows(t, chosen)...)
	s.addLayers(table, t)
	return table
}

func (s *Set) row(from *Bundle, spec hookSpec, t Target) hooks.Hook {
	h := hooks.Hook{Name: spec.Name, Matcher: spec.Matcher, Run: spec.Run, Args: spec.Args, Timeout: spec.Timeout}
	h.If, h.Async = spec.If, spec.Async
	h.On = slices.DeleteFunc(slices.Clone(spec.On), func(e string) bool { return !slices.Contains(t.Events, e) })
	if spec.Run != hooks.RunBuiltin {
		h.Run, h.Dir = from.installed(spec.Run, t), from.folder(t)
		h.OnFailure, _ = failurePolicy(spec.OnFailure)
	} else if b, ok := guards.Find(spec.Name); ok {
		h.Options, _ = s.options(b) // Open has reported its error
		if b.Judged && s.Config.Judge != nil {
			h.Timeout = h.Limit().Seconds() + s.Config.Judge.Timeout
		}
	}
	if t.MaxDeadline > 0 && h.Limit() > t.MaxDeadline && !h.Async {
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
