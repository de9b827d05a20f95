package pifamily

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/version"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp"
)

// RootVariable moves the root of both frontends, so it does not say whose the folder is.
const RootVariable = "PI_CODING_AGENT_DIR"

// DefaultRoot returns the root that a frontend has if no variable is set.
func DefaultRoot(env frontend.Env, name string) string {
	return filepath.Join(env.Home, "."+name, "agent")
}

// Owner names the frontend that uses a folder, whatever harness has installed there.
// Where nothing tells, that is oh-my-pi.
func Owner(env frontend.Env, dir string) string {
	if hasFilesOfOMP(dir) || dir == DefaultRoot(env, OMP) {
		return OMP
	}
	hasOMP, hasPi := isOnMachine(env, OMP), isOnMachine(env, Pi)
	switch {
	case hasOMP && !hasPi:
		return OMP // whose early versions kept the same files as pi
	case hasPi && !hasOMP, looksLikePis(env, dir):
		return Pi
	}
	return OMP
}

func hasFilesOfOMP(dir string) bool {
	// Beside a stamp, a config may be one that harness itself made.
	hasOwnConfig := holds(dir, "config.yml", "config.yaml") && !holds(dir, stamp.Name)
	return hasOwnConfig || holds(dir, "agent.db", "models.yml", "models.yaml")
}

func looksLikePis(env frontend.Env, dir string) bool {
	return dir == DefaultRoot(env, Pi) || holds(dir, "settings.json", "models.json", "auth.json", "trust.json")
}

func holds(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return conf.Exists(filepath.Join(dir, name)) })
}

func isOnMachine(env frontend.Env, name string) bool {
	_, isOnPath := version.LookPath(env, name)
	return isOnPath || conf.Exists(DefaultRoot(env, name))
}

func other(name string) string {
	if name == Pi {
		return OMP
	}
	return Pi
}

func titleOf(name string) string {
	if name == OMP {
		return "oh-my-pi"
	}
	return name
}

// CheckOwner finds that a user's root was installed for the frontend of that name, while the other one
// uses it. That one loads the extension, but loses rewrites and Stop hooks.
func CheckOwner(site frontend.Site, name string) []frontend.Finding {
	if site.Repo != "" || !isUsedBy(site, other(name)) {
		return nil
	}
	problem := fmt.Sprintf("%s uses %s, but the hooks there are for %s, and only some of them work",
		titleOf(other(name)), site.Root, titleOf(name))
	fix := fmt.Sprintf("Run: harness uninstall --apply --frontend %s --target %s && "+
		"harness install --apply --frontend %s --target %[2]s", name, shell.Quote(site.Root), other(name))
	return []frontend.Finding{{Code: "wrong-frontend", Problem: problem, Fix: fix}}
}

// isUsedBy asks for more than Owner does: a sign in the folder itself.
func isUsedBy(site frontend.Site, name string) bool {
	isInReach := site.Root == site.Dir(RootVariable, "") || site.Root == DefaultRoot(site.Env, name)
	if !isInReach || Owner(site.Env, site.Root) != name {
		return false
	}
	if name == OMP {
		return hasFilesOfOMP(site.Root)
	}
	return looksLikePis(site.Env, site.Root)
}

// SharingNotes says so if the variable leads the other frontend to a root too.
func SharingNotes(site frontend.Site, name string) []string {
	if site.Root != site.Dir(RootVariable, "") || !isOnMachine(site.Env, other(name)) {
		return nil
	}
	return []string{fmt.Sprintf("%s also obeys %s, and these hooks are for %s alone; to guard both, "+
		"give each a folder of its own", titleOf(other(name)), RootVariable, titleOf(name))}
}
