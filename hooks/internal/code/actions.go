package code

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// act records the actions of one call.
func (r *reader) act(f form, ref string, receiver, args value) {
	by := strings.TrimPrefix(ref, ".")
	if r.isPathMethod(f, ref, receiver) {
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
	case appends:
		r.record(Action{Op: Writes, By: by, Mode: Appending}, first)
	case copies, moves:
		action := Action{Op: Writes, By: by, Mode: Copying, From: spell(Writes, first.text)}
		if f == moves {
			action.Mode = Moving
		}
		second, _ := args.arg(1, "dst")
		r.record(action, second)
	case reads:
		r.add(Reads, first, by)
	case enters:
		r.add(Enters, first, by)
	case opens:
		mode, _ := args.arg(1, "mode")
		r.open(first, mode.text, by)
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

// isPathMethod reports a method of a Python path, whose receiver is the file.
func (r *reader) isPathMethod(f form, ref string, receiver value) bool {
	const modules = "os io codecs builtins gzip bz2 lzma tarfile"
	onFile := slices.Contains([]form{opens, reads, deletes, writes}, f)
	ofModule := list.Has(modules, receiver.ref) || strings.HasPrefix(ref, "os.")
	isMethod := strings.Contains(ref, ".") && !ofModule
	return r.language == Python && onFile && isMethod
}

// printed records code that prints the environment as a run of printenv.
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
		line = words[0].text
		if words[0].oneOf {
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

// open reads a mode as C's fopen spells it.
func (r *reader) open(file value, mode, by string) {
	action := Action{Op: Writes, By: by}
	switch {
	case len(mode) > len("rb+") || !strings.ContainsAny(mode, "wax+"):
		action.Op = Reads
	case strings.Contains(mode, "a"):
		action.Mode = Appending
	case !strings.ContainsAny(mode, "wx"):
		action.Mode = Editing
	}
	r.record(action, file)
}

// openHandle reads open(F, ">", $file) and open(F, "> $file"), and their pipes.
func (r *reader) openHandle(args value, by string) {
	mode, _ := args.arg(1)
	file, ok := args.arg(2)
	if !ok {
		file = value{text: strings.Trim(mode.text, "<>+| ")}
	}
	switch {
	case strings.HasPrefix(mode.text, "|"), strings.HasSuffix(mode.text, "|"):
		r.add(Runs, file, by)
	case strings.HasPrefix(mode.text, ">>"):
		r.open(file, "a", by)
	case strings.HasPrefix(mode.text, ">"):
		r.open(file, "w", by)
	case strings.HasPrefix(mode.text, "+"):
		r.open(file, "r+", by)
	default:
		r.open(file, "r", by)
	}
}

func (r *reader) addEach(op Op, values []value, by string) {
	for i, v := range values {
		flag := i > 0 && list.Has("0 1 true false", v.ref)
		v.oneOf = v.items != nil
		if !isOptions(v) && !flag {
			r.add(op, v, by)
		}
	}
}

func (r *reader) add(op Op, v value, by string) { r.record(Action{Op: op, By: by}, v) }

// record completes an action with what it is done to.
func (r *reader) record(action Action, v value) {
	if v.oneOf {
		for _, item := range v.items {
			r.record(action, value{text: item.text})
		}
		return
	}
	known := !strings.ContainsAny(v.text, notKnown)
	if action.Op != Runs && action.Op != Queries {
		if v.text == "" || strings.HasPrefix(path.Clean(v.text), temporary) {
			return
		}
		known = known && !strings.Contains(v.text, "$") // the shell around the program may expand it
	}
	action.Text, action.Known = spell(action.Op, v.text), known
	r.actions = append(r.actions, action)
}
