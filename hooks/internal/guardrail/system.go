package guardrail

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
)

// disks checks the programs that format or partition a disk.
func (r *evaluation) disks(c command) {
	surely, doubtful := place.WipesDisk(c.Invocation)
	if surely {
		r.report(destroyDisk, "`%.200s` would wipe a disk. Give the user the command to run.", c.Source)
	}
	for _, arg := range doubtful {
		r.doubt(unseenTarget, "`%s` would wipe %.200s, which may be a disk. Write the path out.", c.Program, arg.Text)
	}
}

// keys checks the programs that destroy a private key without a delete.
func (r *evaluation) keys(c command) {
	switch c.Program {
	case "gpg", "gpg2":
		if slices.ContainsFunc(c.Args, func(w shell.Word) bool { return strings.HasPrefix(w.Text, "--delete-secret") }) {
			r.report(destroyKey, "`gpg` would delete a private key, which cannot be made again. Give the user the command to run.")
		}
	case "ssh-keygen":
		opts := shell.Syntax{Short: "a:b:C:E:f:F:I:m:N:O:P:R:s:t:Y:"}.Parse(c.Args)
		if file, ok := opts.Value("-f"); ok && !opts.Has("-y", "-l", "-e", "-i", "-p", "-c", "-B", "-F", "-R", "-H", "-L", "-s", "-Y") {
			for _, name := range r.paths(c, file) {
				r.write("`ssh-keygen`", r.classify(name, r.Target(name), c.Dir), shell.Write)
			}
		}
	}
}

// permissions checks a change of mode or owner.
func (r *evaluation) permissions(c command) {
	if !list.Has("chmod chown chgrp chattr chflags setfacl", c.Program) {
		return
	}
	opts := shell.Syntax{Long: "recursive reference: from:", Prefixes: true}.Parse(c.Args)
	recursive, files := opts.Has("-R", "--recursive"), opts.Operands
	var m mode
	// A mode such as -x is read as an option.
	if len(files) > 1 && !opts.Has("--reference", "-r", "-w", "-x") {
		if c.Program == "chmod" {
			m = parseMode(files[0].Text)
		}
		files = files[1:]
	}
	for _, file := range files {
		if empty, ok := file.IfEmpty(); ok && recursive && (empty.Text == "/" || empty.Text == "/*") {
			r.report(permissionChange, "If a variable is empty, `%s -R` changes the whole file system. Write the path out.", c.Program)
		}
		from, deep := c, recursive
		starts := []shell.Word{file}
		if file.From != nil {
			if find, ok := file.From.Find(); ok {
				from, deep, starts = command{file.From, []string{file.From.Dir}}, !find.Filtered, find.Roots
			}
		}
		for _, start := range starts {
			for _, name := range r.paths(from, start) {
				done := r.guessIf(len(from.dirs) > 1 && !strings.HasPrefix(start.Text, "/")) // only if a cd fails
				r.permission(c.Program, r.classify(name, r.Target(name), c.Dir), m, deep)
				done()
			}
		}
	}
}

func (r *evaluation) permission(by string, t target, m mode, recursive bool) {
	name := r.show(t.path)
	isHome := t.path == r.places().Home
	ofSystem := t.base == "/" && t.class != scratch && (t.class == root || place.WithinAny(systemFolders, t.path))
	vital := t.class == root || !place.WithinAny("/opt /var /usr/local /usr/src /run", t.path)
	personalSecret := t.class == privateKey || t.class == secrets && t.base == r.places().Home
	exposes := personalSecret && m.othersRead || (t.class == secrets || isHome) && m.othersWrite
	disposable := t.class == scratch || regenerable(t.rel())
	drastic := isHome || m.othersWrite || m.locksOut
	switch {
	case ofSystem && recursive && vital:
		r.report(permissionSystem, "`%s` would change everything below %s, which can leave the machine unusable. Name the files that are meant.", by, name)
	case ofSystem, t.class == disk:
		r.report(permissionChange, "`%s` would change the system's %s.", by, name)
	case t.class == control:
		r.changesControl("`"+by+"` would change", t.path)
	case m.setuid:
		r.report(permissionChange, "`%s` would let anyone run %s with its owner's rights.", by, name)
	case exposes:
		r.report(permissionChange, "`%s` would open %s to other users.", by, name)
	case recursive && drastic && !disposable:
		r.report(permissionChange, "`%s` would change everything below %s, and the old modes and owners cannot be brought back.", by, name)
	}
}

// mode is what matters of a mode given to chmod.
type mode struct{ setuid, othersRead, othersWrite, locksOut bool }

func parseMode(text string) (m mode) {
	if bits, err := strconv.ParseUint(text, 8, 16); err == nil {
		return mode{setuid: bits&0o4000 != 0, othersRead: bits&0o044 != 0, othersWrite: bits&0o002 != 0, locksOut: bits&0o400 == 0}
	}
	for clause := range strings.SplitSeq(text, ",") {
		at := strings.IndexAny(clause, "+=-")
		if at < 0 {
			continue
		}
		who, rights := clause[:at], clause[at+1:]
		owner := who == "" || strings.ContainsAny(who, "ua")
		if clause[at] == '-' {
			m.locksOut = m.locksOut || owner && strings.Contains(rights, "r")
			continue
		}
		m.setuid = m.setuid || owner && strings.Contains(rights, "s")
		m.othersRead = m.othersRead || (who == "" || strings.ContainsAny(who, "goa")) && strings.Contains(rights, "r")
		m.othersWrite = m.othersWrite || strings.ContainsAny(who, "oa") && strings.Contains(rights, "w")
	}
	return m
}
