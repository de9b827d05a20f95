package guardrail

import (
	"os"
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/internal/secret"
	"github.com/hookharness/harness/stamp/safefs"
)

// class is what kind of thing a path is.
type class int

// The classes by location, and then those that override the location.
const (
	elsewhere class = iota // a mounted disk, /srv, another user's files
	system
	home
	workspace
	scratch

	root
	disk
	privateKey
	gitData
	gitState
	control
	secrets
)

const (
	// systemFolders belong to the operating system.
	systemFolders = "/bin /boot /etc /lib /lib32 /lib64 /libx32 /sbin /usr /var /opt /proc /sys /run /snap /nix " +
		"/System /Library /Applications /private"
	// otherTops are the further folders of the root that are never a project.
	otherTops = "/dev /home /Users /root /mnt /media /srv /Volumes /private/etc /private/var"
	// projectFolders lie in system folders, and often hold a project.
	projectFolders = "/opt /usr/src /usr/local/src /var/www /var/lib/jenkins /var/home"
)

// target is a resolved path and its class.
type target struct {
	path  string
	class class
	// base is the workspace or home that holds the path, or else "/".
	base string
}

// rel returns the path below its base.
func (t target) rel() string { return strings.TrimPrefix(strings.TrimPrefix(t.path, t.base), "/") }

// places is where a call stands, with links resolved.
type places struct {
	*place.Zones
	cwd string
	// repo is the top of the session's repository, or "".
	repo string
}

// places looks them up when they are first needed.
func (r *evaluation) places() *places {
	if r.where == nil {
		r.where = &places{Zones: r.Zones(r.call), cwd: r.Target(r.call.Cwd)}
		if top, ok := r.project(r.where.cwd); ok {
			r.where.repo = top
		}
	}
	return r.where
}

// classify sorts a path that is written as name and leads to resolved, for a
// command that runs in dir.
func (r *evaluation) classify(name, resolved, dir string) target {
	t := r.locate(resolved, dir)
	secrecy, isControl := r.standing(resolved, r.places().Home)
	if name = path.Clean(name); name != resolved {
		s, c := r.standing(name, r.call.Host.Home)
		secrecy, isControl = max(secrecy, s), isControl || c
	}
	inGit, gitClass := classifyGit(t.rel())
	switch {
	case r.isRoot(resolved):
		t.class = root
	case place.IsDisk(resolved):
		t.class = disk
	case secrecy == secret.Key:
		t.class = privateKey
	case t.class == scratch && path.Ext(resolved) == ".md": // a copy of instructions steers no one
	case isControl:
		t.class = control
	case t.class == scratch || regenerable(t.rel()) && !inGit:
	case inGit:
		t.class = gitClass
	case secrecy == secret.File && !r.isCommitted(resolved):
		t.class = secrets
	}
	return t
}

// standing tells what one spelling of a path says about it.
func (r *evaluation) standing(name, home string) (secrecy secret.Kind, isControl bool) {
	return max(secret.Classify(home, name), secret.Holds(home, name)), r.call.Host.IsControl != nil && r.call.Host.IsControl(name)
}

// locate sorts a path by where it is. The workspace is the session's
// repository or else its directory, and any repository that a cd has entered.
func (r *evaluation) locate(name, dir string) target {
	zones := r.places()
	inScratch := zones.IsThrowaway(name)
	cwd, top, inRepo := zones.cwd, zones.repo, zones.repo != ""
	switch {
	case inRepo && safefs.Within(top, name):
		return target{name, workspace, top}
	case inScratch:
		return target{name, scratch, "/"}
	case !inRepo && r.mayBeProject(cwd) && safefs.Within(cwd, name):
		return target{name, workspace, cwd}
	}
	if top, ok := r.project(r.Target(dir)); ok && dir != "" && safefs.Within(top, name) {
		return target{name, workspace, top}
	}
	switch {
	case safefs.Within(zones.Home, name):
		return target{name, home, zones.Home}
	case place.WithinAny(systemFolders, name):
		return target{name, system, "/"}
	}
	return target{name, elsewhere, "/"}
}

// project returns the top of the repository that holds dir, unless that is the
// home or a part of the system.
func (r *evaluation) project(dir string) (string, bool) {
	repo, ok := git.Find(dir)
	return repo.Top, ok && r.mayBeProject(repo.Top)
}

func (r *evaluation) mayBeProject(dir string) bool {
	return !r.isRoot(dir) && (!place.WithinAny(systemFolders, dir) || place.WithinAny(projectFolders, dir) ||
		r.places().IsScratch(dir) || safefs.Within(r.places().Home, dir))
}

func (r *evaluation) isRoot(name string) bool {
	return safefs.Within(name, r.places().Home) && !list.Has("/tmp /private/tmp", name) ||
		list.Has(systemFolders, name) || list.Has(otherTops, name) ||
		list.Has("/home /Users", path.Dir(name)) && name != r.places().cwd ||
		list.Has("/usr/bin /usr/sbin /usr/lib /usr/lib64 /var/lib", name)
}

// classifyGit sorts a path at or below a .git folder. The files that git itself
// tells people to remove or edit are ordinary ones.
func classifyGit(rel string) (inGit bool, c class) {
	before, inside, found := strings.Cut("/"+strings.ToLower(rel)+"/", "/.git/")
	first, _, _ := strings.Cut(inside, "/")
	switch {
	case !found || regenerable(strings.TrimPrefix(before, "/")) || strings.HasSuffix(rel, ".lock"):
		return false, 0
	case first == "" || list.Has("objects refs reftable head index packed-refs modules logs", first):
		return true, gitData
	}
	return list.Has("hooks config config.worktree worktrees rebase-merge rebase-apply lfs", first), gitState
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil || !safefs.Absent(err)
}

// show spells a path for a reason: relative in the session's directory, and with ~ in the home.
func (r *evaluation) show(name string) string {
	const longest = 200
	if rest, ok := strings.CutPrefix(name, r.places().cwd+"/"); ok {
		name = rest
	} else if home := r.places().Home; safefs.Within(home, name) && home != "/" {
		name = "~" + name[len(home):]
	}
	if len(name) > longest {
		name = strings.ToValidUTF8(name[:longest], "") + "..."
	}
	return name
}
