package shell

import (
	"errors"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell/internal/powershell"
)

// Dialect is the language of a command line.
type Dialect int8

// The dialects.
const (
	// POSIX is the language of sh, bash and zsh.
	POSIX Dialect = iota
	// PowerShell is read only for the programs that it runs and the files that it deletes and writes.
	PowerShell
	// Guessed marks text that may be in either language, or no command at all.
	// What cannot be read of it is no error.
	Guessed
)

// analyzeGuess reads text as POSIX, or else as PowerShell, whose reader finds
// the programs in any text.
func analyzeGuess(text string, env Env) *Script {
	script := analyzePOSIX(text, env)
	namesCmdlet := slices.ContainsFunc(script.Invocations, func(inv *Invocation) bool {
		return strings.EqualFold(inv.Program, "Remove-Item")
	})
	isPOSIX := script.Err == nil && !namesCmdlet
	if isPOSIX || errors.Is(script.Err, ErrLimit) {
		return script
	}
	lenient := analyzePowerShell(text, env)
	lenient.Invocations = append(script.Invocations, lenient.Invocations...)
	return lenient
}

func analyzePowerShell(text string, env Env) *Script {
	translated, complete := powershell.Translate(sanitize(text))
	script := analyzePOSIX(translated, env)
	if !complete {
		script.Err = ErrLimit
	}
	return script
}

// powerShell walks the commands of pwsh -Command, which are all the words that follow.
func (w *walker) powerShell(inv *Invocation) {
	at := slices.IndexFunc(inv.Args, func(arg Word) bool {
		const option = "-command" // which may be abbreviated
		return len(arg.Text) > 1 && strings.EqualFold(arg.Text, option[:min(len(arg.Text), len(option))])
	})
	if at < 0 {
		return
	}
	code := w.finish(joinWords(inv.Args[at+1:]), "")
	translated, complete := powershell.Translate(code.Text)
	if !complete {
		panic(abort("its PowerShell is too large"))
	}
	w.runShell(inv, shellRun{text: new(Literal(translated))})
}
