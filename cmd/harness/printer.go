package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/hookharness/harness/stamp"
)

// printer writes for people. Whatever it is given as an argument stays text:
// control characters in a path or a command never reach the terminal.
type printer struct {
	w      io.Writer
	colour bool
	// width is that of the terminal, or 0 for a pipe or a file.
	width int
}

// style is the parameter of an SGR escape sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// styled is an argument to print in a style.
type styled struct {
	style style
	text  string
}

func (p *printer) detect() {
	f, ok := p.w.(*os.File)
	if !ok || !term.IsTerminal(int(f.Fd())) {
		return
	}
	if p.width, _, _ = term.GetSize(int(f.Fd())); p.width < 40 {
		p.width = 80
	}
	p.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func (p *printer) format(format string, args ...any) string {
	shown := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case styled:
			shown[i] = p.paint(arg.style, printable(arg.text))
		case int, float64:
			shown[i] = arg
		default:
			shown[i] = printable(fmt.Sprint(arg))
		}
	}
	return fmt.Sprintf(format, shown...)
}

func (p *printer) paint(s style, text string) string {
	if !p.colour || s == plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// line prints one line as it is, however long: a command stays fit to copy.
func (p *printer) line(format string, args ...any) {
	fmt.Fprintln(p.w, p.format(format, args...))
}

// prose prints one line and, on a terminal, folds it at spaces.
func (p *printer) prose(format string, args ...any) {
	fmt.Fprintln(p.w, fold(p.format(format, args...), p.width))
}

// text prints several lines.
func (p *printer) text(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.line("%s", line)
	}
}

// paragraph prints several lines of prose behind a margin.
func (p *printer) paragraph(margin, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.prose("%s%s", margin, line)
	}
}

func (p *printer) problem(err error) {
	first, rest, more := strings.Cut(strings.TrimSpace(err.Error()), "\n")
	if p.prose("%s %s", styled{red, "harness:"}, first); more {
		p.text(rest)
	}
}

func (p *printer) json(value any) error {
	data, err := stamp.JSON(value)
	if err == nil {
		_, err = p.w.Write(data)
	}
	return err
}

// progress returns a function, safe for several goroutines, that draws a bar
// on a terminal once the work has taken long enough to need one.
func (p *printer) progress(label string) func(done, total int) {
	const width, interval = 30, 100 * time.Millisecond
	var mu sync.Mutex
	var next time.Time
	return func(done, total int) {
		if p.width == 0 {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		switch now := time.Now(); {
		case done >= total:
			fmt.Fprint(p.w, "\r\x1b[K")
			next = time.Time{}
		case next.IsZero():
			next = now.Add(interval)
		case now.After(next):
			next = now.Add(interval)
			fmt.Fprintf(p.w, "\r%s [%-*s] %3d%%", label, width, strings.Repeat("=", width*done/total), 100*done/total)
		}
	}
}

// printable escapes what a terminal would obey or not show.
func printable(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == '\t' || unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			b.WriteString(text[:size])
		} else {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		}
		text = text[size:]
	}
	return b.String()
}

// fold breaks a line at spaces to fit a width, indenting what it carries over.
func fold(line string, width int) string {
	if width == 0 {
		return line
	}
	body := strings.TrimLeft(line, " ")
	margin := line[:len(line)-len(body)]
	var b strings.Builder
	b.WriteString(margin)
	column := len(margin)
	for i, word := range strings.Split(body, " ") {
		n := columns(word)
		switch {
		case i == 0:
		case column+1+n > width:
			b.WriteString("\n  " + margin)
			column = len(margin) + 2
		default:
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += n
	}
	return b.String()
}

// columns counts the characters of a word, leaving out its styles.
func columns(word string) int {
	before, rest, found := strings.Cut(word, "\x1b[")
	if !found {
		return utf8.RuneCountInString(word)
	}
	_, rest, _ = strings.Cut(rest, "m")
	return utf8.RuneCountInString(before) + columns(rest)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
