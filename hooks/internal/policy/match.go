package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/options"
	"github.com/hookharness/harness/hooks/internal/pattern"
	"github.com/hookharness/harness/hooks/shell"
)

// gitValued lists the options before git's subcommand that take the next word.
const gitValued = "-C -c --git-dir --work-tree --namespace --config-env"

// synonyms lists the options that mean the same, so that a policy on one matches them all.
var synonyms = [...]struct{ programs, options string }{
	{"git rm cp mv ln npm", "-f|--force"},
	{"rm cp", "-r|-R|--recursive"},
	{"npm pnpm", "-g|--global"},
}

// takesCommand reports whether an invocation fits a program and its leading
// words. An exception is strict: where a word may or may not be an operand, it
// does not match.
func takesCommand(text string, inv *shell.Invocation, strict bool) bool {
	program, words, _ := strings.Cut(text, " ")
	program = program[strings.LastIndexByte(program, '/')+1:]
	if inv.Program != "" && pattern.Fits(program, inv.Program) {
		return takesArguments(words, inv.Program, inv.Args, strict)
	}
	for _, wrapper := range inv.Via {
		if pattern.Fits(program, wrapper) {
			wrapped := append([]shell.Word{shell.Literal(inv.Program)}, inv.Args...)
			return takesArguments(words, wrapper, wrapped, strict)
		}
	}
	if len(inv.Args) == 0 || !strings.Contains(program, ".") {
		return false
	}
	// In `bash deploy.sh` and `python manage.py`, the script is the program too.
	script, args := scriptOf(inv)
	return script != "" && pattern.Fits(program, path.Base(script)) && takesArguments(words, program, args, strict)
}

// scriptOf returns the file that a shell or an interpreter runs, or "", and its arguments.
func scriptOf(inv *shell.Invocation) (script string, args []shell.Word) {
	if run, _ := inv.Interpreter(); run.Script != nil {
		return run.Script.Text, run.Args
	}
	file, _ := inv.ScriptFile()
	at := slices.IndexFunc(inv.Args, func(w shell.Word) bool { return w.Text == file.Text })
	return file.Text, inv.Args[at+1:]
}

func takesArguments(words, program string, args []shell.Word, strict bool) bool {
	terms := strings.Fields(words)
	if last := len(terms) - 1; last >= 0 && terms[last] == "*" {
		terms = terms[:last] // more words may follow in any case
	}
	return fitsSomeReading(parse(program, args, strict), program, "", terms)
}

func parse(program string, args []shell.Word, strict bool) pattern.Line {
	var line pattern.Line
	if program == "git" {
		line = parseGit(args)
	} else {
		line = pattern.Parse(args, "")
	}
	subcommand := slices.IndexFunc(line.Operands, func(o pattern.Operand) bool { return !o.Doubtful })
	if strict && subcommand >= 0 {
		for i := subcommand; i < len(line.Operands); i++ {
			line.Operands[i].Doubtful = false
		}
	}
	return line
}

// parseGit reads the arguments after a subcommand by that subcommand's own options, if they are known.
func parseGit(args []shell.Word) pattern.Line {
	line := pattern.Parse(args, gitValued)
	if len(line.Operands) == 0 {
		return line
	}
	subcommand := line.Operands[0]
	if short, long, known := options.Git(subcommand.Text); known {
		rest := subcommand.Index + 1
		line = pattern.Parse(args[:rest], gitValued)
		line.Append(args[rest:], rest, shell.Syntax{Short: short, Long: long})
	}
	line.Operands[0].Doubtful = false
	return line
}

// fitsSomeReading matches the operands that are gathered so far, and then terms.
// A word after an option may be its value, as in "-n prod", or else an operand.
func fitsSomeReading(line pattern.Line, program, operands string, terms []string) bool {
	if len(terms) == 0 {
		return line.Matches(operands)
	}
	term, rest := terms[0], terms[1:]
	if absent, negated := strings.CutPrefix(term, "!"); negated {
		return !hasOption(line, program, absent) && fitsSomeReading(line, program, operands, rest)
	}
	if term[0] != '-' {
		return fitsSomeReading(line, program, operands+" "+term, rest)
	}
	if !hasOption(line, program, term) {
		return false
	}
	takesValue := len(rest) > 0 && hasValue(line, term, rest[0])
	if takesValue && fitsSomeReading(line, program, operands, rest[1:]) {
		return true
	}
	return fitsSomeReading(line, program, operands, rest)
}

func hasValue(line pattern.Line, term, values string) bool {
	for option := range strings.SplitSeq(term, "|") {
		for value := range strings.SplitSeq(values, "|") {
			if line.Has(option + "=" + value) {
				return true
			}
		}
	}
	return false
}

// hasOption also takes a cluster such as -rf for its letters, in any order.
func hasOption(line pattern.Line, program, term string) bool {
	for option := range strings.SplitSeq(term, "|") {
		if line.Has(withSynonyms(program, option)) {
			return true
		}
		letters := strings.TrimPrefix(option, "-")
		isMissing := func(letter rune) bool { return !line.Has(withSynonyms(program, "-"+string(letter))) }
		isCluster := len(letters) > 1 && !strings.ContainsAny(letters, "-=*")
		if isCluster && !strings.ContainsFunc(letters, isMissing) {
			return true
		}
	}
	return false
}

func withSynonyms(program, option string) string {
	for _, row := range synonyms {
		if list.Has(row.programs, program) && pattern.Fits(row.options, option) {
			return row.options
		}
	}
	return option
}
