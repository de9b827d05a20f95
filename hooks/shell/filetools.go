package shell

import (
	"slices"
	"strings"
)

// fileTool is a row of the table of programs that change files.
type fileTool struct {
	names       string
	short, long string // as in Syntax
	effects     func(*Invocation, Options) []Effect
}

const copyLong = "archive backup force no-clobber no-target-directory recursive suffix: target-directory:"

var fileTools = []fileTool{
	{"rm grm", "", "dir force interactive no-preserve-root one-file-system preserve-root recursive verbose", removes},
	{"rmdir unlink", "", "", removes},
	{"rimraf del-cli premove", "", "", removesTrees},
	{"shred gshred", "n:s:", "iterations: random-source: remove size:", shreds},
	{"tee gtee sponge", "", "append", tees},
	{"cp gcp", "S:t:", copyLong, copies},
	{"mv gmv", "S:t:", copyLong, moves},
	{"ln gln", "S:t:", copyLong, links},
	{"ditto", "", "arch: bom:", copies},
	{"install ginstall", "g:m:o:S:t:", copyLong + " directory group: mode: owner: strip-program:", installs},
	{"touch gtouch", "A:d:r:t:", "date: reference: time:", touches},
	{"mkdir", "m:", "mode:", touches},
	{"truncate gtruncate", "r:s:", "reference: size:", truncates},
	{"dd gdd", "", "", ddWrites},
	{"sed gsed", "e:f:i::I::l:", "expression: file: in-place line-length:", sedEdits},
	{"awk gawk", "e:E:f:F:i:l:v:", "assign: exec: field-separator: file: include: load: source:", awkEdits},
	{"sort", "k:o:S:t:T:", "buffer-size: field-separator: key: output: temporary-directory:", sortWrites},
	{"rsync", "B:e:f:M:T:", rsyncLong, rsyncs},
	{"curl", "A:b:c:C:d:D:e:E:F:H:K:m:o:P:Q:r:t:T:u:U:w:x:X:y:Y:z:", curlLong, curlWrites},
	{"wget", "a:A:B:D:e:i:I:l:o:O:P:Q:R:t:T:U:w:X:", wgetLong, wgetWrites},
}

const (
	rsyncLong = "backup-dir: bwlimit: chmod: chown: compare-dest: copy-dest: exclude: exclude-from: files-from: " +
		"filter: include: include-from: link-dest: log-file: max-delete: max-size: min-size: partial partial-dir: " +
		"backup port: rsh: rsync-path: suffix: temp-dir: timeout:"
	curlLong = "cookie: cookie-jar: data: data-binary: data-raw: data-urlencode: dump-header: form: head header: " +
		"json: max-time: output: output-dir: request: retry: upload-file: url: user: user-agent: write-out:"
	wgetLong = "append-output: directory-prefix: header: output-document: output-file: spider"
)

func removes(_ *Invocation, opts Options) []Effect {
	return each(Effect{Op: Delete, Recursive: opts.Has("-r", "-R", "--recursive")}, opts.Operands)
}

func removesTrees(_ *Invocation, opts Options) []Effect {
	if opts.Has("-d", "--dry-run") {
		return nil
	}
	return each(Effect{Op: Delete, Recursive: true}, opts.Operands)
}

func shreds(_ *Invocation, opts Options) []Effect {
	if opts.Has("-u", "--remove") {
		return each(Effect{Op: Delete}, opts.Operands)
	}
	return each(Effect{Op: Write}, notStdout(opts.Operands))
}

func tees(inv *Invocation, opts Options) []Effect {
	if opts.Has("-a", "--append") {
		return each(Effect{Op: Append, Content: inv.Stdin}, opts.Operands)
	}
	return each(Effect{Op: Write, Content: inv.Stdin}, opts.Operands)
}

func touches(_ *Invocation, opts Options) []Effect { return each(Effect{Op: Touch}, opts.Operands) }

func truncates(_ *Invocation, opts Options) []Effect {
	if size, _ := opts.Value("-s", "--size"); size.Is("0") {
		return each(Effect{Op: Write, Content: new(Literal(""))}, opts.Operands)
	}
	return each(Effect{Op: Edit}, opts.Operands)
}

func copies(_ *Invocation, opts Options) []Effect {
	recursive := opts.Has("-r", "-R", "-a", "--recursive", "--archive")
	effect := Effect{Op: Write, Sources: opts.Operands, Recursive: recursive}
	last := len(opts.Operands) - 1
	dir, ok := opts.Value("-t", "--target-directory")
	switch {
	case ok && last >= 0:
		effect.Target = dir
	case last > 0:
		effect.Target, effect.Sources = opts.Operands[last], opts.Operands[:last:last]
	case last == 0 && !opts.Operands[0].Known: // it may hold both names
		effect.Target = opts.Operands[0]
	default:
		return nil
	}
	return []Effect{effect}
}

func moves(inv *Invocation, opts Options) []Effect {
	writes := copies(inv, opts)
	if len(writes) == 0 {
		return nil
	}
	return append(each(Effect{Op: Move, Recursive: true}, writes[0].Sources), writes...)
}

func links(inv *Invocation, opts Options) []Effect {
	if len(opts.Operands) == 1 && !opts.Has("-t", "--target-directory") {
		opts.Operands = appended(opts.Operands, Literal("."))
	}
	opts.List = slices.DeleteFunc(opts.List, func(o Option) bool { return o.Name == "-r" }) // relative, here
	return copies(inv, opts)
}

func installs(inv *Invocation, opts Options) []Effect {
	if opts.Has("-d", "--directory") {
		return touches(inv, opts)
	}
	return copies(inv, opts)
}

func ddWrites(_ *Invocation, opts Options) []Effect {
	effect := Effect{Op: Write, Target: Literal("")}
	for _, operand := range opts.Operands {
		if target, ok := operand.CutPrefix("of="); ok {
			effect.Target = target
		} else if conv, ok := operand.CutPrefix("conv="); ok && strings.Contains(conv.Text, "notrunc") {
			effect.Op = Edit
		}
	}
	return []Effect{effect}
}

func sedEdits(inv *Invocation, opts Options) []Effect {
	if !opts.Has("-i", "-I", "--in-place") {
		return nil
	}
	files := opts.Operands
	if hasSeparateSuffix(inv.Args, opts) {
		files = files[1:]
	}
	if len(files) > 0 && !opts.Has("-e", "-f", "--expression", "--file") {
		files = files[1:]
	}
	return each(Effect{Op: Edit}, files)
}

// hasSeparateSuffix reports whether sed's first operand is the backup suffix, which
// BSD sed takes as a word of its own after -i. No script looks like a suffix.
func hasSeparateSuffix(args []Word, opts Options) bool {
	if len(opts.Operands) == 0 {
		return false
	}
	scriptFollows := len(opts.Operands) > 1 && !opts.Has("-e", "-f")
	for i, arg := range args[1:] {
		flag := args[i].Text
		followsI := strings.HasPrefix(flag, "-") && strings.HasSuffix(strings.ToLower(flag), "i")
		isExtension := strings.HasPrefix(arg.Text, ".") && !strings.Contains(arg.Text, "/")
		isSuffix := arg.Is("", "~") || isExtension && scriptFollows
		if followsI && isSuffix && arg.Text == opts.Operands[0].Text {
			return true
		}
	}
	return false
}

func awkEdits(_ *Invocation, opts Options) []Effect {
	isInPlace := func(w Word) bool { return w.Is("inplace", "inplace.awk") }
	if !slices.ContainsFunc(opts.Values("-i", "--include"), isInPlace) {
		return nil
	}
	files := opts.Operands
	if len(files) > 0 && !opts.Has("-e", "-E", "-f", "--source", "--exec", "--file") {
		files = files[1:]
	}
	return each(Effect{Op: Edit}, slices.DeleteFunc(notStdout(files), func(w Word) bool {
		_, assigns := asAssign(w)
		return assigns
	}))
}

func sortWrites(_ *Invocation, opts Options) []Effect {
	return each(Effect{Op: Write}, opts.Values("-o", "--output"))
}

func rsyncs(_ *Invocation, opts Options) (effects []Effect) {
	last := len(opts.Operands) - 1
	if last < 1 || opts.Has("-n", "--dry-run", "--list-only") {
		return nil
	}
	sources, target := opts.Operands[:last:last], opts.Operands[last]
	recursive := opts.Has("-r", "-a", "--recursive", "--archive")
	if opts.Has("--remove-source-files") {
		effects = each(Effect{Op: Move, Recursive: recursive}, slices.DeleteFunc(slices.Clone(sources), isRemote))
	}
	if isRemote(target) {
		return effects
	}
	effects = append(effects, Effect{Op: Write, Target: target, Sources: sources, Recursive: recursive})
	deletes := func(o Option) bool { return o.Name == "--del" || strings.HasPrefix(o.Name, "--delete") }
	if !slices.ContainsFunc(opts.List, deletes) {
		return effects
	}
	for _, source := range sources {
		// Without a final slash, a directory is mirrored below the target.
		mirror := target
		name := baseName(source.Text)
		hasName := name != "" && name != "." && name != ".."
		if source.Known && !source.Glob && hasName {
			mirror = below(target, name)
		}
		effects = append(effects, Effect{Op: Delete, Target: mirror, Recursive: true, Partial: true})
	}
	return effects
}

// isRemote recognises host:path and URLs.
func isRemote(w Word) bool {
	for _, p := range w.parts() {
		if i := strings.IndexAny(p.text, ":/"); i >= 0 && !p.is(unknown) {
			return p.text[i] == ':'
		}
	}
	return false
}

func baseName(name string) string { return name[strings.LastIndexAny(name, ":/")+1:] }

// below returns the word for a name in dir, or dir if that is too long to be a path.
func below(dir Word, name string) Word {
	if len(dir.Text)+pieceCost*len(dir.pieces) > maxPath {
		return dir
	}
	if !strings.HasSuffix(dir.Text, "/") {
		name = "/" + name
	}
	return newWord(appended(dir.parts(), piece{text: name}), dir.Source)
}

func curlWrites(_ *Invocation, opts Options) []Effect {
	effects := each(Effect{Op: Write}, notStdout(opts.Values("-o", "--output")))
	dir, moved := opts.Value("--output-dir")
	if !moved {
		dir = Literal(".")
	}
	for i, e := range effects {
		if moved && e.Target.Known {
			effects[i].Target = below(dir, e.Target.Text)
		}
	}
	if opts.Has("-O", "--remote-name", "--remote-name-all") {
		urls := slices.Concat(opts.Operands, opts.Values("--url"))
		effects = append(effects, Effect{Op: Write, Target: dir, Sources: urls})
	}
	sideFiles := notStdout(opts.Values("-D", "--dump-header", "-c", "--cookie-jar"))
	return append(effects, each(Effect{Op: Write}, sideFiles)...)
}

func wgetWrites(_ *Invocation, opts Options) []Effect {
	effects := each(Effect{Op: Write}, notStdout(opts.Values("-O", "--output-document", "-o", "--output-file")))
	if len(opts.Operands) == 0 || opts.Has("-O", "--output-document", "--spider") {
		return effects
	}
	dir, ok := opts.Value("-P", "--directory-prefix")
	if !ok {
		dir = Literal(".")
	}
	return append(effects, Effect{Op: Write, Target: dir, Sources: opts.Operands})
}
