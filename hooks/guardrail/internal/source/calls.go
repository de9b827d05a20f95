package source

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
)

// form is how a function treats its arguments.
type form int

const (
	runsLine     form = iota + 1 // the first is a shell line or a list
	runsWords                    // each is a word or a list of words; a lone one is a shell line
	deletes                      // the first is a file
	deletesAll                   // each is a file
	deletesTree                  // the first is a folder
	deletesTrees                 // each is a folder
	removes                      // the first is a file, or a folder with the option "recursive"
	writes                       // the first is a file
	writesSecond                 // the second is a file
	reads                        // the first is a file
	opens                        // a file and a mode
	opensHandle                  // a handle, a mode and a file, as in Perl
	queries                      // the first is SQL
	evaluates                    // the first is code
)

// function lists the names that have one form. A name that starts with a dot
// may have any receiver, or none.
type function struct {
	language shell.Language
	form     form
	names    string
}

var functions = [...]function{
	{shell.Python, runsLine, `os.system os.popen subprocess.run subprocess.call subprocess.check_call subprocess.check_output
		subprocess.Popen subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell pexpect.run pexpect.spawn pty.spawn`},
	{shell.Python, runsWords, "asyncio.create_subprocess_exec"},
	{shell.Python, deletes, "os.remove os.unlink .unlink"},
	{shell.Python, deletesTree, ".rmtree .remove_tree"},
	{shell.Python, writes, "os.truncate .write_text .write_bytes"},
	{shell.Python, writesSecond, "shutil.copy shutil.copy2 shutil.copyfile shutil.move os.rename os.replace"},
	{shell.Python, reads, ".read_text .read_bytes"},
	{shell.Python, opens, "open io.open codecs.open .open"},
	{shell.Python, queries, ".execute .executemany .executescript .exec_driver_sql"},
	{shell.Python, evaluates, "exec eval"},

	{shell.JavaScript, runsLine, ".execSync .execaCommand exec child_process.exec cp.exec shelljs.exec"},
	{shell.JavaScript, runsWords, ".spawn .spawnSync .execFile .execFileSync .execa"},
	{shell.JavaScript, deletes, ".unlink .unlinkSync"},
	{shell.JavaScript, deletesTree, ".rimraf .rimrafSync rimraf.sync fs-extra.remove fs-extra.removeSync .emptyDir .emptyDirSync"},
	{shell.JavaScript, removes, ".rm .rmSync .rmdir .rmdirSync Deno.remove Deno.removeSync"},
	{shell.JavaScript, writes, ".writeFile .writeFileSync .appendFile .appendFileSync .createWriteStream .truncateSync .writeTextFile .writeTextFileSync Bun.write"},
	{shell.JavaScript, writesSecond, ".copyFile .copyFileSync .cpSync .renameSync fs.rename"},
	{shell.JavaScript, reads, ".readFile .readFileSync .createReadStream .readTextFile .readTextFileSync"},
	{shell.JavaScript, queries, ".query .execute .exec .prepare .raw .$executeRawUnsafe .$queryRawUnsafe db.run"},
	{shell.JavaScript, evaluates, "eval Function .runInThisContext .runInNewContext"},

	{shell.Perl, runsWords, "system exec readpipe"},
	{shell.Perl, deletesAll, "unlink"},
	{shell.Perl, deletesTrees, ".rmtree .remove_tree"},
	{shell.Perl, opensHandle, "open"},
	{shell.Perl, queries, ".do .prepare"},
	{shell.Perl, evaluates, "eval"},

	{shell.Ruby, runsWords, ".system exec spawn Process.spawn IO.popen Open3.capture2 Open3.capture2e Open3.capture3 Open3.popen3"},
	{shell.Ruby, deletesAll, "File.delete File.unlink FileUtils.rm .rm_f"},
	{shell.Ruby, deletesTrees, ".rm_rf .rm_r .rmtree .remove_dir .remove_entry .remove_entry_secure"},
	{shell.Ruby, writes, "File.write IO.write File.binwrite File.truncate"},
	{shell.Ruby, writesSecond, "FileUtils.cp FileUtils.mv File.rename"},
	{shell.Ruby, reads, "File.read IO.read File.readlines IO.readlines File.binread File.foreach"},
	{shell.Ruby, opens, "File.open File.new"},
	{shell.Ruby, queries, ".execute .exec .query"},
	{shell.Ruby, evaluates, "eval .instance_eval"},

	{Awk, runsLine, "system"},
}

// These functions do nothing, but say what a value is.
const (
	homes       = "Path.home pathlib.Path.home .homedir Dir.home process.env.HOME"
	workDirs    = "os.getcwd Path.cwd pathlib.Path.cwd process.cwd Dir.pwd"
	systemTemps = ".gettempdir .tmpdir"
	temporaries = ".mkdtemp .mkdtempSync .mkstemp .mktemp .TemporaryDirectory .NamedTemporaryFile .mktmpdir .tempdir .makeTempDir Tempfile.new"
	decoders    = `.b64decode .b32decode .b85decode .urlsafe_b64decode .decodebytes .unhexlify .fromhex .decompress codecs.decode marshal.loads
		.urlopen requests.get httpx.get .atob fetch .decode_base64 .decode64 .strict_decode64 URI.open Net.HTTP.get`
	joins        = "os.path.join .Path .PosixPath path.resolve"
	plainJoins   = "path.join join File.join .catfile .catdir"
	unchanged    = "str String text sqlalchemy.text .abspath .realpath .normpath .fspath .expand_path .expanduser Pathname Pathname.new shlex.quote compile glob glob.glob Dir.glob"
	sameReceiver = "resolve absolute expanduser as_posix strip trim toString to_s"
	environments = "os.environ process.env ENV $ENV os.getenv os.environ.get ENV.fetch Deno.env.get"
)

// among reports whether a table of names holds ref.
func among(names, ref string) bool {
	return ref != "" && (listed(names, ref) || listed(names, "."+method(ref)))
}

func method(ref string) string { return ref[strings.LastIndexByte(ref, '.')+1:] }

func (r *reader) formOf(ref string) form {
	for _, f := range &functions {
		if f.language == r.language && among(f.names, ref) {
			return f.form
		}
	}
	return 0
}

// takesBareArguments reports a Perl or Ruby call with no brackets.
func (r *reader) takesBareArguments(ref string) bool {
	starts := r.tok.kind > symbol && !r.tok.is(argumentsEnd) || r.tok.is("[")
	return starts && r.depth <= maxDepth && (r.formOf(ref) != 0 || among(unchanged+" "+decoders+" require", ref))
}

func member(v value, name string) value {
	ref := v.ref[max(0, len(v.ref)-64):] + "." + name
	switch {
	case among(homes, ref):
		return value{text: home, ref: ref}
	case among(temporaries, ref):
		return value{text: temporary, ref: ref}
	case name == "parent" && !strings.ContainsAny(v.text, notKnown):
		return value{text: v.text + "/.."}
	}
	return value{text: derived(v).text, ref: ref}
}

// index is v[key], and a call of getenv.
func index(v, key value) value {
	if name, _ := key.arg(0); among(environments, v.ref) && (name.text == "HOME" || name.ref == "HOME") {
		return value{text: home}
	}
	return derived(v)
}

// call records what a call does, and returns its value.
func (r *reader) call(ref string, receiver, args value) value {
	first, given := args.arg(0)
	if f := r.formOf(ref); f != 0 {
		r.act(f, ref, receiver, args)
		return computed()
	}
	switch name := method(ref); {
	case ref == "require" || ref == "__import__" || ref == "import" || ref == "importlib.import_module":
		return value{text: unknown, ref: strings.TrimPrefix(first.text, "node:")}
	case among(homes, ref):
		return value{text: home}
	case among(workDirs, ref), !given && among(joins, ref):
		return value{text: "."}
	case among(systemTemps, ref):
		return value{text: "/tmp"}
	case among(temporaries, ref):
		return value{text: temporary}
	case among(decoders, ref), ref == "Buffer.from" && len(args.items) > 1:
		return value{text: decoded}
	case among(environments, ref):
		return index(value{ref: ref}, args)
	case among(joins, ref), among(plainJoins, ref):
		return joinPath(among(joins, ref), args.items...)
	case name == "joinpath":
		return joinPath(true, append([]value{receiver}, args.items...)...)
	case name == "expandvars":
		return value{text: strings.NewReplacer("${HOME}", home, "$HOME", home).Replace(first.text)}
	case name == "format":
		return fill(receiver.text, "{}", args.items)
	case ref == "shlex.split":
		return first
	case given && among(unchanged, ref):
		return expandTilde(first)
	case !given && (name == "split" || listed(sameReceiver, name)):
		return expandTilde(value{text: receiver.text})
	}
	if v := derived(first); v.text != unknown {
		return v
	}
	return derived(receiver)
}

func expandTilde(v value) value {
	if v.text == "~" || strings.HasPrefix(v.text, "~/") {
		v.text = home + v.text[1:]
	}
	return v
}

// act records the actions of one call.
func (r *reader) act(f form, ref string, receiver, args value) {
	by := strings.TrimPrefix(ref, ".")
	// The methods of a Python path take it as their first argument.
	if r.language == shell.Python && strings.Contains(ref, ".") && !listed("os io codecs", receiver.ref) &&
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
	case opens:
		mode, _ := args.arg(1, "mode")
		r.open(first, len(mode.text) <= 3 && strings.ContainsAny(mode.text, "wax+"), by)
	case opensHandle:
		r.openHandle(args, by)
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
		flag := i > 0 && listed("0 1 true false", v.ref)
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
