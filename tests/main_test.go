// Package tests drives the built binary as its users do.
package tests

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// scratch holds the builds and the folder of tools.
var scratch string

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == weighFlag {
		os.Exit(weigh(os.Args[2:]))
	}
	// These tests often wait for the disk or for a hook, so run more of them than there are
	// cores. The command line is parsed later, so -parallel still overrides this.
	if err := flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0))); err != nil {
		panic(err)
	}
	var err error
	if scratch, err = os.MkdirTemp("", "harness-tests-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// build returns a function that builds harness once, and gives its path.
func build(name string, flags ...string) func() string {
	return sync.OnceValue(func() string {
		path := filepath.Join(scratch, name, "harness")
		args := append(append([]string{"build", "-buildvcs=false", "-o", path}, flags...), "../cmd/harness")
		if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
			panic(fmt.Sprintf("building harness: %v\n%s", err, out))
		}
		return path
	})
}

var (
	release = build("release", "-ldflags=-s -w -X main.version=1.0.0")
	// nextRelease can also be told to fail or die at any step, by HARNESS_FAULT.
	nextRelease = build("next", "-tags=faults", "-ldflags=-s -w -X main.version=1.1.0")
)

// searchPath has harness and a few tools, and so no frontend of this machine.
var searchPath = sync.OnceValue(func() string {
	dir := filepath.Join(scratch, "tools")
	if err := os.Mkdir(dir, 0o755); err != nil {
		panic(err)
	}
	const tools = "awk bash cat chmod cmp cp cut dirname env find git grep head ln ls mkdir mkfifo mv node python3 rm sed sh sleep sort tail touch tr wc"
	for _, tool := range strings.Fields(tools) {
		if path, err := exec.LookPath(tool); err == nil {
			if err := os.Symlink(path, filepath.Join(dir, tool)); err != nil {
				panic(err)
			}
		}
	}
	return filepath.Dir(release()) + ":" + dir
})

// environ is an environment built from nothing.
func environ(home string) []string {
	return []string{
		"HOME=" + home, "PATH=" + searchPath(), "LC_ALL=C", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// snapshot describes each path under dir by its mode and content. Unless exact,
// it leaves out harness's state; if exact, a rewrite with the same bytes shows too.
func snapshot(dir string, exact bool) (map[string]string, error) {
	tree := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		rel, _ := filepath.Rel(dir, path)
		if rel == ".local" && !exact {
			return fs.SkipDir
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		var data []byte
		switch {
		case info.Mode().IsRegular():
			data, err = os.ReadFile(path)
		case info.Mode()&fs.ModeSymlink != 0:
			target, _ := os.Readlink(path)
			data = []byte(target)
		}
		if len(data) > 4096 {
			data = fmt.Appendf(nil, "%x", sha256.Sum256(data))
		}
		if tree[rel] = fmt.Sprintf("%v %s", info.Mode(), data); exact {
			tree[rel] += info.ModTime().String()
		}
		return err
	})
	return tree, err
}
