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

// RootVariable sets the root of both frontends, so it does not show which of them uses the folder.
const RootVariable = "PI_CODING_AGENT_DIR"

// DefaultRoot returns the root that a frontend has if no variable is set.
func DefaultRoot(env frontend.Env, name string) string {
	return filepath.Join(env.Home, "."+name, "agent")
}

// Owner names the frontend that uses a folder, regardless of what harness has installed there. Without
// evidence either way, it is oh-my-pi.
func Owner(env frontend.Env, dir string) string {
	if hasFilesOfOMP(dir) || dir == DefaultRoot(env, OMP) {
		return OMP
	}
	hasOMP, hasPi := isOnMachine(env, OMP), isOnMachine(env, Pi)
	switch {
	case hasOMP && !hasPi:
		return OMP // whose early versions kept the same files as pi
	case hasPi && !hasOMP, hasFilesOfPi(env, dir):
		return Pi
	}
	return OMP
}

func hasFilesOfOMP(dir string) bool {
	// If there is a stamp, harness itself may have created the config.
	hasOwnConfig := hasAny(dir, "config.yml", "config.yaml") && !hasAny(dir, stamp.Name)
	return hasOwnConfig || hasAny(dir, "agent.db", "models.yml", "models.yaml")
}

func hasFilesOfPi(env frontend.Env, dir string) bool {
	return dir == DefaultRoot(env, Pi) || hasAny(dir, "settings.json", "models.json", "auth.json", "trust.json")
}

func hasAny(dir string, names ...string) bool {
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

// CheckOwner reports a user's root that was installed for the named frontend but is used by the other
// one. The other one does load the extension, but rewrites and Stop hooks do not work in it.
func CheckOwner(site frontend.Site, name string) []frontend.Finding {
	if site.Repo != "" || !isUsedBy(site, other(name)) {
		return nil
	}
	problem := fmt.Sprintf("%s uses %s, but the hooks there are for %s, and only some of them work",
		titleOf(other(name)), site.Root, titleOf(name))
	fix := fmt.Sprintf("run: harness uninstall --apply --frontend %s --target %s && "+
		"harness install --apply --frontend %s --target %[2]s", name, shell.Quote(site.Root), other(name))
	// The uninstall forgets which config was in use.
	if st, _ := stamp.Read(site.Root); st != nil && !st.Sources.Config.Optional {
		fix += " --config " + shell.Quote(st.Sources.Config.Path)
	}
	return []frontend.Finding{{Code: "wrong-frontend", Problem: problem, Fix: fix}}
}

// isUsedBy is stricter than Owner: it also requires evidence in the folder itself.
func isUsedBy(site frontend.Site, name string) bool {
	couldUse := site.Root == site.Dir(RootVariable, "") || site.Root == DefaultRoot(site.Env, name)
	if !couldUse || Owner(site.Env, site.Root) != name {
		return false
	}
	if name == OMP {
		return hasFilesOfOMP(site.Root)
	}
	return hasFilesOfPi(site.Env, site.Root)
}

// SharingNotes returns a note if RootVariable makes the other frontend use the same root.
func SharingNotes(site frontend.Site, name string) []string {
	if site.Root != site.Dir(RootVariable, "") || !isOnMachine(site.Env, other(name)) {
		return nil
	}
	return []string{fmt.Sprintf("%s also uses %s, and these hooks are only for %s; to guard both, "+
		"give each a folder of its own", titleOf(other(name)), RootVariable, titleOf(name))}
}
