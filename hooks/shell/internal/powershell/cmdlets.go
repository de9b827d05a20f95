package powershell

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// counterpart returns the POSIX program that does a cmdlet's work, or "".
func counterpart(name string) string {
	for _, row := range [...]struct{ names, program string }{
		{"remove-item ri rm rmdir rd del erase", "rm"},
		{"set-location sl cd chdir", "cd"},
		{"push-location pushd", "pushd"},
		{"pop-location popd", "popd"},
		{"get-content gc cat type", "cat"},
		{"move-item mi move mv", "mv"},
		{"copy-item cpi copy cp", "cp"},
		{"set-content out-file add-content ac", "tee"},
		{"invoke-expression iex", "eval"},
		{"invoke-webrequest iwr invoke-restmethod irm", "curl"},
		{"start-process saps start", "exec"},
	} {
		if list.Has(row.names, name) {
			return row.program
		}
	}
	return ""
}

// call translates a command that has a name, or is run by the operator &.
func (r *reader) call(c command, piped *items) string {
	name, args := c.name(), c.words[1:]
	if !isRestated(c) {
		return program(c)
	}
	bound := bind(args)
	if bound.isOn("whatif") {
		return ":"
	}
	paths, rest := bound.paths()
	switch posix := counterpart(name); posix {
	case "rm":
		return remove(bound, piped)
	case "mv", "cp":
		return posix + " -- " + joinPaths(slices.Concat(paths, bound["destination"], rest))
	case "tee":
		if bound.isOn("append") || list.Has("add-content ac", name) {
			posix += " -a"
		}
		return posix + " -- " + joinPaths(paths)
	case "eval":
		return r.evaluate(slices.Concat(bound["command"], paths))
	case "curl":
		return posix // only to show where piped code comes from
	case "exec":
		return r.evaluate(slices.Concat(paths, bound["argumentlist"], bound["args"], rest))
	default:
		return posix + " " + joinPaths(paths)
	}
}

// isRestated tells a cmdlet from the program of the same name, as in rm -rf or /bin/rm.
func isRestated(c command) bool {
	name := c.name()
	if counterpart(name) == "" {
		return false
	}
	if !list.Has("rm cp mv cat", name) {
		return true
	}
	return !slices.ContainsFunc(c.words[1:], func(arg word) bool {
		parameter, _, ok := cutParameter(arg)
		isKnown := list.Has(switches, parameter) || list.Has(valued, parameter)
		return ok && !isKnown
	})
}

// program translates a command that is the same in both shells, but for the case of its name.
func program(c command) string {
	name := c.words[0].posix
	switch spelled := c.words[0].text; {
	case c.name() == "": // a computed name stays as it is
	case strings.HasPrefix(spelled, "."):
		name = c.words[0].path() // a script of the project
	case list.Has(posixWords, c.name()):
		name = ":"
	default:
		name = quote(c.name())
	}
	args := slices.DeleteFunc(slices.Clone(c.words[1:]), func(w word) bool { return w.text == "--%" })
	return strings.TrimSpace(name + " " + joinValues(args))
}

// posixWords have a meaning to a POSIX shell that they lack in PowerShell.
const posixWords = `then elif fi case esac done select in coproc time let declare local export readonly typeset nameref
	set exit return exec function if else for while until do foreach`

// remove translates Remove-Item.
func remove(bound parameters, piped *items) string {
	paths, rest := bound.paths()
	paths = slices.Concat(paths, rest)
	targets, deep := piped, bound.isOn("recurse")
	if len(paths) > 0 {
		paths = slices.DeleteFunc(paths, isNoFile)
		targets = &items{paths: []string{joinPaths(paths)}}
	}
	if patterns := slices.Concat(bound["filter"], bound["include"]); len(patterns) > 0 && len(paths) > 0 {
		targets = listing(foldersOf(paths), patterns, deep)
	}
	words := computed
	if targets != nil {
		words = targets.words()
		deep = deep || targets.deep && targets.pattern == ""
	}
	if deep {
		return "rm -r -- " + words
	}
	return "rm -- " + words
}

// foldersOf takes the "/*" off paths whose entries a filter narrows.
func foldersOf(paths []word) []word {
	folders := slices.Clone(paths)
	for i, folder := range folders {
		if folder.pattern == "*" {
			folders[i].pattern = "."
		} else if strings.HasSuffix(folder.text, "/*") || strings.HasSuffix(folder.text, `\*`) {
			folders[i].pattern = strings.TrimSuffix(folder.pattern, "*")
		}
	}
	return folders
}

// isNoFile reports whether a path is on one of PowerShell's own drives, as in Env:NAME.
func isNoFile(path word) bool {
	drive, _, ok := strings.Cut(path.text, ":")
	return ok && list.Has("env variable alias function", strings.ToLower(drive))
}

// evaluate translates words that are run as code. Without any, the code comes down the pipeline.
func (r *reader) evaluate(code []word) string {
	if len(code) == 0 {
		return "sh"
	}
	var texts []string
	for _, w := range code {
		if !w.known {
			return "eval " + joinValues(code)
		}
		texts = append(texts, w.text)
	}
	posix, complete := translate(strings.Join(texts, " "), r.depth+1)
	r.cutShort = r.cutShort || !complete
	return r.spend("{ :\n" + posix + "\n}")
}
