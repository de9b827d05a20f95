package forge

import (
	"slices"
	"strings"
	"testing"
)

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
	{"mutation { a(n: ${PR}, m: $(gh pr view -q \"$(cat q)\"), o: `cat n`, p: $1) }", "a"},
	{"mutation { a(body: \"two\nlines, $(date) and \\d\") # \"\n b }", "a b"},
	{`mutation { a(n: ${N}, body: "$(") b(body: ")") }`, "a b"},
	{`mutation { a ${MORE} }`, unreadable},
	{`mutation { a$(cat suffix) }`, unreadable},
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
}

func TestDepthAndSizeAreBounded(t *testing.T) {
	const levels = 2000
	for name, text := range map[string]string{
		"deep fields": strings.Repeat("{a", levels) + strings.Repeat("}", levels),
		"deep values": "{a(b: " + strings.Repeat("[", levels) + strings.Repeat("]", levels) + ")}",
		"many fields": "{" + strings.Repeat("a ", maxTokens) + "}",
	} {
		if _, ok := MutationFields(text); ok {
			t.Errorf("a document with %s was read", name)
		}
	}
}

func TestMutations(t *testing.T) {
	for _, d := range documents {
		got := unreadable
		if names, ok := MutationFields(d.text); ok {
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
		if _, ok := MutationFields(text); ok {
			if names, _ := MutationFields(text + "\nmutation { last }"); !slices.Contains(names, "last") {
				t.Errorf("%q hides the mutation after it", text)
			}
		}
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)
		names, _ := MutationFields(`mutation { only(body: "` + quoted + `") }`)
		if !slices.Equal(names, []string{"only"}) {
			t.Errorf("the string %q gives the mutations %q", text, names)
		}
	})
}
