package install

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
)

// Status says whether a root is up to date, and how to fix it if not.
type Status struct {
	Place
	// State is the worst of the root's own and its items'.
	State stamp.State `json:"state"`
	// Version names what is installed.
	Version string `json:"version,omitempty"`
	// Why gives the causes that concern the whole root.
	Why []string `json:"why,omitempty"`
	// Items lists the files and entries that are not current.
	Items []Item `json:"items"`
	// Findings lists what would keep a hook from running, even in a root that is current.
	Findings []frontend.Finding `json:"findings,omitempty"`
	// MissingPrograms lists the programs that bundles need and this machine lacks. They are
	// reported at session start and fail doctor, but do not count as drift.
	MissingPrograms []frontend.Finding `json:"missing_programs,omitempty"`
	Notes           []string           `json:"notes,omitempty"`
	Bundles         []BundleStatus     `json:"bundles,omitempty"`
	// Remedy is the command that makes the root current.
	Remedy string `json:"remedy,omitempty"`
	// Mend is set if the user must fix the causes in Why before Remedy can work.
	Mend bool `json:"mend_first,omitempty"`
}

// Item is a file or a settings entry that is not current.
type Item struct {
	// Path is relative to the root.
	Path string `json:"path"`
	// Entry names an entry of the settings file at Path.
	Entry  string      `json:"entry,omitempty"`
	State  stamp.State `json:"state"`
	Detail string      `json:"detail,omitempty"`
	// IsRegistration marks an entry by which the frontend calls harness.
	IsRegistration bool `json:"-"`
}

// Name is how the item is called in a list.
func (i Item) Name() string {
	if i.Entry == "" {
		return i.Path
	}
	return i.Entry + " in " + i.Path
}

// Healthy reports whether the root is current and nothing keeps its hooks from running.
func (s *Status) Healthy() bool { return s.State == stamp.Current && len(s.Findings) == 0 }

func (s *Status) because(state stamp.State, format string, args ...any) {
	s.State = stamp.Worse(s.State, state)
	s.Why = append(s.Why, fmt.Sprintf(format, args...))
}

// Status compares a root with its stamp and its sources. It writes nothing.
func (m *Machine) Status(r Root) *Status {
	s := &Status{Place: r.place(), State: stamp.Current, Items: []Item{}}
	p := m.newPlan(r, Install, Options{}, m.recall(r))
	before := p.past.stamp
	s.Version = versions(before)
	s.judgePast(p.past, r)

	user := m.userProgram(before)
	g, byLock, err := m.offlineGoal(s, r, before)
	bySources := false
	switch {
	case p.past.configUnseen:
		g = withoutConfig(p.past)
		s.Notes = append(s.Notes, g.notes...)
	case err != nil:
		s.because(stamp.Unreadable, "%v", err)
		_, onlyUnpinned := m.unpinned(r, before)
		g, s.Mend = m.onlyAsStamped(r, before), !onlyUnpinned
	case before == nil:
		// Nothing is installed, so there are no earlier sources to compare.
	case stillHeld(before, g.stamp.Sources, user):
		g = m.onlyAsStamped(r, before)
		s.Notes = append(s.Notes, "rolled back; harness install --apply goes forward again")
	case p.past.otherHome != "" && len(changedSources(before.Sources, g.stamp.Sources)) == 0:
		g = m.onlyAsStamped(r, before)
		s.Notes = append(s.Notes,
			"installed from the home "+p.past.otherHome+", which any path in its files still names")
	case isOlder(m.Version, before.Sources.Program.Version):
		g = m.onlyAsStamped(r, before)
		s.Notes = append(s.Notes, "installed by a newer harness than this "+m.Version)
	default:
		bySources = true
	}
	m.lead(p, g)
	s.judgePlan(p)
	if bySources {
		m.judgeSources(s, r, before.Sources, g.stamp.Sources, user(), byLock)
	}
	if before != nil {
		m.describeInstalled(s, r, before)
	}
	m.prescribe(s, p)
	return s
}

// describeInstalled adds a root's bundles to its status, and whatever keeps their hooks from
// running on this machine.
func (m *Machine) describeInstalled(s *Status, r Root, st *stamp.Stamp) {
	s.Findings = r.Frontend.Inspect(r.Site, false)
	table, err := r.ReadTable()
	if err != nil {
		table = &hooks.Table{} // the items already report the table, and no hook can run
	}
	m.checkCarrier(s, r, table)
	s.Bundles, s.MissingPrograms = installedBundles(st, table), missingPrograms(table)
	if old := st.Sources.OldFrontend; old != "" {
		s.Notes = append(s.Notes, fmt.Sprintf(
			"installed for %s %s, which lacks some events; install again after upgrading it",
			r.Frontend.Facts().Title, old))
	}
}

// offlineGoal renders the wanted state without using the network. If a pinned bundle is not in
// the cache, nothing can be rendered. It then returns the files as stamped, with the sources
// as the config and its lock file name them, and sets byLock.
func (m *Machine) offlineGoal(s *Status, r Root, before *stamp.Stamp) (g goal, byLock bool, err error) {
	set, err := m.open(m.configFor(r, before))
	if err != nil || set.Complete() {
		g, err = m.wanted(r, before, installedTerms(r, before))
		return g, false, err
	}
	for _, fault := range set.Tampered() {
		s.because(stamp.Unreadable, "%s", fault)
	}
	g = m.onlyAsStamped(r, before)
	if before != nil {
		sum, _ := m.program.sum()
		g.stamp.Sources = stamp.Sources{
			Config: set.Config.Source, Program: m.installer(before, sum), Bundles: set.Sources(),
		}
	}
	return g, true, nil
}

// unpinned lists the git sources of a root's config that have no pin, and
// reports whether pinning them is all that its sources need.
func (m *Machine) unpinned(r Root, st *stamp.Stamp) (sources []string, only bool) {
	if set, _ := m.open(m.configFor(r, st)); set != nil {
		sources, only = set.Unpinned()
	}
	return sources, only && len(sources) > 0
}

// onlyAsStamped returns the wanted state of a root that is compared with its stamp alone, not
// with its sources. The config's keep list still applies.
func (m *Machine) onlyAsStamped(r Root, st *stamp.Stamp) goal {
	g := asStamped(st)
	if set, _ := m.open(m.configFor(r, st)); set != nil {
		g.keep = set.Config.Keep
	}
	return g
}

// judgePast records an interrupted apply, or a stamp that is missing or unusable.
func (s *Status) judgePast(p past, r Root) {
	switch {
	case p.pending != nil:
		s.because(stamp.Interrupted, "harness %s --apply was interrupted", p.pending.Command)
	case p.stampErr != nil:
		s.because(stamp.Unreadable, "%v", p.stampErr)
	case p.onDisk != nil:
		return
	case exists(r.abs(stamp.Name)):
		s.because(stamp.Unstamped, "the stamp %s was not written on this machine", r.abs(stamp.Name))
	case exists(r.abs(r.Layout.Folder())):
		s.because(stamp.Unstamped, "the stamp %s is missing", r.abs(stamp.Name))
	default:
		s.because(stamp.Unstamped, "harness is not installed here: there is no %s", stamp.Name)
	}
}

// judgePlan records the problems of a plan, and each file and entry that it would change.
func (s *Status) judgePlan(p *Plan) {
	for _, problem := range p.problems {
		s.Mend = true
		if !errors.Is(problem, p.past.stampErr) { // checkStamp has recorded that one
			s.Why = append(s.Why, problem.Error())
		}
	}
	for _, f := range p.Files {
		// Without a stamp every file is missing, so list only the user's files that are in the way.
		if f.State == stamp.Current || p.past.stamp == nil && !f.State.Theirs() {
			continue
		}
		if f.acts() || f.want != nil {
			s.add(Item{Path: f.Path, State: f.State, Detail: f.Detail})
		}
	}
	for _, e := range p.Entries {
		if e.Action != Keep && p.past.stamp != nil {
			s.add(Item{
				Path: e.File, Entry: e.Noun + " " + e.Label, State: e.State, Detail: e.Detail,
				IsRegistration: e.Noun == stamp.NounHook,
			})
		}
	}
	for _, file := range p.settings {
		if file.err != nil {
			s.add(Item{Path: file.had.Path, State: stamp.Unreadable})
		}
	}
	if s.Mend && s.State == stamp.Current {
		s.State = stamp.Unreadable
	}
	s.Why, s.Notes = append(s.Why, p.emptied...), append(s.Notes, p.editNotes...)
}

func (s *Status) add(item Item) {
	s.State, s.Items = stamp.Worse(s.State, item.State), append(s.Items, item)
}

// userProgram starts hashing the harness that the user runs, and returns a function that waits
// for the hash. The hash is "" if that program is gone. When a root's own copy is running, the
// user's harness is the one that installed it.
func (m *Machine) userProgram(st *stamp.Stamp) func() string {
	sum, done := "", make(chan struct{})
	go func() {
		defer close(done)
		if self := m.Program(); st == nil || !isCopy(self) || st.Sources.Program.Path == self {
			sum, _ = m.program.sum()
		} else {
			sum, _ = m.program.sumOf(st.Sources.Program.Path)
		}
	}()
	return func() string { <-done; return sum }
}

// judgeSources says why a root is outdated. program is the sum of the harness
// that the user runs. byLock says that the root could not be rendered.
func (m *Machine) judgeSources(s *Status, r Root, was, now stamp.Sources, program string, byLock bool) {
	if isCopy(m.Program()) && now.Program.SHA256 != was.Program.SHA256 && sameFile(m.ownRoot(), s.Root) {
		s.add(Item{Path: r.Layout.Binary(), State: stamp.Edited, Detail: "it is not the build that was installed"})
	}
	if program != "" && program != was.Program.SHA256 {
		path, version := m.Program(), m.Version
		if isCopy(path) {
			path, version = was.Program.Path, versionOf(was.Program.Path)
		}
		if !isOlder(version, was.Program.Version) {
			s.because(stamp.Outdated, "%s (%s) is another build than the installed %s",
				path, version, was.Program.Version)
		}
	}
	// A change to the config counts only if it changes what this root gets.
	changes := changedBundles(was, now)
	hasNewSource := func(i Item) bool { return i.State == stamp.Outdated || i.State == stamp.Conflict }
	if byLock || slices.ContainsFunc(s.Items, hasNewSource) {
		changes = changedSources(was, now)
	}
	for _, change := range changes {
		s.because(stamp.Outdated, "%s", change)
	}
}

// stillHeld reports whether a root was rolled back and its sources have not changed since. The
// program may be either the build that was rolled back or the one that was restored, since a
// root's own copy checks the latter.
func stillHeld(st *stamp.Stamp, now stamp.Sources, program func() string) bool {
	return st.Held != nil && len(changedSources(*st.Held, now)) == 0 &&
		slices.Contains([]string{"", st.Held.Program.SHA256, st.Sources.Program.SHA256}, program())
}
