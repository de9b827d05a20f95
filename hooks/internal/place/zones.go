package place

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp/safefs"
)

// Zones knows the folders of a machine that guards treat specially. Its fields
// are resolved paths, as the arguments of its methods must be.
type Zones struct {
	Home, Workspace string
	// Scratch and Worktrees are the workspace's .scratch and .worktrees.
	Scratch, Worktrees string

	temp []string
	// users is looked up when first needed.
	users func() []string
}

// Zones locates the zones for a call.
func (r *Resolver) Zones(call *hooks.Call) *Zones {
	z := &Zones{
		Home:      r.Target(call.Host.Home),
		Workspace: r.Target(call.Table.Workspace),
		Scratch:   r.Target(call.Table.Workspace + "/.scratch"),
		Worktrees: r.Target(call.Table.Workspace + "/.worktrees"),
		temp:      r.tempZones(call.Host.Getenv("TMPDIR")),
	}
	z.users = sync.OnceValue(func() []string {
		users := []string{r.Target("/Users"), r.Target("/home"), r.Target("/root")}
		if parent := path.Dir(z.Home); parent != "/" && !slices.Contains(z.temp, parent) {
			users = append(users, parent)
		}
		return users
	})
	return z
}

// Below reports whether name lies strictly below dir.
func Below(dir, name string) bool { return name != dir && safefs.Within(dir, name) }

// IsScratch reports whether name is the workspace's scratch, a temp directory
// or /dev, or lies in one. What is in the home or the workspace is not scratch
// merely because those lie in a temp directory.
func (z *Zones) IsScratch(name string) bool {
	return safefs.Within(z.Scratch, name) || slices.ContainsFunc(z.temp, func(temp string) bool {
		owns := func(dir string) bool { return safefs.Within(temp, dir) && safefs.Within(dir, name) }
		return safefs.Within(temp, name) && !owns(z.Home) && !owns(z.Workspace)
	})
}

// HoldsScratch reports whether some scratch directory lies below dir.
func (z *Zones) HoldsScratch(dir string) bool {
	return Below(dir, z.Scratch) || slices.ContainsFunc(z.temp, func(temp string) bool { return Below(dir, temp) })
}

// Worktree returns the folder of Worktrees that is or holds name.
func (z *Zones) Worktree(name string) (string, bool) {
	rest, ok := strings.CutPrefix(name, z.Worktrees+"/")
	if !ok {
		return "", false
	}
	folder, _, _ := strings.Cut(rest, "/")
	return z.Worktrees + "/" + folder, true
}

// IsPersonal reports whether name is, holds or lies in the home, the workspace
// or the users' directory: /Users, /home, /root or the parent of the home.
// A temp directory beside the home is not personal.
func (z *Zones) IsPersonal(name string) bool {
	overlaps := func(dir string) bool { return safefs.Within(dir, name) || safefs.Within(name, dir) }
	return overlaps(z.Home) || overlaps(z.Workspace) || slices.ContainsFunc(z.users(), func(users string) bool {
		inTemp := func(temp string) bool { return Below(users, temp) && safefs.Within(temp, name) }
		return overlaps(users) && !slices.ContainsFunc(z.temp, inTemp)
	})
}
