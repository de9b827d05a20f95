package shell

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell/internal/python"
)

// Language is a language of inline code.
type Language string

// The languages whose inline code is recognised.
const (
	Python     Language = "python"
	JavaScript Language = "javascript"
	Perl       Language = "perl"
	Ruby       Language = "ruby"
)

// Code is a program that stands in the command line itself.
type Code struct {
	Language Language
	// Text is the program. It is not Known if the shell fills in a part.
	Text Word
}

// Code returns the program given to python -c, node -e, perl -e or ruby -e, or
// fed to one of them as [Invocation.Stdin]. Text on standard input is data when
// the interpreter has a script, a module or other code to run.
func (inv *Invocation) Code() (Code, bool) {
	lang := LanguageOf(inv.Program)
	if lang == "" {
		return Code{}, false
	}
	opts := inv.interpreterOptions(lang)
	var pieces []piece
	for _, opt := range opts.List {
		if lang == Python && opt.Name == "-m" {
			return Code{}, false
		}
		if !opt.HasValue || !slices.Contains(codeOptions(lang), opt.Name) {
			continue
		}
		if lang == Python { // what follows is for the program
			return Code{lang, opt.Value}, true
		}
		pieces = append(append(pieces, opt.Value.parts()...), piece{text: "\n"})
	}
	operands := opts.Operands
	switch {
	case pieces != nil:
		return Code{lang, newWord(pieces[:len(pieces)-1], inv.Source)}, true
	case inv.Program == "deno" && len(operands) > 1 && operands[0].Is("eval"):
		return Code{lang, operands[len(operands)-1]}, true
	case len(operands) > 0 && lang == JavaScript && opts.Has("-p", "--print"):
		return Code{lang, operands[0]}, true
	case inv.Stdin != nil && (len(operands) == 0 || operands[0].Is("-", "/dev/stdin")):
		return Code{lang, *inv.Stdin}, true
	}
	return Code{}, false
}

// LanguageOf returns the language that a program interprets, or "".
func LanguageOf(program string) Language {
	switch strings.TrimRight(program, "0123456789.") {
	case "python", "pypy":
		return Python
	case "node", "nodejs", "bun", "deno":
		return JavaScript
	case "perl":
		return Perl
	case "ruby":
		return Ruby
	}
	return ""
}

func codeOptions(lang Language) []string {
	switch lang {
	case Python:
		return []string{"-c"}
	case Perl:
		return []string{"-e", "-E"}
	}
	return []string{"-e", "--eval"}
}

func (inv *Invocation) interpreterOptions(lang Language) Options {
	s := Syntax{InOrder: true}
	switch lang {
	case Python:
		s.Short = "c:m:W:X:"
	case JavaScript:
		s.Short, s.Long = "C:e:r:", "conditions: env-file: eval: import: input-type: loader: require:"
	case Perl:
		s.Short = "C::D::e:E:F::i::I:m::M::V::x::"
	case Ruby:
		s.Short = "C:e:E:F::i::I:r:W::x::"
	}
	return s.Parse(inv.Args)
}

// Writes lists the literal paths that Python code opens to write: with open,
// or with the write_text, write_bytes and open of a Path, also by way of a
// variable that holds one literal. It is empty for other languages.
func (c Code) Writes() (effects []Effect) {
	if c.Language != Python {
		return nil
	}
	var source strings.Builder
	for _, p := range c.Text.parts() {
		if p.is(unknown) {
			source.WriteByte(python.Unknown)
		} else {
			source.WriteString(p.text)
		}
	}
	for _, open := range python.Writes(source.String()) {
		effect := Effect{Op: Edit, Target: Literal(open.Path), By: string(Python)}
		if strings.ContainsAny(open.Mode, "wx") {
			effect.Op = Write
		} else if strings.Contains(open.Mode, "a") {
			effect.Op = Append
		}
		effects = append(effects, effect)
	}
	return effects
}
