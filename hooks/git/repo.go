package git

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/stamp/safefs"
)

// Repo is a working tree.
type Repo struct {
	// Top is the working tree's top folder.
	Top string
	// GitDir is its own git directory, and CommonDir the one that it shares
	// with the repository's other working trees.
	GitDir, CommonDir string
}

// Linked reports whether the working tree was made by "git worktree add".
func (r Repo) Linked() bool { return r.GitDir != r.CommonDir }

// Find returns the working tree that holds an absolute path, which need not
// exist. It starts no process.
func Find(path string) (Repo, bool) {
	for dir := filepath.Clean(path); ; dir = filepath.Dir(dir) {
		if repo, ok := open(dir); ok {
			return repo, true
		}
		if dir == filepath.Dir(dir) {
			return Repo{}, false
		}
	}
}

func open(top string) (Repo, bool) {
	gitDir := filepath.Join(top, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return Repo{}, false
	}
	if !info.IsDir() {
		gitDir = pointer(gitDir, "gitdir: ")
	}
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); gitDir == "" || err != nil {
		return Repo{}, false
	}
	repo := Repo{Top: top, GitDir: gitDir, CommonDir: gitDir}
	if common := pointer(filepath.Join(gitDir, "commondir"), ""); common != "" {
		repo.CommonDir = common
	}
	return repo, true
}

// pointer reads a file that names a directory, or returns "".
func pointer(file, prefix string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 4096 {
		return ""
	}
	data, err := os.ReadFile(file)
	target, ok := strings.CutPrefix(strings.TrimSpace(string(data)), prefix)
	switch {
	case err != nil || !ok || target == "":
		return ""
	case filepath.IsAbs(target):
		return filepath.Clean(target)
	}
	return filepath.Join(safefs.Resolve(filepath.Dir(file)), target) // ".." leaves the real folder
}
