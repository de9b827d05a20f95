package importer

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/hookharness/harness/hooks/mask"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

const (
	projectVar = "CLAUDE_PROJECT_DIR"
	// maxCommand keeps the parser, which has no limit of depth, within its stack.
	maxCommand = 16 << 10
)

// translate gives a hook its name and what it runs, and gathers the scripts of its command.
func (im *importer) translate(h *Hook, event string) error {
	if len(h.command) > maxCommand {
		return errors.New("its command is longer than 16 KiB; move it into a script")
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(h.command), "")
	if err != nil {
		return fmt.Errorf("its command cannot be parsed (%w); fix it", err)
	}
	var scripts, programs []string
	leftProject := false
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			programs = append(programs, path.Base(im.value(call.Args[0])))
			leftProject = leftProject || im.leavesProject(call)
			script, err := im.scriptOf(call, call == soleCall(file), leftProject)
			if err != nil {
				return err
			} else if script != "" {
				scripts = append(scripts, script)
			}
		}
	}
	moved := map[string]string{}
	for _, script := range scripts {
		moved[script] = im.copyScript(script)
	}
	if len(scripts) > 0 {
		h.Name = im.newName(stem(scripts[0]))
	} else {
		h.Name = im.newName(dashed(event) + "-" + cmp.Or(programs...))
	}
	for _, script := range scripts {
		if im.isProjectsOwn(script) {
			im.note("%s: it runs a copy of %s; if that needs the project's other files, name the original instead",
				h.Name, im.m.Abbreviate(script))
		}
	}
	rest := im.rewrite(h.command, file, moved)
	h.Run, h.Args = im.direct(soleCall(file), moved)
	if h.Run == "" {
		h.script = "#!/bin/sh\n" + rest + "\n"
	}
	im.noteUnportable(h.Name, rest)
	if strings.Contains(rest, projectVar) {
		im.note("%s: its command uses $%s, so those files must exist in each project where it runs",
			h.Name, projectVar)
	}
	return nil
}

// soleCall returns the call if a command is only a program and its arguments.
func soleCall(file *syntax.File) *syntax.CallExpr {
	if len(file.Stmts) != 1 {
		return nil
	}
	stmt := file.Stmts[0]
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || stmt.Background || stmt.Negated {
		return nil
	}
	if len(stmt.Redirs) > 0 || len(call.Assigns) > 0 {
		return nil
	}
	return call
}

// value returns a word's text if that is the same in every run, and else "".
func (im *importer) value(word *syntax.Word) string {
	known := map[string]string{
		"HOME": im.m.Home, projectVar: im.root.Repo, "CLAUDE_CONFIG_DIR": im.m.Getenv("CLAUDE_CONFIG_DIR"),
	}
	for node := range syntax.Preorder(word) {
		switch n := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp, *syntax.ExtGlob:
			return ""
		case *syntax.ParamExp:
			if n.Param == nil {
				return ""
			}
			// The root's own variable may be unset, and fall back on a default.
			mayBeUnset := n.Exp != nil && n.Param.Value != projectVar
			if value, ok := known[n.Param.Value]; !ok || value == "" && !mayBeUnset {
				return ""
			}
		}
	}
	// No splitting, so that a home with a space in it reads as it was meant.
	known["IFS"] = "\x00"
	env := expand.FuncEnviron(func(name string) string { return known[name] })
	fields, err := expand.Fields(&expand.Config{Env: env}, word)
	if err != nil || len(fields) != 1 {
		return ""
	}
	return fields[0]
}

// file returns the path that a word names, if that is the user's own to copy.
// A relative one has a meaning only in a project's settings.
func (im *importer) file(word *syntax.Word, isOperand bool) string {
	name := im.value(word)
	if !filepath.IsAbs(name) {
		if im.root.Repo == "" || name == "" || name[0] == '-' {
			return ""
		}
		if !isOperand && !strings.Contains(name, "/") {
			return "" // the shell looks for it on PATH
		}
		name = filepath.Join(im.root.Repo, name)
	}
	name = filepath.Clean(name)
	within := func(dir string) bool { return dir != "" && safefs.Within(dir, name) }
	own := within(im.m.Home) || within(im.root.Root) || within(im.root.Repo)
	systemDirs := []string{"/usr", "/bin", "/sbin", "/nix", "/snap", "/opt/homebrew", "/System"}
	if !own && slices.ContainsFunc(systemDirs, within) {
		return ""
	}
	// What a package manager put there does not run apart from its packages.
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(safefs.Resolve(name)), "/"), isPackages) {
		return ""
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return ""
	}
	return name
}

// direct returns the script and the arguments of a call that needs no shell.
func (im *importer) direct(call *syntax.CallExpr, moved map[string]string) (run string, args []string) {
	if call == nil || len(call.Args) == 0 {
		return "", nil
	}
	for _, word := range call.Args[1:] {
		text := word.Lit()
		if text == "" || shell.Quote(text) != text || moved[im.file(word, true)] != "" {
			return "", nil
		}
		args = append(args, text)
	}
	run = moved[im.file(call.Args[0], false)]
	if run == "" {
		return "", nil
	}
	return run, args
}

// rewrite points each word that names a moved script at the bundle's copy.
func (im *importer) rewrite(command string, file *syntax.File, moved map[string]string) string {
	var out strings.Builder
	done := uint(0)
	for node := range syntax.Preorder(file) {
		if word, ok := node.(*syntax.Word); ok && word.Pos().Offset() >= done {
			if to := moved[im.file(word, true)]; to != "" {
				out.WriteString(command[done:word.Pos().Offset()])
				out.WriteString(`"$HARNESS_BUNDLE"/` + shell.Quote(strings.TrimPrefix(to, scriptsDir+"/")))
				done = word.End().Offset()
			}
		}
	}
	return out.String() + command[done:]
}

// noteUnportable warns of paths in the home and of secrets in a text, which should not reach a
// teammate's machine.
func (im *importer) noteUnportable(what, text string) {
	for _, mark := range []string{im.m.Home + "/", "$HOME", "${HOME", "~/"} {
		if at := strings.Index(text, mark); at >= 0 {
			name := text[at:]
			name = name[:len(mark)+strings.IndexAny(name[len(mark):]+"\n", " \t\r\n;|&)'")]
			im.note("%s: it names %s, which stays outside the bundle; the bundle's own files are in $HARNESS_BUNDLE",
				what, strings.ReplaceAll(name, `"`, ""))
			break
		}
	}
	if mask.Text(text) != text {
		im.note("%s: it may hold a secret; check it before you commit it", what)
	}
}

// dashed spells PreToolUse as -Pre-Tool-Use, for a name.
func dashed(event string) string {
	var out strings.Builder
	for _, r := range event {
		if 'A' <= r && r <= 'Z' {
			out.WriteByte('-')
		}
		out.WriteRune(r)
	}
	return out.String()
}
