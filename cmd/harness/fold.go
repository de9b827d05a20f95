package main

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// fold breaks a line at spaces to fit the terminal, and indents the continuation lines.
// A command is never broken, so that it stays fit to copy.
func (p *printer) fold(line string) string {
	if p.width == 0 || columns(line) <= p.width {
		return line
	}
	margin := marginOf(line)
	var b strings.Builder
	b.WriteString(margin)
	column := len(margin)
	for i, phrase := range p.phrases(line[len(margin):]) {
		n := columns(phrase)
		switch {
		case i == 0:
			// The first phrase follows the margin, even if it is too long.
		case column+1+n > p.width:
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

// phrasePattern matches the start of a text, up to the first space where a line may break.
// Messages are plain text, so a command of ours is recognised by its first two words,
// and runs to the end of its clause.
func (p *printer) phrasePattern() *regexp.Regexp {
	var names []string
	a := &app{out: p, errOut: p}
	for _, cmd := range a.rootCommand().Commands() {
		names = append(names, cmd.Name())
	}
	const (
		program = `(?:go run )?(?:'[^']*harness'|[^ ]*harness)`
		clause  = `(?:'[^']*'|[^,;.]|[,;.][^ ])*`
		code    = "[^ `]*`[^`]*`"
		quoted  = `"[^"]{0,60}"|'[^']{0,60}'`
	)
	command := program + ` (?:` + strings.Join(names, "|") + `|--\w+)\b` + clause
	return regexp.MustCompile(`^(?:` + command + `|` + code + `|` + quoted + `)?[^ ]*`)
}

// phrases splits a text at the spaces where a line may break.
func (p *printer) phrases(text string) (list []string) {
	if p.phrase == nil {
		p.phrase = p.phrasePattern()
	}
	for more := true; more; {
		next := p.phrase.FindString(text)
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
