package place

import (
	"slices"

	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

// Dirs returns where inv, one of script's invocations, will run: where its cd
// leads, and also where a failed cd leaves it if that directory is missing and
// no earlier command makes it. An unknown directory is "".
func (r *Resolver) Dirs(script *shell.Script, inv *shell.Invocation) []string {
	dirs := []string{inv.Dir}
	if len(inv.OtherDirs) == 0 || inv.Dir == "" || r.IsDir(inv.Dir) {
		return dirs
	}
	for _, earlier := range script.Invocations {
		if earlier == inv || !r.afford(1) {
			break
		}
		if r.makes(earlier, inv.Dir) {
			return dirs
		}
	}
	return append(dirs, inv.OtherDirs...)
}

// makes reports whether inv is a command that creates directories, and names dir or one below it.
func (r *Resolver) makes(inv *shell.Invocation, dir string) bool {
	if !slices.Contains([]string{"mkdir", "git", "cp", "mv"}, inv.Program) {
		return false
	}
	if git, _ := inv.Git(); git.Subcommand == "clone" {
		return false // a clone fails too often to count on
	}
	r.spent += len(inv.Args)
	for _, arg := range inv.Args {
		if name, ok := inv.Path(arg); ok && safefs.Within(dir, name) {
			return true
		}
	}
	return false
}
