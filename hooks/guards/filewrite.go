package guards

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
)

var (
	writeInRepo = hooks.Rule{
		ID: "write.repository", Decision: hooks.Deny,
		Summary: "a shell write to a file of a git working tree that git does not ignore",
	}
	writeSource = hooks.Rule{
		ID: "write.source", Decision: hooks.Deny,
		Summary: "a shell write to a file with a source suffix, outside any working tree",
	}
)

const (
	sourceSuffixes = ".bash .c .cc .cjs .clj .cpp .cs .css .cu .cxx .dart .el .erl .ex .exs .f .f90 .fish .go .h " +
		".hpp .hs .html .ipynb .java .jl .js .jsx .kt .lua .m .md .mdx .mjs .ml .nix .php .pl .pm .proto .py .qmd " +
		".r .rb .rmd .rs .rst .scala .scss .sh .sql .svelte .swift .tex .tf .toml .ts .tsx .vue .yaml .yml .zig .zsh"
	useFileTools = "Use the Edit or Write tool for it. Send temporary output to /tmp, as in `make > /tmp/make.log`."
	// maxWrites and maxRepos bound the search for working trees and the number of git processes.
	maxWrites = 2000
	maxRepos  = 20
)

func noShellFileWrite() hooks.Builtin {
	return hooks.Builtin{
		Name:      "no-shell-file-write",
		Summary:   "Refuses a shell command that writes a file in a git working tree",
		Rules:     []hooks.Rule{writeInRepo, writeSource},
		OnFailure: hooks.Pass,
		Run:       checkShellWrites,
	}
}

type writeChecker struct {
	pathChecker
	// writers tells what writes each file outside scratch.
	writers map[string]string
}

func checkShellWrites(call *hooks.Call) (hooks.Answer, error) {
	c := writeChecker{pathChecker{call: call}, map[string]string{}}
	script := call.Shell()
	for _, inv := range script.Invocations {
		for _, effect := range inv.Effects() {
			if writesText(effect) {
				c.collect(effect, inv.Dir)
			}
		}
	}
	err := c.checkAll()
	return c.answer, errors.Join(script.Err, c.Err(), err)
}

// writesText reports whether an effect does the job of the Edit or Write tool.
// Copies, downloads and the like do not.
func writesText(effect shell.Effect) bool {
	if effect.Inline {
		writes := effect.Op != shell.Delete && effect.Op != shell.Move
		return shell.LanguageOf(effect.By) == shell.Python && writes && effect.Sources == nil
	}
	return effect.Redirected || editsInPlace(effect) || list.Has("tee gtee sponge", effect.By)
}

func (c *writeChecker) collect(effect shell.Effect, dir string) {
	if effect.Target.Is("/dev/null") {
		return
	}
	for _, name := range c.Expand(effect.Target, dir) {
		for _, file := range c.written(effect, name) {
			isWithinLimits := len(c.writers) < maxWrites && len(file) <= place.MaxPath && c.Err() == nil
			if isWithinLimits && !c.Zones().IsScratch(file) {
				c.writers[file] = effect.By
			}
		}
	}
}

func (c *writeChecker) checkAll() (err error) {
	byRepo := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(c.writers)) {
		if repo, ok := git.Find(path.Dir(file)); ok {
			byRepo[repo.Top] = append(byRepo[repo.Top], file)
		} else if list.Has(sourceSuffixes, strings.ToLower(path.Ext(file))) {
			c.reportFile(file, writeSource, "`%s` would write the source file %.200q. %s",
				c.writers[file], file, useFileTools)
		}
	}
	tops := slices.Sorted(maps.Keys(byRepo))
	for _, top := range tops[:min(len(tops), maxRepos)] {
		err = errors.Join(err, c.checkRepo(top, byRepo[top]))
	}
	if len(c.writers) == maxWrites || len(tops) > maxRepos {
		return errors.New("it writes too many files to check them all")
	}
	return err
}

func (c *writeChecker) checkRepo(top string, files []string) error {
	out, err := git.Pipe(c.call.Context, top, strings.Join(files, "\x00")+"\x00", "check-ignore", "-z", "--stdin")
	if err != nil && git.Status(err) != 1 {
		return err
	}
	ignored := strings.Split(out, "\x00")
	for _, file := range files {
		if !slices.Contains(ignored, file) {
			c.reportFile(file, writeInRepo,
				"`%s` would write %.200q, which is in a git working tree and not ignored. %s",
				c.writers[file], file, useFileTools)
		}
	}
	return nil
}
