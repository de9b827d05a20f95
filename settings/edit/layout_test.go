package edit_test

import (
	"strings"
	"testing"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

// layoutCase gives the exact bytes of an install. Uninstall must undo it.
type layoutCase struct {
	name, before, after string
	want                []stamp.Entry
}

// testLayouts runs each case as written, with a byte order mark, and with CRLF.
func testLayouts(t *testing.T, format edit.Format, fallback stamp.Entry, cases []layoutCase) {
	for _, c := range cases {
		if c.want == nil {
			c.want = entries(fallback)
		}
		run := func(name, before, after string) {
			t.Run(name, func(t *testing.T) {
				installed := merge(t, file(format), []byte(before), c.want, stamp.Settings{})
				sameBytes(t, "install", installed.Data, []byte(after))
				sameBytes(t, "uninstall", merge(t, file(format), installed.Data, nil, installed.Record).Data, []byte(before))
			})
		}
		run(c.name, c.before, c.after)
		run(c.name+"+BOM", "\ufeff"+c.before, "\ufeff"+c.after)
		if strings.Contains(c.before, "\n") {
			run(c.name+"+CRLF", strings.ReplaceAll(c.before, "\n", "\r\n"), strings.ReplaceAll(c.after, "\n", "\r\n"))
		}
	}
}

func TestJSONLayout(t *testing.T) {
	first := entries(at(stamp.First, item("a", `"x"`)))
	cases := []layoutCase{
		{"empty", "", "{\n  \"a\": [\n    \"x\"\n  ]\n}\n", nil},
		{"blank", " \n", " \n{\n  \"a\": [\n    \"x\"\n  ]\n}\n", nil},
		{"empty object", "{}", "{\n  \"a\": [\n    \"x\"\n  ]\n}", nil},
		{"spaced object", "{ }\n", "{\n  \"a\": [\n    \"x\"\n  ]\n}\n", nil},
		{"open object", "{\n\n}\n", "{\n  \"a\": [\n    \"x\"\n  ]\n}\n", nil},
		{"tabs", "{\n\t\"b\": 1\n}\n", "{\n\t\"b\": 1,\n\t\"a\": [\n\t\t\"x\"\n\t]\n}\n", nil},
		{"four spaces", "{\n    \"b\": 1\n}", "{\n    \"b\": 1,\n    \"a\": [\n        \"x\"\n    ]\n}", nil},
		{"no indent", "{\n\"b\": 1\n}", "{\n\"b\": 1,\n\"a\": [\n\"x\"\n]\n}", nil},
		{"minified", `{"b":1}`, `{"b":1,"a":["x"]}`, nil},
		{"one line", `{"b": 1}`, `{"b": 1, "a": ["x"]}`, nil},
		{"padded", `{ "b" : 1 }`, `{ "b" : 1, "a" : { "k" : 2 } }`, entries(member("a", "k", "2"))},
		{"inline list", "{\n  \"a\": [\"u\",\"v\"]\n}", "{\n  \"a\": [\"u\",\"v\",\"x\"]\n}", nil},
		{"inline list, first", `{"a": [ "u" ]}`, `{"a": [ "x", "u" ]}`, first},
		{"first", "{\n \"a\": [\n  1\n ]\n}", "{\n \"a\": [\n  \"x\",\n  1\n ]\n}", first},
		{"comma first", "{ \"b\": 1\n, \"c\": 2\n}", "{ \"b\": 1\n, \"c\": 2, \"a\": [\"x\"]\n}", nil},
		{"trailing spaces", "{\n \"a\": [\n  1  \n ]\n}", "{\n \"a\": [\n  1,  \n  \"x\"\n ]\n}", nil},
		{"empty list", "{\n  \"a\": []\n}", "{\n  \"a\": [\n    \"x\"\n  ]\n}", nil},
		{"spaced list", `{"a": [ ]}`, `{"a": ["x"]}`, nil},
		{"null list", `{"a": null}`, `{"a": ["x"]}`, nil},
		{"null object", `{"a":null}`, `{"a":{"b":["x"]}}`, entries(item("a.b", `"x"`))},
		{"escaped key", `{"\u0061":["\/\ud83d\ude00\ud800"]}`, `{"\u0061":["\/\ud83d\ude00\ud800","x"]}`, nil},
		{"huge numbers", `{"a":[1e999,123456789012345678901234567890,-0.10]}`, `{"a":[1e999,123456789012345678901234567890,-0.10,"x"]}`, nil},
		{"invalid UTF-8", "{\"b\":\"\xff\"}", "{\"b\":\"\xff\",\"a\":[\"x\"]}", nil},
		{"comment in a string", `{"b":"//,]\"/*"}`, `{"b":"//,]\"/*","a":["x"]}`, nil},
		{"duplicates elsewhere", `{"b":1,"b":2}`, `{"b":1,"b":2,"a":["x"]}`, nil},
		{"nothing escaped", `{"a":[1]}`, `{"a":[1,"a && b <é> \"\\\n\u0001"]}`, entries(item("a", `"a \u0026\u0026 b \u003c\u00e9> \"\\\n\u0001"`))},
		{"handler", "{}", "{\n  \"hooks\": {\n    \"Stop\": [\n      {\n        \"hooks\": [\n          {\n            \"command\": \"harness\"\n          }\n        ]\n      }\n    ]\n  }\n}", entries(handler("Stop", "harness"))},
		{"others' handlers", `{"hooks":{"Stop":[7,{},{"hooks":[{"type":"prompt"}]}]}}`, `{"hooks":{"Stop":[7,{},{"hooks":[{"type":"prompt"}]},{"hooks":[{"command":"harness"}]}]}}`, entries(handler("Stop", "harness"))},
		{"shorthand", `{"permission":"\u0061llow"}`, `{"permission":{"*":"allow","bash":{"rm *":"deny"}}}`, entries(member("permission.bash", "rm *", `"deny"`))},
		{"inner shorthand", "{\n  \"permission\": {\n    \"bash\": \"ask\"\n  }\n}", "{\n  \"permission\": {\n    \"bash\": {\n      \"*\": \"ask\",\n      \"rm *\": \"deny\"\n    }\n  }\n}", entries(member("permission.bash", "rm *", `"deny"`))},
		{"shorthand holds the key", `{"permission":"ask"}`, `{"permission":"ask"}`, entries(member("permission", "*", `"allow"`))},
		{"places", `{"a":["u","deny","v","deny","w"]}`, `{"a":[1,2,"u",3,4,"deny","v","deny",5,6,"w",7,8]}`, entries(
			item("a", "7"), at(stamp.AfterDenies, item("a", "5")), at(stamp.BeforeDenies, item("a", "3")), at(stamp.First, item("a", "1")),
			item("a", "8"), at(stamp.AfterDenies, item("a", "6")), at(stamp.BeforeDenies, item("a", "4")), at(stamp.First, item("a", "2")))},
		{"places without denies", `{"a":["u"]}`, `{"a":[1,2,"u",3,4]}`, entries(
			at(stamp.BeforeDenies, item("a", "3")), at(stamp.BeforeDenies, item("a", "4")),
			at(stamp.AfterDenies, item("a", "1")), at(stamp.AfterDenies, item("a", "2")))},
		{"members before denies", `{"a":{"u":"ask","v":"deny"}}`, `{"a":{"u":"ask","k":"allow","v":"deny"}}`, entries(at(stamp.BeforeDenies, member("a", "k", `"allow"`)))},
	}
	t.Run("JSON", func(t *testing.T) { testLayouts(t, edit.JSON, item("a", `"x"`), cases) })
	t.Run("JSONC", func(t *testing.T) { testLayouts(t, edit.JSONC, item("a", `"x"`), cases) })
}

func TestJSONCLayout(t *testing.T) {
	testLayouts(t, edit.JSONC, member("", "k", "1"), []layoutCase{
		{"comment alone", "// c\n", "// c\n{\n  \"k\": 1\n}\n", nil},
		{"comment alone, unterminated", "// {", "// {\n{\n  \"k\": 1\n}", nil},
		{"last comment unterminated", `{"b":1} // c`, `{"b":1,"k":1} // c`, nil},
		{"comment after the last", "{\n  \"b\": 1 // c\n}", "{\n  \"b\": 1, // c\n  \"k\": 1\n}", nil},
		{"comment below the last", "{\n  \"b\": 1\n  // c\n}", "{\n  \"b\": 1,\n  \"k\": 1\n  // c\n}", nil},
		{"long comment", "{\n  \"b\": 1 /* c\n  d */\n}", "{\n  \"b\": 1, /* c\n  d */\n  \"k\": 1\n}", nil},
		{"comment stays with the first", "{ // c\n  // d\n  \"b\": 1\n}", "{ // c\n  \"k\": 1,\n  // d\n  \"b\": 1\n}", entries(at(stamp.First, member("", "k", "1")))},
		{"only a line comment inside", "{\n  // c\n}", "{\n  \"k\": 1\n  // c\n}", nil},
		{"only a block comment inside", "{ /* c */ }", `{"k": 1 /* c */ }`, nil},
		{"trailing commas", "{\n  \"b\": 1,\n}", "{\n  \"b\": 1,\n  \"a\": [\n    2,\n    3,\n  ],\n}", entries(item("a", "2"), item("a", "3"))},
		{"trailing comma on one line", `{"b": 1, }`, `{"b": 1, "k": 1, }`, nil},
		{"comment before a comma", "{\n  \"b\": 1 /* , */ ,\n}", "{\n  \"b\": 1 /* , */ ,\n  \"k\": 1,\n}", nil},
	})
}

func TestYAMLLayout(t *testing.T) {
	rule := entries(at(stamp.First, item("bash.patterns", `{"match":"git add -A*","approval":"deny"}`)))
	testLayouts(t, edit.YAML, item("a", `"x"`), []layoutCase{
		{"empty", "", "bash:\n  patterns:\n    - match: git add -A*\n      approval: deny\n", rule},
		{"comments alone", "# c\n\n", "# c\n\na:\n  - x\n", nil},
		{"comment unterminated", "# c", "# c\na:\n  - x", nil},
		{"marker alone", "---\n", "---\na:\n  - x\n", nil},
		{"markers alone", "---\n...\n", "---\na:\n  - x\n...\n", nil},
		{"markers", "%YAML 1.1\n---\nb: 1\n...\n", "%YAML 1.1\n---\nb: 1\na:\n  - x\n...\n", nil},
		{"no final newline", "b: 1\nc: 2", "b: 1\nc: 2\na:\n  - x", nil},
		{"indented root", "  b: 1\n", "  b: 1\n  a:\n    - x\n", nil},
		{"four spaces", "b:\n    c: 1\n", "b:\n    c: 1\na:\n    - x\n", nil},
		{"unindented list", "a:\n- u\nb: 1\n", "a:\n- u\n- x\nb: 1\n", nil},
		{"unindented elsewhere", "b:\n- u\n", "b:\n- u\na:\n- x\n", nil},
		{"wide dashes", "bash:\n  patterns:\n  -   match: u\n", "bash:\n  patterns:\n  -   match: git add -A*\n      approval: deny\n  -   match: u\n", rule},
		{"comment stays with the first", "bash:\n  patterns: # c\n    # d\n    - u\n", "bash:\n  patterns: # c\n    - match: git add -A*\n      approval: deny\n    # d\n    - u\n", rule},
		{"comments after", "b:\n  c: 1 # c\n  # d\n# e\n", "b:\n  c: 1 # c\n  # d\na:\n  - x\n# e\n", nil},
		{"first in the root", "# c\nb: 1\n", "# c\nk: 1\nb: 1\n", entries(at(stamp.First, member("", "k", "1")))},
		{"omitted value", "a:\nb: 1\n", "a:\n  - x\nb: 1\n", nil},
		{"omitted value, comment", "a:  # c\n", "a:  # c\n  - x\n", nil},
		{"omitted mapping", "bash:", "bash:\n  patterns:\n    - match: git add -A*\n      approval: deny", rule},
		{"tilde", "a:   ~ # c\n", "a: # c\n  - x\n", nil},
		{"null on its own line", "a: # c\n  null\n", "a: # c\n  [x]\n", nil},
		{"empty list", "a: [ ]\n", "a:\n  - x\n", nil},
		{"shorthand with a comment", "permission: 'ask' # c\n", "permission: # c\n  \"*\": ask\n  k: 1\n", entries(member("permission", "k", "1"))},
		{"empty root", "{}\n", "{\n  a: [\n    x\n  ]\n}\n", nil},
		{"flow list", "a: [é, 'v'] # c\n", "a: [é, 'v', x] # c\n", nil},
		{"flow mapping", "bash: {patterns: [{match: u}]}\n", "bash: {patterns: [{match: git add -A*, approval: deny}, {match: u}]}\n", rule},
		{"flow over lines", "a: [\n  u, # c\n  ]\n", "a: [\n  u, # c\n  x,\n  ]\n", nil},
		{"omitted in flow", "{b: }", "{b: , a: [x]}", nil},
		{"JSON", "{\"a\":[\"u\"]}", "{\"a\":[\"u\",x]}", nil},
		{"minified JSON", `{"b":1}`, `{"b":1,a: [x]}`, nil},
		{"literal", "b: |\n  # text\n\n  # more\n\n", "b: |\n  # text\n\n  # more\na:\n  - x\n\n", nil},
		{"literal keeping blank lines", "b: |+\n  text\n\n", "b: |+\n  text\n\na:\n  - x\n", nil},
		{"literal without final newline", "b: |\n  text", "a:\n  - x\nb: |\n  text", nil},
		{"folded plain", "a:\n  - u\n    v\n", "a:\n  - u\n    v\n  - x\n", nil},
		{"folded quotes", "b: 'u''\n  # v'\nc: \"\\\"\n  # w\"\n", "b: 'u''\n  # v'\nc: \"\\\"\n  # w\"\na:\n  - x\n", nil},
		{"anchors elsewhere", "b: &b [1]\nc: *b\n", "b: &b [1]\nc: *b\na:\n  - x\n", nil},
		{"unused anchor and a tag", "a: &a !!seq\n  - u\n", "a: &a !!seq\n  - u\n  - x\n", nil},
		{"anchored empty list", "a: &a []\n", "a: &a\n  - x\n", nil},
		{"alias among the items", "b: &b u\na:\n  - *b\n", "b: &b u\na:\n  - *b\n  - x\n", nil},
		{"beside a merge key", "b: &b {c: 1}\na:\n  <<: *b\n", "b: &b {c: 1}\na:\n  <<: *b\n  k: 1\n", entries(member("a", "k", "1"))},
		{"inherited key is theirs", "b: &b {k: 2}\na:\n  <<: *b\n", "b: &b {k: 2}\na:\n  <<: *b\n", entries(member("a", "k", "1"))},
		{"quoting", "a:\n- u\n", "a:\n- u\n- \"no\"\n- \"1\"\n- \"*\"\n- \"a: b #c\"\n- \"é && <\\n\\u0085\"\n- \"<<\": []\n", entries(
			item("a", `"no"`), item("a", `"1"`), item("a", `"*"`), item("a", `"a: b #c"`), item("a", `"é && <\n\u0085"`), item("a", `{"<<":[]}`))},
	})
}

func TestLinesLayout(t *testing.T) {
	testLayouts(t, edit.Lines, item("", `"/x"`), []layoutCase{
		{"empty", "", "/x\n", nil},
		{"blank", "\n", "\n/x\n", nil},
		{"comments", "# c\n*.o\n", "# c\n*.o\n/x\n", nil},
		{"no final newline", "u\nv", "u\nv\n/x", nil},
		{"first", "u\n", "/x\nu\n", entries(at(stamp.First, item("", `"/x"`)))},
		{"theirs", "/x\n", "/x\n", nil},
		{"not UTF-8", "caf\xe9\n", "caf\xe9\n/x\n", nil},
	})
}
