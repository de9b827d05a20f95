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
	"github.com/hookharness/harness/stamp/tilde"
)

// class is what kind of thing a path is.
type class int

const (
	// These classes say where a path is.
	elsewhere class = iota // a mounted disk, /srv, another user's files
	system                 // a folder of the operating system
	home                   // the user's home, outside the workspace
	workspace              // the project that the agent works in
	scratch                // a temporary folder

	// These say what a path is, and override its location. All are greater than those above.
	root       // "/", a top-level system folder, or a home
	disk       // a disk device
	privateKey // a private key, or a folder of them
	gitData    // .git, or its objects, refs or index
	gitState   // git's hooks, config or a rebase in progress
	control    // a file that configures a coding agent or its guards
	secrets    // a file of credentials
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

// locations holds the directories of a call, with links resolved.
type locations struct {
	*place.Zones
	cwd string
	// repo is the top of the session's repository, or "".
	repo string
}

// locations returns the call's directories. It finds them when they are first needed.
func (e *evaluation) locations() *locations {
	if e.located == nil {
		e.located = &locations{Zones: e.Zones(e.call), cwd: e.Target(e.call.Cwd)}
		if top, ok := e.project(e.located.cwd); ok {
			e.located.repo = top
		}
	}
	return e.located
}

// classify returns the class of a path, for a command that runs in dir. The path is written as name, and
// is resolved once its links are followed.
func (e *evaluation) classify(name, resolved, dir string) target {
	t := e.locate(resolved, dir)
	secrecy, isControl := e.classifyName(resolved, e.locations().Home)
	name = path.Clean(name)
	if name != resolved {
		s, c := e.classifyName(name, e.call.Host.Home)
		secrecy, isControl = max(secrecy, s), isControl || c
	}
	inGit, gitClass := classifyGit(t.rel())
	switch {
	case e.isRoot(resolved):
		t.class = root
	case place.IsDisk(resolved):
		t.class = disk
	case secrecy == secret.Key:
		t.class = privateKey
	case t.class == scratch && path.Ext(resolved) == ".md":
		// No agent reads a copy of its instructions in a temporary folder.
	case isControl:
		t.class = control
	case t.class == scratch || regenerable(t.rel()) && !inGit:
		// Temporary files and build output keep the class of their location.
	case inGit:
		t.class = gitClass
	case secrecy == secret.File && !e.isCommitted(resolved):
		t.class = secrets
	}
	return t
}

// classifyName reports what one spelling of a path says about it: how secret it is, and whether it is a
// control file.
func (e *evaluation) classifyName(name, home string) (secrecy secret.Kind, isControl bool) {
	secrecy = max(secret.Classify(home, name), secret.Holds(home, name))
	return secrecy, e.call.Host.IsControl != nil && e.call.Host.IsControl(name)
}

// locate classifies a path by where it is. The workspace is the session's
// repository or else its directory, and any repository that a cd has entered.
func (e *evaluation) locate(name, dir string) target {
	zones := e.locations()
	inScratch := zones.IsThrowaway(name)
	cwd, top, inRepo := zones.cwd, zones.repo, zones.repo != ""
	switch {
	case inRepo && safefs.Within(top, name):
		return target{name, workspace, top}
	case inScratch:
		return target{name, scratch, "/"}
	case !inRepo && e.mayBeProject(cwd) && safefs.Within(cwd, name):
		return target{name, workspace, cwd}
	}
	if top, ok := e.project(e.Target(dir)); ok && dir != "" && safefs.Within(top, name) {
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
func (e *evaluation) project(dir string) (string, bool) {
	repo, ok := git.Find(dir)
	return repo.Top, ok && e.mayBeProject(repo.Top)
}

func (e *evaluation) mayBeProject(dir string) bool {
	if e.isRoot(dir) {
		return false
	}
	if !place.WithinAny(systemFolders, dir) || place.WithinAny(projectFolders, dir) {
		return true
	}
	return e.locations().IsScratch(dir) || safefs.Within(e.locations().Home, dir)
}

// isRoot reports whether a path has the class root.
func (e *evaluation) isRoot(name string) bool {
	holdsHome := safefs.Within(name, e.locations().Home) && !list.Has("/tmp /private/tmp", name)
	isUsersHome := list.Has("/home /Users", path.Dir(name)) && name != e.locations().cwd
	if holdsHome || isUsersHome {
		return true
	}
	return list.Has(systemFolders, name) || list.Has(otherTops, name) ||
		list.Has("/usr/bin /usr/sbin /usr/lib /usr/lib64 /var/lib", name)
}

// classifyGit classifies a path at or below a .git folder. The files that git itself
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

// show formats a path for a message: relative if it is in the session's directory, and with ~ in the home.
func (e *evaluation) show(name string) string {
	const longest = 200
	if rest, ok := strings.CutPrefix(name, e.locations().cwd+"/"); ok {
		name = rest
	} else {
		name = tilde.Abbreviate(name, e.locations().Home)
	}
	if len(name) > longest {
		name = strings.ToValidUTF8(name[:longest], "") + "..."
	}
	return name
}
