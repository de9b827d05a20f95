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

	// fetchers make text that no one has seen, from the network or from an encoding.
	fetchers = "curl wget fetch http https nc ncat socat base64 base32 xxd openssl uudecode rev gunzip zcat"
)

// indirect follows the code that a command runs, where the analysis could not.
func (r *evaluation) indirect(c command) {
	if run, ok := c.Interpreter(); ok && run.Language != "" {
		r.interpreter(c, run)
		return
	}
	file, isScript := c.ScriptFile()
	forksItself := c.InBackground && slices.Contains(c.Via, c.Program)
	switch {
	case c.Opaque:
		r.opaque(c)
	case list.Has("awk gawk mawk", c.Program):
		if words := (shell.Syntax{Short: "f:F:v:"}).Parse(c.Args).Operands; len(words) > 0 {
			r.code(c, code.Awk, words[0].Text)
		}
	case isScript:
		r.scriptFile(c, file, "")
	case r.hidesProgram(c), forksItself:
		r.doubtCode(c)
	}
}

// interpreter checks the program that an interpreter runs.
func (r *evaluation) interpreter(c command, run shell.Interpreter) {
	switch {
	case run.Code != nil:
		whollyComputed := !run.Code.Known && run.Code.Prefix() == ""
		if whollyComputed && slices.ContainsFunc(c.Args, func(w shell.Word) bool { return r.fetches(w.From) }) {
			r.doubtCode(c)
		}
		r.code(c, code.Language(run.Language), run.Code.Text)
	case run.Script != nil:
		r.scriptFile(c, *run.Script, run.Language)
	case run.FromStdin && r.fetches(c.PipedFrom):
		r.doubtCode(c)
	}
}

// hidesProgram reports a computed program that may be anything, or has the options of an rm.
func (r *evaluation) hidesProgram(c command) bool {
	if c.Program != "" || c.Bare() {
		return false
	}
	likeRm := slices.ContainsFunc(c.Args, func(w shell.Word) bool { return w.Is("-rf", "-fr", "-Rf") })
	return likeRm || r.isComputedLine(c)
}

// isComputedLine tells `eval "$x"` from `$EDITOR file` and from `eval "$(ssh-agent)"`.
func (r *evaluation) isComputedLine(c command) bool {
	evaluated := c.Parent != nil && c.Parent.Opaque
	loneVariable := c.Name.From == nil && len(c.Args) == 0 && len(c.Name.Vars) > 0
	return r.fetches(c.Name.From) || evaluated && loneVariable
}

// opaque checks a shell whose commands the line does not show.
func (r *evaluation) opaque(c command) {
	from := c.PipedFrom
	switch {
	case from != nil && from.Program == "cat" && len(from.Args) == 1 && from.PipedFrom == nil:
		r.scriptFile(c, from.Args[0], "")
	case from != nil && c.Stdin == nil && len(shell.Syntax{}.Parse(c.Args).Operands) == 0, r.fetches(from),
		slices.ContainsFunc(c.Args, func(w shell.Word) bool { return w.Prefix() == "" && r.fetches(w.From) }),
		slices.ContainsFunc(c.Redirects, func(to shell.Redirect) bool { return r.fetches(to.Target.From) }):
		r.doubtCode(c)
	}
}

func (r *evaluation) doubtCode(c command) {
	if c.Parent != nil && c.Program == "" {
		c.Invocation = c.Parent
	}
	r.doubt(unseenCode, "`%.200s` would run code that the line does not show. Save it to a file first, and run that in a call of its own.", c.Source)
}

// fetches reports whether a fetcher feeds a command's output. Each stage of a
// pipeline may ask, so the answers are kept.
func (r *evaluation) fetches(inv *shell.Invocation) bool {
	if inv == nil {
		return false
	}
	fed, known := r.fetched[inv]
	if !known {
		fed = list.Has(fetchers, inv.Program) || r.fetches(inv.PipedFrom)
		r.fetched[inv] = fed
	}
	return fed
}

// scriptFile checks a script by its text. Its language is "" for a shell, or
// for what its #! line names.
func (r *evaluation) scriptFile(c command, file shell.Word, language shell.Language) {
	for _, name := range r.paths(c, file) {
		name = r.Target(name)
		if w, ok := r.earlier.lastWrite(name); ok && w.fetched {
			r.doubtCode(c)
		}
		if r.scriptsRead == maxScripts {
			r.doubt(unseenCode, "The line runs more than %d scripts, and the rest were not read. Run fewer in one call.", maxScripts)
		}
		if len(r.scripts) == maxScriptDepth || r.scriptsRead == maxScripts {
			return
		}
		text, ok := r.read(name)
		if !ok {
			continue
		}
		interpreter := "sh"
		if file.Text == c.Name.Text {
			interpreter = interpreterOf(text)
			language = shell.LanguageOf(interpreter)
		}
		r.scripts, r.scriptsRead = append(r.scripts, r.show(name)), r.scriptsRead+1
		if language != "" {
			r.code(c, code.Language(language), text)
		} else if shell.IsShell(interpreter) {
			r.script(c.Analyze(text))
		}
		r.scripts = r.scripts[:len(r.scripts)-1]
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

// text returns what the file that a word names will hold when the command runs.
func (r *evaluation) text(c command, file shell.Word) (string, bool) {
	if names := r.paths(c, file); len(names) > 0 {
		return r.read(r.Target(names[0]))
	}
	return "", false
}

// read returns the start of a text file, as this line will have left it.
func (r *evaluation) read(name string) (string, bool) {
	if w, ok := r.earlier.lastWrite(name); ok && w.content != nil {
		return w.content.Text, true
	}
	file, _, err := safefs.Open(name)
	if err != nil {
		return "", false
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxScript))
	if len(data) == maxScript { // half a line would say something else
		data = data[:bytes.LastIndexByte(data, '\n')+1]
	}
	return string(data), err == nil && bytes.IndexByte(data, 0) < 0
}
