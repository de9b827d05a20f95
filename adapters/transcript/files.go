package transcript

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp/safefs"
)

// Dirs lists the folders that may hold the transcripts of a user's root. It returns none for a
// frontend that does not keep its sessions as files of JSON lines.
func Dirs(f adapters.Frontend, site frontend.Site) []string {
	if recorder, ok := f.(frontend.Recorder); ok {
		return recorder.TranscriptDirs(site)
	}
	return nil
}

// Find lists the transcripts below a folder, which need not exist. It skips what it cannot read, and
// returns those errors together with the paths.
func Find(dir string) (paths []string, err error) {
	// The trailing slash makes the walk follow dir if that is a symlink.
	_ = filepath.WalkDir(dir+"/", func(path string, entry fs.DirEntry, problem error) error {
		if problem == nil && entry.Type().IsRegular() && filepath.Ext(path) == ".jsonl" {
			paths = append(paths, path)
		} else if !safefs.Absent(problem) {
			err = errors.Join(err, problem)
		}
		return nil
	})
	return paths, err
}

// LastRequest returns the user's last prompt, or "" if none can be found. It
// reads back from the end, and no further than the size of the largest event.
func LastRequest(path string, env frontend.Env) string {
	f, info, err := safefs.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	var unread []byte
	end := info.Size()
	for step := int64(64 << 10); end > 0 && info.Size()-end < hooks.MaxEvent; step *= 2 {
		chunk := make([]byte, min(step, end))
		end -= int64(len(chunk))
		if _, err := f.ReadAt(chunk, end); err != nil {
			return ""
		}
		unread = append(chunk, unread...)
		for len(unread) > 0 {
			newline := bytes.LastIndexByte(unread, '\n')
			if newline < 0 && end > 0 {
				break // the line starts in an earlier chunk
			}
			if prompt := parse(unread[newline+1:], &frontend.Session{Env: env}).Prompt; prompt != "" {
				return prompt
			}
			unread = unread[:max(newline, 0)]
		}
	}
	return ""
}
