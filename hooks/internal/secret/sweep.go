package secret

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// usualDotenvs are the files that a search of a project's folder is likely to meet.
const usualDotenvs = ".env .env.local .env.production"

// sweep is how a search picks its files below a folder.
type sweep struct {
	// only and except hold patterns for the names of files.
	only, except []string
	// all reports that it also reads the hidden files that git ignores.
	all      bool
	patterns []shell.Word
	anyCase  bool
}

func sweepOf(program string, opts shell.Options, patterns []shell.Word) *sweep {
	s := &sweep{patterns: patterns, anyCase: opts.Has("-i", "--ignore-case")}
	for _, w := range opts.Values("--include", "-g", "--glob", "--iglob") {
		if name, negated := strings.CutPrefix(w.Text, "!"); negated {
			s.except = append(s.except, path.Base(name))
		} else {
			s.only = append(s.only, path.Base(name))
		}
	}
	for _, w := range opts.Values("--exclude") {
		s.except = append(s.except, w.Text)
	}
	unrestricted := 0
	for _, opt := range opts.List {
		if opt.Name == "-u" {
			unrestricted++
		}
	}
	hidden := unrestricted > 1 || opts.Has("--hidden", "-.")
	ignored := unrestricted > 0 || opts.Has("--no-ignore", "--no-ignore-vcs")
	s.all = strings.HasSuffix(program, "grep") || hidden && ignored && !opts.Has("-t", "--type")
	return s
}

// swept is the secret that a search meets below its folders: in the files that
// it asks for by a secret name, or in a dotenv file where it does match one.
func (t *tracer) swept(inv *shell.Invocation, r reader) (l leak) {
	roots := r.files
	if len(roots) == 0 && inv.PipedFrom == nil && inv.Stdin == nil {
		roots = []shell.Word{shell.Literal(".")}
	}
	for _, root := range roots {
		dir, ok := inv.Path(root)
		if !ok {
			continue
		}
		for _, name := range r.sweep.only {
			name = strings.Replace(strings.TrimSuffix(name, "*"), "*", "private", 1) // *.pem takes in private.pem
			l = l.or(t.fileLeak(path.Join(dir, name), false))
		}
		for name := range strings.FieldsSeq(usualDotenvs) {
			if file := path.Join(dir, name); r.sweep.reads(name) {
				if text, _ := t.disk.Text(file); r.sweep.meetsSecret(text) {
					l = l.or(t.fileLeak(file, false))
				}
			}
		}
	}
	l.guessed = true
	return l
}

func (s *sweep) reads(name string) bool {
	named := func(patterns []string) bool { return matches(strings.Join(patterns, " "), name) }
	return s.all && !named(s.except) && (len(s.only) == 0 || named(s.only))
}

// meetsSecret reports whether the plain text of a pattern is in a secret line of text.
func (s *sweep) meetsSecret(text string) bool {
	for line := range settings(text) {
		for _, pattern := range s.patterns {
			branches, _ := branchesOf(pattern.Text)
			finds := func(branch string) bool { return s.finds(line.line, branch) }
			if slices.ContainsFunc(branches, finds) && line.isSecret() {
				return true
			}
		}
	}
	return false
}

func (s *sweep) finds(line, branch string) bool {
	if s.anyCase {
		line, branch = strings.ToLower(line), strings.ToLower(branch)
	}
	return list.Has(". ^ .*", branch) || branch != "" && strings.Contains(line, strings.TrimPrefix(branch, "^"))
}
