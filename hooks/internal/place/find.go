package place

import (
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// Lister returns the command whose output a word is, or nil. It also reports whether that
// output passes through a filter such as grep.
func Lister(w shell.Word) (from *shell.Invocation, narrowed bool) {
	if w.Prefix() != "" {
		return nil, false
	}
	from = w.From
	for from != nil && from.PipedFrom != nil && list.Has("grep sort head tail uniq tr", from.Program) {
		from, narrowed = from.PipedFrom, narrowed || list.Has("grep head tail", from.Program)
	}
	return from, narrowed
}

// FindFilter returns name patterns such that every match of the find fits one, or nil if the find does not
// promise that. It also reports whether the find matches only empty files and folders.
func FindFilter(find shell.Find) (names []string, onlyEmpty bool) {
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
		case w.Is("-name", "-iname") && !negated(i):
			if i+1 < len(words) && words[i+1].Known {
				names, named = append(names, words[i+1].Text), true
			}
		case w.Is("-empty") && !negated(i):
			onlyEmpty = true
		}
	}
	if !named {
		names = nil
	}
	return names, onlyEmpty && branches == 1
}
