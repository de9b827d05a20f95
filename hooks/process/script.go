package process

import (
	"bytes"
	"io"
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/stamp/safefs"
)

// interpreter returns the command that runs a script. It reports false if the file is not a script.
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
	if argv := shebang(line); len(argv) > 0 {
		return argv, true
	}
	return []string{"/bin/sh"}, true
}

// shebang returns the words of the #! line at the start of a script, if it has one.
func shebang(head []byte) []string {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	rest, ok := strings.CutPrefix(string(line), "#!")
	if !ok {
		return nil
	}
	return strings.Fields(rest)
}
