package forge

import (
	"slices"
	"strings"
	"testing"
)

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"":                       ``,
		"\uFEFF a,\tb\r\n":       `a b`,
		"{a:b(c:$d)@e}":          `{ a : b ( c : $ d ) @ e }`,
		"...on T ...F":           `... on T ... F`,
		"a # b \"\nc #d\re #f":   `a c e`,
		`a "b # } \" \\" c`:      `a " c`,
		`"" a`:                   `" a`,
		`"""a " "" \""" b""" c`:  `" c`,
		`"""a\\""" b""" c`:       `" c`,
		`a "b`:                   `a <invalid>`,
		`a "b\`:                  `a <invalid>`,
		`a """b""`:               `a <invalid>`,
		`-1.5e3 mutation_2 _a..`: `- 1 . 5e3 mutation_2 _a . .`,
	} {
		var tokens []string
		l := lexer{text}
		for token := l.next(); token != endToken; token = l.next() {
			tokens = append(tokens, token)
		}
		if got := strings.Join(tokens, " "); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

const unreadable = "(unreadable)"

var documents = []struct{ text, want string }{
	{`{ viewer { login } }`, ""},
	{`query mutation { mutation: viewer { mutation } }`, ""},
	{`query($q: String = "mutation { a }") { search(query: $q) { n } }`, ""},
	{"# mutation { a }\n{ b }", ""},
	{`subscription { a }`, ""},
	{`{ ...F } fragment F on Query { a }`, ""},
	{`{ a } fragment F on Mutation { b }`, ""},
	{`mutation{a}`, "a"},
	{`mutation { __typename a { b { c } } d }`, "a d"},
	{`mutation M($i: In = {a: [1]}) @d(a: 1) { a(input: $i) @skip(if: true) { id } }`, "a"},
	{`mutation { addComment: deleteIssue { id } }`, "deleteIssue"},
	{`mutation { a(body: ") } b {") c(body: """ ") d( """) }`, "a c"},
	{`query Q { a } mutation M { b } mutation N { c }`, "b c"},
	{`mutation { ... on Mutation { a } ... { b } ... @include(if: true) { c } }`, "a b c"},
	{`fragment G on Mutation { b } mutation { ...F @d } fragment F on Mutation { a ...G }`, "a b"},
	{`mutation { a { ...F } } fragment F on Payload { b }`, "a"},
	{`mutation { ...F } fragment F on Mutation { a ...F }`, "a"},
	{`mutation { ...F } fragment F on Mutation { a } fragment F on Mutation { b }`, "a b"},
	{``, unreadable},
	{`{}`, unreadable},
	{`$QUERY`, unreadable},
	{`{ a } $MORE`, unreadable},
	{`mutation { $FIELD }`, unreadable},
	{`mutation { ...Missing }`, unreadable},
	{`fragment F on Mutation { a }`, unreadable},
	{`mutation { a`, unreadable},
	{`mutation { a(b: 1 }`, unreadable},
	{`mutation { a(b: "c) }`, unreadable},
	{`{ a } }`, unreadable},
	{strings.Repeat("{a", 200) + strings.Repeat("}", 200), unreadable},
}

func TestMutations(t *testing.T) {
	for _, d := range documents {
		got := unreadable
		if names, ok := mutations(d.text); ok {
			got = strings.Join(names, " ")
		}
		if got != d.want {
			t.Errorf("%s: got %q, want %q", d.text, got, d.want)
		}
	}
}

// FuzzMutations checks that no readable document hides a mutation after it,
// and that no text in a string counts as one.
func FuzzMutations(f *testing.F) {
	for _, d := range documents {
		f.Add(d.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, ok := mutations(text); ok {
			if names, _ := mutations(text + "\nmutation { last }"); !slices.Contains(names, "last") {
				t.Errorf("%q hides the mutation after it", text)
			}
		}
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)
		if names, _ := mutations(`mutation { only(body: "` + quoted + `") }`); !slices.Equal(names, []string{"only"}) {
			t.Errorf("the string %q gives the mutations %q", text, names)
		}
	})
}
