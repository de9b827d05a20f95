package main

import (
	"fmt"
	"strings"
	"sync"
	"time"
)

// bar shows on a terminal how far a long job has come. It needs no escape sequence.
type bar struct {
	out   *printer
	label string
	start time.Time

	mu    sync.Mutex
	drawn string
}

func (p *printer) progress(label string) *bar {
	return &bar{out: p, label: label, start: time.Now()}
}

// show draws the bar if the job is large or slow. It is safe for several goroutines.
func (b *bar) show(done, total int) {
	const width, large, slow = 20, 500, 500 * time.Millisecond
	isQuick := total < large && time.Since(b.start) < slow
	if b.out.width == 0 || total == 0 || isQuick {
		return
	}
	done = min(done, total) // a transcript may grow while it is read
	line := fmt.Sprintf("%s [%-*s] %3d%%", b.label, width, strings.Repeat("=", width*done/total), 100*done/total)
	b.mu.Lock()
	defer b.mu.Unlock()
	if line != b.drawn {
		b.drawn = line
		fmt.Fprint(b.out.w, "\r", line)
	}
}

// erase clears the line, once the job has ended.
func (b *bar) erase() {
	if b.drawn != "" {
		fmt.Fprint(b.out.w, "\r", strings.Repeat(" ", len(b.drawn)), "\r")
	}
}
