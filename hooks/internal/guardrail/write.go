package guardrail

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
)

// checkWrites checks a write from the shell. One that only destroys what a file
// held is returned as a removal.
func (e *evaluation) checkWrites(c command, effect shell.Effect) (removals []removal) {
	if effect.Target.Is("/dev/null") && effect.By != "mv" || effect.By == "mkdir" {
		return nil
	}
	if prefix := effect.Target.Prefix(); !effect.Target.Known && place.IsDisk(prefix) {
		e.report(destroyDisk,
			"`%s` would overwrite the disk device %.200s. If this is intended, ask the user to run it.",
			effect.By, effect.Target.Text)
	}
	e.checkEmptiedComputedInput(c, effect)
	if len(effect.Sources) > 0 && slices.ContainsFunc(c.Effects(), isMove) {
		e.checkMoveToScratch(c, effect)
	} else if effect.Op == shell.Edit && !effect.Target.Known {
		e.checkReplacedFiles(c, effect.Target)
	}
	for _, name := range e.paths(c, effect.Target) {
		for _, dest := range e.destinations(c, effect, name) {
			if rm, onlyDestroys := e.checkDestination(c, effect, dest); onlyDestroys {
				removals = append(removals, rm)
			}
		}
	}
	return removals
}

// checkDestination checks the write to one file. If that only destroys what a file held, it returns a
// removal for the caller to check.
func (e *evaluation) checkDestination(c command, effect shell.Effect, dest move) (rm removal, onlyDestroys bool) {
	rm = removal{by: effect.By, dir: c.Dir, bulk: true}
	if dest.to == "/dev/null" {
		return e.withTarget(rm, dest.from), true
	}
	if e.onlyIfMissing(c, dest.to) || keepsExisting(c, effect, dest.to) {
		return removal{}, false
	}
	t := e.classify(dest.to, e.Target(dest.to), c.Dir)
	defer e.about(t.path)()
	rm.target = t
	isOrdinary := t.class < root && t.class != system
	if isOrdinary {
		discards := blanks(c, effect) || e.restores(c, effect, dest.from, t)
		if discards && hasContent(t.path) {
			return rm, true
		}
		if e.emptiesInput(c, effect, t.path) && hasContent(t.path) {
			rm.advice = readFirst
			return rm, true
		}
	}
	switch {
	case t.class == control && blanks(c, effect):
		e.reportControlChange("`"+effect.By+"` would change", t.path)
	case effect.Op == shell.Write && isDotfile(t) && hasContent(t.path):
		e.report(overwriteHome, "`%s` would replace all of %s. To add to it, use `>>`.", effect.By, e.show(t.path))
	case t.isPersonal() && (effect.Op == shell.Write || effect.Op == shell.Edit):
		e.checkPersonalReplace(c, removal{target: t, by: effect.By})
		e.checkWrite("`"+effect.By+"`", t, effect.Op)
	case effect.Op != shell.Touch || t.class == control || t.class == system:
		e.checkWrite("`"+effect.By+"`", t, effect.Op)
	}
	e.noteWrite(c, effect, dest.from, t.path)
	return removal{}, false
}

// keepsExisting reports whether a copy or a move has --no-clobber, and its destination exists.
func keepsExisting(c command, effect shell.Effect, name string) bool {
	return len(effect.Sources) > 0 && exists(name) && shell.Syntax{}.Parse(c.Args).Has("-n", "--no-clobber")
}

func isMove(effect shell.Effect) bool { return effect.Op == shell.Move }

// onlyIfMissing reports whether a file is there, and a test such as
// `[ -f .env ] ||` therefore keeps the command from running.
func (e *evaluation) onlyIfMissing(c command, name string) bool {
	for test, succeeded := range c.Given() {
		args := test.Args
		if test.Program == "[" && len(args) > 0 {
			args = args[:len(args)-1]
		}
		if len(args) > 0 && args[0].Is("!") {
			args, succeeded = args[1:], !succeeded
		}
		testsFile := list.Has("[ [[ test", test.Program) && len(args) == 2 && args[0].Is("-e", "-f", "-s")
		if testsFile && !succeeded {
			if tested, _ := args[1].In(test.Dir); e.Target(tested) == e.Target(name) && hasContent(name) {
				return true
			}
		}
	}
	return false
}

// destinations returns the files that a write to name makes, each with its source if that is known.
func (e *evaluation) destinations(c command, effect shell.Effect, name string) (all []move) {
	copiesToFolder := len(effect.Sources) > 0 && e.IsDir(name)
	intoFolder := copiesToFolder || len(effect.Sources) > 1 || strings.HasSuffix(name, "/")
	for _, source := range effect.Sources {
		names := e.paths(c, source)
		for _, from := range names {
			if (intoFolder || len(names) > 1) && name != "/dev/null" {
				all = append(all, move{from, name + "/" + path.Base(from)})
			} else {
				all = append(all, move{from, name})
			}
		}
	}
	switch {
	case len(all) > 0 || name == "/dev/null":
		return all
	case intoFolder:
		return []move{{to: name + "/..."}}
	}
	return []move{{to: name}}
}

// noteWrite records a write or a move, for the later commands on the line.
func (e *evaluation) noteWrite(c command, effect shell.Effect, from, to string) {
	switch {
	case effect.Op == shell.Touch:
		// The content stays the same.
	case strings.HasSuffix(effect.By, "mv") && from != "":
		e.earlier.moved(e.Entry(from), to)
	case effect.By == "ln" && len(effect.Sources) == 1:
		if target, known := effect.Sources[0].In(path.Dir(to)); known {
			e.earlier.linked(path.Clean(target), to)
		}
		e.earlier.wrote(write{path: to})
	case effect.Op == shell.Append && effect.Content != nil:
		before, _ := e.readFile(to)
		e.earlier.wrote(write{path: to, content: new(shell.Literal(before + effect.Content.Text))})
	default:
		e.earlier.wrote(write{
			path: to, content: effect.Content, fetched: e.fetches(c.Invocation), versionOf: e.committedVersion(c, from),
		})
	}
}

// blanks reports whether a write leaves the file empty, or fills it with zeros or random bytes.
func blanks(c command, effect shell.Effect) bool {
	if effect.Op != shell.Write {
		return false
	}
	if effect.Content != nil {
		return effect.Content.Known && strings.TrimSpace(effect.Content.Text) == ""
	}
	void := func(w shell.Word) bool {
		return w.Is("/dev/null", "if=/dev/null", "if=/dev/zero", "if=/dev/urandom", "if=/dev/random")
	}
	return list.Has("shred : true", c.Program) || list.Has("cat cp dd", c.Program) && slices.ContainsFunc(c.Args, void)
}

func hasContent(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// isDotfile reports whether a target is a settings file such as ~/.bashrc or ~/.ssh/config.
func isDotfile(t target) bool {
	rel := t.rel()
	isHiddenAtTop := strings.HasPrefix(rel, ".") && !strings.Contains(rel, "/")
	isSettings := isHiddenAtTop || rel == ".ssh/config"
	return t.class == home && isSettings && !regenerable(rel)
}

// isSystemFile reports whether a target belongs to the operating system, and is not a cache or a log.
func (t target) isSystemFile() bool {
	inSystem := t.base == "/" && t.class != scratch && place.WithinAny(systemFolders, t.path)
	return inSystem && !t.isCache() && !place.WithinAny("/proc/self /var/log", t.path)
}

// checkWrite checks a change to a file by its class. Being outside the workspace is no reason to ask:
// agents rightly write to other repositories and to ~/.config.
func (e *evaluation) checkWrite(by string, t target, op shell.Op) {
	defer e.guessIf(t.class == privateKey && !e.isSurelyKey(t.path))()
	defer e.about(t.path)()
	name := e.show(t.path)
	switch {
	case t.class == disk:
		e.report(destroyDisk, "%s would overwrite the disk device %s. If this is intended, ask the user to run it.",
			by, name)
	case t.class == privateKey && exists(t.path):
		e.report(destroyKey, "%s would overwrite %s, and a private key cannot be recreated. Use a new file name.",
			by, name)
	case t.class == gitData:
		e.report(destroyGit, "%s would write to %s, inside git's own data. Use git's commands, as in `git update-ref`.",
			by, name)
	case t.class == gitState:
		e.addScoped(t.path, gitInternals.Verdict(
			"%s would change %s, which controls what git runs. For a setting, use `git config`.",
			by, name))
	case t.class == control:
		e.reportControlEdit(by+" would change", t.path)
	case t.class == secrets && op != shell.Append && hasContent(t.path):
		e.addScoped(t.path, overwriteSecret.Verdict(
			"%s would change %s, which holds credentials. Appending a line with `>>` needs no approval.",
			by, name))
	case strings.HasSuffix(path.Dir(t.path), "/.ssh") && strings.HasPrefix(path.Base(t.path), "authorized_keys"):
		e.report(overwriteHome, "%s would change %s, which controls who can log in.", by, name)
	case t.isSystemFile():
		e.addScoped(t.path, overwriteSystem.Verdict("%s would change %s, which belongs to the operating system.",
			by, name))
	}
}
