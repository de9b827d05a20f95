package code

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// act records the actions of one call.
func (r *reader) act(f form, ref string, receiver, args value) {
	by := strings.TrimPrefix(ref, ".")
	// The methods of a Python path take it as their first argument.
	if r.language == shell.Python && strings.Contains(ref, ".") && !list.Has("os io codecs", receiver.ref) &&
		(f == opens || f == reads || f == deletes || f == writes) && !strings.HasPrefix(ref, "os.") {
		args.items = append([]value{receiver}, args.items...)
	}
	first, given := args.arg(0, "path", "file", "args", "cmd", "command")
	if !given {
		return
	}
	switch f {
	case runsLine:
		r.run([]value{first}, args, by)
	case runsWords:
		r.run(slices.DeleteFunc(slices.Clone(args.items), isOptions), args, by)
	case deletes:
		r.add(Deletes, first, by)
	case deletesTree:
		r.add(DeletesTree, first, by)
	case deletesAll:
		r.addEach(Deletes, args.items, by)
	case deletesTrees:
		r.addEach(DeletesTree, args.items, by)
	case removes:
		op := Deletes
		if recursive, ok := args.option("recursive"); ok && recursive.ref != "false" {
			op = DeletesTree
		}
		r.add(op, first, by)
	case writes:
		r.add(Writes, first, by)
	case writesSecond:
		second, _ := args.arg(1, "dst")
		r.add(Writes, second, by)
	case reads:
		r.add(Reads, first, by)
	case enters:
		r.add(Enters, first, by)
	case opens:
		mode, _ := args.arg(1, "mode")
		r.open(first, len(mode.text) <= 3 && strings.ContainsAny(mode.text, "wax+"), by)
	case opensHandle:
		r.openHandle(args, by)
	case prints:
		r.printed(args.items, by)
	case queries:
		r.add(Queries, first, by)
	case evaluates:
		if strings.Contains(first.text, decoded) {
			r.actions = append(r.actions, Action{Op: Evaluates, By: by})
		} else {
			r.nested(first.text)
		}
	}
}

// printed records a look at the environment as the command that does the same.
func (r *reader) printed(values []value, by string) {
	for _, v := range values {
		if among(environments, v.ref) {
			r.add(Runs, value{text: "printenv"}, by)
		} else if v.variable != "" && !strings.ContainsAny(v.variable, notKnown) {
			r.add(Runs, value{text: "printenv " + shellWord(v.variable)}, by)
		}
	}
}

func isOptions(v value) bool { return v.named != nil }

// option returns a named argument, or a field of an object among the arguments.
func (v value) option(name string) (value, bool) {
	for _, holder := range append([]value{v}, v.items...) {
		if option, ok := holder.named[name]; ok {
			return option, true
		}
	}
	return value{}, false
}

func (r *reader) run(words []value, args value, by string) {
	line := commandLine(words)
	if len(words) == 1 && (words[0].items == nil || words[0].oneOf) {
		if line = words[0].text; words[0].oneOf {
			r.add(Runs, words[0], by)
			return
		}
	}
	if strings.HasPrefix(line, decoded) {
		r.actions = append(r.actions, Action{Op: Evaluates, By: by})
		return
	}
	if dir, ok := args.option("cwd"); ok {
		line = "cd " + shellWord(dir.text) + " || exit; " + line
	}
	r.add(Runs, value{text: line}, by)
}

func (r *reader) open(file value, toWrite bool, by string) {
	if toWrite {
		r.add(Writes, file, by)
	} else {
		r.add(Reads, file, by)
	}
}

// openHandle reads open(F, ">", $file) and open(F, "> $file"), and their pipes.
func (r *reader) openHandle(args value, by string) {
	mode, _ := args.arg(1)
	file, ok := args.arg(2)
	if !ok {
		file = value{text: strings.Trim(mode.text, "<>+| ")}
	}
	if strings.HasPrefix(mode.text, "|") || strings.HasSuffix(mode.text, "|") {
		r.add(Runs, file, by)
	} else {
		r.open(file, strings.IndexAny(mode.text, ">+") == 0, by)
	}
}

func (r *reader) addEach(op Op, values []value, by string) {
	for i, v := range values {
		flag := i > 0 && list.Has("0 1 true false", v.ref)
		if v.oneOf = v.items != nil; !isOptions(v) && !flag {
			r.add(op, v, by)
		}
	}
}

func (r *reader) add(op Op, v value, by string) {
	if v.oneOf {
		for _, item := range v.items {
			r.add(op, value{text: item.text}, by)
		}
		return
	}
	known := !strings.ContainsAny(v.text, notKnown)
	if op != Runs && op != Queries {
		if v.text == "" || strings.HasPrefix(path.Clean(v.text), temporary) {
			return
		}
		known = known && !strings.Contains(v.text, "$") // which the shell around the program fills in
	}
	r.actions = append(r.actions, Action{op, spell(op, v.text), known, by})
}
