package install

import (
	"slices"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/stamp"
)

// OldFrontend returns the version of the frontend on PATH if it lacks some events
// of the tested one, and else "". It runs the frontend, so session start never calls it.
func (r Root) OldFrontend() string {
	versioned, ok := r.Frontend.(frontend.Versioned)
	if !ok {
		return ""
	}
	_, version := adapters.Installed(r.Frontend, r.Env)
	if version == "" || slices.Equal(versioned.EventsIn(version), r.Frontend.Facts().Events) {
		return ""
	}
	return version
}

// InstalledFor returns what OldFrontend said when the root was installed.
func (m *Machine) InstalledFor(r Root) string { return oldFrontendOf(m.readInstalled(r).stamp) }

func oldFrontendOf(st *stamp.Stamp) string {
	if st == nil {
		return ""
	}
	return st.Sources.OldFrontend
}
