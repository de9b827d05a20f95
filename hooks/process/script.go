package process

import (
	"bytes"
	"io"
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/stamp/safefs"
)

// interpreter returns the command that runs a script, unless the file is none.
func interpreter(dir, path string) (argv []string, ok bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	f, _, err := safefs.Open(path)
	if err != nil {
		return nil, false
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, 1024))
	line, _, _ := bytes.Cut(head, []byte("\n"))
	if err != nil || bytes.IndexByte(line, 0) >= 0 {
		return nil, false
	}
	if rest, ok := strings.CutPrefix(string(line), "#!"); ok && strings.TrimSpace(rest) != "" {
		return strings.Fields(rest), true
	}
	return []string{"/bin/sh"}, true
}
