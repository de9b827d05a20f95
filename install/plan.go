package install

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/install/internal/store"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// Command is a way to change roots.
type Command string

// The commands.
const (
	Install   Command = "install"
	Uninstall Command = "uninstall"
	Rollback  Command = "rollback"
)

// Options are the permissions that the user gives a command.
type Options struct {
	// Force backs up and replaces the user's files, and allows a downgrade.
	Force bool
	// OverwriteTracked extends Force to files with changes that git lacks.
	OverwriteTracked bool
	// Purge makes an uninstall remove the history and the logs too.
	Purge bool
	// Merge makes an install combine the user's edits with the changes of their sources.
	Merge bool
}

// Place identifies a root in a report, by its frontend and its folder.
type Place struct {
	Frontend string `json:"frontend"`
	Root     string `json:"root"`
	Project  bool   `json:"project,omitempty"`
}

// Plan is what a command would do to one root.
type Plan struct {
	Place
	// From and To are the versions before and after; "" is not installed.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Summary says it in a line, as in "adds 3 hooks, keeps your 2 hooks".
	Summary string `json:"summary"`
	// Files and Entries leave out what is ours and stays as it is.
	Files   []FileChange  `json:"files"`
	Entries []EntryChange `json:"entries"`
	// Hooks lists the hooks that are turned on or off.
	Hooks []HookChange `json:"hooks"`
	// Bundles lists the programs that plugins would start, and the parts that this frontend does not support.
	Bundles []BundleContents `json:"bundles,omitempty"`
	Notes   []string         `json:"notes,omitempty"`
	// Loosens describes each change that lets the agent do more.
	Loosens []string `json:"loosens,omitempty"`
	// Blocked lists the reasons why the plan cannot be applied without a flag such as --force.
	Blocked []string `json:"blocked,omitempty"`
	// Unmerged lists the files that Options.Merge has to leave as they are.
	Unmerged []Unmerged `json:"unmerged,omitempty"`

	root      Root
	store     store.Store
	command   Command
	options   Options
	installed installedState
	owned     owned
	wanted    wantedState
	// undoes is the apply that a rollback undoes.
	undoes *store.Record
	// forProject is set in a plan that changes the user's root only because a project needs it. It
	// is that project's plan.
	forProject *Plan
	// isRefit marks such a plan if it changes only what the root does for projects.
	isRefit bool
	folders map[string]folder
	shared  sharing
	// removedRoots lists the roots that the same command uninstalls before this one.
	removedRoots []string
	// swept holds the bundle folders from which the plan removes by-products.
	swept    map[string]bool
	settings []*settingsChange
	// edits holds the edit records for the next stamp, by path.
	edits map[string]stamp.Edit
	// holdsEdit has the paths of the recorded edits, and the folders above them.
	holdsEdit map[string]bool
	// omittedNotes holds notes about the roots that a diff leaves out.
	omittedNotes []string
	// editNotes are those of Notes that concern edited files.
	editNotes []string
	bases     *store.Bases
	// blankNotes holds a note for each settings file that is blank although it should hold our entries.
	blankNotes []string
	// madeByHooks has the paths that hooks were seen to make. Only a purge needs them.
	madeByHooks map[string]bool
	// diskFull marks a purge on a full disk, which backs up none of harness's own files.
	diskFull bool
	// listed says whether the index has the root.
	listed bool
	// problems are the errors that no flag overrides.
	problems []error
}

func (r Root) asPlace() Place { return Place{Frontend: r.Name(), Root: r.Root, Project: r.Repo != ""} }

func (m *Machine) newPlan(r Root, command Command, options Options, before installedState) *Plan {
	return &Plan{
		Place: r.asPlace(), Files: []FileChange{}, Entries: []EntryChange{}, Hooks: []HookChange{},
		root: r, store: m.store(), command: command, options: options,
		installed: before, owned: before.owned(), listed: m.store().Lists(r.key()),
	}
}

// Plans works out what a command would do to each selected root. The error
// holds every problem of every root.
func (m *Machine) Plans(command Command, sel Selection, options Options) ([]*Plan, error) {
	if err := m.checkUserFor(command); err != nil {
		return nil, err
	}
	plans, err := m.draftPlans(command, sel, options)
	for _, p := range plans {
		p.checkWritable()
	}
	if command == Install {
		plans = m.withoutUnfitNewcomers(sel, plans)
	}
	problems := []error{err}
	for _, p := range plans {
		for _, problem := range p.problems {
			// Roots that share a config all report its errors. Keep one of each.
			isSame := func(e error) bool { return e != nil && e.Error() == problem.Error() }
			if !slices.ContainsFunc(problems, isSame) {
				problems = append(problems, problem)
			}
		}
	}
	return plans, tomlfile.Join(problems...)
}

// draftPlans builds the plan of each selected root. It does not check that the roots can be written.
func (m *Machine) draftPlans(command Command, sel Selection, options Options) ([]*Plan, error) {
	find := m.removableRoots
	if command == Install {
		find = m.Roots
	}
	roots, err := find(sel)
	if err != nil {
		return nil, err
	}
	for i, r := range roots {
		if j := slices.IndexFunc(roots[:i], func(o Root) bool { return o.key().Same(r.key()) }); j >= 0 {
			return nil, fmt.Errorf("%s is the root of both %s and %s; give each a folder of its own",
				r.Root, roots[j].Name(), r.Name())
		}
	}
	if command == Rollback {
		plans, err := m.planRollback(sel, roots, options)
		return m.withUserRootPlans(plans), err
	}
	var plans []*Plan
	var removedRoots []string
	for _, r := range roots {
		p := m.newPlan(r, command, options, m.readInstalled(r))
		if command == Uninstall {
			p.removedRoots, removedRoots = removedRoots, append(removedRoots, r.Root)
		}
		m.planCommand(p)
		plans = append(plans, p)
	}
	if command == Uninstall && len(sel.Frontends) == 0 && sel.Target == "" {
		plans = filter(plans, func(p *Plan) bool { return p.Changes() || len(p.problems) > 0 })
	}
	return m.withUserRootPlans(plans), nil
}

// planCommand chooses the wanted state for a plan's command, and fills in the plan.
func (m *Machine) planCommand(p *Plan) {
	switch {
	case p.isRefit:
		m.planRefit(p)
	case p.command == Install:
		m.planInstall(p)
	case p.command == Uninstall:
		m.planUninstall(p)
	case p.command == Rollback:
		w := m.stateBefore(p)
		m.refitRollback(p.root, &w)
		m.fillPlan(p, w)
	}
	m.noteCoverage(p)
	p.noteTrust()
}

func (m *Machine) planInstall(p *Plan) {
	if p.installed.configUnavailable {
		m.fillPlan(p, withoutConfig(p.installed))
		return
	}
	var w wantedState
	err := m.checkLocation(p)
	if err == nil {
		_, err = m.fetch(m.configFor(p.root, p.installed.stamp))
	}
	if err == nil {
		w, err = m.renderWanted(p.root, p.installed.stamp, m.currentRenderOptions(p))
	}
	if err != nil {
		p.problems = append(p.problems, err)
		return
	}
	if before := p.installed.onDisk; before != nil && !p.options.Force {
		if version := before.Sources.Program.Version; isOlder(m.Version, version) {
			p.block("harness %s installed this root, and this is the older %s; "+
				"use the newer one, or add --force to downgrade", version, m.Version)
		}
	}
	if changesProposal(p.installed.stamp, w.stamp) {
		w.notes = append(w.notes, w.proposalNotes...)
	}
	m.fillPlan(p, w)
	p.noteLostConfig()
	p.noteVisibleFiles()
}

func changesProposal(before, after *stamp.Stamp) bool {
	return before == nil || !maps.Equal(entryNames(proposalOf(before)), entryNames(proposalOf(after)))
}

// fillPlan fills in a plan with the changes that take its root to the wanted state, and describes them.
func (m *Machine) fillPlan(p *Plan, w wantedState) {
	if m.findChanges(p, w) {
		p.describe()
	}
}

// findChanges is the part of fillPlan that compares. It reports false if the root may not be read at all.
func (m *Machine) findChanges(p *Plan, w wantedState) bool {
	p.wanted, p.Notes = w, append(p.Notes, w.notes...)
	p.checkStampAndJournal()
	if err := p.root.confine(p.Root); err != nil {
		p.problems = append(p.problems, err)
		return false
	}
	p.followRenames()
	m.recallExclusions(p)
	m.adoptFromOtherHome(p)
	p.shared = m.findSharing(p)
	m.adoptEntries(p)
	p.planFiles(m.program, m.prehash.take(p.Root))
	if w.cannotWrite != nil && slices.ContainsFunc(p.Files, FileChange.writes) {
		p.problems, p.Blocked = append(p.problems, w.cannotWrite), nil
	}
	p.noteByProducts()
	p.planSettings(m)
	return true
}

// checkStampAndJournal stops a plan whose stamp or journal cannot be read.
func (p *Plan) checkStampAndJournal() {
	switch err := p.installed.stampErr; {
	case p.installed.pendingErr != nil:
		p.problems = append(p.problems, p.installed.pendingErr)
	case errors.Is(err, stamp.ErrNewer):
		p.problems = append(p.problems, fmt.Errorf("%w; upgrade harness", err))
	case err == nil:
		return
	case !p.root.stampReplaceable():
		p.problems = append(p.problems, fmt.Errorf("%w; move it away", err))
	case p.command == Rollback: // a rollback uses the history's copy of the stamp
		p.Notes = append(p.Notes, fmt.Sprintf("%v; it will be backed up and replaced", err))
	case !p.options.Force && p.installed.pending == nil:
		p.block("%v; add --force to back it up and continue without it", err)
	}
}

func (p *Plan) block(format string, args ...any) {
	p.Blocked = append(p.Blocked, fmt.Sprintf(format, args...))
}

// Changes reports whether applying the plan would write anything.
func (p *Plan) Changes() bool {
	if p.changesContent() || p.installed.pending != nil {
		return true
	}
	changesIndex := p.listed != (p.wanted.stamp != nil)
	return changesIndex || p.changesStamp()
}

func (p *Plan) changesContent() bool {
	return slices.ContainsFunc(p.Files, FileChange.acts) || slices.ContainsFunc(p.settings, (*settingsChange).acts)
}

// missingAbove lists the folders, from the outermost to dir itself, that do not exist.
func missingAbove(dir string) []string {
	if exists(dir) || dir == filepath.Dir(dir) {
		return nil
	}
	return append(missingAbove(filepath.Dir(dir)), dir)
}

// checkWritable checks that the plan's folders and settings files can be written, so that an
// apply does not fail midway.
func (p *Plan) checkWritable() {
	if len(p.problems) > 0 || !p.changesContent() && !p.changesStamp() {
		return
	}
	dirs := []string{p.Root}
	for _, f := range p.Files {
		dir := filepath.Dir(f.Path)
		for dir != "." && p.folders[dir] != folderReal && p.folders[dir] != folderLinked {
			dir = filepath.Dir(dir)
		}
		if f.acts() {
			dirs = append(dirs, p.root.abs(dir))
		}
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		if err := safefs.Writable(dir); err != nil {
			p.problems = append(p.problems, err)
		}
	}
	for _, s := range p.settings {
		if err := s.checkWritable(); err != nil {
			p.problems = append(p.problems, err)
		}
	}
}
