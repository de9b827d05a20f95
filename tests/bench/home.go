package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// home is a temporary HOME with a clean repository in it.
type home string

func newHome() home {
	path, err := os.MkdirTemp(*dir, "home-")
	check(err)
	h := home(path)
	h.write("project/README.md", "A project.\n")
	h.job("", "sh", "-ec", commitAll).run()
	return h
}

func (h home) path(rel string) string { return filepath.Join(string(h), rel) }

func (h home) project() string { return h.path("project") }

func (h home) write(rel, text string) {
	check(os.MkdirAll(filepath.Dir(h.path(rel)), 0o755))
	check(os.WriteFile(h.path(rel), []byte(text), 0o644))
}

func (h home) job(name string, argv ...string) job { return job{name: name, home: h, argv: argv} }

func (h home) harness(args ...string) job {
	return h.job("harness "+args[0], append([]string{filepath.Join(*dir, "harness")}, args...)...)
}

func (h home) install() job { return h.harness("install", "--apply", "--frontend", "claude") }

// installed runs the root's own copy, as a frontend does.
func (h home) installed(args ...string) job {
	return h.job("harness "+args[0], append([]string{h.path(".claude/hooks/harness/bin/harness")}, args...)...)
}

func (h home) chezmoi(command string) job { return h.job("chezmoi "+command, *chezmoi, command) }

// withBundle subscribes to a folder bundle of n small files.
func (h home) withBundle(n int) home {
	h.write(".config/harness/config.toml", "[[bundle]]\nsource = \"~/team\"\n")
	h.write("team/harness.toml", "name = \"team\"\nversion = \"1.0.0\"\n")
	return h.withFiles("team/claude", n)
}

// withDotfiles gives chezmoi the same files to put in the same place.
func (h home) withDotfiles(n int) home { return h.withFiles(".local/share/chezmoi/dot_claude", n) }

func (h home) withFiles(folder string, n int) home {
	for i := range n {
		text := strings.Repeat(fmt.Sprintf("A line of file %d.\n", i), 25)
		h.write(fmt.Sprintf("%s/commands/group%d/file%d.md", folder, i/100, i), text)
	}
	return h
}

// commitAll makes a repository of the current folder.
const commitAll = "git init -q; git add .; git -c user.name=Bench -c user.email=bench@example.com commit -qm Start"
