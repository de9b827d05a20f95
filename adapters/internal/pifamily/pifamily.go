// Package pifamily is what the adapters of pi and its fork oh-my-pi share: most of the
// extension, the form of events and transcripts, and the variable that names a root.
package pifamily

import (
	_ "embed"
	"encoding/json"
	"strings"
	"unicode"

	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
)

// The names of the frontends, which are also those of their programs.
const (
	Pi  = "pi"
	OMP = "omp"
)

//go:embed extension.js
var shared string

//go:embed probe.js
var driver string

// Source returns the modules of an extension, given the frontend's own.
func Source(own string) string { return shared + "\n" + own }

// Driver returns the script that simulates either frontend for a probe.
func Driver() string { return driver }

// Scale multiplies a number in a tool's input. Timeouts are in seconds here, and milliseconds in the protocol.
func Scale(o hooks.Object, key string, factor float64) {
	var n float64
	if payload.Has(o, key) && json.Unmarshal(o[key], &n) == nil {
		o.Set(key, n*factor)
	}
}

// PlainSpaces replaces the unusual spaces in a path, as the file tools do.
func PlainSpaces(path string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, path)
}
