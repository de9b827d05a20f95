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
	// Untrusted is set while the frontend waits for the user to trust the hooks. That is not drift.
	Untrusted bool `json:"untrusted,omitempty"`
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

func (s *Status) addCause(state stamp.State, format string, args ...any) {
	s.State = stamp.Worse(s.State, state)
	s.Why = append(s.Why, fmt.Sprintf(format, args...))
}

// Status compares a root with its stamp and its sources. It writes nothing.
func (m *Machine) Status(r Root) *Status {
	s := &Status{Place: r.asPlace(), State: stamp.Current, Items: []Item{}}
	p := m.newPlan(r, Install, Options{}, m.readInstalled(r))
	before := p.installed.stamp
	s.Version = versions(before)
	s.checkStamp(p.installed, r)

	user := m.userProgram(before)
	w, byLock, err := m.renderOffline(s, r, before)
	bySources, isRolledBack := false, false
	switch {
	case p.installed.configUnavailable:
		w = withoutConfig(p.installed)
		s.Notes = append(s.Notes, w.notes...)
	case err != nil:
		s.addCause(stamp.Unreadable, "%v", err)
		_, onlyUnpinned := m.unpinned(r, before)
		w, s.Mend = m.wantedFromStamp(r, before), !onlyUnpinned
	case before == nil:
		// Nothing is installed, so there are no earlier sources to compare.
	case isStillRolledBack(before, w.stamp.Sources, user):
		w = m.wantedFromStamp(r, before)
		isRolledBack = true
	case p.installed.otherHome != "" && len(changedSources(before.Sources, w.stamp.Sources)) == 0:
		w = m.wantedFromStamp(r, before)
		s.Notes = append(s.Notes,
			"installed from the home "+p.installed.otherHome+", so paths in its files still point there")
	case isOlder(m.Version, before.Sources.Program.Version):
		w = m.wantedFromStamp(r, before)
		s.Notes = append(s.Notes, "installed by a newer harness than this "+m.Version)
	default:
		bySources = true
	}
	m.findChanges(p, w)
	s.checkPlan(p)
	if isRolledBack {
		s.Notes = append(s.Notes, "rolled back; to return to the newer version, run "+m.rollForwardCommand(p))
	}
	if bySources {
		m.checkSources(s, r, before.Sources, w.stamp.Sources, user(), byLock)
	}
	if before != nil {
		m.describeInstalled(s, r, before)
	}
	m.setRemedy(s, p)
	return s
}

// describeInstalled adds a root's bundles to its status, and whatever keeps their hooks from
// running on this machine.
func (m *Machine) describeInstalled(s *Status, r Root, st *stamp.Stamp) {
	s.Findings = r.Frontend.Inspect(r.Site, false)
	if asker, ok := r.Frontend.(frontend.TrustAsker); ok {
		s.Untrusted = asker.AwaitsTrust(r.Site)
	}
	table, err := r.ReadTable()
	if err != nil {
		table = &hooks.Table{} // the items already report the table, and no hook can run
	}
	m.checkUserRoot(s, r, table)
	s.Bundles, s.MissingPrograms = installedBundles(st, table), missingPrograms(table)
	if old := st.Sources.OldFrontend; old != "" {
		s.Notes = append(s.Notes, fmt.Sprintf(
			"installed for %s %s, which lacks some events; install again after upgrading it",
			r.Frontend.Facts().Title, old))
	}
}

// renderOffline renders the wanted state without using the network. If a pinned bundle is not in
// the cache, nothing can be rendered. It then returns the files as stamped, with the sources
// as the config and its lock file name them, and sets byLock.
func (m *Machine) renderOffline(s *Status, r Root, before *stamp.Stamp) (w wantedState, byLock bool, err error) {
	set, err := m.open(m.configFor(r, before))
	if err != nil || set.Complete() {
		w, err = m.renderWanted(r, before, installedRenderOptions(r, before))
		return w, false, err
	}
	for _, fault := range set.Tampered() {
		s.addCause(stamp.Unreadable, "%s", fault)
	}
	w = m.wantedFromStamp(r, before)
	if before != nil {
		sum, _ := m.program.sum()
		w.stamp.Sources = stamp.Sources{
			Config: set.Config.Source, Program: m.installer(before, sum), Bundles: set.Sources(),
		}
	}
	return w, true, nil
}

// unpinned lists the git sources of a root's config that have no pin, and
// reports whether pinning them is all that its sources need.
func (m *Machine) unpinned(r Root, st *stamp.Stamp) (sources []string, only bool) {
	if set, _ := m.open(m.configFor(r, st)); set != nil {
		sources, only = set.Unpinned()
	}
	return sources, only && len(sources) > 0
}

// wantedFromStamp returns the wanted state of a root that is compared with its stamp alone, not
// with its sources. The config's keep list still applies.
func (m *Machine) wantedFromStamp(r Root, st *stamp.Stamp) wantedState {
	w := stampedState(st)
	if set, _ := m.open(m.configFor(r, st)); set != nil {
		w.keep = set.Config.Keep
	}
	return w
}

// checkStamp records an interrupted apply, or a stamp that is missing or unusable.
func (s *Status) checkStamp(p installedState, r Root) {
	switch {
	case p.pending != nil:
		s.addCause(stamp.Interrupted, "harness %s --apply was interrupted", p.pending.Command)
	case p.stampErr != nil:
		s.addCause(stamp.Unreadable, "%v", p.stampErr)
	case p.onDisk != nil:
		return
	case exists(r.abs(stamp.Name)):
		s.addCause(stamp.Unstamped, "the stamp %s was not written on this machine", r.abs(stamp.Name))
	case exists(r.abs(r.Layout.Folder())):
		s.addCause(stamp.Unstamped, "the stamp %s is missing", r.abs(stamp.Name))
	default:
		s.addCause(stamp.Unstamped, "harness is not installed here: there is no %s", stamp.Name)
	}
}

// checkPlan records the problems of a plan, and each file and entry that it would change.
func (s *Status) checkPlan(p *Plan) {
	for _, problem := range p.problems {
		s.Mend = true
		if !errors.Is(problem, p.installed.stampErr) { // checkStamp has recorded that one
			s.Why = append(s.Why, problem.Error())
		}
	}
	for _, f := range p.Files {
		// Without a stamp every file is missing, so list only the user's files that are in the way.
		if f.State == stamp.Current || p.installed.stamp == nil && !f.State.Theirs() {
			continue
		}
		if f.acts() || f.want != nil {
			s.add(Item{Path: f.Path, State: f.State, Detail: f.Detail})
		}
	}
	for _, e := range p.Entries {
		if e.Action != Keep && p.installed.stamp != nil {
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
	s.Why, s.Notes = append(s.Why, p.blankNotes...), append(s.Notes, p.editNotes...)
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

// checkSources says why a root is outdated. program is the sum of the harness
// that the user runs. byLock says that the root could not be rendered.
func (m *Machine) checkSources(s *Status, r Root, was, now stamp.Sources, program string, byLock bool) {
	if isCopy(m.Program()) && now.Program.SHA256 != was.Program.SHA256 && sameFile(m.ownRoot(), s.Root) {
		s.add(Item{Path: r.Layout.Binary(), State: stamp.Edited, Detail: "it is not the build that was installed"})
	}
	if program != "" && program != was.Program.SHA256 {
		path, version := m.Program(), m.Version
		if isCopy(path) {
			path, version = was.Program.Path, versionOf(was.Program.Path)
		}
		if !isOlder(version, was.Program.Version) {
			s.addCause(stamp.Outdated, "%s (%s) is a different build from the installed %s",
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
		s.addCause(stamp.Outdated, "%s", change)
	}
}

// isStillRolledBack reports whether a root was rolled back and its sources have not changed since. The
// program may be either the build that was rolled back or the one that was restored, since a
// root's own copy checks the latter.
func isStillRolledBack(st *stamp.Stamp, now stamp.Sources, program func() string) bool {
	return st.Held != nil && len(changedSources(*st.Held, now)) == 0 &&
		slices.Contains([]string{"", st.Held.Program.SHA256, st.Sources.Program.SHA256}, program())
}
