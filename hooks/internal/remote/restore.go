package remote

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// dumpers write a database out, or unpack what is most often a dump.
const dumpers = `pg_dump pg_dumpall pg_restore mysqldump mariadb-dump mysqlpump
	gunzip zcat gzip bzcat xzcat zstd zstdcat`

// maxStages bounds how far up a pipeline a dump is looked for.
const maxStages = 8

// checkRestore checks a dump that is loaded into a database on another machine.
func (c call) checkRestore() finding {
	loads := false
	switch {
	case list.Has("pg_restore mongorestore myloader", c.program):
		opts := shell.Syntax{Short: "d:f:F:h:p:U:"}.Parse(c.args)
		loads = !opts.Has("--help", "--dryRun") && (c.program != "pg_restore" || opts.Has("-d", "--dbname"))
	case list.Has("psql mysql mariadb", c.program):
		loads = c.readsDump()
	}
	if !loads || !c.targetsLive() || c.usesNewDatabase() {
		return finding{}
	}
	return finding{rule: wipe, does: "load a dump into a live database, over its data"}
}

func (c call) readsDump() bool {
	files := shell.Syntax{Short: "f:", Long: "file:"}.Parse(c.args).Values("-f", "--file")
	for inv := c.Invocation; inv != nil; inv = inv.Parent {
		for _, r := range inv.Redirects {
			if r.Kind == shell.ReadFile {
				files = append(files, r.Target)
			}
		}
		for from, n := inv.PipedFrom, 0; from != nil && n < maxStages; from, n = from.PipedFrom, n+1 {
			runsDumper := func(w shell.Word) bool {
				program, _, _ := strings.Cut(w.Text, " ")
				return isExecutor(from.Program) && list.Has(dumpers, program)
			}
			if list.Has(dumpers, from.Program) || slices.ContainsFunc(from.Args, runsDumper) {
				return true
			}
			if list.Has("cat pv", from.Program) {
				files = append(files, from.Args...)
			}
		}
	}
	return slices.ContainsFunc(files, func(file shell.Word) bool {
		return anyListed("dump backup snapshot bak", nameWords(path.Base(file.Text)))
	})
}
