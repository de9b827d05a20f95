package importer

import (
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookharness/harness/stamp/safefs"
)

// leavesProject reports whether a call changes to any folder but the project's top.
func (im *importer) leavesProject(call *syntax.CallExpr) bool {
	program, folder := im.value(call.Args[0]), im.value(call.Args[len(call.Args)-1])
	return (program == "cd" || program == "pushd") && filepath.Clean(folder) != im.root.Repo
}

// scriptOf returns the user's script that a call runs, itself or through an
// interpreter. Its other arguments are data, and stay where they are. So does
// a script with a relative path, once the command has left the project's top.
func (im *importer) scriptOf(call *syntax.CallExpr, required, leftProject bool) (string, error) {
	at := im.scriptIndex(call)
	if at < 0 || leftProject && !filepath.IsAbs(im.value(call.Args[at])) {
		return "", nil
	}
	file := im.file(call.Args[at], at > 0)
	text, err := readText(file)
	switch {
	case safefs.Absent(err) && required:
		return "", fmt.Errorf("its script %s is missing", im.m.Abbreviate(file))
	case err == nil:
		return file, checkFile(file, text)
	}
	return "", nil // a compiled program stays where it is
}

// scriptIndex returns the position of the script among the words of a call, or -1. Once a word
// may have named another program, a file of the project is taken for that program's data.
func (im *importer) scriptIndex(call *syntax.CallExpr) int {
	afterProgram := false
	for i, word := range call.Args {
		if leadsToScript(im.value(word)) {
			continue
		}
		file := im.file(word, i > 0)
		isData := afterProgram && im.isProjectsOwn(file)
		switch {
		case file != "" && (i == 0 || isScript(file) && !isData):
			return i
		case i == 0:
			return -1
		}
		afterProgram = true
	}
	return -1
}

// isProjectsOwn reports whether a file is in the project, outside the frontend's folder.
func (im *importer) isProjectsOwn(file string) bool {
	return im.root.Repo != "" && safefs.Within(im.root.Repo, file) && !safefs.Within(im.root.Root, file)
}

// leadsToScript reports whether a word may come before the script, as in "timeout 5 env A=1 uv run -q".
func leadsToScript(word string) bool {
	isOptionOrVariable := strings.HasPrefix(word, "-") || strings.Contains(word, "=")
	_, err := strconv.ParseFloat(strings.TrimRight(word, "smh"), 64)
	isDuration := err == nil
	isProgram := word != "" && isRunner(path.Base(word))
	return isProgram || word == "run" || isOptionOrVariable || isDuration
}

// isRunner reports whether a program takes a script among its arguments.
func isRunner(program string) bool {
	const runners = " sh bash dash zsh ksh fish source . python pypy node nodejs bun deno tsx ts-node npx bunx " +
		"uv pipx poetry ruby perl php lua julia Rscript pwsh osascript swift jq awk gawk " +
		"env exec command timeout nohup nice time xargs "
	return program == "." || strings.Contains(runners, " "+strings.TrimRight(program, "0123456789.")+" ")
}
