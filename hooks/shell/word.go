package shell

import (
	"slices"
	"strings"
)

// Word is one argument after expansion and quote removal. Globs are not
// expanded. An unknown word may stand for any number of arguments.
type Word struct {
	// Text is the value. A part that is unknown keeps the form it was written
	// in, so "$X"/build has the text $X/build.
	Text string
	// Source is the word as written, quotes included.
	Source string
	// Known reports that no part is unknown.
	Known bool
	// Glob reports that the shell will match the word against file names.
	Glob bool
	// Vars names the variables whose value may be in the word, also by way of
	// an assignment on the line. ${T:-unset} holds T; the presence tests
	// ${T:+set} and ${#T} do not. $? is "?".
	Vars []string
	// From is the command that supplies an unknown part, or nil: the find of a
	// {}, the command piped into xargs or read, or the last command of a
	// substitution.
	From *Invocation

	pieces []piece // nil if the word is a single piece, which Text, Known and Glob describe
}

// Literal returns a known word that is no glob.
func Literal(text string) Word { return Word{Text: text, Source: text, Known: true} }

// Is reports whether the word is known and equals one of texts.
func (w Word) Is(texts ...string) bool { return w.Known && slices.Contains(texts, w.Text) }

// Prefix returns the known text before the first unknown part.
func (w Word) Prefix() string {
	n := 0
	for _, p := range w.parts() {
		if p.is(unknown) {
			break
		}
		n += len(p.text)
	}
	return w.Text[:n]
}

// CutPrefix returns the rest of a word that is known to start with prefix,
// such as the path in of="$dir"/disk.
func (w Word) CutPrefix(prefix string) (rest Word, found bool) {
	if !strings.HasPrefix(w.Prefix(), prefix) {
		return w, false
	}
	pieces, n := slices.Clone(w.parts()), len(prefix)
	for i := 0; n > 0; i++ {
		cut := min(n, len(pieces[i].text))
		pieces[i].text = pieces[i].text[cut:]
		n -= cut
	}
	return newWord(pieces, w.Source), true
}

// IfEmpty returns the known word that an unknown one becomes when its unknown
// variables and substitutions are empty: "$X"/* becomes /*, and ${X:-out}
// becomes out. It reports false for a known word, and when a part cannot be
// empty: ${X:?}, a variable that [ -n "$X" ] has tested, a name from mktemp,
// the variable of a loop.
func (w Word) IfEmpty() (Word, bool) {
	if w.Known {
		return Word{}, false
	}
	pieces := slices.Clone(w.parts())
	for i, p := range pieces {
		if !p.is(unknown) {
			continue
		}
		if !p.is(mayBeEmpty) {
			return Word{}, false
		}
		pieces[i] = piece{text: p.fallback, flags: p.flags & globs}
	}
	return newWord(pieces, w.Source), true
}

// piece is a run of a word that is wholly known or wholly unknown.
type piece struct {
	text     string
	fallback string // what an unknown piece becomes when its variable is empty
	from     *Invocation
	vars     []string
	flags    flags
}

type flags uint16

const (
	unknown    flags = 1 << iota
	mayBeEmpty       // unknown, and perhaps just its fallback
	temporary        // unknown, and a path made by mktemp
	globs            // glob characters in it are active
	splits           // the result of an unquoted expansion, yet to be split
	protected        // quoted within ${x:-...}, and so not to be split
	boundary         // no text: ends one element of "$@" or of an array
	workDir          // the value of $PWD, so as uncertain as the directory
	pipeName         // the /dev/fd name of a process substitution
)

func (p piece) is(f flags) bool { return p.flags&f != 0 }

func (w Word) parts() []piece {
	switch {
	case w.pieces != nil:
		return w.pieces
	case !w.Known:
		return []piece{{text: w.Text, flags: unknown}}
	case w.Glob:
		return []piece{{text: w.Text, flags: globs}}
	}
	return []piece{{text: w.Text}}
}

// starts reports whether the first piece that has any text carries f.
func (w Word) starts(f flags) bool {
	for _, p := range w.pieces {
		if p.text != "" {
			return p.is(f)
		}
	}
	return false
}

func newWord(pieces []piece, source string) Word {
	w := Word{Text: textOf(pieces), Source: source, Known: true, pieces: pieces}
	bracket := false
	for _, p := range pieces {
		w.Vars = union(w.Vars, p.vars)
		if w.From == nil {
			w.From = p.from
		}
		if p.is(unknown) {
			w.Known = false
		} else if p.is(globs) {
			bracket = bracket || strings.Contains(p.text, "[")
			w.Glob = w.Glob || hasWildcard(p.text)
		}
	}
	w.Glob = w.Glob || bracket && strings.LastIndexByte(w.Text, ']') > strings.IndexByte(w.Text, '[')
	return w
}

func hasWildcard(text string) bool {
	hasExtGlob := strings.Contains(text, "@(") || strings.Contains(text, "+(") || strings.Contains(text, "!(")
	return hasExtGlob || strings.ContainsAny(text, "*?")
}

func textOf(pieces []piece) string {
	if len(pieces) == 1 {
		return pieces[0].text
	}
	var b strings.Builder
	for _, p := range pieces {
		b.WriteString(p.text)
	}
	return b.String()
}

// union returns the names of both lists, and changes neither. The result stops growing
// at maxWordVars, which keeps it cheap on a word of a million expansions.
func union(a, b []string) []string {
	if len(a) == 0 {
		return b
	}
	for _, name := range b {
		if len(a) < maxWordVars && !slices.Contains(a, name) {
			a = append(slices.Clip(a), name)
		}
	}
	return a
}
