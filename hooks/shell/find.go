package shell

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// Find is a parsed find command. A command that it runs has the find as its
// [Invocation.Parent], and as the [Word.From] of each word that holds {}.
type Find struct {
	// Roots holds the starting points; "." if none is written. Under -H and -L
	// each ends in a slash, which leads through a link as they do.
	Roots []Word
	// Expression holds the tests and actions, without the commands of -exec
	// and the like.
	Expression []Word
	// Deletes reports the action -delete.
	Deletes bool
	// Filtered reports a test such as -name or -mtime, which may spare some of
	// the files. -type f, the depth options and a test after -delete do not count.
	Filtered bool

	commands []findCommand
	outputs  []Word
}

type findCommand struct {
	argv  []Word
	inDir bool
}

// Find parses inv as find, and reports false for any other program.
func (inv *Invocation) Find() (Find, bool) {
	if inv.Program != "find" && inv.Program != "gfind" {
		return Find{}, false
	}
	var f Find
	args, follows := inv.Args, false
	for len(args) > 0 && isFindOption(args[0]) {
		args, follows = args[1:], follows || args[0].Is("-H", "-L")
	}
	for len(args) > 0 && !strings.HasPrefix(args[0].Prefix(), "-") && !args[0].Is("(", "!") {
		f.Roots, args = append(f.Roots, args[0]), args[1:]
	}
	if follows {
		for i, root := range f.Roots {
			f.Roots[i] = below(root, "")
		}
	}
	if len(f.Roots) == 0 {
		f.Roots = []Word{Literal(".")}
	}
	for deleted := false; len(args) > 0; {
		word, before := args[0], f
		args = f.primary(args)
		isTest := !word.Is("-o", "-or", ",", "(", ")", "-exec", "-execdir")
		if deleted && f.Filtered && isTest { // a test after -delete comes too late to spare a file
			f.Expression, f.Filtered = before.Expression, before.Filtered
		}
		deleted = word.Is("-delete") || deleted && !word.Is("-o", "-or", ",")
	}
	return f, true
}

// isFindOption reports whether a word is one of the options that come before find's starting points.
func isFindOption(w Word) bool {
	return w.Is("-H", "-L", "-P", "-E", "-X", "-d", "-s", "-x", "-f", "--") || strings.HasPrefix(w.Text, "-O")
}

// findTestsWithValue lists the tests that take a value and always count as a filter.
const findTestsWithValue = `-ipath -wholename -iwholename -regex -iregex -lname -ilname -newer -samefile
	-user -group -perm -size -mtime -mmin -atime -amin -ctime -cmin`

// primary reads one test or action and returns the words after it.
func (f *Find) primary(args []Word) []Word {
	name, n := args[0].Text, 1
	switch {
	case list.Has("-exec -execdir -ok -okdir", name):
		endsCommand := func(i int) bool { return args[i].Is(";") || args[i].Is("+") && args[i-1].Is("{}") }
		for n < len(args) && !endsCommand(n) {
			n++
		}
		f.Expression = append(f.Expression, args[0])
		f.commands = append(f.commands, findCommand{args[1:n], strings.HasSuffix(name, "dir")})
		return args[min(n+1, len(args)):]
	case name == "-delete":
		f.Deletes = true
	case list.Has("-fprint -fprint0 -fprintf -fls", name):
		n = 2
		f.outputs = append(f.outputs, args[1:min(n, len(args))]...)
	case list.Has("-maxdepth -mindepth -printf -regextype", name):
		n = 2
	case list.Has("-type -name -iname -path", name) && len(args) > 1:
		n = 2
		matchesAll := args[1].Is("*") || name == "-type" && args[1].Is("f", "d")
		f.Filtered = f.Filtered || !matchesAll
	case list.Has(findTestsWithValue, name):
		n, f.Filtered = 2, true
	case !list.Has("-print -print0 -ls -depth -xdev -mount -follow -true -a -and -o -or ( )", name):
		f.Filtered = true
	}
	n = min(n, len(args))
	f.Expression = append(f.Expression, args[:n]...)
	return args[n:]
}

func (w *walker) findCommands(inv *Invocation) {
	w.spend(pieceCost * len(inv.Args))
	f, _ := inv.Find()
	for _, command := range slices.DeleteFunc(f.commands, func(c findCommand) bool { return len(c.argv) == 0 }) {
		inner := w.child(inv)
		if command.inDir {
			inner.dirs = []directory{{}}
		}
		argv := w.replace(command.argv, "{}", []piece{{text: "{}", flags: unknown, from: inv}})
		inner.execute(&Invocation{Source: inv.Source}, argv)
	}
}
