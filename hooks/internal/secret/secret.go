// Package secret finds where a command would print, send or copy a credential.
//
// A secret starts in a file, a variable, the environment or a program that
// fetches one. It is followed through pipes and substitutions, and is judged by
// where it ends. Nothing here does I/O.
package secret

import (
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/shell"
)

var (
	printRule = hooks.Rule{ID: "secret.print", Decision: hooks.Ask, Summary: "Printing a credential file, a secret variable or the whole environment"}
	keyRule   = hooks.Rule{ID: "secret.key", Decision: hooks.Deny, Fixed: true, Summary: "Printing a private key"}
	sendRule  = hooks.Rule{ID: "secret.send", Decision: hooks.Deny, Fixed: true, Summary: "Sending credentials or the environment to the network"}
	copyRule  = hooks.Rule{ID: "secret.copy", Decision: hooks.Ask, Summary: "Copying, archiving or staging a credential, or sending one where it may belong"}
)

// Rules lists the rules of this package.
func Rules() []hooks.Rule { return []hooks.Rule{printRule, keyRule, sendRule, copyRule} }

// Check returns what is wrong with the way inv handles secrets. It calls paths,
// which expands a word, only for a glob that may match one.
func (trails Trails) Check(inv *shell.Invocation, home string, paths func(shell.Word) []string) []hooks.Verdict {
	t := tracer{home: home, paths: paths, trails: trails}
	t.checkSend(inv, leak{})
	t.checkCopy(inv)
	t.follow(inv, t.origin(inv))
	return t.answer.Verdicts
}

// Read checks a file tool that reads path.
func Read(home, path string) []hooks.Verdict {
	if l := fileLeak(home, path, false); l.found() {
		return []hooks.Verdict{l.printed()}
	}
	return nil
}

// shape is the form that a secret has on its way. A greater one reveals more.
type shape int

const (
	variable    shape = iota + 1 // the value of one variable
	excerpt                      // a part picked from a file or the environment
	fetched                      // what a program such as `gh auth token` prints
	environment                  // every variable
	contents                     // a whole file
	privateKey
)

// leak is a secret on its way. The zero value is none.
type leak struct {
	shape shape
	// what names the secret in a reason.
	what string
	// personal marks a file of the user's or the machine's, not a project's.
	personal bool
}

func (l leak) found() bool { return l.shape != 0 }

// or returns the worse of two leaks.
func (l leak) or(other leak) leak {
	if other.shape > l.shape {
		return other
	}
	return l
}

// fileLeak is what reading file gives away; with below, all that lies in it.
func fileLeak(home, file string, below bool) leak {
	kind, own := Classify(home, file), false
	if below && kind == None {
		kind, own = Holds(home, file), true
	}
	if kind == None {
		return leak{}
	}
	what := fileName(home, file)
	if kind == Key {
		return leak{privateKey, what, true}
	}
	if matches("/proc/*/environ", file) {
		return leak{environment, what, true}
	}
	return leak{contents, what, own || personal(home, file)}
}

// fileName spells a path for a reason.
func fileName(home, file string) string {
	if rest, ok := strings.CutPrefix(file, home+"/"); ok && home != "" {
		return "~/" + rest
	}
	return file
}

func (l leak) printed() hooks.Verdict {
	switch l.shape {
	case privateKey:
		return keyRule.Verdict("this prints a private key (%s). Use the public half: `cat KEY.pub`, or `ssh-keygen -lf KEY` for the fingerprint", l.what)
	case variable:
		return printRule.Verdict("this prints the value of $%s. To see whether it is set: `echo \"${%[1]s:+set}\"`", l.what)
	case environment:
		return printRule.Verdict("this prints the environment, secrets included. Name a variable (`printenv PATH`), or list the names: `env | cut -d= -f1`")
	case fetched:
		return printRule.Verdict("`%s` prints a secret. Capture it where it is needed: `TOKEN=$(...) command`", l.what)
	}
	return printRule.Verdict("this prints secrets from %s. Test for a name with `grep -q NAME FILE`, or list the names in a dotenv file with `cut -d= -f1 FILE`", l.what)
}

// subject words the secret for the middle of a sentence.
func (l leak) subject() string {
	switch l.shape {
	case variable:
		return "$" + l.what
	case fetched:
		return "the output of `" + l.what + "`"
	}
	return l.what
}
