package remote

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/pattern"
)

// SQL reports whether statements destroy data, and names the first that does.
// It also knows the wipes of MongoDB, Redis and Cypher. A DELETE or an UPDATE
// in a transaction that the text rolls back destroys nothing.
func SQL(text string) (what string, destroys bool) {
	what = destruction(tokenize(text, standardSQL))
	if what == "" && strings.Contains(text, `\`) {
		what = destruction(tokenize(text, escapingSQL))
	}
	return what, what != ""
}

// destruction names the first statement that destroys data and is not rolled back, or returns "".
func destruction(tokens []token) string {
	var pending string // what the open transaction would destroy
	open := false
	for len(tokens) > 0 {
		end := slices.Index(tokens, ";")
		if end < 0 {
			end = len(tokens)
		}
		s := tokens[:end]
		tokens = tokens[min(end+1, len(tokens)):]
		switch first, what := at(s, 0), statement(s); {
		case what != "" && (!open || !pattern.Fits("DELETE*|UPDATE*", what)): // some databases commit at a DROP
			return what
		case what != "":
			pending = what
		case first == "BEGIN" && len(s) <= 2, first == "START":
			open = true
		case first == "ROLLBACK" && !slices.Contains(s, "TO"):
			open, pending = false, ""
		case list.Has("COMMIT END", first):
			open = false
			if pending != "" {
				return pending
			}
		}
	}
	return pending
}

const (
	droppable = `TABLE TABLES DATABASE SCHEMA KEYSPACE TABLESPACE OWNED USER ROLE VIEW MATERIALIZED INDEX
		SEQUENCE TYPE DOMAIN EXTENSION FUNCTION PROCEDURE TRIGGER POLICY FOREIGN EXTERNAL COLLECTION MEASUREMENT
		DICTIONARY STAGE WAREHOUSE SUBSCRIPTION`
	// maxVerbs bounds the statements that are looked for within one.
	maxVerbs = 64
)

// statement names what one statement destroys.
func statement(s []token) string {
	if at(s, 0) == "EXPLAIN" && !slices.Contains(s[:min(len(s), 8)], "ANALYZE") {
		return ""
	}
	if what := mongo(s); what != "" {
		return what
	}
	if list.Has("CREATE GRANT REVOKE MERGE", at(s, 0)) && at(s, 2) != "REPLACE" {
		return ""
	}
	matchesAll := at(s, 0) == "MATCH" && !slices.Contains(s, "WHERE") && !slices.Contains(s, "{") // Cypher
	if matchesAll && slices.Contains(s, "DELETE") {
		return "DELETE without WHERE"
	}
	verbs := 0
	for i := 0; i < len(s) && verbs < maxVerbs; i++ {
		before := s[max(i-1, 0)]
		inBlock := list.Has("BEGIN THEN ELSE LOOP ANALYZE", before)
		atParenthesis := list.Has("WITH EXPLAIN IF", s[0]) && list.Has("( )", before)
		if i == 0 || inBlock || atParenthesis {
			if what := verb(s[i:]); what != "" {
				return what
			}
			verbs++
		}
	}
	return ""
}

// verb names what the statement that starts at s[0] destroys, or returns "".
func verb(s []token) string {
	switch next := at(s, 1); s[0] {
	case "FLUSHALL", "FLUSHDB":
		return s[0]
	case "DROP":
		if list.Has(droppable, next) {
			return "DROP " + next
		}
	case "TRUNCATE":
		if next != "" && next != "(" {
			return "TRUNCATE"
		}
	case "CREATE":
		if at(s, 3) == "TABLE" {
			return "CREATE OR REPLACE TABLE"
		}
	case "ALTER":
		for i, t := range s {
			if t == "DROP" && !list.Has("DEFAULT NOT IDENTITY EXPRESSION", at(s, i+1)) || t == "TRUNCATE" {
				return "ALTER ... " + t
			}
		}
	case "DELETE":
		if (next == "FROM" || at(s, 2) == "FROM") && !restricted(s) {
			return "DELETE with no WHERE that limits it"
		}
	case "UPDATE":
		if slices.Contains(s, "SET") && !restricted(s) {
			return "UPDATE with no WHERE that limits it"
		}
	}
	return ""
}

// restricted reports whether a statement has a WHERE that may spare a row.
func restricted(s []token) bool {
	parts := split(s, "WHERE")
	return len(parts) > 1 && !alwaysTrue(split(split(parts[1], "RETURNING")[0], "ORDER")[0], 0)
}

// maxNesting bounds the parentheses that are looked into.
const maxNesting = 8

func alwaysTrue(condition []token, depth int) bool {
	return slices.ContainsFunc(split(condition, "OR"), func(branch []token) bool {
		return !slices.ContainsFunc(split(branch, "AND"), func(test []token) bool { return !trivial(test, depth) })
	})
}

// trivial recognises TRUE, 1, x = x, 1 <> 0 and LIKE '%'.
func trivial(test []token, depth int) bool {
	if at(test, 0) == "(" && depth < maxNesting && len(split(test[1:], ";")[0]) == len(test)-2 {
		return alwaysTrue(test[1:], depth+1)
	}
	isNumber := func(t token) bool { return strings.Trim(t, "0123456789") == "" }
	switch n := len(test); {
	case n == 0:
		return true
	case n == 1:
		return test[0] == "TRUE" || isNumber(test[0]) && test[0] != "0"
	case n == 3 && test[1] == "=":
		return test[0] == test[2]
	case n == 3 && test[1] == "LIKE":
		return test[2] == "'%'"
	default:
		comparesNumbers := n <= 4 && isNumber(test[0]) && isNumber(test[n-1])
		return comparesNumbers && test[0] != test[n-1]
	}
}

// mongo names a call in MongoDB's shell that drops, or matches every document.
func mongo(s []token) string {
	if !slices.Contains(s, "DB") {
		return ""
	}
	for i, t := range s {
		if at(s, i-1) != "." || at(s, i+1) != "(" {
			continue
		}
		everything := at(s, i+2) == ")" || at(s, i+2) == "{" && at(s, i+3) == "}"
		switch {
		case t == "DROPDATABASE":
			return "dropDatabase()"
		case t == "DROP":
			return "drop()"
		case everything && list.Has("DELETEMANY REMOVE UPDATEMANY", t):
			return "a change to every document"
		}
	}
	return ""
}
