package remote

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/pattern"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/hooks/shell"
)

// client is a program that sends statements to a database. It reads them from standard input, and from
// the options and operands that the fields name.
type client struct {
	programs string
	// subcommand is a pattern, as in a [shape].
	subcommand  string
	short, long string // its options, as in shell.Syntax
	// text and file name the options that give statements, and a file of them.
	text, file string
	// operands is set if operands may be statements.
	operands bool
	// embedded is set if the first operand is the database's file.
	embedded bool
}

var clients = []client{
	{
		programs: "psql pgcli usql", short: "c:d:f:F:h:o:p:P:U:v:", long: "command: file:", text: "-c --command",
		file: "-f --file",
	},
	{
		programs: "mysql mariadb mycli mysqlsh", short: "D:e:f::h:p::P:S:u:", long: "execute: file:",
		text: "-e --execute", file: "--file",
	},
	{programs: "sqlite3 sqlite duckdb litecli", operands: true, embedded: true},
	{programs: "sqlcmd", short: "d:i:P:q:Q:S:U:", text: "-q -Q", file: "-i"},
	{
		programs: "clickhouse clickhouse-client snowsql snow", short: "f:q:", long: "filename: queries-file: query:",
		text: "-q --query", file: "-f --filename --queries-file",
	},
	{
		programs: "cqlsh cockroach trino presto hive beeline spark-sql", short: "e:f:", long: "execute: file:",
		text: "-e --execute", file: "-f --file",
	},
	{programs: "sqlplus cypher-shell", short: "f:", long: "file:", file: "-f --file", operands: true},
	{programs: "mongo mongosh", short: "f:", long: "eval: file:", text: "--eval", file: "-f --file"},
	{programs: "bq", subcommand: "query", operands: true},
	{programs: "turso", subcommand: "db shell", operands: true},
	{programs: "wp", subcommand: "db query", operands: true},
	{programs: "supabase", subcommand: "db query", short: "f:", long: "file:", file: "-f --file", operands: true},
	{
		programs: "wrangler", subcommand: "d1 execute !--local", long: "command: file:", text: "--command",
		file: "--file",
	},
	{programs: "prisma", subcommand: "db execute", long: "file:", file: "--file"},
	{
		programs: "heroku", subcommand: "pg:psql|psql", short: "c:f:", long: "command: file:", text: "-c --command",
		file: "-f --file",
	},
	{programs: "fly flyctl", subcommand: "postgres|pg connect"},
	{programs: "manage.py django-admin django rails", subcommand: "dbshell|dbconsole|db", operands: true},
	{
		programs: "aws", subcommand: "athena|rds-data|redshift-data", long: "query-string: sql:",
		text: "--query-string --sql",
	},
	{programs: "gcloud", subcommand: "spanner", long: "ddl: sql:", text: "--ddl --sql"},
}

const redisClients = "redis-cli valkey-cli keydb-cli"

// checkQuery checks the statements that a database client would send.
func (c call) checkQuery() (f finding) {
	if list.Has(redisClients, c.program) {
		f = c.checkRedis()
	} else if db, args, ok := c.client(); ok {
		f = firstWipe(c.statements(db, args))
	}
	if f.rule != nil && c.isThrowaway() {
		return finding{}
	}
	return f
}

// client returns the row for the command, and the arguments after its subcommand.
func (c call) client() (db client, args []shell.Word, ok bool) {
	for _, db := range clients {
		if !list.Has(db.programs, c.program) {
			continue
		}
		l := pattern.Parse(c.args, "")
		if next, ok := l.Match(db.subcommand); ok && !l.Has(pattern.DryRuns) {
			return db, c.args[next:], true
		}
	}
	return client{}, nil, false
}

func firstWipe(texts []string) finding {
	for _, text := range texts {
		if what, destroys := SQL(text); destroys {
			return finding{rule: wipe, does: "destroy data (" + what + ")"}
		}
	}
	return finding{}
}

// statements returns each text that the client would run.
func (c call) statements(db client, args []shell.Word) (texts []string) {
	if db.embedded && c.harmlessFile(args) {
		return nil
	}
	opts := shell.Syntax{Short: db.short, Long: db.long}.Parse(args)
	given, files := opts.Values(strings.Fields(db.text)...), opts.Values(strings.Fields(db.file)...)
	if db.operands {
		given = append(given, opts.Operands...)
	}
	for _, w := range given {
		texts = append(texts, w.Text)
		if w.From != nil && w.From.Program == "cat" {
			files = append(files, w.From.Args...)
		}
	}
	texts = append(texts, c.input())
	for _, text := range texts {
		files = append(files, included(text)...)
	}
	if list.Has("mongo mongosh", c.program) {
		isOther := func(w shell.Word) bool { return !strings.HasSuffix(w.Text, ".js") }
		files = append(files, slices.DeleteFunc(slices.Clone(opts.Operands), isOther)...)
	}
	// The texts stay apart, so that a quote left open in one hides nothing in the next.
	if len(texts) > 1 && strings.EqualFold(strings.Trim(texts[0], "; "), "begin") {
		texts = []string{strings.Join(texts, "\n;")} // unless they are one transaction
	}
	return append(texts, c.texts(files)...)
}

// included returns the files that a client's own commands read.
func included(text string) (files []shell.Word) {
	for line := range strings.Lines(text) {
		command, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		if list.Has(`\i \ir \include \. .read source SOURCE`, command) {
			files = append(files, shell.Literal(strings.Trim(file, ` ;'"`)))
		}
	}
	return files
}

// harmlessFile reports a database that is in memory, scratch or opened read-only.
func (c call) harmlessFile(args []shell.Word) bool {
	l := pattern.Parse(args, "-cmd -c -s -init -separator -newline -nullvalue -vfs")
	if len(l.Operands) == 0 {
		return !strings.Contains(c.input(), ".open")
	}
	file := args[l.Operands[0].Index]
	readOnly := l.Has("-readonly|--readonly") || pattern.Fits("*mode=ro", file.Text)
	inMemory := pattern.Fits("|:memory:|file::memory:*|*mode=memory", file.Text)
	temporary := c.InTemp(file) || place.IsTemporary(file.Text)
	if readOnly || inMemory || temporary {
		return true
	}
	// A project may itself lie in a temporary folder, so only a direct child counts.
	return c.Dir == "/tmp" && file.Known && !strings.Contains(file.Text, "/")
}

func (c call) checkRedis() finding {
	opts := shell.Syntax{
		Short:   "a:h:i:n:p:r:s:u:",
		Long:    "cacert: cert: key: pass: pattern: user:",
		InOrder: true,
	}.Parse(c.args)
	words := opts.Operands
	if opts.Has("--cluster") {
		words = words[min(2, len(words)):] // call HOST:PORT
	}
	switch {
	case len(words) == 0:
		return firstWipe(strings.Split(c.input(), "\n"))
	case len(words) > 1 && list.Has("DEL UNLINK", strings.ToUpper(words[0].Text)) && words[1].From != nil:
		return finding{rule: wipe, does: "delete every key that the search finds"}
	}
	return firstWipe([]string{words[0].Text})
}
