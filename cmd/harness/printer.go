package main

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/hookharness/harness/stamp"
)

// How many files and problems a listing shows before it counts the rest.
const mostFiles, mostProblems = 30, 10

// printer writes for people. Whatever it is given as an argument stays text:
// control characters in a path or a command never reach the terminal.
type printer struct {
	w      io.Writer
	colour bool
	// width is that of the terminal, or 0 for a pipe or a file.
	width int
	// phrase matches what must stay on one line. It is made when the first line is folded.
	phrase *regexp.Regexp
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

// terminal returns the descriptor of a stream that is a terminal.
func terminal(stream any) (fd int, ok bool) {
	f, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(f.Fd()), term.IsTerminal(int(f.Fd()))
}

func (p *printer) detect() {
	fd, ok := terminal(p.w)
	if !ok {
		return
	}
	p.width, _, _ = term.GetSize(fd)
	if p.width < 40 {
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
	for line := range strings.SplitSeq(p.format(format, args...), "\n") {
		fmt.Fprintln(p.w, p.fold(line))
	}
}

// paragraph prints several lines of prose behind a margin.
func (p *printer) paragraph(margin, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.prose("%s%s", margin, line)
	}
}

// advice prints a label and something to copy, which gets a line of its own
// if the two do not fit.
func (p *printer) advice(label string, copied any) {
	line := p.format("%s %s", label, copied)
	if p.width > 0 && columns(line) > p.width {
		line = p.format("%s\n%s  %s", strings.TrimRight(label, " "), marginOf(label), copied)
	}
	fmt.Fprintln(p.w, line)
}

// listSome prints the first items, and counts the rest.
func listSome[T any](p *printer, items []T, most int, show func(T)) {
	for _, item := range items[:min(len(items), most)] {
		show(item)
	}
	if len(items) > most {
		p.line("  and %d more; --json lists all", len(items)-most)
	}
}

// problem prints an error. A terminal is spared the middle of a long one.
func (p *printer) problem(err error) {
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	if last := len(lines) - 1; p.width > 0 && last > 2*mostProblems {
		more := fmt.Sprintf("and %d more; 2>&1 | less shows all", last-mostProblems)
		lines = append(lines[:mostProblems], more, lines[last])
	}
	p.prose("%s %s", styled{red, "harness:"}, lines[0])
	for _, line := range lines[1:] {
		p.prose("%s", line)
	}
}

func (p *printer) json(value any) error {
	data, err := stamp.JSON(value)
	if err == nil {
		_, err = p.w.Write(data)
	}
	return err
}

// printable escapes what a terminal would obey or not show.
func printable(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		isValid := r != utf8.RuneError || size > 1
		if r == '\t' || isValid && unicode.IsGraphic(r) {
			b.WriteString(text[:size])
		} else {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		}
		text = text[size:]
	}
	return b.String()
}
