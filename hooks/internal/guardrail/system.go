package guardrail

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
)

// checkDisks checks the programs that format or partition a disk.
func (e *evaluation) checkDisks(c command) {
	surely, doubtful := place.WipesDisk(c.Invocation)
	if surely {
		e.report(destroyDisk, "`%.200s` would wipe a disk. If this is intended, ask the user to run it.", c.Source)
	}
	for _, arg := range doubtful {
		e.reportUnclear(unseenTarget, "`%s` would wipe %.200s, which may be a disk. Use a literal path.",
			c.Program, arg.Text)
	}
}

// checkKeys checks the programs that destroy a private key without a delete.
func (e *evaluation) checkKeys(c command) {
	switch c.Program {
	case "gpg", "gpg2":
		deletesKey := func(w shell.Word) bool { return strings.HasPrefix(w.Text, "--delete-secret") }
		if slices.ContainsFunc(c.Args, deletesKey) {
			e.report(destroyKey,
				"`gpg` would delete a private key, which cannot be recreated. "+
					"If this is intended, ask the user to run it.")
		}
	case "ssh-keygen":
		opts := shell.Syntax{Short: "a:b:C:E:f:F:I:m:N:O:P:R:s:t:Y:"}.Parse(c.Args)
		keepsKey := opts.Has("-y", "-l", "-e", "-i", "-p", "-c", "-B", "-F", "-R", "-H", "-L", "-s", "-Y")
		if file, ok := opts.Value("-f"); ok && !keepsKey {
			for _, name := range e.paths(c, file) {
				e.checkWrite("`ssh-keygen`", e.classify(name, e.Target(name), c.Dir), shell.Write)
			}
		}
	}
}
