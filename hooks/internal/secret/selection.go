package secret

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
)

// maxBranches bounds the alternatives that one pattern is spelled out into.
const maxBranches = 64

// selectsNoSecret reports whether patterns select only settings that are no secret.
// The text is that of the file which they are picked from, if it is known.
func selectsNoSecret(patterns []shell.Word, from form, text string) bool {
	for _, pattern := range patterns {
		branches, ok := branchesOf(pattern.Text)
		if !pattern.Known || !ok {
			return false
		}
		for _, branch := range branches {
			if !harmlessBranch(strings.ToLower(branch), from, text) {
				return false
			}
		}
	}
	return true
}

func harmlessBranch(branch string, from form, text string) bool {
	if strings.HasPrefix(branch, `^\[`) { // the headings of an INI file
		return true
	}
	branch = withoutClasses(branch)
	names := strings.FieldsFunc(branch, func(c rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789_", c)
	})
	names = slices.DeleteFunc(names, func(name string) bool { return len(name) < 2 || name == "export" })
	for _, name := range names {
		before, after, _ := strings.Cut(branch, name)
		anchored := strings.HasPrefix(before, "^") && !strings.Contains(before, ".")
		closed := strings.HasPrefix(strings.TrimLeft(after, " *"), "=") || after == "$"
		hasSeveralWords := strings.Contains(strings.Trim(name, "_"), "_")
		switch {
		case selectsSecret(text, name, anchored && closed), namesSecret(name), isSecretIn(text, name):
			return false
		case endsPlainly(name), closed && (anchored || hasSeveralWords):
			// It is the whole name of a plain setting.
		case mentions(name, secretHints):
			return false
		case from != environment && text == "" && !hasSeveralWords:
			return false // most of the environment is harmless, and most of an unread credential file is not
		}
	}
	return len(names) > 0
}

// selectsSecret reports whether a secret line of text contains part, which is in lower case. With whole,
// part must be the setting's whole name.
func selectsSecret(text, part string, whole bool) bool {
	for s := range settings(text) {
		selected := strings.EqualFold(s.name, part) || !whole && strings.Contains(strings.ToLower(s.line), part)
		if selected && s.isSecret() {
			return true
		}
	}
	return false
}

// branchesOf spells out the alternatives of a regular expression: ^(A|B)= gives ^A= and ^B=.
func branchesOf(pattern string) (branches []string, ok bool) {
	const longest = 2000
	if len(pattern) > longest {
		return nil, false
	}
	plain := strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|", "(?:", "(", "(?<=", "(", "(?i)", "", "\n", "|")
	for todo := []string{plain.Replace(pattern)}; len(todo) > 0; todo = todo[1:] {
		if len(todo)+len(branches) > maxBranches {
			return nil, false
		}
		start, rest, closes := strings.Cut(todo[0], ")")
		open := strings.LastIndexByte(start, '(')
		if !closes || open < 0 {
			branches = append(branches, strings.Split(todo[0], "|")...)
			continue
		}
		if strings.HasPrefix(rest, "?") || strings.HasPrefix(rest, "*") {
			rest = rest[1:]
			todo = append(todo, start[:open]+rest)
		}
		for choice := range strings.SplitSeq(start[open+1:], "|") {
			todo = append(todo, start[:open]+choice+rest)
		}
	}
	return branches, true
}

// withoutClasses simplifies a pattern in lower case, so that no letter of a character class is read as a
// name. Classes of white space become a space, word boundaries are dropped, and other classes become a dot.
func withoutClasses(pattern string) string {
	plain := strings.NewReplacer("[[:space:]]", " ", "[[:blank:]]", " ", `\s`, " ", `\b`, "", `\k`, "", `\w`, ".")
	pattern = plain.Replace(pattern)
	for {
		before, rest, opens := strings.Cut(pattern, "[")
		_, after, closes := strings.Cut(rest, "]")
		if !opens || !closes {
			return pattern
		}
		pattern = before + "." + after
	}
}

// sedPatterns returns what selects the lines that sed prints, or nil if any may be printed.
func sedPatterns(scripts []shell.Word, quiet bool) (patterns []shell.Word) {
	if !quiet {
		if len(scripts) == 0 || !scripts[0].Known || !strings.HasPrefix(scripts[0].Text, "/") {
			return nil
		}
		if pattern, rest, _ := strings.Cut(scripts[0].Text[1:], "/"); strings.HasPrefix(rest, "!d") {
			return []shell.Word{shell.Literal(pattern)}
		}
		return nil
	}
	for _, script := range scripts {
		for command := range strings.SplitSeq(script.Text, ";") {
			command = strings.TrimSpace(command)
			switch {
			case len(command) > 1 && command[0] == 's':
				command = command[1:]
			case command == "", strings.Trim(command, "pq} ") == "" && strings.Contains(script.Text, "{"):
				continue // the rest of a block
			case command[0] != '/':
				return nil
			}
			pattern, rest, _ := strings.Cut(command[1:], command[:1])
			if !script.Known || strings.IndexAny(strings.TrimLeft(rest, "{ "), ",!nN") == 0 {
				return nil
			}
			patterns = append(patterns, shell.Literal(pattern))
		}
	}
	return patterns
}

// awkPatterns returns what selects the lines that an awk program of one rule sees, or nil.
func awkPatterns(script shell.Word) (patterns []shell.Word) {
	condition, action, _ := strings.Cut(script.Text, "{")
	isOneRule := action == "" || strings.Count(action, "}") == 1 && strings.HasSuffix(strings.TrimSpace(action), "}")
	if !script.Known || !isOneRule || strings.Contains(action, "getline") {
		return nil
	}
	for test := range strings.SplitSeq(strings.ReplaceAll(condition, " ", ""), "||") {
		if name, ok := strings.CutPrefix(test, `$1=="`); ok {
			patterns = append(patterns, shell.Literal("^"+strings.TrimSuffix(name, `"`)+"="))
			continue
		}
		test = strings.TrimPrefix(strings.TrimPrefix(test, "$1~"), "$0~")
		if strings.Count(test, "/") != 2 || test[0] != '/' || !strings.HasSuffix(test, "/") {
			return nil
		}
		patterns = append(patterns, shell.Literal(strings.Trim(test, "/")))
	}
	return patterns
}
