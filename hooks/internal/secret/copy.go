package secret

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/tilde"
)

// checkCopy checks a command that puts a secret file somewhere else.
func (t *tracer) checkCopy(inv *shell.Invocation) {
	var sources []shell.Word
	var target shell.Word
	switch inv.Program {
	case "cp", "mv", "install", "ln", "ditto", "rsync", "scp":
		sources, target = copied(inv)
		if isRemote(target) {
			return // checkSend checks it
		}
	case "tar", "zip":
		sources, target = archived(inv)
		if target.Is("-") {
			return // follow checks it
		}
	case "git":
		t.checkStaged(inv)
	}
	for _, w := range sources {
		if !isRemote(w) {
			t.checkStored(inv, t.wordLeak(inv, w, true), target)
		}
	}
}

// checkSaved checks the files and sockets to which inv writes a secret.
func (t *tracer) checkSaved(inv *shell.Invocation, l leak) {
	for _, effect := range inv.Effects() {
		switch target := effect.Target; {
		case strings.HasPrefix(target.Text, "/dev/tcp/") || strings.HasPrefix(target.Text, "/dev/udp/"):
			t.reportSent(l, "the redirection", isLoopback(shell.Literal(target.Text[len("/dev/tcp/"):])))
		case !strings.HasPrefix(target.Text, "/dev/") && l.form >= contents:
			t.checkStored(inv, l, target)
		}
	}
}

// checkClipboard checks a secret file that goes to the clipboard, which every program can read.
func (t *tracer) checkClipboard(inv *shell.Invocation, piped leak) {
	if !list.Has("pbcopy xclip xsel wl-copy clip clip.exe", inv.Program) {
		return
	}
	l := piped.or(t.redirected(inv))
	for _, w := range inv.Args {
		l = l.or(t.wordLeak(inv, w, false))
	}
	if l.form >= environment {
		t.answer.Add(copyRule.Verdict(
			"This would copy %s to the clipboard, which every program can read. "+
				"If this is intended, ask the user to run it.",
			l.what))
	}
}

// checkStored asks before a personal secret is written outside the folders that are meant for secrets.
func (t *tracer) checkStored(inv *shell.Invocation, l leak, target shell.Word) {
	if !l.personal {
		return
	}
	if file, ok := inv.Path(target); ok {
		beside := strings.HasPrefix(tilde.Abbreviate(file, t.home), l.what+".") // a backup
		if beside || Holds(t.home, file) != None || Holds(t.home, path.Dir(file)) != None {
			return
		}
	}
	t.answer.Add(copyRule.Verdict(
		"This would copy %s to %s, where it is not protected. Point the program at the original instead.",
		l.what, target.Text))
}

// checkStaged asks before git is forced to add a secret that it would ignore.
func (t *tracer) checkStaged(inv *shell.Invocation) {
	git, _ := inv.Git()
	if git.Subcommand != "add" {
		return
	}
	opts := shell.Syntax{Long: "force dry-run", Prefixes: true}.Parse(git.Args)
	if !opts.Has("-f", "--force") || opts.Has("-n", "--dry-run") {
		return
	}
	for _, w := range opts.Operands {
		if l := t.wordLeak(inv, w, true); l.found() {
			t.answer.Add(copyRule.Verdict(
				"This would force %s into git, where its secrets would stay in the history. "+
					"Add a copy without the values, such as .env.example.",
				l.what))
		}
	}
}

// copied returns the operands of cp, scp and the like, and none for a dry run.
func copied(inv *shell.Invocation) (sources []shell.Word, target shell.Word) {
	syntax := shell.Syntax{Short: "t:m:o:g:S:", Long: "target-directory:"}
	switch inv.Program {
	case "scp":
		syntax = shell.Syntax{Short: "c:F:i:J:l:o:P:S:"}
	case "rsync":
		syntax = shell.Syntax{Short: "e:f:", Long: "rsh: exclude: include: filter: exclude-from: password-file:"}
	}
	opts := syntax.Parse(inv.Args)
	if dir, ok := opts.Value("-t", "--target-directory"); ok {
		return opts.Operands, dir
	}
	last := len(opts.Operands) - 1
	if last < 1 || inv.Program == "rsync" && opts.Has("-n", "--dry-run") {
		return nil, shell.Word{}
	}
	return opts.Operands[:last], opts.Operands[last]
}

// archived returns what tar or zip packs, and the archive: "-" for the output.
func archived(inv *shell.Invocation) (files []shell.Word, archive shell.Word) {
	args := inv.Args
	if inv.Program == "zip" {
		for i, w := range args {
			if w.Is("-x", "--exclude") { // takes all the words that follow
				args = args[:i]
				break
			}
		}
		archives, files := scriptAndFiles(shell.Syntax{Short: "P:"}.Parse(args))
		if len(archives) == 0 {
			return nil, archive
		}
		return files, archives[0]
	}
	if len(args) > 0 && !strings.HasPrefix(args[0].Text, "-") { // tar czf
		args = append([]shell.Word{shell.Literal("-" + args[0].Text)}, args[1:]...)
	}
	opts := shell.Syntax{Short: "C:f:T:X:", Long: "directory: file: exclude:"}.Parse(args)
	if !opts.Has("-c", "-r", "-u", "--create", "--append") {
		return nil, archive
	}
	dir, changesDir := opts.Value("-C", "--directory")
	inKnownDir := changesDir && dir.Known
	for _, w := range opts.Operands {
		if inKnownDir && w.Known && !path.IsAbs(w.Text) {
			w = shell.Literal(path.Join(dir.Text, w.Text))
		}
		files = append(files, w)
	}
	if archive, ok := opts.Value("-f", "--file"); ok {
		return files, archive
	}
	return files, shell.Literal("-")
}
