package guardrail

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
)

// removal is the loss of one path, or of some files below it.
type removal struct {
	target
	// by is the program, and dir where it runs.
	by, dir string
	// sweeping is set unless it is one file, deleted by name.
	sweeping bool
	// partial is set if some files below the path may be spared. If names
	// holds patterns, only what matches one goes.
	partial bool
	names   []string
	// emptied is set if all in the folder goes, but not the folder.
	emptied bool
	// advice, if set, replaces the usual way out that a reason offers.
	advice string
	// guessed is set if the path is one of several that the command may mean.
	guessed bool
}

// removals returns what a delete would remove.
func (r *evaluation) removals(c command, effect shell.Effect) []removal {
	if c.Program == "rmdir" {
		return nil
	}
	shape := removal{by: effect.By, sweeping: effect.Recursive, partial: effect.Partial}
	if find, ok := c.Find(); ok {
		return r.found(c, find, shape)
	}
	return r.operand(c, effect.Target, shape)
}

func (r *evaluation) operand(c command, w shell.Word, shape removal) (all []removal) {
	if !w.Known || slices.Contains(c.dirs, "") && !path.IsAbs(w.Text) {
		return r.computed(c, w, shape)
	}
	last := path.Base(w.Text)
	shape.sweeping = shape.sweeping || w.Glob && strings.HasPrefix(last, "*")
	guessed := shape.guessed
	for _, shape.dir = range c.dirs {
		shape.guessed = guessed || shape.dir != c.dirs[0] && !path.IsAbs(w.Text) // only if a cd fails
		if written, _ := w.In(shape.dir); w.Glob && list.Has("* ** .* *.* .[!.]* .[^.]* .??*", last) {
			// Whatever the folder holds today, this is meant for all of it.
			folder := shape
			if folder.emptied = true; r.aim(&folder, path.Dir(path.Clean(written))+"/").class == root {
				all = append(all, folder)
				continue
			}
		}
		for _, name := range r.Expand(w, shape.dir) {
			all = append(all, *r.aim(new(shape), name))
		}
		if written, _ := w.In(shape.dir); w.Glob {
			all = append(all, r.arrivals(path.Clean(written), shape)...)
		}
	}
	return all
}

// aim points a removal at a path as written.
func (r *evaluation) aim(shape *removal, name string) *removal {
	shape.target = r.classify(name, r.Entry(name), shape.dir)
	return shape
}

// arrivals returns the matches of a glob that an earlier move will have put there.
func (r *evaluation) arrivals(pattern string, shape removal) (all []removal) {
	for _, m := range r.earlier.moves {
		if ok, _ := path.Match(r.Entry(pattern), m.to); ok {
			all = append(all, *r.aim(new(shape), m.to))
		}
	}
	return all
}

// found returns what goes if all that a find matches is deleted.
func (r *evaluation) found(c command, find shell.Find, shape removal) (all []removal) {
	names, onlyEmpty := findFilter(find)
	if onlyEmpty {
		return nil
	}
	shape.sweeping, shape.partial, shape.names = true, find.Filtered, names
	for _, start := range find.Roots {
		all = append(all, r.operand(c, start, shape)...)
	}
	return all
}

// findFilter returns the name patterns of which each match of a find has one,
// if there are such, and whether it matches only what is empty.
func findFilter(find shell.Find) (names []string, onlyEmpty bool) {
	words := find.Expression
	negated := func(i int) bool { return i > 0 && words[i-1].Is("!", "-not") }
	named, branches := false, 1
	for i, w := range words {
		switch {
		case w.Is("(") && negated(i):
			return nil, false
		case w.Is("-prune") && i+1 < len(words) && words[i+1].Is("-o", "-or"): // what came before is spared
			names, named = nil, true
		case w.Is("-o", "-or", ","):
			if !named {
				return nil, false
			}
			named, branches = false, branches+1
		case w.Is("-name", "-iname") && !negated(i) && i+1 < len(words) && words[i+1].Known:
			names, named = append(names, words[i+1].Text), true
		case w.Is("-empty") && !negated(i):
			onlyEmpty = true
		}
	}
	if !named {
		names = nil
	}
	return names, onlyEmpty && branches == 1
}

// computed checks a delete whose operand the line does not spell out.
func (r *evaluation) computed(c command, w shell.Word, shape removal) []removal {
	if r.risksRoot(c, w, shape) || inTempVariable(w) || place.NamesToolCache(w) {
		return nil
	}
	if c.InTemp(w) {
		return r.ifLeftBehind(c, w, shape)
	}
	if fallback, ok := w.IfEmpty(); ok && len(w.Vars) == 1 && strings.Contains(w.Text, ":-") {
		shape.guessed = true
		return r.operand(c, fallback, shape) // ${OUT:-build} is meant to be build
	}
	if all, ok := r.supplied(w, shape); ok {
		return all
	}
	if prefix := w.Prefix(); !w.Known && strings.Contains(prefix, "/") && !strings.Contains(w.Text, "..") {
		folder := shell.Literal(prefix[:strings.LastIndexByte(prefix, '/')+1])
		if names := r.paths(c, folder); len(names) > 0 {
			t := r.classify(names[0], r.Target(names[0])+"/x", c.Dir)
			if t.class == scratch || t.class < scratch && regenerable(t.rel()) {
				return nil
			}
		}
	}
	many := shape.sweeping || w.From != nil && slices.Contains(c.Via, "xargs")
	if many && !regenerable(path.Base(w.Text)) {
		r.doubt(unseenTarget, "`%s` would delete %.200s, which is only known when it runs. Write the paths out, so that they can be checked.",
			shape.by, w.Text)
	}
	return nil
}

// ifLeftBehind returns what a delete of all in a temporary directory takes if the cd there has failed.
func (r *evaluation) ifLeftBehind(c command, w shell.Word, shape removal) []removal {
	cd := r.earlier.leftBy
	takesAll := list.Has("* .* .", path.Clean(w.Text)) && len(shape.names) == 0
	if cd == nil || !w.Known || !takesAll || c.follows(cd) {
		return nil
	}
	shape.advice = "That is if the `cd` before it fails. Join the two with `&&`."
	all := r.operand(command{c.Invocation, []string{cd.Dir}}, w, shape)
	return slices.DeleteFunc(all, func(gone removal) bool {
		if gone.class >= root { // it rests on a failure, and so is no refusal
			r.report(deleteUnset, "`%s` would delete %s. %s", shape.by, r.describe(gone), shape.advice)
		}
		return gone.class >= root
	})
}

// risksRoot reports a delete that is catastrophic once its variables are empty.
func (r *evaluation) risksRoot(c command, w shell.Word, shape removal) bool {
	empty, ok := w.IfEmpty()
	if !ok || empty.Text == "" || len(r.scripts) > 0 && w.From != nil || !path.IsAbs(empty.Text) {
		return false
	}
	for _, gone := range r.operand(c, empty, shape) {
		if gone.class == root && gone.sweeping && !gone.partial {
			v := deleteUnset.Verdict("If a variable is empty, `%s %.200s` deletes %.200s. Write the path out, or make the shell stop, as in \"${DIR:?}\".",
				shape.by, w.Source, empty.Text)
			v.Recommend = hooks.Deny
			r.add(v)
			return true
		}
	}
	return false
}

func inTempVariable(w shell.Word) bool {
	return w.Prefix() == "" && len(w.Vars) > 0 && list.Has("TMPDIR RUNNER_TEMP", w.Vars[0]) && !strings.Contains(w.Text, "..")
}

// supplied returns what goes if the operand comes from a find or a listing.
func (r *evaluation) supplied(w shell.Word, shape removal) (all []removal, ok bool) {
	from := w.From
	for from != nil && from.PipedFrom != nil && list.Has("grep sort head tail uniq tr", from.Program) {
		from, shape.partial = from.PipedFrom, true
	}
	if from == nil || w.Prefix() != "" {
		return nil, false
	}
	source := command{from, []string{from.Dir}}
	if find, ok := from.Find(); ok {
		find.Filtered = find.Filtered || shape.partial
		return r.found(source, find, shape), true
	}
	operands := shell.Syntax{}.Parse(from.Args).Operands
	if from.Program != "ls" || len(operands) == 0 {
		return nil, false
	}
	for _, operand := range operands {
		all = append(all, r.operand(source, operand, shape)...)
	}
	return all, true
}
