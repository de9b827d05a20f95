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

// search describes which files below a folder a recursive search reads, and what it looks for.
type search struct {
	// only and except hold patterns for the names of files.
	only, except []string
	// all is set if it also reads the hidden files that git ignores.
	all      bool
	patterns []shell.Word
	anyCase  bool
}

func searchOf(program string, opts shell.Options, patterns []shell.Word) *search {
	s := &search{patterns: patterns, anyCase: opts.Has("-i", "--ignore-case")}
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
	unfiltered := hidden && ignored && !opts.Has("-t", "--type")
	s.all = strings.HasSuffix(program, "grep") || unfiltered
	return s
}

// searchLeak returns the secret that a recursive search prints. That is in a file with a secret's name that the
// search asks for, or in a line of a dotenv file that its pattern matches.
func (t *tracer) searchLeak(inv *shell.Invocation, r reader) (l leak) {
	roots := r.files
	if len(roots) == 0 && inv.PipedFrom == nil && inv.Stdin == nil {
		roots = []shell.Word{shell.Literal(".")}
	}
	for _, root := range roots {
		dir, ok := inv.Path(root)
		if !ok {
			continue
		}
		for _, name := range r.search.only {
			name = strings.Replace(strings.TrimSuffix(name, "*"), "*", "private", 1) // *.pem takes in private.pem
			l = l.or(t.fileLeak(path.Join(dir, name), false))
		}
		for name := range strings.FieldsSeq(usualDotenvs) {
			if file := path.Join(dir, name); r.search.reads(name) {
				if text, _ := t.disk.Text(file); r.search.matchesSecret(text) {
					l = l.or(t.fileLeak(file, false))
				}
			}
		}
	}
	l.guessed = true
	return l
}

func (s *search) reads(name string) bool {
	named := func(patterns []string) bool { return matches(strings.Join(patterns, " "), name) }
	isIncluded := len(s.only) == 0 || named(s.only)
	return s.all && isIncluded && !named(s.except)
}

// matchesSecret reports whether the plain text of a pattern is in a secret line of text.
func (s *search) matchesSecret(text string) bool {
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

func (s *search) finds(line, branch string) bool {
	if s.anyCase {
		line, branch = strings.ToLower(line), strings.ToLower(branch)
	}
	return list.Has(". ^ .*", branch) || branch != "" && strings.Contains(line, strings.TrimPrefix(branch, "^"))
}
