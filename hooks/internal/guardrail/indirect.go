package guardrail

import (
	"bytes"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/code"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

const (
	// maxScript is how much of a script is read.
	maxScript = 64 << 10
	// maxScriptDepth and maxScripts bound the scripts that are followed for one call.
	maxScriptDepth = 3
	maxScripts     = 32

	// fetchers download or decode text, which therefore does not appear on the line.
	fetchers = "curl wget fetch http https nc ncat socat base64 base32 xxd openssl uudecode rev gunzip zcat"
)

// checkIndirect checks code that a command runs and that package shell has not analysed: inline programs in
// other languages, script files, and code that is computed.
func (e *evaluation) checkIndirect(c command) {
	if run, ok := c.Interpreter(); ok && run.Language != "" {
		e.checkInterpreter(c, run)
		return
	}
	file, isScript := c.ScriptFile()
	forksItself := c.InBackground && slices.Contains(c.Via, c.Program)
	switch {
	case c.Opaque:
		e.checkOpaqueShell(c)
	case list.Has("awk gawk mawk", c.Program):
		if words := (shell.Syntax{Short: "f:F:v:"}).Parse(c.Args).Operands; len(words) > 0 {
			e.checkCode(c, code.Awk, words[0].Text)
		}
	case isScript:
		e.checkScriptFile(c, file, "")
	case e.hidesProgram(c), forksItself:
		e.reportUnseenCode(c)
	}
}

// checkInterpreter checks the program that an interpreter runs.
func (e *evaluation) checkInterpreter(c command, run shell.Interpreter) {
	switch {
	case run.Code != nil:
		whollyComputed := !run.Code.Known && run.Code.Prefix() == ""
		if whollyComputed && slices.ContainsFunc(c.Args, func(w shell.Word) bool { return e.fetches(w.From) }) {
			e.reportUnseenCode(c)
		}
		e.checkCode(c, code.Language(run.Language), run.Code.Text)
	case run.Script != nil:
		e.checkScriptFile(c, *run.Script, run.Language)
	case run.FromStdin && e.fetches(c.PipedFrom):
		e.reportUnseenCode(c)
	}
}

// hidesProgram reports whether a command's name is computed, and it either has the options of an rm or
// may be a whole command line.
func (e *evaluation) hidesProgram(c command) bool {
	if c.Program != "" || c.Bare() {
		return false
	}
	likeRm := slices.ContainsFunc(c.Args, func(w shell.Word) bool { return w.Is("-rf", "-fr", "-Rf") })
	return likeRm || e.isComputedLine(c)
}

// isComputedLine tells `eval "$x"` from `$EDITOR file` and from `eval "$(ssh-agent)"`.
func (e *evaluation) isComputedLine(c command) bool {
	evaluated := c.Parent != nil && c.Parent.Opaque
	loneVariable := c.Name.From == nil && len(c.Args) == 0 && len(c.Name.Vars) > 0
	return e.fetches(c.Name.From) || evaluated && loneVariable
}

// checkOpaqueShell checks a shell whose commands the line does not show.
func (e *evaluation) checkOpaqueShell(c command) {
	from := c.PipedFrom
	catsOneFile := from != nil && from.Program == "cat" && len(from.Args) == 1
	if catsOneFile && from.PipedFrom == nil {
		e.checkScriptFile(c, from.Args[0], "")
		return
	}
	runsPipe := from != nil && c.Stdin == nil && len(shell.Syntax{}.Parse(c.Args).Operands) == 0
	if runsPipe || e.getsFetchedText(c) {
		e.reportUnseenCode(c)
	}
}

// getsFetchedText reports whether a fetcher supplies a command's input or one of its arguments.
func (e *evaluation) getsFetchedText(c command) bool {
	return e.fetches(c.PipedFrom) ||
		slices.ContainsFunc(c.Args, func(w shell.Word) bool { return w.Prefix() == "" && e.fetches(w.From) }) ||
		slices.ContainsFunc(c.Redirects, func(to shell.Redirect) bool { return e.fetches(to.Target.From) })
}

func (e *evaluation) reportUnseenCode(c command) {
	if c.Parent != nil && c.Program == "" {
		c.Invocation = c.Parent
	}
	e.reportUnclear(unseenCode,
		"`%.200s` would run code that is downloaded or computed, and so cannot be checked. "+
			"Save the code to a file first, then run that file in a separate call.",
		c.Source)
}

// fetches reports whether a command is a fetcher, or comes after one in its pipeline. The answer is
// cached, because every stage of a pipeline asks.
func (e *evaluation) fetches(inv *shell.Invocation) bool {
	if inv == nil {
		return false
	}
	fed, known := e.fetched[inv]
	if !known {
		fed = list.Has(fetchers, inv.Program) || e.fetches(inv.PipedFrom)
		e.fetched[inv] = fed
	}
	return fed
}

// checkScriptFile reads a script and checks its text. The language is "" if a shell runs it, or if its #! line
// decides.
func (e *evaluation) checkScriptFile(c command, file shell.Word, language shell.Language) {
	for _, name := range e.paths(c, file) {
		name = e.Target(name)
		if w, ok := e.earlier.lastWrite(name); ok && w.fetched {
			e.reportUnseenCode(c)
		}
		if e.scriptsRead == maxScripts {
			e.reportUnclear(unseenCode,
				"The command runs more than %d scripts, and the rest were not checked. Run fewer in one call.",
				maxScripts)
		}
		if len(e.scripts) == maxScriptDepth || e.scriptsRead == maxScripts {
			return
		}
		text, ok := e.readFile(name)
		if !ok {
			continue
		}
		interpreter := "sh"
		if file.Text == c.Name.Text {
			interpreter = interpreterOf(text)
			language = shell.LanguageOf(interpreter)
		}
		e.scripts, e.scriptsRead = append(e.scripts, e.show(name)), e.scriptsRead+1
		if language != "" {
			e.checkCode(c, code.Language(language), text)
		} else if shell.IsShell(interpreter) {
			e.checkScript(c.Analyze(text))
		}
		e.scripts = e.scripts[:len(e.scripts)-1]
	}
}

func interpreterOf(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	line, ok := strings.CutPrefix(first, "#!")
	for word := range strings.FieldsSeq(line) {
		if name := path.Base(word); ok && name != "env" && name[0] != '-' {
			return name
		}
	}
	return "sh"
}

// fileText returns what the file that a word names will hold when the command runs.
func (e *evaluation) fileText(c command, file shell.Word) (string, bool) {
	if names := e.paths(c, file); len(names) > 0 {
		return e.readFile(e.Target(names[0]))
	}
	return "", false
}

// readFile returns the start of a text file, as this line will have left it.
func (e *evaluation) readFile(name string) (string, bool) {
	if w, ok := e.earlier.lastWrite(name); ok && w.content != nil {
		return w.content.Text, true
	}
	file, _, err := safefs.Open(name)
	if err != nil {
		return "", false
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxScript))
	if len(data) == maxScript { // drop the cut-off line, which could mean something else
		data = data[:bytes.LastIndexByte(data, '\n')+1]
	}
	return string(data), err == nil && bytes.IndexByte(data, 0) < 0
}
