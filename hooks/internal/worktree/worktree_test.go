package worktree

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hookharness/harness/hooks/process"
)

func TestSubAgentsStartSideBySide(t *testing.T) {
	home := t.TempDir()
	for _, v := range os.Environ() {
		if name, _, _ := strings.Cut(v, "="); name != "PATH" {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("HOME", home)
	setup := process.Command{Path: "sh", Dir: home, Args: []string{"-ec", `
		git config --global user.name t; git config --global user.email t@example.com
		git init -q origin; git -C origin commit -q --allow-empty -m one; git clone -q origin app
		cd origin; echo new >fetched; git add fetched; git commit -qm two`}}.Run(t.Context())
	if setup.Err != nil {
		t.Fatalf("%v: %s", setup.Err, setup.Stderr)
	}
	m := Manager{Folder: filepath.Join(home, "trees"), FetchTimeout: time.Minute}
	var group sync.WaitGroup
	for _, name := range []string{"agent-a1", "agent-b2", "agent-c3", "same", "same", "same"} {
		group.Go(func() {
			path, err := m.Create(t.Context(), filepath.Join(home, "app"), name)
			if err == nil {
				_, err = os.Stat(filepath.Join(path, "fetched"))
			}
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
	group.Wait()
}
