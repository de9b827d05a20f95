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
	// bulk is set unless it is one file, deleted by name.
	bulk bool
	// partial is set if some files below the path may be spared. If names holds patterns, only the files
	// that match one are deleted.
	partial bool
	names   []string
	// contentsOnly is set if the folder's contents are deleted, but not the folder.
	contentsOnly bool
	// throughLink is set if the path is written with a final slash, which leads through a link.
	throughLink bool
	// advice, if set, replaces the usual advice at the end of the reason.
	advice string
	// guessed is set if the path is one of several that the command may mean.
	guessed bool
}

// deleteRemovals returns what a delete would remove.
func (e *evaluation) deleteRemovals(c command, effect shell.Effect) []removal {
	if c.Program == "rmdir" {
		return nil
	}
	template := removal{by: effect.By, bulk: effect.Recursive, partial: effect.Partial}
	if find, ok := c.Find(); ok {
		return e.findRemovals(c, find, template)
	}
	return e.operandRemovals(c, effect.Target, template)
}

// operandRemovals returns the removals for one operand of a delete. Each is a copy of template
// with its target filled in.
func (e *evaluation) operandRemovals(c command, w shell.Word, template removal) (all []removal) {
	if !w.Known || slices.Contains(c.dirs, "") && !path.IsAbs(w.Text) {
		return e.computedRemovals(c, w, template)
	}
	last := path.Base(w.Text)
	template.bulk = template.bulk || w.Glob && strings.HasPrefix(last, "*")
	matchesAll := w.Glob && list.Has("* ** .* *.* .[!.]* .[^.]* .??*", last)
	guessed := template.guessed
	for _, dir := range c.dirs {
		onlyIfCdFails := dir != c.dirs[0] && !path.IsAbs(w.Text)
		template.dir, template.guessed = dir, guessed || onlyIfCdFails
		written, _ := w.In(dir)
		if matchesAll {
			// The command is meant to empty the folder, whatever that holds now.
			folder := e.withTarget(template, path.Dir(path.Clean(written))+"/")
			folder.contentsOnly = true
			if folder.class == root {
				all = append(all, folder)
				continue
			}
		}
		for _, name := range e.Expand(w, dir) {
			all = append(all, e.withTarget(template, name))
		}
		if w.Glob {
			all = append(all, e.movedMatches(path.Clean(written), template)...)
		}
	}
	return all
}

// withTarget returns a copy of template whose target is the path that is written as name.
func (e *evaluation) withTarget(template removal, name string) removal {
	template.target = e.classify(name, e.Entry(name), template.dir)
	template.throughLink = strings.HasSuffix(name, "/") || strings.HasSuffix(name, "/.")
	return template
}

// movedMatches returns the matches of a glob that an earlier move will have put there.
func (e *evaluation) movedMatches(pattern string, template removal) (all []removal) {
	for _, m := range e.earlier.moves {
		if ok, _ := path.Match(e.Entry(pattern), m.to); ok {
			all = append(all, e.withTarget(template, m.to))
		}
	}
	return all
}

// findRemovals returns the removals for deleting everything that a find matches.
func (e *evaluation) findRemovals(c command, find shell.Find, template removal) (all []removal) {
	names, onlyEmpty := place.FindFilter(find)
	if onlyEmpty {
		return nil
	}
	template.bulk, template.partial, template.names = true, find.Filtered, names
	for _, start := range find.Roots {
		all = append(all, e.operandRemovals(c, start, template)...)
	}
	return all
}

// computedRemovals checks a delete whose operand the line does not spell out.
func (e *evaluation) computedRemovals(c command, w shell.Word, template removal) []removal {
	if e.risksRoot(c, w, template) || inTempVariable(w) || place.NamesToolCache(w) {
		return nil
	}
	if c.InTemp(w) {
		return e.removalsIfCdFails(c, w, template)
	}
	if fallback, ok := w.IfEmpty(); ok && len(w.Vars) == 1 && strings.Contains(w.Text, ":-") {
		template.guessed = true
		return e.operandRemovals(c, fallback, template) // ${OUT:-build} is meant to be build
	}
	if all, ok := e.listedRemovals(w, template); ok {
		return all
	}
	if prefix := w.Prefix(); !w.Known && strings.Contains(prefix, "/") && !strings.Contains(w.Text, "..") {
		folder := shell.Literal(prefix[:strings.LastIndexByte(prefix, '/')+1])
		if names := e.paths(c, folder); len(names) > 0 {
			t := e.classify(names[0], e.Target(names[0])+"/x", c.Dir)
			if t.class == scratch || t.class < scratch && regenerable(t.rel()) {
				return nil
			}
		}
	}
	many := template.bulk || w.From != nil && slices.Contains(c.Via, "xargs")
	if many && !regenerable(path.Base(w.Text)) {
		e.reportUnclear(unseenTarget,
			"`%s` would delete %.200s, which is computed at run time. Use literal paths, so that they can be checked.",
			template.by, w.Text)
	}
	return nil
}

// removalsIfCdFails handles `cd "$tmp"; rm -rf *`. It returns what the delete would remove if the cd failed.
func (e *evaluation) removalsIfCdFails(c command, w shell.Word, template removal) []removal {
	cd := e.earlier.lastCd
	takesAll := w.Known && list.Has("* .* .", path.Clean(w.Text)) && len(template.names) == 0
	if cd == nil || !takesAll || c.follows(cd) {
		return nil
	}
	template.advice = "That happens if the `cd` before it fails. Join the two commands with `&&`."
	all := e.operandRemovals(command{c.Invocation, []string{cd.Dir}}, w, template)
	return slices.DeleteFunc(all, func(rm removal) bool {
		if rm.class >= root { // this happens only if the cd fails, so it asks and does not refuse
			defer e.about(rm.path)()
			e.report(deleteUnset, "`%s` would delete %s. %s", template.by, e.describe(rm), template.advice)
		}
		return rm.class >= root
	})
}

// risksRoot reports a delete that is catastrophic once its variables are empty.
func (e *evaluation) risksRoot(c command, w shell.Word, template removal) bool {
	empty, ok := w.IfEmpty()
	inScriptFromCommand := len(e.scripts) > 0 && w.From != nil
	if !ok || !path.IsAbs(empty.Text) || inScriptFromCommand {
		return false
	}
	for _, rm := range e.operandRemovals(c, empty, template) {
		if rm.class == root && rm.bulk && !rm.partial {
			v := deleteUnset.Verdict(
				"If a variable is empty, `%s %.200s` deletes %.200s. "+
					"Use a literal path, or make the shell fail on an empty value, as in \"${DIR:?}\".",
				template.by, w.Source, empty.Text)
			v.Recommend = hooks.Deny
			done := e.about(rm.path)
			e.add(v)
			done()
			return true
		}
	}
	return false
}

func inTempVariable(w shell.Word) bool {
	if w.Prefix() != "" || len(w.Vars) == 0 {
		return false
	}
	return list.Has("TMPDIR RUNNER_TEMP", w.Vars[0]) && !strings.Contains(w.Text, "..")
}

// listedRemovals returns the removals for an operand that is the output of find or ls. It reports false for
// any other operand.
func (e *evaluation) listedRemovals(w shell.Word, template removal) (all []removal, ok bool) {
	from, narrowed := place.Lister(w)
	if from == nil {
		return nil, false
	}
	template.partial = template.partial || narrowed
	source := command{from, []string{from.Dir}}
	if find, ok := from.Find(); ok {
		find.Filtered = find.Filtered || template.partial
		return e.findRemovals(source, find, template), true
	}
	operands := shell.Syntax{}.Parse(from.Args).Operands
	if from.Program != "ls" || len(operands) == 0 {
		return nil, false
	}
	for _, operand := range operands {
		all = append(all, e.operandRemovals(source, operand, template)...)
	}
	return all, true
}
