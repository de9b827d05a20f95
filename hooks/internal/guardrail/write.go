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

// writes checks a write from the shell. One that only destroys what a file
// held is returned as a removal.
func (r *evaluation) writes(c command, effect shell.Effect) (removals []removal) {
	if effect.Target.Is("/dev/null") && effect.By != "mv" || effect.By == "mkdir" {
		return nil
	}
	if prefix := effect.Target.Prefix(); !effect.Target.Known && place.IsDisk(prefix) {
		r.report(destroyDisk, "`%s` would write over the disk device %.200s. Give the user the command to run.", effect.By, effect.Target.Text)
	}
	r.emptiesComputedInput(c, effect)
	if len(effect.Sources) > 0 && slices.ContainsFunc(c.Effects(), isMove) {
		r.movesToScratch(c, effect)
	} else if effect.Op == shell.Edit && !effect.Target.Known {
		r.replacesAll(c, effect.Target)
	}
	for _, name := range r.paths(c, effect.Target) {
		for _, landing := range r.landings(c, effect, name) {
			if landing.to == "/dev/null" {
				removals = append(removals, *r.aim(&removal{by: effect.By, dir: c.Dir, sweeping: true}, landing.from))
				continue
			}
			if r.onlyIfMissing(c, landing.to) || len(effect.Sources) > 0 && exists(landing.to) && (shell.Syntax{}).Parse(c.Args).Has("-n", "--no-clobber") {
				continue
			}
			t := r.classify(landing.to, r.Target(landing.to), c.Dir)
			gone := removal{target: t, by: effect.By, dir: c.Dir, sweeping: true}
			isOrdinary := t.class < root && t.class != system
			switch {
			case isOrdinary && (blanks(c, effect) || r.restores(c, effect, landing.from, t)) && hasContent(t.path):
				removals = append(removals, gone)
				continue
			case isOrdinary && r.emptiesInput(c, effect, t.path) && hasContent(t.path):
				gone.advice = readFirst
				removals = append(removals, gone)
				continue
			case t.class == control && blanks(c, effect):
				r.changesControl("`"+effect.By+"` would change", t.path)
			case t.class == home && effect.Op == shell.Write && isDotfile(t) && hasContent(t.path):
				r.report(overwriteHome, "`%s` would replace all of %s. To add to it, use `>>`.", effect.By, r.show(t.path))
			case t.isPersonal() && (effect.Op == shell.Write || effect.Op == shell.Edit):
				r.replacesPersonal(c, removal{target: t, by: effect.By})
				r.write("`"+effect.By+"`", t, effect.Op)
			case effect.Op != shell.Touch || t.class == control || t.class == system:
				r.write("`"+effect.By+"`", t, effect.Op)
			}
			r.remember(c, effect, landing.from, t.path)
		}
	}
	return removals
}

func isMove(effect shell.Effect) bool { return effect.Op == shell.Move }

// onlyIfMissing reports whether a file is there, and a test such as
// `[ -f .env ] ||` therefore keeps the command from running.
func (r *evaluation) onlyIfMissing(c command, name string) bool {
	for test, succeeded := range c.Given() {
		args := test.Args
		if test.Program == "[" && len(args) > 0 {
			args = args[:len(args)-1]
		}
		if len(args) > 0 && args[0].Is("!") {
			args, succeeded = args[1:], !succeeded
		}
		if list.Has("[ [[ test", test.Program) && !succeeded && len(args) == 2 && args[0].Is("-e", "-f", "-s") {
			if tested, _ := args[1].In(test.Dir); r.Target(tested) == r.Target(name) && hasContent(name) {
				return true
			}
		}
	}
	return false
}

// landings returns the files that a write to name makes, each with its source if that is known.
func (r *evaluation) landings(c command, effect shell.Effect, name string) (all []move) {
	intoFolder := len(effect.Sources) > 1 || strings.HasSuffix(name, "/") || len(effect.Sources) > 0 && r.IsDir(name)
	for _, source := range effect.Sources {
		names := r.paths(c, source)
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

func (r *evaluation) remember(c command, effect shell.Effect, from, to string) {
	switch {
	case effect.Op == shell.Touch:
	case strings.HasSuffix(effect.By, "mv") && from != "":
		r.earlier.moved(r.Entry(from), to)
	case effect.Op == shell.Append && effect.Content != nil:
		before, _ := r.read(to)
		r.earlier.wrote(write{path: to, content: new(shell.Literal(before + effect.Content.Text))})
	default:
		r.earlier.wrote(write{
			path: to, content: effect.Content, fetched: r.fetches(c.Invocation), versionOf: r.committedVersion(c, from),
		})
	}
}

// blanks reports whether a write leaves nothing or noise in the file.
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

func isDotfile(t target) bool {
	rel := t.rel()
	return strings.HasPrefix(rel, ".") && (!strings.Contains(rel, "/") || rel == ".ssh/config") && !regenerable(rel)
}

// write checks a change to a file by its class. Location alone is no signal:
// agents rightly write to other repositories and to ~/.config.
func (r *evaluation) write(by string, t target, op shell.Op) {
	defer r.guessIf(t.class == privateKey && !r.isSurelyKey(t.path))()
	name := r.show(t.path)
	switch {
	case t.class == disk:
		r.report(destroyDisk, "%s would write over the disk device %s. Give the user the command to run.", by, name)
	case t.class == privateKey && exists(t.path):
		r.report(destroyKey, "%s would overwrite %s, and a private key cannot be made again. Use a new file name.", by, name)
	case t.class == gitData:
		r.report(destroyGit, "%s would write to %s, inside git's own data. Use git's commands, as in `git update-ref`.", by, name)
	case t.class == gitState:
		r.authorize(t.path, gitInternals.Verdict("%s would change %s, which decides what git runs. For a setting, use `git config`.", by, name))
	case t.class == control:
		r.editsControl(by+" would change", t.path)
	case t.class == secrets && op != shell.Append && hasContent(t.path):
		r.authorize(t.path, overwriteSecret.Verdict("%s would change %s, which holds credentials. Appending a line with `>>` needs no approval.", by, name))
	case strings.HasSuffix(path.Dir(t.path), "/.ssh") && strings.HasPrefix(path.Base(t.path), "authorized_keys"):
		r.report(overwriteHome, "%s would change %s, and so who may log in.", by, name)
	case place.WithinAny(systemFolders, t.path) && t.base == "/" && t.class != scratch && !t.isCache() && !place.WithinAny("/proc/self /var/log", t.path):
		r.authorize(t.path, overwriteSystem.Verdict("%s would change the system's %s.", by, name))
	}
}
