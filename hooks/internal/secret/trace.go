package secret

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/mask"
	"github.com/hookharness/harness/hooks/shell"
)

// maxTraced bounds the commands that are traced back from one invocation.
const maxTraced = 256

// tracer follows secrets from and to one invocation.
type tracer struct {
	*Line
	paths  func(shell.Word) []string
	traced map[*shell.Invocation]leak
	answer hooks.Answer
}

// Trails records which secrets have been followed into each stage of a line's pipelines, so that the
// work is not repeated.
type Trails map[trail][]string

type trail struct {
	stage    *shell.Invocation
	form     form
	personal bool
	guessed  bool
}

// enter reports whether following l into a stage can show anything new. Secrets
// of one form get the same verdict, so after a few of them only the names would differ.
func (trails Trails) enter(stage *shell.Invocation, l leak) bool {
	const mostNames = 4
	at := trail{stage, l.form, l.personal, l.guessed}
	if len(trails[at]) == mostNames || slices.Contains(trails[at], l.what) {
		return false
	}
	trails[at] = append(trails[at], l.what)
	return true
}

// follow carries what inv prints down its pipeline, and checks where it ends.
func (t *tracer) follow(inv *shell.Invocation, l leak) {
	for l.found() {
		t.checkSaved(inv, l)
		if shown(inv) {
			t.answer.Add(l.printed())
		}
		inv = inv.PipedTo
		if inv == nil || !t.trails.enter(inv, l) {
			return
		}
		t.checkSend(inv, l)
		t.checkClipboard(inv, l)
		l = filtered(inv, l)
	}
}

// shown reports whether the output of inv reaches the transcript.
func shown(inv *shell.Invocation) bool {
	return !inv.Captured || inv.Program == "tee" && slices.ContainsFunc(inv.Args, func(w shell.Word) bool {
		return w.Is("/dev/stderr", "/dev/tty")
	})
}

// output returns the secret that inv prints, its own or one that is piped to it.
func (t *tracer) output(inv *shell.Invocation) leak {
	if l, ok := t.traced[inv]; ok || inv == nil || len(t.traced) >= maxTraced {
		return l
	}
	if t.traced == nil {
		t.traced = map[*shell.Invocation]leak{}
	}
	t.traced[inv] = leak{}
	t.traced[inv] = t.origin(inv).or(filtered(inv, t.output(inv.PipedFrom)))
	return t.traced[inv]
}

// origin returns the secret that inv itself prints, leaving out any that is piped to it.
func (t *tracer) origin(inv *shell.Invocation) (l leak) {
	switch inv.Program {
	case "echo", "printf", "print":
		if inv.Program == "printf" && len(inv.Args) > 0 && inv.Args[0].Is("-v") {
			return leak{}
		}
		for _, w := range inv.Args {
			l = l.or(t.valueLeak(w))
			for _, name := range w.Vars {
				if !w.Known && !showsOnlyPrefix(w.Text, name) {
					l = l.or(t.sourcedLeak(name))
				}
			}
		}
		return l
	case "env", "printenv", "set", "export", "declare", "typeset":
		return t.dumpLeak(inv)
	}
	r, ok := readerOf(inv)
	if !ok {
		return fetchedBy(inv)
	}
	for _, w := range r.files {
		l = l.or(t.wordLeak(inv, w, r.recursive))
	}
	if r.search != nil && !r.hides {
		l = l.or(t.searchLeak(inv, r))
	}
	return r.filter(l.or(t.redirected(inv)))
}

// redirected returns the secret that a redirection puts on the input of inv.
func (t *tracer) redirected(inv *shell.Invocation) (l leak) {
	for _, r := range inv.Redirects {
		switch r.Kind {
		case shell.ReadFile:
			l = l.or(t.wordLeak(inv, r.Target, false))
		case shell.HereText:
			l = l.or(t.valueLeak(r.Target))
		}
	}
	return l
}

// valueLeak returns the secret in the text of a word.
func (t *tracer) valueLeak(w shell.Word) leak {
	if w.Known {
		return leak{}
	}
	l := t.output(w.From)
	if _, rest, ok := strings.Cut(w.Text, "$(<"); ok {
		file, _, _ := strings.Cut(rest, ")")
		l = l.or(t.namedLeak(strings.Trim(file, ` "'`), false))
	}
	for _, name := range w.Vars {
		// A lower-case variable that a command on the line fills is taken to be the script's own.
		if w.From != nil && name == strings.ToLower(name) {
			continue
		}
		if isSecretVariable(name) && !showsOnlyPrefix(w.Text, name) && !t.isGenerated(w, name) {
			l = l.or(leak{form: variable, what: name})
		}
	}
	return l
}

// notSecrets are the names of variables that only look secret.
const notSecrets = `KEY PASS GPG_KEY SSH_KEY GOOGLE_APPLICATION_CREDENTIALS`

// notSecretPatterns are the patterns of further such names.
const notSecretPatterns = `*PUBLIC* *PUB_KEY *PUBLISHABLE* *CACHE_KEY *SORT_KEY *PRIMARY_KEY *PARTITION_KEY
	*ISSUE_KEY *PROJECT_KEY S3_KEY *OBJECT_KEY TESTS_PASS ALL_PASS USE_* HAS_* ENABLE_* *_ENABLED`

// isSecretVariable reports whether a variable's name marks it as secret. It accepts fewer names than package
// mask does, where a false alarm costs nothing.
func isSecretVariable(name string) bool {
	upper := strings.ToUpper(name)
	return mask.IsSecretName(name) && !list.Has(notSecrets, upper) && !matches(notSecretPatterns, upper)
}

// showsOnlyPrefix reports whether text shows only the first few characters of a variable, as ${NAME:0:9} does.
func showsOnlyPrefix(text, name string) bool {
	_, rest, ok := strings.Cut(text, "${"+name+":0:")
	isShort := ok && len(rest) > 1 && rest[1] == '}'
	return isShort && !strings.Contains(text, "$"+name) && strings.Count(text, "${"+name) == 1
}

// wordLeak returns the secret in the file that a word names. With below, the word may name a folder.
func (t *tracer) wordLeak(inv *shell.Invocation, w shell.Word, below bool) (l leak) {
	if file, known := fileKey(inv, w); known && t.generatedFiles[file] {
		return leak{}
	}
	switch {
	case w.From != nil && strings.HasPrefix(w.Text, "<("):
		return t.output(w.From)
	case !w.Known:
		return t.findLeak(w.From).or(t.namedLeak(w.Text, below))
	}
	files := inv.Paths(w)
	if len(files) == 0 {
		return t.namedLeak(w.Text, below)
	}
	if w.Glob && (strings.Contains(files[0], "/.") || strings.HasPrefix(files[0], "/etc/")) {
		if expanded := t.paths(w); len(expanded) > 0 {
			files = expanded
		}
	}
	for i, file := range files {
		in := t.fileLeak(file, below)
		in.guessed = in.guessed || i > 0 && !w.Glob // the command runs there only if a cd fails
		l = l.or(in)
	}
	return l
}

// namedLeak returns the secret in a file whose folder is not known, going by its name.
func (t *tracer) namedLeak(text string, below bool) leak {
	for _, home := range [...]string{"~/", "$HOME/", "${HOME}/"} {
		if rest, ok := strings.CutPrefix(text, home); ok {
			return t.fileLeak(path.Join(t.home, rest), below)
		}
	}
	l := t.fileLeak(path.Join("/", text), below)
	l.what, l.guessed = text, true
	return l
}

// findLeak returns the secret among the files that inv lists, if it is a find.
func (t *tracer) findLeak(inv *shell.Invocation) (l leak) {
	if inv == nil {
		return leak{}
	}
	find, _ := inv.Find()
	for i, w := range find.Expression {
		negated := i > 1 && find.Expression[i-2].Is("!", "-not")
		if i == 0 || negated || !find.Expression[i-1].Is("-name", "-iname") {
			continue
		}
		for _, root := range find.Roots {
			if dir, ok := inv.Path(root); ok {
				l = l.or(t.fileLeak(path.Join(dir, strings.TrimSuffix(w.Text, "*")), false))
			}
		}
	}
	for _, root := range find.Roots {
		if root.Known && !find.Filtered {
			l = l.or(t.wordLeak(inv, root, true))
		}
	}
	l.guessed = true // the files that it will find are not known
	return l
}

// dumpLeak returns the secret that env, set and the like print.
func (t *tracer) dumpLeak(inv *shell.Invocation) leak {
	opts := shell.Syntax{Short: "u:"}.Parse(inv.Args)
	declares := inv.Program == "declare" || inv.Program == "typeset"
	switch {
	case inv.Program == "set" && len(inv.Args) > 0, opts.Has("-f", "-F", "-i", "--help", "--version"):
		// These forms print no values.
	case len(opts.Operands) == 0:
		return leak{form: environment, what: "the environment"}
	case inv.Program == "printenv" || declares && opts.Has("-p"):
		for _, w := range opts.Operands {
			own := t.generated[w.Text] || slices.ContainsFunc(inv.Assigns, func(a shell.Assign) bool {
				return a.Name == w.Text && t.isGeneratedValue(a.Value)
			})
			if !own && (isSecretVariable(w.Text) || t.sourcedLeak(w.Text).found()) {
				return leak{form: variable, what: w.Text}
			}
		}
	}
	return leak{}
}
