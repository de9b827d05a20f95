package edit_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

func aliasBomb() string {
	text := "l0: &l0 [x, x]\n"
	for i := range 40 {
		text += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d]\n", i+1, i)
	}
	return text
}

func TestRefusedFiles(t *testing.T) {
	for _, c := range []struct {
		format     edit.Format
		text, want string
	}{
		{edit.JSON, "{\n  // c\n}", "f:2:3: a comment is not standard JSON, so the frontend would ignore this whole file; remove the comment"},
		{edit.JSON, `{"é": [1, ]}`, "f:1:9: a trailing comma is not standard JSON, so the frontend would ignore this whole file"},
		{edit.JSON, "{\n  \"b\": 1\n  \"c\": 2}", `f:3:3: invalid character '"' after object value`},
		{edit.JSON, `{"b": `, "f:1:7: parsing value: unexpected EOF"},
		{edit.JSON, "{\"b\": \"\x1b\n\"}", `f:1:7: invalid literal: "\x1b\n"`},
		{edit.JSON, `{} {}`, "f:1:4: invalid character '{' after top-level value"},
		{edit.JSONC, `{} /* c`, "f:1:4: parsing comment"},
		{edit.JSON, `{"a": {}, "a": {}}`, `f:1:11: the key "a" appears more than once`},
		{edit.JSON, `{"a": {"b": [], "\u0062": []}}`, `f:1:17: the key "b" appears more than once`},
		{edit.JSON, "\xff\xfe{\x00}\x00", "f:1:1: the file is encoded as UTF-16"},
		{edit.YAML, "\x00a\x00:", "f:1:1: the file is encoded as UTF-16"},
		{edit.JSON, `{"a": "allow"}`, `f:1:2: "a" is a string, not an object`},
		{edit.JSON, `{"a": {"b": {}}}`, `f:1:8: "a.b" is an object, not a list`},
		{edit.JSON, ` []`, "f:1:2: the top level is a list, not an object"},
		{edit.JSON, `null`, "f:1:1: the top level is null, not an object"},
		{edit.JSON, strings.Repeat(" ", 8<<20+1), "f:1:1: the file is larger than 8 MiB"},
		{edit.JSON, "{}" + strings.Repeat(" ", 8<<20-2), "f:1:1: the file would grow larger than 8 MiB"},
		{edit.JSONC, strings.Repeat("[", 4<<20), "f:1:201: values are nested more than 200 levels deep"},
		{edit.YAML, "a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "f:1:203: values are nested more than 200 levels deep"},
		{edit.YAML, strings.Repeat("[", 4<<20), "f:1:1: exceeded max depth"},
		{edit.YAML, strings.Repeat("- ", 2<<20), "f:1:1: exceeded max depth"},
		{edit.YAML, "u: 1\n\tv: 2\n", "f:2:1: a tab cannot indent YAML"},
		{edit.YAML, "u: 1\nv: \xff\n", "f:2:4: a control character or invalid UTF-8"},
		{edit.YAML, "u: 1\nv: *w\n", "f:2:4: unknown anchor 'w'"},
		{edit.YAML, "u: 1\n---\nv: 2\n", "f:2:1: a second YAML document starts here"},
		{edit.YAML, "- u\n", "f:1:1: the top level is a list"},
		{edit.YAML, "a: {}\na: {}\n", `f:2:1: the key "a" appears more than once`},
		{edit.YAML, "a: &a\n  b: []\nu: *a\n", "f:1:1: this value has to change, but it is shared with other places through a YAML anchor"},
		{edit.YAML, "u: &u {b: []}\na: *u\n", "f:2:4: this value has to change, but it comes from another place"},
		{edit.YAML, "u: &u {b: []}\na:\n  <<: *u\n", "f:3:3: this value has to change, but it comes from another place"},
		{edit.YAML, "u: &u [*u]\n", "f:1:8: this alias refers to a value that contains it"},
		{edit.YAML, "<<: 1\n", "f:1:1: a merge key needs a mapping"},
		{edit.YAML, "? u\n: 1\n", "f:1:1: this value has to change, but it is written in a form"},
		{edit.YAML, "a:\n  b:\n  - |\n    u", "f:2:3: this part cannot be edited without changing other values in the file"},
		{edit.YAML, aliasBomb(), "f:16:18: the aliases expand to too much data"},
	} {
		r, err := file(c.format).Merge([]byte(c.text), entries(item("a.b", "1")), stamp.Settings{})
		if err == nil || !strings.HasPrefix(err.Error(), c.want) || !reflect.DeepEqual(r, edit.Result{}) {
			t.Errorf("%.40q:\n got %v and %.40q\nwant %s", c.text, err, r.Data, c.want)
		}
	}
}

func TestRefusedEntries(t *testing.T) {
	for _, c := range []struct {
		format  edit.Format
		entries []stamp.Entry
		want    string
	}{
		{edit.JSON, entries(item("a", "{")), "its value is not JSON"},
		{edit.JSON, entries(item("", "1")), "it has no path"},
		{edit.JSON, entries(handler("Stop", "")), "it has no command"},
		{edit.JSON, entries(member("", "k", "1"), member("", "k", "2")), "cannot add both"},
		{edit.JSON, entries(item("k", "1"), member("", "k", "[]")), "cannot add both"},
		{edit.Lines, entries(item("", `"a\nb"`)), "it is not one line of text"},
	} {
		if _, err := file(c.format).Merge(nil, c.entries, stamp.Settings{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestRead(t *testing.T) {
	for _, c := range []struct {
		format     edit.Format
		text, want string
	}{
		{edit.JSON, "\ufeff \n", `{}`},
		{edit.JSONC, "{\"z\": 1e999, /* c */ \"a\": [\"<\\u00e9\",],} // c", `{"z":1e999,"a":["<é"]}`},
		{edit.YAML, "# c\n", `{}`},
		{edit.YAML, "z: [0x10, 1_000, +1.5, .inf, True, no, ~, 2001-02-03, '1']\n1: x", `{"z":[16,1000,1.5,".inf",true,"no",null,"2001-02-03","1"],"1":"x"}`},
		{edit.YAML, "a: &a {k: 1, l: 1}\nb: &b {l: 2, m: 2}\nc:\n  <<: [*a, *b]\n  k: 3\n", `{"a":{"k":1,"l":1},"b":{"l":2,"m":2},"c":{"l":1,"m":2,"k":3}}`},
		{edit.Lines, "a\r\n\nb", `["a","","b"]`},
	} {
		if got, err := file(c.format).Read([]byte(c.text)); err != nil || string(got) != c.want {
			t.Errorf("Read(%q) = %s, %v; want %s", c.text, got, err, c.want)
		}
	}
}
