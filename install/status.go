package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
)

// Status is how one root stands.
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
	// Findings lists what would disarm a hook, however current.
	Findings []frontend.Finding `json:"findings,omitempty"`
	// MissingPrograms is named at session start and fails doctor, but is no fault of the install.
	MissingPrograms []frontend.Finding `json:"missing_programs,omitempty"`
	Notes           []string           `json:"notes,omitempty"`
	Bundles         []BundleStatus     `json:"bundles,omitempty"`
	// Remedy is the command that makes the root current. If Mend is set, the
	// user must first mend what Why names.
	Remedy string `json:"remedy,omitempty"`
	Mend   bool   `json:"mend_first,omitempty"`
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

// Healthy reports whether the root is current and nothing disarms it.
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
	case stillHeld(before, g.stamp.Sources, user):
		g = m.onlyAsStamped(r, before)
		s.Notes = append(s.Notes, "rolled back; harness install --apply goes forward again")
	case p.past.otherHome != "" && len(changedSources(before.Sources, g.stamp.Sources)) == 0:
		g = m.onlyAsStamped(r, before)
		s.Notes = append(s.Notes, "installed from the home "+p.past.otherHome+", which any path in its files still names")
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

// describeInstalled adds what a root holds, and what on this machine keeps that from running.
func (m *Machine) describeInstalled(s *Status, r Root, st *stamp.Stamp) {
	s.Findings = r.Frontend.Inspect(r.Site, false)
	table, err := r.ReadTable()
	if err != nil {
		table = &hooks.Table{} // it is among the items, and no hook is on
	}
	m.checkCarrier(s, r, table)
	s.Bundles, s.MissingPrograms = installedBundles(st, table), missingPrograms(table)
	if old := st.Sources.OldFrontend; old != "" {
		s.Notes = append(s.Notes, fmt.Sprintf("installed for %s %s, which lacks some events; install again after upgrading it",
			r.Frontend.Facts().Title, old))
	}
}

// offlineGoal is wanted without a fetch. If the cache cannot serve a pin,
// nothing can be rendered: the files are then held against the stamp, and the
// sources, with the lock for the pin, against the stamp's.
func (m *Machine) offlineGoal(s *Status, r Root, before *stamp.Stamp) (g goal, byLock bool, err error) {
	set, err := m.open(m.configFor(r, before))
	if err != nil || set.Complete() {
		g, err = m.wanted(r, before, installedTerms(r, before))
		return g, false, err
	}
	for _, fault := range set.Tampered() {
		s.because(stamp.Unreadable, "%s", fault)
	}
	if g = m.onlyAsStamped(r, before); before != nil {
		sum, _ := m.program.sum()
		g.stamp.Sources = stamp.Sources{Config: set.Config.Source, Program: m.installer(before, sum), Bundles: set.Sources()}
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

// onlyAsStamped is the goal of a root that is not to be held against its sources.
func (m *Machine) onlyAsStamped(r Root, st *stamp.Stamp) goal {
	g := asStamped(st)
	if set, _ := m.open(m.configFor(r, st)); set != nil {
		g.keep = set.Config.Keep
	}
	return g
}

func (s *Status) judgePast(p past, r Root) {
	switch {
	case p.pending != nil:
		s.because(stamp.Interrupted, "harness %s --apply was interrupted", p.pending.Command)
	case p.stampErr != nil:
		s.because(stamp.Unreadable, "%v", p.stampErr)
	case p.onDisk != nil:
	case exists(r.abs(stamp.Name)):
		s.because(stamp.Unstamped, "the stamp %s was not written on this machine", r.abs(stamp.Name))
	case exists(r.abs(r.Layout.Folder())):
		s.because(stamp.Unstamped, "the stamp %s is missing", r.abs(stamp.Name))
	default:
		s.because(stamp.Unstamped, "harness is not installed here: there is no %s", stamp.Name)
	}
}

func (s *Status) judgePlan(p *Plan) {
	for _, problem := range p.problems {
		if s.Mend = true; p.past.stampErr == nil || !strings.HasPrefix(problem.Error(), p.past.stampErr.Error()) {
			s.Why = append(s.Why, problem.Error())
		}
	}
	for _, f := range p.Files {
		// With no stamp, all that is not there yet would be listed.
		if f.State != stamp.Current && (p.past.stamp != nil || f.State.Theirs()) && (f.acts() || f.want != nil) {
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

// userProgram starts to hash the harness that the user runs, and returns a
// function that waits for the sum, which is "" if that program is gone. A
// root's copy looks at the program that installed it.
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
			s.because(stamp.Outdated, "%s (%s) is another build than the installed %s", path, version, was.Program.Version)
		}
	}
	// A config that renders as before has not changed for this root.
	changes := changedBundles(was, now)
	if byLock || slices.ContainsFunc(s.Items, func(i Item) bool { return i.State == stamp.Outdated || i.State == stamp.Conflict }) {
		changes = changedSources(was, now)
	}
	for _, change := range changes {
		s.because(stamp.Outdated, "%s", change)
	}
}

// stillHeld reports whether the sources are those that the user rolled back from.
// The program may also be the one rolled back to: a root's copy looks at that.
func stillHeld(st *stamp.Stamp, now stamp.Sources, program func() string) bool {
	return st.Held != nil && len(changedSources(*st.Held, now)) == 0 &&
		slices.Contains([]string{"", st.Held.Program.SHA256, st.Sources.Program.SHA256}, program())
}
