package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell/internal/escape"
)

// maxPrinted bounds what printf may make by repeating its format.
const maxPrinted = 8 << 20

// printed returns what inv writes to a pipe or a substitution, or nil.
func (w *walker) printed(inv *Invocation) *Word {
	if slices.ContainsFunc(inv.Redirects, func(r Redirect) bool { return r.FD == "1" || r.FD == "&" }) {
		return nil
	}
	output := inv.output()
	if output != nil {
		w.spend(len(output.Text) + pieceCost*len(output.pieces))
	}
	return output
}

// output returns the standard output of the few commands whose arguments or
// input tell it, or nil.
func (inv *Invocation) output() *Word {
	var pieces []piece
	switch inv.Program {
	case "echo":
		pieces = echo(inv.Args)
	case "printf":
		pieces = printf(inv.Args)
	case "tee":
		return inv.Stdin
	case "cat":
		if len(inv.Args) == 0 || len(inv.Args) == 1 && inv.Args[0].Is("-") {
			return inv.Stdin
		}
	case "pwd":
		if len(inv.origin.dirs) > 0 {
			pieces = []piece{inv.origin.dirs[0].piece("PWD"), {text: "\n"}}
		}
	case "dirname", "basename":
		pieces = pathPart(inv.Program, inv.Args)
	}
	if pieces == nil {
		return nil
	}
	word := newWord(pieces, inv.Source)
	return &word
}

// pathPart returns what dirname or basename prints for one known path, or nil.
func pathPart(program string, args []Word) []piece {
	if len(args) != 1 || !args[0].Known || args[0].Glob {
		return nil
	}
	if strings.Trim(args[0].Text, "/") == "" || args[0].Text[0] == '-' {
		return nil
	}
	dir, base := path.Split(strings.TrimRight(args[0].Text, "/"))
	switch {
	case program == "basename":
		return []piece{{text: base + "\n"}}
	case dir == "":
		return []piece{{text: ".\n"}}
	}
	return []piece{{text: dir[:max(1, len(strings.TrimRight(dir, "/")))] + "\n"}}
}

func echo(args []Word) []piece {
	var letters string
	isOption := func(text string) bool { return len(text) > 1 && strings.TrimRight(text, "neE") == "-" }
	for len(args) > 0 && len(letters) < 16 && isOption(args[0].Text) {
		letters += args[0].Text
		args = args[1:]
	}
	pieces := joinWords(args)
	if strings.LastIndexByte(letters, 'e') > strings.LastIndexByte(letters, 'E') {
		pieces = unescaped(pieces)
	}
	if strings.Contains(letters, "n") {
		return append(pieces, piece{})
	}
	return append(pieces, piece{text: "\n"})
}

// joinWords returns the pieces of words, with spaces between the words.
func joinWords(words []Word) (pieces []piece) {
	for i, word := range words {
		if i > 0 {
			pieces = append(pieces, piece{text: " "})
		}
		pieces = append(pieces, word.parts()...)
	}
	return pieces
}

func unescaped(pieces []piece) []piece {
	pieces = slices.Clone(pieces)
	for i, p := range pieces {
		if !p.is(unknown) {
			pieces[i].text = escape.ANSI(p.text)
		}
	}
	return pieces
}

// printf knows formats whose only verbs are %s, %b and %%.
func printf(args []Word) []piece {
	if len(args) > 0 && args[0].Is("--") {
		args = args[1:]
	}
	if len(args) == 0 || !args[0].Known || args[0].Is("-v") {
		return nil
	}
	formatCost := len(args[0].Text) + pieceCost*strings.Count(args[0].Text, "%")
	if formatCost*len(args) > maxPrinted {
		return nil
	}
	format, args := args[0].Text, args[1:]
	var pieces []piece
	for rest, left := format, len(args); ; {
		text, after, found := strings.Cut(rest, "%")
		pieces = append(pieces, piece{text: escape.ANSI(text)})
		switch verb := after[:min(1, len(after))]; {
		case !found && (len(args) == 0 || len(args) == left):
			return pieces
		case !found:
			rest = format
			continue
		case verb == "%":
			pieces = append(pieces, piece{text: "%"})
		case verb != "s" && verb != "b":
			return nil
		case len(args) > 0 && verb == "b":
			pieces, args = append(pieces, unescaped(args[0].parts())...), args[1:]
		case len(args) > 0:
			pieces, args = append(pieces, args[0].parts()...), args[1:]
		}
		rest = after[1:]
	}
}
