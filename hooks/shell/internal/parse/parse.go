// Package parse runs the shell parser within bounds of stack, memory and size.
//
// The parser has no limits of its own, and a stack overflow cannot be
// recovered. It reads its input in small chunks, though, so a reader that
// fails can stop it in time.
package parse

import (
	"errors"
	"io"
	"runtime"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// MaxSize is the length at which one text is cut off.
const MaxSize = 4 << 20

const (
	maxTotal   = 2 * MaxSize // over all texts, second attempts included
	maxFrames  = 5000
	maxMemory  = 64 << 20
	checkEvery = 32 << 10
	maxRepairs = 4
)

// LimitError names the bound that stopped the parser.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// Parser parses several texts on one budget. The zero value is ready to use.
type Parser struct {
	read, checked int
	baseline      uint64
}

// Statements parses text as bash, or else as zsh. On an error it returns the
// statements before the error too. Their positions are those in source, which
// is text with the forms that only zsh has rewritten.
func (p *Parser) Statements(text string) (source string, stmts []*syntax.Stmt, err error) {
	stmts, err = p.eitherShell(text)
	if _, limit := errors.AsType[LimitError](err); err != nil && !limit && len(text) <= maxShortForms {
		if long := p.longForms(text); long != text {
			if longStmts, longErr := p.eitherShell(long); longErr == nil {
				text, stmts, err = long, longStmts, nil
			}
		}
	}
	if plain := withoutClobberMarks(text, stmts); plain != text {
		if plainStmts, plainErr := p.eitherShell(plain); plainErr == nil {
			return plain, plainStmts, nil
		}
	}
	return text, stmts, err
}

func (p *Parser) eitherShell(text string) ([]*syntax.Stmt, error) {
	stmts, err := p.parse(text, syntax.LangBash)
	// A shell lets the end of the input close a heredoc; the parser does not.
	for range maxRepairs {
		delimiter, ok := unclosedHeredoc(err)
		if !ok {
			break
		}
		text = strings.TrimSuffix(text, "\n") + "\n" + delimiter + "\n"
		stmts, err = p.parse(text, syntax.LangBash)
	}
	if _, limit := errors.AsType[LimitError](err); err == nil || limit {
		return stmts, err
	}
	if zsh, zshErr := p.parse(text, syntax.LangZsh); zshErr == nil {
		return zsh, nil
	}
	return stmts, err
}

func unclosedHeredoc(err error) (delimiter string, ok bool) {
	parseErr, ok := errors.AsType[syntax.ParseError](err)
	if !ok {
		return "", false
	}
	quoted, ok := strings.CutPrefix(parseErr.Text, "unclosed here-document ")
	delimiter, err = strconv.Unquote(quoted)
	return delimiter, ok && err == nil
}

func (p *Parser) parse(text string, lang syntax.LangVariant) (stmts []*syntax.Stmt, err error) {
	r := &reader{parser: p, text: text}
	// The loop runs to its end: the iterator yields again after a break.
	for stmt, stmtErr := range syntax.NewParser(syntax.Variant(lang)).StmtsSeq(r) {
		if stmtErr != nil {
			err = stmtErr
		} else if err == nil {
			stmts = append(stmts, stmt)
		}
	}
	if r.limit != nil {
		err = r.limit
	}
	return stmts, err
}

type reader struct {
	parser *Parser
	text   string
	offset int
	limit  error
}

func (r *reader) Read(buf []byte) (int, error) {
	if r.offset == len(r.text) {
		return 0, io.EOF
	}
	if r.offset > 0 || r.parser.read > checkEvery {
		r.limit = r.check()
		if r.limit != nil {
			return 0, r.limit
		}
	}
	n := copy(buf, r.text[r.offset:])
	r.offset += n
	r.parser.read += n
	return n, nil
}

func (r *reader) check() error {
	var frame [1]uintptr
	switch {
	case r.offset >= MaxSize || r.parser.read >= maxTotal:
		return LimitError("it is longer than 4 MiB")
	case runtime.Callers(maxFrames, frame[:]) > 0:
		return LimitError("it is nested too deeply")
	case r.parser.overMemory():
		return LimitError("it has too many parts")
	}
	return nil
}

// overMemory measures what the syntax tree allocates, because a text's length says little
// about that: a megabyte of heredoc is one node, a megabyte of "a|" is millions. The
// measurement covers the whole process, and is skipped for short texts.
func (p *Parser) overMemory() bool {
	if p.read-p.checked < checkEvery {
		return false
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if p.checked == 0 {
		p.baseline = stats.TotalAlloc
	}
	p.checked = p.read
	return stats.TotalAlloc-p.baseline > maxMemory
}
