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

// emptiesInput reports whether a write empties a file that its own pipeline has yet to read.
func (r *evaluation) emptiesInput(c command, effect shell.Effect, name string) bool {
	if effect.Op != shell.Write || !effect.Redirected && c.Program != "tee" {
		return false
	}
	return slices.ContainsFunc(stages(c.Invocation), func(inv *shell.Invocation) bool {
		return r.namesFile(inv, inputs(inv), name)
	})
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
func (r *evaluation) namesFile(inv *shell.Invocation, words []shell.Word, name string) bool {
	return slices.ContainsFunc(words, func(w shell.Word) bool {
		if w.Glob {
			return false
		}
		written, known := w.In(inv.Dir)
		return known && path.Base(written) == path.Base(name) && r.Target(written) == name
	})
}
