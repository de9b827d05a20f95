// Package secret finds where a command would print, send or copy a credential.
//
// A secret starts in a file, a variable, the environment or a program that
// fetches one. It is followed through pipes and substitutions, and the verdict depends on
// where it ends up. Nothing here does I/O: a [Disk] says what a file holds.
package secret

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/tilde"
)

var (
	printRule = hooks.Rule{
		ID: "secret.print", Decision: hooks.Ask,
		Summary: "Printing a credential file, a secret variable or the whole environment",
	}
	keyRule  = hooks.Rule{ID: "secret.key", Decision: hooks.Deny, Fixed: true, Summary: "Printing a private key"}
	sendRule = hooks.Rule{
		ID: "secret.send", Decision: hooks.Deny, Fixed: true,
		Summary: "Sending credentials or the environment to the network",
	}
	copyRule = hooks.Rule{
		ID: "secret.copy", Decision: hooks.Ask,
		Summary: "Copying, archiving or staging a credential, or sending one to a destination that may be legitimate",
	}
)

// Rules lists the rules of this package.
func Rules() []hooks.Rule { return []hooks.Rule{printRule, keyRule, sendRule, copyRule} }

// Check is [Line.Check] for a command whose files cannot be looked at.
func (trails Trails) Check(inv *shell.Invocation, home string, paths func(shell.Word) []string) []hooks.Verdict {
	line := Line{home: home, disk: noDisk{}, trails: trails}
	return line.Check(inv, paths)
}

// Read is [Line.Read] by the name alone.
func Read(home, path string) []hooks.Verdict { return NewLine(home, noDisk{}).Read(path) }

// Read checks a file tool that reads path.
func (line *Line) Read(path string) []hooks.Verdict {
	if l := line.fileLeak(path, false); l.found() {
		return []hooks.Verdict{l.printed()}
	}
	return nil
}

// form is the form in which a secret travels. A greater one reveals more.
type form int

const (
	variable    form = iota + 1 // the value of one variable
	excerpt                     // a part picked from a file or the environment
	fetched                     // what a program such as `gh auth token` prints
	environment                 // every variable
	contents                    // a whole file
	privateKey
)

// leak is a secret that a command prints or passes on. The zero value means that there is none.
type leak struct {
	form form
	// what names the secret in a reason.
	what string
	// personal marks a file of the user's or the machine's, not a project's.
	personal bool
	// file is where it comes from, and text what that holds, as far as known.
	file, text string
	// guessed marks what may be no secret after all, and so is never refused.
	guessed bool
}

func (l leak) found() bool { return l.form != 0 }

// or returns the worse of two leaks.
func (l leak) or(other leak) leak {
	if other.form == l.form && other.file != l.file {
		l.text += "\n" + other.text // a pattern picks from both
	}
	if other.form == l.form && l.guessed && !other.guessed {
		other.text = l.text
		return other
	}
	if other.form > l.form {
		return other
	}
	return l
}

// fileLeak returns the secret that reading a file gives away. With below, the file may be a folder that is
// read recursively.
func (line *Line) fileLeak(file string, below bool) leak {
	home := line.home
	kind, own := Classify(home, file), false
	if below && kind == None {
		kind, own = Holds(home, file), true
	}
	if kind == None {
		return leak{}
	}
	l := leak{form: contents, what: tilde.Abbreviate(file, home), file: file, personal: true}
	switch {
	case kind == Key:
		l.form, l.guessed = privateKey, !IsSurelyKey(home, file, line.disk)
	case matches("/proc/*/environ", file):
		l.form = environment
	case own || personal(home, file):
		l.text, _ = line.disk.Text(file)
		l.guessed = !own && !holdsSecret(l.text) && !strings.Contains(path.Base(file), "credentials")
	case line.disk.IsOpen(file):
		return leak{}
	default:
		l.text, _ = line.disk.Text(file)
		l.personal, l.guessed = false, !holdsSecret(l.text)
	}
	return l
}

// printed returns the verdict for a secret that is printed.
func (l leak) printed() hooks.Verdict {
	switch l.form {
	case privateKey:
		if l.guessed {
			return printRule.Verdict(
				"This may print a private key from %s. Name the files that you mean, such as KEY.pub.",
				l.what)
		}
		return keyRule.Verdict(
			"This would print a private key (%s). "+
				"Use the public key: `cat KEY.pub`, or `ssh-keygen -lf KEY` for the fingerprint.",
			l.what)
	case variable:
		return printRule.Verdict(
			"This would print the value of $%s. To see whether it is set, use `echo \"${%[1]s:+set}\"`.",
			l.what)
	case environment:
		return printRule.Verdict(
			"This would print the environment, including any secrets. " +
				"Name a variable (`printenv PATH`), or list only the names with `env | cut -d= -f1`.")
	case fetched:
		return printRule.Verdict(
			"`%s` would print a secret. Pass it straight to the command that needs it: `TOKEN=$(...) command`.",
			l.what)
	}
	return printRule.Verdict(
		"This would print secrets from %s. "+
			"Test for a name with `grep -q NAME FILE`, or list the names in a dotenv file with `cut -d= -f1 FILE`.",
		l.what)
}

// subject names the secret for use in the middle of a sentence.
func (l leak) subject() string {
	switch l.form {
	case variable:
		return "$" + l.what
	case fetched:
		return "the output of `" + l.what + "`"
	}
	return l.what
}
