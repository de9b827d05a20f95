package guardrail

import (
	"strconv"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
)

// checkPermissions checks a change of mode or owner.
func (e *evaluation) checkPermissions(c command) {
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
		if empty, ok := file.IfEmpty(); ok && recursive && list.Has("/ /*", empty.Text) {
			done := e.about("/")
			e.report(permissionChange,
				"If a variable is empty, `%s -R` changes the whole file system. Use a literal path.",
				c.Program)
			done()
		}
		from, deep := c, recursive
		starts := []shell.Word{file}
		if file.From != nil {
			if find, ok := file.From.Find(); ok {
				from, deep, starts = command{file.From, []string{file.From.Dir}}, !find.Filtered, find.Roots
			}
		}
		for _, start := range starts {
			for _, name := range e.paths(from, start) {
				done := e.guessIf(len(from.dirs) > 1 && !strings.HasPrefix(start.Text, "/")) // only if a cd fails
				e.checkPermission(c.Program, e.classify(name, e.Target(name), c.Dir), m, deep)
				done()
			}
		}
	}
}

func (e *evaluation) checkPermission(by string, t target, m mode, recursive bool) {
	defer e.about(t.path)()
	name := e.show(t.path)
	isHome := t.path == e.locations().Home
	isSystemPath := t.class == root || place.WithinAny(systemFolders, t.path)
	ofSystem := t.base == "/" && t.class != scratch && isSystemPath
	vital := t.class == root || !place.WithinAny("/opt /var /usr/local /usr/src /run", t.path)
	personalSecret := t.class == privateKey || t.class == secrets && t.base == e.locations().Home
	opensToReaders := personalSecret && m.othersRead
	opensToWriters := (t.class == secrets || isHome) && m.othersWrite
	disposable := t.class == scratch || regenerable(t.rel())
	drastic := isHome || m.othersWrite || m.locksOut
	switch {
	case ofSystem && recursive && vital:
		e.report(permissionSystem,
			"`%s` would change everything below %s, which can leave the machine unusable. "+
				"Name the files that you mean.",
			by, name)
	case ofSystem, t.class == disk:
		e.report(permissionChange, "`%s` would change %s, which belongs to the operating system.", by, name)
	case t.class == control:
		e.reportControlChange("`"+by+"` would change", t.path)
	case m.setuid:
		e.report(permissionChange, "`%s` would let anyone run %s with its owner's rights.", by, name)
	case opensToReaders || opensToWriters:
		e.report(permissionChange, "`%s` would give other users access to %s.", by, name)
	case recursive && drastic && !disposable:
		e.report(permissionChange,
			"`%s` would change everything below %s, and the old permissions and owners cannot be restored.",
			by, name)
	}
}

// mode is what a mode that is given to chmod does. locksOut means that the owner can no longer read.
type mode struct{ setuid, othersRead, othersWrite, locksOut bool }

func parseMode(text string) (m mode) {
	if bits, err := strconv.ParseUint(text, 8, 16); err == nil {
		return mode{
			setuid:      bits&0o4000 != 0,
			othersRead:  bits&0o044 != 0,
			othersWrite: bits&0o002 != 0,
			locksOut:    bits&0o400 == 0,
		}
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
		others := who == "" || strings.ContainsAny(who, "goa")
		m.othersRead = m.othersRead || others && strings.Contains(rights, "r")
		m.othersWrite = m.othersWrite || strings.ContainsAny(who, "oa") && strings.Contains(rights, "w")
	}
	return m
}
