package doctor

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/mod/semver"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/judge"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/install/internal/evidence"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// Start says that a frontend called harness when a session started.
type Start = evidence.Start

// checkSessions compares the frontend's own list of sessions with the session starts that
// harness recorded.
func (r *Report) checkSessions(m *install.Machine, root install.Root, table *hooks.Table) {
	records := m.Evidence(root)
	starts, err := records.Starts()
	if len(starts) > 0 {
		r.LastSeen = &starts[len(starts)-1]
	}
	switch {
	case err != nil:
		r.Unobserved = fmt.Sprintf("the record of session starts cannot be read: %v", err)
	case !table.RecordsStarts:
		r.Unobserved = "the installed harness is too old to record them"
	case !slices.Contains(table.Events(), hooks.SessionStart):
		r.Unobserved = "no installed hook runs at session start"
	case !records.Store.Lists(records.Root):
		r.Unobserved = fmt.Sprintf("the state folder %s has no record of this install", m.StateDir())
	case safefs.Writable(m.StateDir()) != nil:
		r.Unobserved = fmt.Sprintf("the state folder %s cannot be written", m.StateDir())
	default:
		r.checkNewestSession(root, starts)
	}
	r.checkNewVersion(root, starts)
}

func (r *Report) checkNewestSession(root install.Root, starts []Start) {
	lister, ok := root.Frontend.(frontend.SessionLister)
	installed, err := os.Stat(filepath.Join(root.Root, stamp.Name))
	if !ok || err != nil {
		return
	}
	// A guarded session clears the finding, so only later ones count.
	since := installed.ModTime()
	if r.LastSeen != nil && r.LastSeen.Time.After(since) {
		since = r.LastSeen.Time
	}
	user := root.Site
	if root.Repo != "" {
		user.Root, user.Repo = root.Frontend.Root(root.Env), ""
	}
	sessions := slices.DeleteFunc(lister.SessionsSince(user, since), func(s frontend.PastSession) bool {
		elsewhere := root.Repo != "" && !safefs.Within(safefs.Resolve(root.Repo), safefs.Resolve(s.Dir))
		return elsewhere || judge.RanIn(s.Dir)
	})
	if len(sessions) == 0 {
		return
	}
	newest := slices.MaxFunc(sessions, func(a, b frontend.PastSession) int { return a.Began.Compare(b.Began) })
	// A frontend may date a session by its first prompt, long after it called us.
	if slices.ContainsFunc(starts, func(s Start) bool { return s.Session == newest.ID }) {
		return
	}
	facts := root.Frontend.Facts()
	r.addFinding("session-unguarded",
		fmt.Sprintf("start a new session with plain `%s`; "+
			"if this persists, look for a flag, alias or setting that turns hooks off", facts.Program),
		"harness was not called in the newest session of %s, which began at %s in %s",
		facts.Title, newest.Began.Local().Format(time.DateTime), newest.Dir)
}

// checkNewVersion reports a major version above the tested ones, until harness has been seen
// running in it.
func (r *Report) checkNewVersion(root install.Root, starts []Start) {
	facts := root.Frontend.Facts()
	program, version := adapters.Installed(root.Frontend, root.Env)
	tested := slices.MaxFunc(append([]string{facts.Tested}, facts.AlsoTested...), compareMajor)
	if version == "" || compareMajor(version, tested) <= 0 {
		return
	}
	ranInIt := func(s Start) bool {
		if s.Version != "" {
			return compareMajor(s.Version, version) == 0
		}
		// The new version may no longer say which it is.
		info, err := os.Stat(program)
		return err == nil && s.Time.After(info.ModTime())
	}
	if !slices.ContainsFunc(starts, ranInIt) {
		r.addFinding("frontend-new",
			"start a session in it, and run harness doctor again; if this persists, upgrade harness",
			"%s %s is a newer major version than the tested %s, and harness has not been seen running in it",
			facts.Title, version, tested)
	}
}

func compareMajor(a, b string) int { return semver.Compare(semver.Major("v"+a), semver.Major("v"+b)) }

// checkRegisteredVersion finds a root that was installed for a version of the frontend with other events.
func (r *Report) checkRegisteredVersion(m *install.Machine, root install.Root) {
	versioned, ok := root.Frontend.(frontend.Versioned)
	_, now := adapters.Installed(root.Frontend, root.Env)
	if !ok || now == "" {
		return
	}
	facts := root.Frontend.Facts()
	then := cmp.Or(m.InstalledFor(root), facts.Tested)
	if !slices.Equal(versioned.EventsIn(then), versioned.EventsIn(now)) {
		r.addFinding("frontend-changed", m.Command(root, "install", "--apply"),
			"the hooks were registered for %s %s, and the installed %s has different events", facts.Title, then, now)
	}
}
