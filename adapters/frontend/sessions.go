package frontend

import "time"

// Versioned is a frontend whose older versions break if a hook is registered for an event that they lack.
type Versioned interface {
	// EventsIn returns the part of Facts.Events that a version knows.
	EventsIn(version string) []string
}

// SessionLister is a frontend that records when each session began.
type SessionLister interface {
	// SessionsSince lists the sessions of a user's root that began after a moment,
	// in any order. Those of sub-agents are left out. Resuming a session does not begin one.
	SessionsSince(site Site, since time.Time) []PastSession
}

// PastSession is a session as the frontend recorded it.
type PastSession struct {
	// ID is the one that the session's events carry.
	ID string
	// Dir is where it started.
	Dir   string
	Began time.Time
}
