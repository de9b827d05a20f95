package secret

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// plainReaders print their files, or their input, in some form.
const plainReaders = `cat tac nl tail less more most bat batcat strings xxd od hexdump hd base64 base32 basenc
	uuencode rev sort uniq paste column fold fmt expand pr comm join diff sdiff colordiff iconv zcat gzip bzip2 xz
	zstd`

// reader is a command that prints what it reads.
type reader struct {
	files     []shell.Word
	recursive bool
	// hides is set if no value is printed, as with a count or a list of names.
	hides bool
	// picks is set if only a part of the input is printed.
	picks bool
	// patterns select the lines that get through; nil if any line may.
	patterns []shell.Word
	// search is set for a search through folders.
	search *search
}

// readerOf parses inv, and reports false if it does not print what it reads.
func readerOf(inv *shell.Invocation) (reader, bool) {
	switch inv.Program {
	case "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack":
		return grep(inv), true
	case "sed", "gsed":
		opts := shell.Syntax{Short: "e:f:i::", Long: "expression: file:"}.Parse(inv.Args)
		scripts, files := scriptAndFiles(opts, "-e", "--expression", "-f", "--file")
		r := reader{files: files, picks: true}
		r.hides = opts.Has("-i", "--in-place") || slices.ContainsFunc(scripts, redacts)
		if !opts.Has("-f", "--file") {
			r.patterns = sedPatterns(scripts, opts.Has("-n", "--quiet", "--silent"))
		}
		return r, true
	case "awk", "gawk", "mawk":
		return awk(inv), true
	case "jq", "yq":
		return jq(inv), true
	case "cut":
		opts := shell.Syntax{Short: "b:c:d:f:", Long: "delimiter: fields:"}.Parse(inv.Args)
		delimiter, _ := opts.Value("-d", "--delimiter")
		fields, _ := opts.Value("-f", "--fields")
		span, _ := opts.Value("-c", "-b")
		hides := delimiter.Is("=", ":") && fields.Is("1") || isFewCharacters(strings.TrimPrefix(span.Text, "1-"))
		return reader{files: opts.Operands, picks: true, hides: hides}, true
	case "head":
		opts := shell.Syntax{Short: "c:n:"}.Parse(inv.Args)
		count, _ := opts.Value("-c")
		lines, _ := opts.Value("-n")
		picks := lines.Is("1") || opts.Has("-1")
		return reader{files: opts.Operands, hides: isFewCharacters(count.Text), picks: picks}, true
	case "tee", "tr", "xargs":
		return reader{}, true
	case "python", "python3":
		return reader{files: inv.Args}, has(inv.Args, "json.tool", "base64")
	case "dd":
		return dd(inv), true
	case "openssl":
		opts := inv.Args
		if len(opts) == 0 || !opts[0].Is("rsa", "ec", "pkey", "pkcs8", "base64", "enc") {
			return reader{}, false
		}
		hides := has(opts, "-pubout", "-out") || has(opts, "-noout") && !has(opts, "-text")
		return reader{files: after(opts, "-in"), hides: hides}, true
	case "git":
		return gitReader(inv)
	case "tar", "zip":
		files, archive := archived(inv)
		return reader{files: files, recursive: true}, archive.Is("-")
	}
	if inv.Bare() && strings.HasPrefix(inv.Source, "<") { // zsh prints the file
		return reader{}, true
	}
	if !list.Has(plainReaders, inv.Program) {
		return reader{}, false
	}
	opts := shell.Syntax{}.Parse(inv.Args)
	r := reader{files: opts.Operands}
	switch inv.Program {
	case "diff":
		r.hides, r.recursive = opts.Has("-q", "--brief"), true
	case "sort":
		r.hides = opts.Has("-o", "-c", "-C")
	case "gzip", "bzip2", "xz", "zstd":
		r.hides = len(r.files) > 0 && !opts.Has("-c", "--stdout")
	}
	return r, true
}

// filtered returns what inv prints of a secret on its input.
func filtered(inv *shell.Invocation, l leak) leak {
	if !l.found() {
		return l
	}
	r, ok := readerOf(inv)
	if !ok {
		return leak{}
	}
	return r.filter(l)
}

func (r reader) filter(l leak) leak {
	hasLines := l.form != variable && l.form != privateKey
	switch {
	case r.hides || !l.found():
		return leak{}
	case hasLines && r.patterns != nil && selectsNoSecret(r.patterns, l.form, l.text):
		return leak{}
	case r.picks && l.form == contents:
		l.form = excerpt
	}
	l.guessed = l.guessed || r.picks // the secret may not be in the part
	return l
}

func grep(inv *shell.Invocation) reader {
	syntax := shell.Syntax{
		Short: "A:B:C:e:f:m:d:",
		Long:  "regexp: file: include: exclude: exclude-dir: glob: iglob: type: max-count:",
	}
	if inv.Program == "rg" {
		syntax.Short += "g:t:T:r:"
	}
	opts := syntax.Parse(inv.Args)
	patterns, files := scriptAndFiles(opts, "-e", "--regexp", "-f", "--file")
	r := reader{files: files, picks: !opts.Has("-v", "--invert-match")}
	r.recursive = opts.Has("-r", "-R", "--recursive") || !strings.HasSuffix(inv.Program, "grep")
	printsNoLines := opts.Has("-q", "-c", "-l", "-L", "--quiet", "--silent", "--count",
		"--files-with-matches", "--files-without-match", "--files")
	printsOnlyNames := opts.Has("-o", "--only-matching") && !slices.ContainsFunc(patterns, reachesValue)
	r.hides = printsNoLines || printsOnlyNames
	showsMore := opts.Has("-A", "-B", "-C", "-z", "--context", "--after-context", "--before-context")
	if r.picks && !showsMore && !opts.Has("-f", "--file") {
		r.patterns = patterns
	}
	if r.recursive {
		r.search = searchOf(inv.Program, opts, patterns)
	}
	return r
}

// reachesValue reports whether a match of pattern may hold more than a name.
func reachesValue(pattern shell.Word) bool {
	text := strings.TrimSuffix(pattern.Text, "=")
	if !strings.ContainsAny(text, `.[\`) {
		return !pattern.Known
	}
	text = strings.ReplaceAll(text, "[^=]", "")
	matchesAnything := strings.ContainsAny(text, "=.") || strings.Contains(text, `\S`) || strings.Contains(text, "[^")
	return matchesAnything || !strings.HasPrefix(text, "^")
}

// redacts reports whether a sed script replaces all that follows an equals sign.
func redacts(script shell.Word) bool {
	for command := range strings.SplitSeq(script.Text, ";") {
		command = strings.TrimSpace(command)
		if len(command) < 2 || command[0] != 's' {
			continue
		}
		parts := strings.Split(command[2:], command[1:2])
		if len(parts) < 2 || strings.Contains(parts[1], "&") {
			continue
		}
		pattern := strings.NewReplacer(`\`, "", ")", "", "$", "", " ", "").Replace(parts[0])
		if strings.HasSuffix(pattern, "=.*") || strings.HasSuffix(pattern, "=.+") {
			return true
		}
	}
	return false
}

func awk(inv *shell.Invocation) reader {
	opts := shell.Syntax{Short: "F:f:v:i:"}.Parse(inv.Args)
	scripts, files := scriptAndFiles(opts, "-f")
	r := reader{files: files, picks: true, hides: opts.Has("-i")}
	if len(scripts) == 1 && !opts.Has("-f") {
		r.patterns = awkPatterns(scripts[0])
	}
	if separator, _ := opts.Value("-F"); separator.Is("=", ":") && len(scripts) == 1 {
		_, printed, _ := strings.Cut(strings.ReplaceAll(scripts[0].Text, "length($2)", ""), "print")
		onlyNames := strings.Contains(printed, "$1") && strings.Count(printed, "$") == strings.Count(printed, "$1")
		r.hides = r.hides || onlyNames
	}
	return r
}

func jq(inv *shell.Invocation) reader {
	operands := shell.Syntax{}.Parse(inv.Args).Operands
	r := reader{files: operands, picks: true}
	r.hides = slices.ContainsFunc(operands, func(w shell.Word) bool {
		last := strings.TrimSpace(w.Text[strings.LastIndexByte(w.Text, '|')+1:])
		const showNoSecret = "keys keys[] keys_unsorted length type empty .client_email .project_id"
		return list.Has(showNoSecret, last) || strings.HasPrefix(last, "has(")
	})
	if len(operands) > 0 && strings.HasPrefix(operands[0].Text, ".") { // a filter such as .env
		r.files = operands[1:]
	}
	return r
}

func dd(inv *shell.Invocation) (r reader) {
	for _, w := range inv.Args {
		if file, ok := w.CutPrefix("if="); ok {
			r.files = append(r.files, file)
		}
		r.hides = r.hides || strings.HasPrefix(w.Text, "of=") && !w.Is("of=/dev/stdout")
	}
	return r
}

func gitReader(inv *shell.Invocation) (r reader, ok bool) {
	git, _ := inv.Git()
	if !list.Has("show diff log blame cat-file", git.Subcommand) {
		return r, false
	}
	opts := shell.Syntax{Short: "S:G:n:", Long: "grep:"}.Parse(git.Args)
	r.hides = opts.Has("--stat", "--name-only", "--name-status", "--numstat", "--quiet", "-e", "-s") ||
		git.Subcommand == "log" && !opts.Has("-p", "--patch")
	comparesCommits := len(opts.Operands) > 0 && isRange(opts.Operands[0].Text) && !opts.Has("--no-index")
	if git.Subcommand == "diff" && comparesCommits {
		return r, true // commits hold only what git tracks
	}
	for _, w := range opts.Operands {
		if _, file, found := strings.Cut(w.Text, ":"); found {
			if strings.HasPrefix(file, "!") || strings.HasPrefix(file, "^") || strings.HasPrefix(file, "(") {
				continue // an excluded path
			}
			w = shell.Literal(file)
		}
		r.files = append(r.files, w)
	}
	return r, true
}

// isRange tells main...HEAD from a path such as ../app.
func isRange(text string) bool {
	from, _, found := strings.Cut(text, "..")
	followsRevision := from != "" && !strings.HasSuffix(from, "/")
	return found && followsRevision && !strings.Contains(text, ":")
}

// scriptAndFiles splits operands where the first is the script or the pattern,
// unless one of the named options gives that.
func scriptAndFiles(opts shell.Options, names ...string) (scripts, files []shell.Word) {
	scripts = opts.Values(names...)
	if len(scripts) > 0 || len(opts.Operands) == 0 {
		return scripts, opts.Operands
	}
	return opts.Operands[:1], opts.Operands[1:]
}

// isFewCharacters reports whether count is too few characters to give a secret away.
func isFewCharacters(count string) bool {
	n, err := strconv.Atoi(count)
	return err == nil && 0 <= n && n < 10
}

func has(args []shell.Word, texts ...string) bool {
	return slices.ContainsFunc(args, func(w shell.Word) bool { return w.Is(texts...) })
}

// after returns each word that follows one of texts.
func after(args []shell.Word, texts ...string) (values []shell.Word) {
	for i := 1; i < len(args); i++ {
		if args[i-1].Is(texts...) {
			values = append(values, args[i])
		}
	}
	return values
}
