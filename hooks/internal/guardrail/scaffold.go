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

// checkScaffolder checks a scaffolder that is told to write over what a folder holds.
func (e *evaluation) checkScaffolder(c command) {
	forces := func(w shell.Word) bool {
		if w.Is("-f") {
			return list.Has(templateCopiers+" rails", c.Program)
		}
		return w.Is("--force") || strings.HasPrefix(w.Text, "--overwrite") && !w.Is("--overwrite=false")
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
		for _, name := range e.paths(c, w) {
			if t := e.locate(e.Target(name), c.Dir); t.class != scratch && e.IsDir(t.path) {
				e.inspectScaffoldFolder(c, t)
			}
		}
	}
}

func (e *evaluation) inspectScaffoldFolder(c command, folder target) {
	defer e.about(folder.path)()
	top, inRepo := e.project(folder.path)
	if !inRepo {
		top = ""
	}
	var lost loss.Summary
	skip := func(f loss.File) bool { return disposable(f, folder.base) }
	err := loss.Below(e.inspectCtx, top, []string{folder.path}, skip, lost.Add)
	switch {
	case !lost.Empty():
		e.report(deleteWorkspace, "`%s` would overwrite a folder that holds %s. Use a new folder, or commit first.",
			c.Program, lost.Describe(e.show))
	case err != nil:
		e.report(deleteWorkspace, "`%s` would overwrite %s, and harness could not check what would be lost: %s.",
			c.Program, e.show(folder.path), describeFailure(err))
	}
}
