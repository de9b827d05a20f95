package guardrail

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/loss"
	"github.com/hookharness/harness/hooks/shell"
)

// templateCopiers start a project without a subcommand that says so.
const templateCopiers = "degit tiged giget cookiecutter copier"

// startsProject reports whether a command fills a folder with a new project or
// a clone, as its name or its subcommand says.
func startsProject(c command) bool {
	if strings.HasPrefix(c.Program, "create-") || list.Has(templateCopiers, c.Program) {
		return true
	}
	words := c.Args
	if git, ok := c.Git(); ok {
		return list.Has("clone init", git.Subcommand)
	} else if len(words) > 0 && words[0].Is("repo") {
		words = words[1:]
	}
	return len(words) > 0 && words[0].Is("new", "create", "init", "clone", "scaffold")
}

// scaffolds checks a scaffolder that is told to write over what a folder holds.
func (r *evaluation) scaffolds(c command) {
	forces := func(w shell.Word) bool {
		return strings.HasPrefix(w.Text, "--overwrite") && !w.Is("--overwrite=false") || w.Is("--force") ||
			w.Is("-f") && list.Has(templateCopiers+" rails", c.Program)
	}
	isDryRun := func(w shell.Word) bool { return w.Is("--dry-run", "--pretend", "--help") }
	if !startsProject(c) || !slices.ContainsFunc(c.Args, forces) || slices.ContainsFunc(c.Args, isDryRun) {
		return
	}
	opts := shell.Syntax{Short: "n:o:", Long: "dir: directory: name: output: output-dir:"}.Parse(c.Args)
	folders := opts.Values("-n", "-o", "--dir", "--directory", "--name", "--output", "--output-dir")
	if len(folders) == 0 && c.Program == "dotnet" { // its operand is a template, and it fills the current directory
		folders = []shell.Word{shell.Literal(".")}
	}
	for _, w := range append(folders, opts.Operands...) {
		for _, name := range r.paths(c, w) {
			if t := r.locate(r.Target(name), c.Dir); t.class != scratch && r.IsDir(t.path) {
				r.lookBeforeScaffolding(c, t)
			}
		}
	}
}

func (r *evaluation) lookBeforeScaffolding(c command, folder target) {
	top, inRepo := r.project(folder.path)
	if !inRepo {
		top = ""
	}
	var stake loss.Stake
	skip := func(f loss.File) bool { return disposable(f, folder.base) }
	err := loss.Below(r.look, top, []string{folder.path}, skip, stake.Add)
	switch {
	case !stake.Empty():
		r.report(deleteWorkspace, "`%s` would write over a folder that holds %s. Use a new folder, or commit first.",
			c.Program, stake.Words(r.show))
	case err != nil:
		r.report(deleteWorkspace, "`%s` would write over %s, and what that loses could not be checked: %s.",
			c.Program, r.show(folder.path), lookFailure(err))
	}
}
