package remote

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/pattern"
	"github.com/hookharness/harness/hooks/shell"
)

const (
	// liveWords mark a name, a host or a variable as that of a deployed system.
	liveWords = "prod production prd live staging"
	// addressWords mark an option or a variable that says where a program's data is.
	addressWords = `host hostname pghost server addr address endpoint endpoints url uri dsn database dbname db
		registry repository source api base`
	// otherServices mark a variable that says nothing of where the database or the registry is.
	otherServices = "proxy redis cache smtp mail app site frontend callback"
	databaseWords = "database db pghost postgres mysql mongo mongodb"
	// hostedDatabases are clients of a vendor's service. A local address given to one is at most the source of a copy.
	hostedDatabases = "heroku dokku bq turso pscale neon neonctl firebase wrangler fly flyctl gcloud snow snowsql"
)

// setting is an argument with the option before it, or a variable with its value.
type setting struct {
	name, value string
	isVariable  bool
}

// settings lists the arguments, and the variables that the line sets for the command.
func (c call) settings() (all []setting) {
	assign := func(name, value string) { all = append(all, setting{name, value, true}) }
	for _, a := range c.Exported() {
		assign(a.Name, a.Value.Text)
	}
	for inv := c.Invocation; inv != nil; inv = inv.Parent {
		for _, a := range inv.Assigns {
			assign(a.Name, a.Value.Text)
		}
	}
	option := ""
	for _, w := range c.args {
		name, value, attached := strings.Cut(w.Text, "=")
		switch {
		case strings.ContainsAny(w.Text, " \n"): // a statement or a message
		case attached && !strings.Contains(name, "/"):
			all = append(all, setting{name: name, value: value})
		case w.Is("-hlocalhost"), strings.HasPrefix(w.Text, "-h") && strings.Contains(w.Text, "."):
			all = append(all, setting{name: "-h", value: w.Text[len("-h"):]})
		case strings.HasPrefix(w.Text, "-"):
			option = w.Text
			continue
		default:
			all = append(all, setting{name: option, value: w.Text})
		}
		option = ""
	}
	return all
}

// host returns the host that a setting names.
func (s setting) host() (host string, ok bool) {
	words := nameWords(s.name)
	isURL := strings.Contains(s.value, "://") && !pattern.Fits("file:*|sqlite*", s.value)
	isHost := list.Has("-h -H", s.name) || anyListed("host hostname pghost server addr endpoint endpoints", words)
	isIrrelevant := s.isVariable && (!anyListed(addressWords, words) || anyListed(otherServices, words))
	if isIrrelevant || !isURL && !isHost {
		return "", false
	}
	if s.name == "-H" && !isURL && strings.Contains(s.value, ":") { // a header
		return "", false
	}
	host, _ = splitURL(s.value)
	return host, true
}

// saysLive reports a setting such as RAILS_ENV=production, "$PROD_URL" or --live.
func (s setting) saysLive() bool {
	return !list.Has("PATH PWD HOME", s.name) && anyListed(liveWords, nameWords(s.value))
}

// targetsLive reports whether the line names a deployed system, or another machine.
func (c call) targetsLive() bool {
	isLiveOption := func(w shell.Word) bool { return w.Is("--prod", "--production", "--live", "--remote", "--linked") }
	return c.onServer || slices.ContainsFunc(c.args, isLiveOption) ||
		slices.ContainsFunc(c.settings(), func(s setting) bool {
			host, ok := s.host()
			isRemote := ok && !isLocal(host) && strings.Contains(host, ".")
			return isRemote || s.saysLive()
		})
}

// targetsLoopback reports whether the line names this machine as its only target. A word such as "prod"
// overrules that, since a local port may be a tunnel. A variable counts only if its name contains the
// program's name, or one of the words in about.
func (c call) targetsLoopback(about string) bool {
	found := false
	for _, s := range c.settings() {
		host, ok := s.host()
		hidesAddress := !s.isVariable && strings.HasPrefix(s.value, "$") && anyListed("url uri dsn", nameWords(s.value))
		if ok && !isLocal(host) || hidesAddress {
			return false
		}
		applies := !s.isVariable || anyListed(about+" "+c.program, nameWords(s.name))
		if ok && host != "" && applies {
			found = found || !strings.Contains(s.name, "proxy")
		}
	}
	return found && !c.targetsLive()
}

// inTestEnvironment reports whether a framework is told to use its test database,
// which every test run rebuilds anyway.
func (c call) inTestEnvironment() bool {
	selectsTest := func(s setting) bool {
		return list.Has("RAILS_ENV MIX_ENV APP_ENV --env --environment -e", s.name) && list.Has("test testing", s.value)
	}
	return slices.ContainsFunc(c.settings(), selectsTest) && !c.targetsLive()
}

// isThrowaway reports whether the command works on a local, a test or a new database, whose data is no loss.
func (c call) isThrowaway() bool {
	isHere := c.targetsLoopback(databaseWords) && !list.Has(hostedDatabases, c.program)
	return isHere || c.inTestEnvironment() || c.usesNewDatabase()
}

// usesNewDatabase reports whether the command runs only if the line has just
// created the database that it names.
func (c call) usesNewDatabase() bool {
	for earlier, succeeded := range c.Given() {
		name := createdDatabase(earlier)
		if !succeeded || name == "" {
			continue
		}
		for _, w := range c.args {
			isFiller := func(t token) bool { return list.Has("IF EXISTS ;", t) }
			tokens := slices.DeleteFunc(tokenize(w.Text, standardSQL), isFiller)
			if slices.Equal(tokens, []token{"DROP", "DATABASE", strings.ToUpper(name)}) {
				return true
			}
		}
		dropsAnother := slices.ContainsFunc(c.args, func(w shell.Word) bool {
			return strings.Contains(strings.ToUpper(w.Text), "DROP DATABASE")
		})
		namesIt := func(s setting) bool { return s.value == name || strings.HasSuffix(s.value, "/"+name) }
		if !dropsAnother && slices.ContainsFunc(c.settings(), namesIt) {
			return true
		}
	}
	return false
}

// createdDatabase returns the name of the database that inv creates, or "". The command fails if that
// database exists, so after its success the database is new.
func createdDatabase(inv *shell.Invocation) string {
	switch inv.Program {
	case "createdb":
		if names := (shell.Syntax{Short: "D:E:h:l:O:p:T:U:"}).Parse(inv.Args).Operands; len(names) > 0 {
			return names[0].Text
		}
	case "psql", "mysql", "mariadb":
		for _, w := range inv.Args {
			words := strings.Fields(strings.TrimRight(w.Text, "; "))
			if len(words) == 3 && strings.EqualFold(words[0]+" "+words[1], "create database") {
				return words[2]
			}
		}
	}
	return ""
}

// publishesToLoopback reports whether all that is published goes to a registry on this machine.
func (c call) publishesToLoopback() bool {
	if !list.Has("docker podman nerdctl buildah crane oras", c.program) {
		return !list.Has("gh glab hub tea", c.program) && c.targetsLoopback("registry repository")
	}
	opts := shell.Syntax{Short: "t:", Long: "tag:"}.Parse(c.args)
	images := opts.Values("-t", "--tag")
	if len(images) == 0 && len(opts.Operands) > 0 {
		images = opts.Operands[len(opts.Operands)-1:]
	}
	return len(images) > 0 && !c.onServer && !slices.ContainsFunc(images, func(image shell.Word) bool {
		host, route := splitURL(image.Text)
		return host == "" || route == "/" || !isLocal(host)
	})
}
