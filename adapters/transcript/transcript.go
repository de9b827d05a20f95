// Package transcript reads the records that frontends keep of their sessions.
// Each line shows its own format, so a caller need not know whose a file is.
package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// Line is one line of a transcript.
type Line struct {
	frontend.Turn
	// Number counts from 1.
	Number int
	// Frontend names the one whose line it is, and is "" if none knows it.
	Frontend string
	Fields   hooks.Object
}

// Read yields the lines that are not blank, holding one at a time. A damaged or
// overlong line has Err set and costs no other. An error of reading comes last.
func Read(r io.Reader, s frontend.Session) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		lines := bufio.NewReaderSize(r, 64<<10)
		for number := 1; ; number++ {
			text, err := nextLine(lines)
			if len(bytes.TrimSpace(text)) > 0 {
				line := parse(text, &s)
				if line.Number = number; !yield(line, nil) {
					return
				}
			}
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(Line{}, err)
				}
				return
			}
		}
	}
}

// nextLine keeps only enough of an overlong line to show that it is one.
func nextLine(r *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		if part, err = r.ReadSlice('\n'); len(line) <= hooks.MaxEvent {
			line = append(line, part...)
		}
	}
	return line, err
}

func parse(text []byte, s *frontend.Session) Line {
	var r payload.Reader
	line := Line{Fields: r.Open(text)}
	line.Err = r.Err
	for _, f := range adapters.All() {
		if recorder, ok := f.(frontend.Recorder); ok {
			if turn, ok := recorder.Recall(line.Fields, s); ok {
				line.Turn, line.Frontend = turn, f.Facts().Name
				break
			}
		}
	}
	return line
}
