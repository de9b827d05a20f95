package install

import (
	"bytes"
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

// Place names a root in a report.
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
	// Bundles says what plugins would start, and what this frontend cannot carry.
	Bundles []BundleContents `json:"bundles,omitempty"`
	Notes   []string         `json:"notes,omitempty"`
	// Loosens calls out each change that lets the agent do more.
	Loosens []string `json:"loosens,omitempty"`
	// Blocked says why the plan needs the user's permission, by a flag.
	Blocked []string `json:"blocked,omitempty"`
	// Unmerged lists the files that Options.Merge has to leave as they are.
	Unmerged []Unmerged `json:"unmerged,omitempty"`

	root    Root
	store   store.Store
	command Command
	options Options
	past    past
	owned   owned
	goal    goal
	// undoes is the apply that a rollback undoes.
	undoes *store.Record
	// alongside is the plan of the project for whose sake a user's root changes.
	alongside *Plan
	folders   map[string]folder
	shared    sharing
	// gone lists the roots that the same command uninstalls before this one.
	gone []string
	// swept holds the folders whose by-products go.
	swept    map[string]bool
	settings []*settingsChange
	// edits are the records of the next stamp, by path.
	edits map[string]stamp.Edit
	// holdsEdit has the paths of the recorded edits, and the folders above them.
	holdsEdit map[string]bool
	// leftOut tells of the roots that a diff does not show beside this one.
	leftOut []string
	// editNotes are those of Notes that concern edited files.
	editNotes []string
	bases     *store.Bases
	// emptied tells of settings files that are blank and should not be.
	emptied []string
	// madeByHooks has the paths that hooks were seen to make. Only a purge needs them.
	madeByHooks map[string]bool
	// lacksRoom marks a purge on a full disk, which backs up none of harness's own files.
	lacksRoom bool
	// listed says whether the index has the root.
	listed bool
	// problems are the faults that no flag overcomes.
	problems []error
}

func (r Root) place() Place { return Place{Frontend: r.Name(), Root: r.Root, Project: r.Repo != ""} }

func (m *Machine) newPlan(r Root, command Command, options Options, before past) *Plan {
	return &Plan{
		Place: r.place(), Files: []FileChange{}, Entries: []EntryChange{}, Hooks: []HookChange{}, store: m.store(),
		root: r, command: command, options: options, past: before, owned: before.owned(), listed: m.store().Lists(r.key()),
	}
}

// Plans works out what a command would do to each selected root. The error
// holds every problem of every root.
func (m *Machine) Plans(command Command, sel Selection, options Options) ([]*Plan, error) {
	if err := m.checkUserFor(command); err != nil {
		return nil, err
	}
	plans, err := m.draft(command, sel, options)
	problems := []error{err}
	for _, p := range plans {
		p.checkWritable()
		for _, problem := range p.problems {
			// Roots share a config, and so its faults.
			if !slices.ContainsFunc(problems, func(e error) bool { return e != nil && e.Error() == problem.Error() }) {
				problems = append(problems, problem)
			}
		}
	}
	return plans, tomlfile.Join(problems...)
}

func (m *Machine) draft(command Command, sel Selection, options Options) ([]*Plan, error) {
	find := m.removable
	if command == Install {
		find = m.Roots
	}
	roots, err := find(sel)
	if err != nil {
		return nil, err
	}
	for i, r := range roots {
		if j := slices.IndexFunc(roots[:i], func(o Root) bool { return o.key().Same(r.key()) }); j >= 0 {
			return nil, fmt.Errorf("%s is the root of both %s and %s; give each a folder of its own", r.Root, roots[j].Name(), r.Name())
		}
	}
	if command == Rollback {
		return m.planRollback(sel, roots, options)
	}
	var plans []*Plan
	var gone []string
	for _, r := range roots {
		p := m.newPlan(r, command, options, m.recall(r))
		if command == Uninstall {
			p.gone, gone = gone, append(gone, r.Root)
		}
		m.fill(p)
		plans = append(plans, p)
	}
	if command == Uninstall && len(sel.Frontends) == 0 && sel.Target == "" {
		plans = filter(plans, func(p *Plan) bool { return p.Changes() || len(p.problems) > 0 })
	}
	return m.withCarriers(plans), nil
}

// fill works out what a plan's command does.
func (m *Machine) fill(p *Plan) {
	switch p.command {
	case Install:
		m.planInstall(p)
	case Uninstall:
		m.planUninstall(p)
	case Rollback:
		m.lead(p, m.before(p))
	}
	m.noteReach(p)
	p.noteTrust()
}

func (m *Machine) planInstall(p *Plan) {
	if p.past.configUnseen {
		m.lead(p, withoutConfig(p.past))
		return
	}
	var g goal
	err := m.checkPlace(p)
	if err == nil {
		_, err = m.fetch(m.configFor(p.root, p.past.stamp))
	}
	if err == nil {
		g, err = m.wanted(p.root, p.past.stamp, m.currentTerms(p))
	}
	if err != nil {
		p.problems = append(p.problems, err)
		return
	}
	if before := p.past.onDisk; before != nil && isOlder(m.Version, before.Sources.Program.Version) && !p.options.Force {
		p.block("harness %s installed this root, and this is the older %s; use that one, or add --force", before.Sources.Program.Version, m.Version)
	}
	m.lead(p, g)
	p.noteLostConfig()
}

// lead fills in a plan from its goal.
func (m *Machine) lead(p *Plan, g goal) {
	p.goal, p.Notes = g, append(p.Notes, g.notes...)
	p.checkPast()
	if err := p.root.confine(p.Root); err != nil {
		p.problems = append(p.problems, err)
		return
	}
	p.followRenames()
	p.shared = m.findSharing(p)
	m.adoptRules(p)
	p.planFiles(m.program, m.headStart.take(p.Root))
	if g.cannotWrite != nil && slices.ContainsFunc(p.Files, FileChange.writes) {
		p.problems, p.Blocked = append(p.problems, g.cannotWrite), nil
	}
	p.noteByProducts()
	p.planSettings(m)
	p.describe()
}

func (p *Plan) checkPast() {
	switch err := p.past.stampErr; {
	case p.past.pendingErr != nil:
		p.problems = append(p.problems, p.past.pendingErr)
	case errors.Is(err, stamp.ErrNewer):
		p.problems = append(p.problems, fmt.Errorf("%w; upgrade harness", err))
	case err == nil:
	case !p.root.stampReplaceable():
		p.problems = append(p.problems, fmt.Errorf("%w; move it away", err))
	case p.command == Rollback: // it works from the history's copy
		p.Notes = append(p.Notes, fmt.Sprintf("%v; it moves to the backups", err))
	case !p.options.Force && p.past.pending == nil:
		p.block("%v; add --force to back it up and go on without it", err)
	}
}

func (p *Plan) block(format string, args ...any) {
	p.Blocked = append(p.Blocked, fmt.Sprintf(format, args...))
}

// Changes reports whether applying the plan would write anything.
func (p *Plan) Changes() bool {
	return p.changesContent() || p.past.pending != nil || p.restamps() || p.listed != (p.goal.stamp != nil)
}

func (p *Plan) changesContent() bool {
	return slices.ContainsFunc(p.Files, FileChange.acts) || slices.ContainsFunc(p.settings, (*settingsChange).acts)
}

// restamps reports whether the stamp on disk is not the one that the plan leaves.
func (p *Plan) restamps() bool {
	next := p.nextStamp()
	if next == nil || p.past.onDisk == nil {
		return next != nil || p.past.onDisk != nil || p.past.stampErr != nil
	}
	// The shares may list 50,000 files, which are quicker to compare than to encode.
	sameShares := maps.EqualFunc(p.past.onDisk.Shares, next.Shares, func(a, b stamp.Share) bool {
		return slices.Equal(a.Files, b.Files)
	})
	encode := func(st stamp.Stamp) []byte {
		st.Shares = maps.Clone(st.Shares)
		for name, share := range st.Shares {
			share.Files = nil
			st.Shares[name] = share
		}
		st.Files = nil // the digest stands for them
		data, _ := st.Encode()
		return data
	}
	return !sameShares || !bytes.Equal(encode(*p.past.onDisk), encode(*next))
}

// nextStamp returns the stamp that the plan leaves, or nil.
func (p *Plan) nextStamp() *stamp.Stamp {
	if p.goal.stamp == nil {
		return nil
	}
	next := *p.goal.stamp
	next.Frontend, next.Project = p.Frontend, p.Project
	next.Above = max(p.owned.above, len(missingAbove(p.Root)))
	for dir := range p.neededDirs() {
		if p.folders[dir] == folderLinked {
			next.Links = append(next.Links, dir)
		} else if p.folders[dir] != folderReal || p.ownsDir(dir) {
			next.Dirs = append(next.Dirs, dir)
		}
	}
	next.Settings, next.Edits = p.settingsRecords(), p.editRecords()
	next.Seal()
	return &next
}

// missingAbove lists the folders, from the outermost to dir itself, that do not exist.
func missingAbove(dir string) []string {
	if exists(dir) || dir == filepath.Dir(dir) {
		return nil
	}
	return append(missingAbove(filepath.Dir(dir)), dir)
}

// checkWritable finds, before any write, what would fail midway.
func (p *Plan) checkWritable() {
	if len(p.problems) > 0 || !p.changesContent() && !p.restamps() {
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
