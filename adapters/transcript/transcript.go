// Package transcript reads the records that frontends keep of their sessions. The format is detected
// line by line, so a caller need not know which frontend wrote a file.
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
	// Frontend names the frontend whose format the line has, and is "" if none recognises it.
	Frontend string
	Fields   hooks.Object
}

// Read yields the lines that are not blank, and keeps only one in memory at a time. A damaged or
// overlong line has Err set and does not affect the others. A read error is yielded last.
func Read(r io.Reader, s frontend.Session) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		lines := bufio.NewReaderSize(r, 64<<10)
		for number := 1; ; number++ {
			text, err := nextLine(lines)
			if len(bytes.TrimSpace(text)) > 0 {
				line := parse(text, &s)
				line.Number = number
				if !yield(line, nil) {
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

// nextLine reads one line. It cuts an overlong line off just past the limit, so that the parser still rejects it.
func nextLine(r *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		part, err := r.ReadSlice('\n')
		if len(line) <= hooks.MaxEvent {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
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
