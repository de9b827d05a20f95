package pi

import (
	"path/filepath"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/stamp/safefs"
)

// trustName is the file in the user's root that records which folders they trust. harness only reads it.
const trustName = "trust.json"

// untrusted finds a project whose extension pi does not load without the user's consent.
func untrusted(site frontend.Site, userRoot string) []frontend.Finding {
	if site.Repo == "" || isTrusted(safefs.Resolve(site.Repo), userRoot) {
		return nil
	}
	return []frontend.Finding{{
		Code:    "project-untrusted",
		Problem: "pi loads no extension of " + site.Repo + " until you trust that project",
		Fix:     "start pi there, and trust the project when it asks or with /trust",
	}}
}

// isTrusted follows the decision for the nearest folder that has one, and else the user's default.
func isTrusted(dir, userRoot string) bool {
	decisions := conf.Read(editor(), filepath.Join(userRoot, trustName))
	for {
		decision := string(conf.Get(decisions, dir))
		if decision == "true" || decision == "false" {
			return decision == "true"
		}
		if dir == filepath.Dir(dir) {
			return conf.Text(conf.Get(readSettings(userRoot), "defaultProjectTrust")) == "always"
		}
		dir = filepath.Dir(dir)
	}
}
