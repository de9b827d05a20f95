//go:build frontends && linux

package rig

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// The screen is large, so that a whole session fits on it and few lines wrap.
const rows, columns = 100, 200

// A screen is as much of a terminal emulator as it takes to read text. The frontends redraw only
// the cells that change, so their raw output does not hold whole words. Every rune is one cell wide.
type screen struct {
	mu             sync.Mutex
	cells          [][]rune
	row, column    int
	savedR, savedC int
}

func newScreen() *screen {
	s := &screen{}
	for range rows {
		s.cells = append(s.cells, blankRow())
	}
	return s
}

func blankRow() []rune { return slices.Repeat([]rune{' '}, columns) }

// String returns the rows that are not blank.
func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var b strings.Builder
	for _, row := range s.cells {
		if line := strings.TrimRight(string(row), " "); line != "" {
			b.WriteString(line + "\n")
		}
	}
	return b.String()
}

// follow draws a program's output until it ends, and sends the answers to its queries to keyboard.
func (s *screen) follow(output io.Reader, keyboard io.Writer) {
	in := bufio.NewReader(output)
	for {
		r, _, err := in.ReadRune()
		if err != nil {
			return
		}
		if r != '\x1b' {
			s.put(r)
		} else if answer := s.apply(readSequence(in)); answer != "" {
			fmt.Fprint(keyboard, answer)
		}
	}
}

// readSequence returns what follows an escape, or "" for a sequence that carries a string.
func readSequence(in *bufio.Reader) string {
	first, _ := in.ReadByte()
	sequence := []byte{first}
	switch first {
	case '[':
		for b, err := in.ReadByte(); err == nil; b, err = in.ReadByte() {
			sequence = append(sequence, b)
			if b >= '@' {
				break
			}
		}
	case ']', 'P', '_', '^':
		for b, err := in.ReadByte(); err == nil && b != '\a'; b, err = in.ReadByte() {
			if b == '\x1b' {
				return readSequence(in)
			}
		}
		return ""
	case '(', ')':
		_, _ = in.ReadByte() // the name of a character set
	}
	return string(sequence)
}

func (s *screen) put(r rune) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case r == '\r':
		s.column = 0
	case r == '\n':
		s.lineFeed()
	case r == '\b':
		s.moveTo(s.row, s.column-1)
	case r >= ' ':
		if s.column == columns {
			s.column = 0
			s.lineFeed()
		}
		s.cells[s.row][s.column] = r
		s.column++
	}
}

func (s *screen) lineFeed() {
	if s.row < rows-1 {
		s.row++
	} else {
		s.cells = append(s.cells[1:], blankRow())
	}
}

func (s *screen) moveTo(row, column int) {
	s.row, s.column = min(max(row, 0), rows-1), min(max(column, 0), columns-1)
}

// apply carries out a sequence, and returns the terminal's answer if it is a query.
func (s *screen) apply(sequence string) (answer string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch sequence {
	case "7", "[s":
		s.savedR, s.savedC = s.row, s.column
	case "8", "[u":
		s.moveTo(s.savedR, s.savedC)
	case "[?1049h":
		s.eraseScreen(2)
	case "[c", "[0c":
		return "\x1b[?62c"
	case "[6n":
		return fmt.Sprintf("\x1b[%d;%dR", s.row+1, s.column+1)
	default:
		if last := len(sequence) - 1; last > 0 && sequence[0] == '[' && !strings.ContainsAny(sequence, "?<=>") {
			s.control(sequence[last], sequence[1:last])
		}
	}
	return ""
}

func (s *screen) control(final byte, parameters string) {
	first, second, _ := strings.Cut(parameters, ";")
	mode, _ := strconv.Atoi(first)
	n := max(mode, 1)
	switch final {
	case 'A':
		s.moveTo(s.row-n, s.column)
	case 'B':
		s.moveTo(s.row+n, s.column)
	case 'C':
		s.moveTo(s.row, s.column+n)
	case 'D':
		s.moveTo(s.row, s.column-n)
	case 'G':
		s.moveTo(s.row, n-1)
	case 'H', 'f':
		column, _ := strconv.Atoi(second)
		s.moveTo(n-1, column-1)
	case 'J':
		s.eraseScreen(mode)
	case 'K':
		s.eraseLine(mode)
	}
}

// eraseLine and eraseScreen erase from the cursor in mode 0, up to it in mode 1, and all in mode 2.
func (s *screen) eraseLine(mode int) {
	for c := range columns {
		isAhead, isBehind := mode == 0 && c >= s.column, mode == 1 && c <= s.column
		if isAhead || isBehind || mode == 2 {
			s.cells[s.row][c] = ' '
		}
	}
}

func (s *screen) eraseScreen(mode int) {
	s.eraseLine(mode)
	for r := range rows {
		isBelow, isAbove := mode == 0 && r > s.row, mode == 1 && r < s.row
		if isBelow || isAbove || mode == 2 {
			s.cells[r] = blankRow()
		}
	}
}
