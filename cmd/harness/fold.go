package main

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// fold breaks a line at spaces to fit a width, indenting what it carries over.
// A command is never broken, so that it stays fit to copy.
func fold(line string, width int) string {
	if width == 0 || columns(line) <= width {
		return line
	}
	margin := marginOf(line)
	var b strings.Builder
	b.WriteString(margin)
	column := len(margin)
	for i, phrase := range phrases(line[len(margin):]) {
		n := columns(phrase)
		switch {
		case i == 0:
		case column+1+n > width:
			b.WriteString("\n  " + margin)
			column = len(margin) + 2
		default:
			b.WriteByte(' ')
			column++
		}
		b.WriteString(phrase)
		column += n
	}
	return b.String()
}

// phrases splits a text at the spaces where a line may break. Messages are plain
// text, so a command of ours is known by its start, and runs to its clause's end.
func phrases(text string) (list []string) {
	const (
		program  = `(?:go run )?(?:'[^']*harness'|[^ ]*harness)`
		verb     = `(?:bundle|diff|doctor|explain|history|hook|init|install|log|replay|rollback|state|status|test|trajectory|uninstall|completion|--\w+)\b`
		clause   = `(?:'[^']*'|[^,;.]|[,;.][^ ])*`
		code     = "[^ `]*`[^`]*`"
		quotable = `"[^"]{0,60}"|'[^']{0,60}'`
	)
	phrase := regexp.MustCompile(`^(?:` + program + ` ` + verb + clause + `|` + code + `|` + quotable + `)?[^ ]*`)
	for more := true; more; {
		next := phrase.FindString(text)
		list = append(list, next)
		text, more = strings.CutPrefix(text[len(next):], " ")
	}
	return list
}

func marginOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " "))] }

// columns counts the characters of a text, leaving out its styles.
func columns(text string) int {
	before, rest, found := strings.Cut(text, "\x1b[")
	if !found {
		return utf8.RuneCountInString(text)
	}
	_, rest, _ = strings.Cut(rest, "m")
	return utf8.RuneCountInString(before) + columns(rest)
}
