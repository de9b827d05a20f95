package guardrail

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/internal/code"
	"github.com/hookharness/harness/hooks/internal/remote"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/tilde"
)

// maxCodeDepth bounds code that runs a shell that runs code.
const maxCodeDepth = 4

// checkCode checks a program in another language, which c runs.
func (e *evaluation) checkCode(c command, language code.Language, text string) {
	if e.codeDepth == maxCodeDepth {
		e.reportUnseenCode(c)
		return
	}
	e.codeDepth++
	defer func() { e.codeDepth-- }()
	var removals []removal
	start, cd := c, ""
	for _, action := range code.Scan(language, text) {
		switch {
		case action.Op == code.Evaluates:
			e.reportUnseenCode(c)
		case action.Op == code.DeletesTree && !action.Known:
			e.reportUnclear(unseenTarget,
				"`%s` would delete a folder whose path is computed at run time. "+
					"Use a literal path, so that it can be checked.",
				action.By)
		case action.Op == code.Enters:
			// A computed folder is most often the one that the program saved, to go back to.
			if dirs := e.paths(c, e.codePath(action)); action.Known && action.Text != "." && len(dirs) > 0 {
				c.dirs, cd = dirs, "cd "+shell.Quote(dirs[0])+" || exit; "
			} else {
				c, cd = start, ""
			}
		case action.Op == code.Runs:
			script := c.Analyze(cd + action.Text)
			for _, inv := range script.Invocations {
				e.checkInvocation(script, inv)
			}
		case !action.Known:
		// The remaining checks need the path or the query, and it is computed.
		case action.Op == code.Queries:
			if what, destroys := remote.SQL(action.Text); destroys && !strings.Contains(text, ":memory:") {
				e.reportUnclear(unseenCode, "`%s` would run %s on a database that the command does not name.",
					action.By, what)
			}
		default:
			removals = append(removals, e.checkFileAction(c, action)...)
		}
	}
	e.checkRemovals(removals)
}

// codePath returns the path of an action as a word.
func (e *evaluation) codePath(action code.Action) shell.Word {
	return shell.Literal(tilde.Expand(action.Text, e.call.Host.Home))
}

func (e *evaluation) checkFileAction(c command, action code.Action) []removal {
	file := e.codePath(action)
	if action.Op == code.Deletes || action.Op == code.DeletesTree {
		return e.operandRemovals(c, file, removal{by: action.By, bulk: action.Op == code.DeletesTree})
	}
	for _, name := range e.paths(c, file) {
		if action.Op == code.Writes {
			e.checkWrite("`"+action.By+"`", e.classify(name, e.Target(name), c.Dir), shell.Write)
		} else if len(e.scripts) == 0 { // a program may well load its own credentials
			done := e.guessIf(true) // it may use what it reads, and not print it
			e.add(e.secrets.Read(path.Clean(name))...)
			done()
		}
	}
	return nil
}
