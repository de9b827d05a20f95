// Package threeway merges two sets of changes to one text, with git merge-file.
package threeway

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/stamp/safefs"
)

// The reasons for which nothing can be merged.
var (
	ErrBinary = errors.New("it is not a text file")
	ErrNoGit  = errors.New("merging needs git, which is not on PATH")
)

// IsText reports whether content can be merged line by line.
func IsText(data []byte) bool { return bytes.IndexByte(data, 0) < 0 }

// marker is compiled on first use, to spare each tool call the work.
var marker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(<{7} yours|\|{7} base|>{7} source)\r?$`)
})

// HasMarkers reports whether a text has any of the conflict markers that Merge writes.
func HasMarkers(text []byte) bool { return marker().Match(text) }

// Merge returns a text with the changes from base to yours and from base to
// source. If they clash, it is not clean and has conflict markers.
//
// Line endings and the final newline are merged apart from the lines. An editor
// changes them unasked, and git would see a clash in each line that they touch.
func Merge(base, yours, source []byte) (merged []byte, clean bool, err error) {
	if !IsText(base) || !IsText(yours) || !IsText(source) {
		return nil, false, ErrBinary
	}
	crlf := pick(usesCRLF(base), usesCRLF(yours), usesCRLF(source))
	unended := pick(isUnended(base), isUnended(yours), isUnended(source))
	merged, clean, err = mergeLines(plain(base), plain(yours), plain(source))
	if unended && clean {
		merged = bytes.TrimSuffix(merged, []byte("\n"))
	}
	if crlf {
		merged = bytes.ReplaceAll(toLF(merged), []byte("\n"), []byte("\r\n"))
	}
	return merged, clean, err
}

// pick merges one property: the side that changed it wins.
func pick(base, yours, source bool) bool {
	if yours != base {
		return yours
	}
	return source
}

// usesCRLF is false for a text with mixed endings, which are left as they are.
func usesCRLF(text []byte) bool {
	lines := bytes.Count(text, []byte("\n"))
	return lines > 0 && lines == bytes.Count(text, []byte("\r\n"))
}

func isUnended(text []byte) bool { return len(text) > 0 && text[len(text)-1] != '\n' }

func toLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// plain returns a text with LF for CRLF, and with a final newline.
func plain(text []byte) []byte {
	if usesCRLF(text) {
		text = toLF(text)
	}
	if isUnended(text) {
		text = append(bytes.Clone(text), '\n')
	}
	return text
}

func mergeLines(base, yours, source []byte) (merged []byte, clean bool, err error) {
	dir, err := os.MkdirTemp("", "harness-merge-")
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = safefs.RemoveTree(dir) }()
	// The files' names label the conflict markers.
	for name, text := range map[string][]byte{"base": base, "yours": yours, "source": source} {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o600); err != nil {
			return nil, false, err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	out, err := git.Run(ctx, dir, "merge-file", "--stdout", "yours", "base", "source")
	switch {
	case err == nil:
		return []byte(out), true, nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, false, ErrNoGit
	case git.Status(err) > 0 && HasMarkers([]byte(out)): // the status counts the clashes
		return []byte(out), false, nil
	}
	return nil, false, err
}
