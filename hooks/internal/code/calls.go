package code

import (
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/stamp/tilde"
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
	appends                      // the first is a file
	copies                       // from the first to the second
	moves                        // from the first to the second
	reads                        // the first is a file
	enters                       // the first is the new working directory
	opens                        // a file and a mode
	opensHandle                  // a handle, a mode and a file, as in Perl
	queries                      // the first is SQL
	evaluates                    // the first is code
	prints                       // each is shown
)

// function lists the names that have one form. A name that starts with a dot
// may have any receiver, or none. A bare read or write is a notebook's helper.
type function struct {
	language Language
	form     form
	names    string
}

var functions = [...]function{
	{Python, runsLine, `os.system os.popen subprocess.run subprocess.call subprocess.check_call subprocess.check_output
		subprocess.Popen subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell
		pexpect.run pexpect.spawn pty.spawn`},
	{Python, runsWords, "asyncio.create_subprocess_exec"},
	{Python, deletes, "os.remove os.unlink .unlink"},
	{Python, deletesTree, ".rmtree .remove_tree"},
	{Python, writes, "write os.truncate .write_text .write_bytes"},
	{Python, copies, "shutil.copy shutil.copy2 shutil.copyfile"},
	{Python, moves, "shutil.move os.rename os.replace"},
	{Python, reads, "read .read_text .read_bytes"},
	{Python, enters, "os.chdir"},
	{Python, opens, "open io.open codecs.open .open"},
	{Python, queries, ".execute .executemany .executescript .exec_driver_sql"},
	{Python, evaluates, "exec eval"},
	{Python, prints, "print .pprint"},

	{JavaScript, runsLine, ".execSync .execaCommand exec child_process.exec cp.exec shelljs.exec"},
	{JavaScript, runsWords, ".spawn .spawnSync .execFile .execFileSync .execa"},
	{JavaScript, deletes, ".unlink .unlinkSync"},
	{JavaScript, deletesTree, ".rimraf .rimrafSync rimraf.sync"},
	{JavaScript, deletesTree, "fs-extra.remove fs-extra.removeSync .emptyDir .emptyDirSync"},
	{JavaScript, removes, ".rm .rmSync .rmdir .rmdirSync Deno.remove Deno.removeSync"},
	{JavaScript, writes, "write .writeFile .writeFileSync .createWriteStream .truncateSync"},
	{JavaScript, writes, ".writeTextFile .writeTextFileSync Bun.write"},
	{JavaScript, appends, ".appendFile .appendFileSync"},
	{JavaScript, copies, ".copyFile .copyFileSync .cpSync"},
	{JavaScript, moves, ".renameSync fs.rename"},
	{JavaScript, reads, "read Bun.file .readFile .readFileSync .createReadStream .readTextFile .readTextFileSync"},
	{JavaScript, enters, "process.chdir"},
	{JavaScript, queries, ".query .execute .exec .prepare .raw .$executeRawUnsafe .$queryRawUnsafe db.run"},
	{JavaScript, evaluates, "eval Function .runInThisContext .runInNewContext"},
	{JavaScript, prints, "console.log console.error console.dir"},

	{Perl, runsWords, "system exec readpipe"},
	{Perl, deletesAll, "unlink"},
	{Perl, deletesTrees, ".rmtree .remove_tree"},
	{Perl, opensHandle, "open"},
	{Perl, queries, ".do .prepare"},
	{Perl, evaluates, "eval"},
	{Perl, prints, "print say"},

	{Ruby, runsWords, ".system exec spawn Process.spawn IO.popen"},
	{Ruby, runsWords, "Open3.capture2 Open3.capture2e Open3.capture3 Open3.popen3"},
	{Ruby, deletesAll, "File.delete File.unlink FileUtils.rm .rm_f"},
	{Ruby, deletesTrees, ".rm_rf .rm_r .rmtree .remove_dir .remove_entry .remove_entry_secure"},
	{Ruby, writes, "File.write IO.write File.binwrite File.truncate"},
	{Ruby, copies, "FileUtils.cp"},
	{Ruby, moves, "FileUtils.mv File.rename"},
	{Ruby, reads, "File.read IO.read File.readlines IO.readlines File.binread File.foreach"},
	{Ruby, opens, "File.open File.new"},
	{Ruby, queries, ".execute .exec .query"},
	{Ruby, evaluates, "eval .instance_eval"},
	{Ruby, prints, "puts print p pp"},

	{Awk, runsLine, "system"},
}

// These functions have no effect that we record, but we know something about their result.
const (
	homes       = "Path.home pathlib.Path.home .homedir Dir.home process.env.HOME"
	workDirs    = "os.getcwd Path.cwd pathlib.Path.cwd process.cwd Dir.pwd"
	systemTemps = ".gettempdir .tmpdir"
	temporaries = `.mkdtemp .mkdtempSync .mkstemp .mktemp .TemporaryDirectory .NamedTemporaryFile .mktmpdir
		.tempdir .makeTempDir Tempfile.new`
	decoders = `.b64decode .b32decode .b85decode .urlsafe_b64decode .decodebytes .unhexlify .fromhex .decompress
		codecs.decode marshal.loads .urlopen requests.get httpx.get .atob fetch .decode_base64 .decode64
		.strict_decode64 URI.open Net.HTTP.get`
	joins      = "os.path.join .Path .PosixPath path.resolve"
	plainJoins = "path.join join File.join .catfile .catdir"
	unchanged  = `str dict json.dumps JSON.stringify String text sqlalchemy.text .abspath .realpath .normpath .fspath
		.expand_path .expanduser Pathname Pathname.new shlex.quote compile glob glob.glob Dir.glob`
	sameReceiver = "resolve absolute expanduser as_posix strip trim toString to_s"
	environments = "os.environ process.env ENV $ENV os.getenv os.environ.get ENV.fetch Deno.env.get"
)

// among reports whether a table of names holds ref.
func among(names, ref string) bool {
	return ref != "" && (list.Has(names, ref) || list.Has(names, "."+method(ref)))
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
	if !starts || r.depth > maxDepth {
		return false
	}
	return r.formOf(ref) != 0 || among(unchanged+" "+decoders+" require", ref)
}

func member(v value, name string) value {
	ref := v.ref[max(0, len(v.ref)-64):] + "." + name
	switch {
	case among(homes, ref):
		return value{text: home, ref: ref}
	case v.ref == "process.env":
		return value{text: unknown, variable: name}
	case among(temporaries, ref):
		return value{text: temporary, ref: ref}
	case name == "parent" && !strings.ContainsAny(v.text, notKnown):
		return value{text: v.text + "/.."}
	}
	return value{text: derived(v).text, ref: ref}
}

// index is v[key], and a call of getenv.
func index(v, key value) value {
	if !among(environments, v.ref) {
		return derived(v)
	}
	name, _ := key.arg(0)
	if v.ref == "$ENV" && name.ref != "" { // a bare word
		name.text = name.ref
	}
	if name.text == "HOME" {
		return value{text: home}
	}
	return value{text: unknown, variable: name.text}
}

// call records what a call does, and returns its value.
func (r *reader) call(ref string, receiver, args value) value {
	first, given := args.arg(0)
	if f := r.formOf(ref); f != 0 {
		r.act(f, ref, receiver, args)
		return computed()
	}
	switch name := method(ref); {
	case list.Has("require __import__ import importlib.import_module", ref):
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
	case !given && (name == "split" || list.Has(sameReceiver, name)):
		return expandTilde(value{text: receiver.text})
	}
	if v := derived(first); v.text != unknown {
		return v
	}
	return derived(receiver)
}

func expandTilde(v value) value {
	v.text = tilde.Expand(v.text, home)
	return v
}
