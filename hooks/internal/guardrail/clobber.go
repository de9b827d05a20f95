package guardrail

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

const (
	// namesOnly are programs that take a file's name and do not read it.
	namesOnly = "echo printf ls find fd tree tee sponge basename dirname realpath make"
	// maxStages bounds how far back a pipeline is followed.
	maxStages = 16
)

// stages returns a command and those that feed it, by a pipe or a process substitution.
func stages(inv *shell.Invocation) []*shell.Invocation {
	all := []*shell.Invocation{inv}
	for i := 0; i < len(all) && len(all) < maxStages; i++ {
		if all[i].PipedFrom != nil {
			all = append(all, all[i].PipedFrom)
		}
		for _, arg := range all[i].Args {
			if arg.From != nil && strings.HasPrefix(arg.Source, "<(") {
				all = append(all, arg.From)
			}
		}
	}
	return all
}

// readFirst is the advice for a command that empties a file before it reads it.
const readFirst = "The file is emptied before it is read. Write to another file first, then rename it."

// readersDuring returns the commands that start to read only after a write has emptied its file.
func (e *evaluation) readersDuring(c command, effect shell.Effect) []*shell.Invocation {
	if effect.Op != shell.Write || !effect.Redirected && c.Program != "tee" {
		return nil
	}
	all := stages(c.Invocation)
	if c.Bare() && e.line != nil { // the commands of a group follow its redirections
		for _, inner := range e.line.Invocations[slices.Index(e.line.Invocations, c.Invocation)+1:] {
			if len(all) >= maxStages || !strings.Contains(c.Source, inner.Source) {
				break
			}
			all = append(all, inner)
		}
	}
	return all
}

// emptiesInput reports whether a write empties a file that its own pipeline has yet to read.
func (e *evaluation) emptiesInput(c command, effect shell.Effect, name string) bool {
	return slices.ContainsFunc(e.readersDuring(c, effect), func(inv *shell.Invocation) bool {
		return e.namesFile(inv, inputs(inv), name) || effect.Target.Glob && readsWord(inv, effect.Target)
	})
}

// checkEmptiedComputedInput checks the same for a file whose name is only known when it runs.
func (e *evaluation) checkEmptiedComputedInput(c command, effect shell.Effect) {
	if effect.Target.Known || effect.Target.From == nil || c.InTemp(effect.Target) {
		return
	}
	for _, inv := range e.readersDuring(c, effect) {
		if readsWord(inv, effect.Target) {
			e.reportUnclear(unseenTarget, "`%s` would empty %.200s. %s", effect.By, effect.Target.Text, readFirst)
		}
	}
}

// readsWord reports whether a command reads a file that is spelled exactly like w, such as a loop's variable.
func readsWord(inv *shell.Invocation, w shell.Word) bool {
	return slices.ContainsFunc(inputs(inv), func(input shell.Word) bool { return input.Text == w.Text })
}

// inputs returns the words that may name a file which a command reads.
func inputs(inv *shell.Invocation) (words []shell.Word) {
	for _, redirect := range inv.Redirects {
		if redirect.Kind == shell.ReadFile {
			words = append(words, redirect.Target)
		}
	}
	if list.Has(namesOnly, inv.Program) {
		return words
	}
	for i, arg := range inv.Args {
		if i == 0 || !inv.Args[i-1].Is("-o", "--output", "--exclude", "--ignore") {
			words = append(words, arg)
		}
	}
	return words
}

// namesFile reports whether one of a command's words leads to a file that has the same base name.
func (e *evaluation) namesFile(inv *shell.Invocation, words []shell.Word, name string) bool {
	return slices.ContainsFunc(words, func(w shell.Word) bool {
		if w.Glob {
			return false
		}
		written, known := w.In(inv.Dir)
		return known && path.Base(written) == path.Base(name) && e.Target(written) == name
	})
}
