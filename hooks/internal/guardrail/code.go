package guardrail

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/internal/code"
	"github.com/hookharness/harness/hooks/internal/remote"
	"github.com/hookharness/harness/hooks/shell"
)

// maxCodeDepth bounds code that runs a shell that runs code.
const maxCodeDepth = 4

// code checks a program in another language, which c runs.
func (r *evaluation) code(c command, language code.Language, text string) {
	if r.codeDepth == maxCodeDepth {
		r.doubtCode(c)
		return
	}
	r.codeDepth++
	defer func() { r.codeDepth-- }()
	var removals []removal
	start, cd := c, ""
	for _, action := range code.Scan(language, text) {
		switch {
		case action.Op == code.Evaluates:
			r.doubtCode(c)
		case action.Op == code.DeletesTree && !action.Known:
			r.doubt(unseenTarget, "`%s` would delete a folder that is only known when it runs. Write the path out, so that it can be checked.", action.By)
		case action.Op == code.Enters:
			// A computed folder is most often the one that the program saved, to go back to.
			if dirs := r.paths(c, r.codePath(action)); action.Known && action.Text != "." && len(dirs) > 0 {
				c.dirs, cd = dirs, "cd "+shell.Quote(dirs[0])+" || exit; "
			} else {
				c, cd = start, ""
			}
		case action.Op == code.Runs:
			script := c.Analyze(cd + action.Text)
			for _, inv := range script.Invocations {
				r.invocation(script, inv)
			}
		case !action.Known:
		case action.Op == code.Queries:
			if what, destroys := remote.SQL(action.Text); destroys && !strings.Contains(text, ":memory:") {
				r.doubt(unseenCode, "`%s` would run %s on a database that the line does not show.", action.By, what)
			}
		default:
			removals = append(removals, r.fileAction(c, action)...)
		}
	}
	r.remove(removals)
}

// codePath returns the path of an action as a word.
func (r *evaluation) codePath(action code.Action) shell.Word {
	if rest, ok := strings.CutPrefix(action.Text, "~"); ok && (rest == "" || rest[0] == '/') {
		return shell.Literal(r.call.Host.Home + rest)
	}
	return shell.Literal(action.Text)
}

func (r *evaluation) fileAction(c command, action code.Action) []removal {
	file := r.codePath(action)
	if action.Op == code.Deletes || action.Op == code.DeletesTree {
		return r.operand(c, file, removal{by: action.By, sweeping: action.Op == code.DeletesTree})
	}
	for _, name := range r.paths(c, file) {
		if action.Op == code.Writes {
			r.write("`"+action.By+"`", r.classify(name, r.Target(name), c.Dir), shell.Write)
		} else if len(r.scripts) == 0 { // a program may well load its own credentials
			done := r.guessIf(true) // it may use what it reads, and not print it
			r.add(r.secrets.Read(path.Clean(name))...)
			done()
		}
	}
	return nil
}
