package edit_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"testing"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

func fuzzEntries() []stamp.Entry {
	return entries(
		item("a", `"ours 1"`), at(stamp.First, item("a", `{"ours":[2]}`)), at(stamp.BeforeDenies, member("b", "ours", "3")),
		member("permission.bash", "ours *", `"deny"`), handler("Stop", "ours"))
}

// fuzzRoundTrip holds that any bytes are either refused with a position, or
// come back from an install and an uninstall.
func fuzzRoundTrip(f *testing.F, format edit.Format, want []stamp.Entry, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	target := file(format)
	target.IsOurs = nil // a handler that it knew would rightly not come back
	located := regexp.MustCompile(`^f:[1-9]\d*:[1-9]\d*: .+; .+$`)
	f.Fuzz(func(t *testing.T, data []byte) {
		if read, err := target.Read(data); err == nil && !json.Valid(read) {
			t.Fatalf("Read(%q) = %q, which is not JSON", data, read)
		}
		if _, err := target.Merge(data, want, stamp.Settings{}); err != nil {
			if !located.MatchString(err.Error()) {
				t.Fatalf("error without a position or a next step: %q", err)
			}
			return
		}
		installed := merge(t, target, data, want, stamp.Settings{})
		t.Logf("installed: %q", installed.Data)
		sameBytes(t, "uninstall", merge(t, target, installed.Data, nil, installed.Record).Data, data)
	})
}

func FuzzJSON(f *testing.F) {
	fuzzRoundTrip(f, edit.JSON, fuzzEntries(), "", `{"a":[1],"b":{"u":"deny"},"permission":"ask"}`,
		"{\r\n\t\"a\": [ ],\r\n\t\"b\": null,\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{}]}]}\r\n}")
}

func FuzzJSONC(f *testing.F) {
	fuzzRoundTrip(f, edit.JSONC, fuzzEntries(), "// c", `{"a":[/**/],"b":{"u":"deny",},} //`,
		"{ // c\n \"a\": [\n  1 /* c */ , // d\n ],\n \"b\": {\n  // c\n }\n}")
}

func FuzzYAML(f *testing.F) {
	fuzzRoundTrip(f, edit.YAML, fuzzEntries(), "# c", "---\na:\n- 1 # c\n- k: 'v'\nb:\n  u: deny\n...\n", "{a: [1, ], b: {u: }}",
		"u: &u {k: 1}\nb:\n  <<: *u\n  v: |+\n    t\n\na: !!seq []\npermission: \"ask\"\n", "a: ~\r\nb:\r\nu: >\r\n  t")
}

func FuzzLines(f *testing.F) {
	fuzzRoundTrip(f, edit.Lines, entries(item("", `"x"`), at(stamp.First, item("", `"y"`))), "", "a\r\nb", "\n\n", "a\r")
}

// FuzzRecord holds that no record makes an uninstall break the file, or touch
// a value that the record does not name.
func FuzzRecord(f *testing.F) {
	const text = `{"a": null, "b": { }, "permission": "ask", "user": ["precious"]}`
	installed := merge(f, file(edit.JSON), []byte(text), fuzzEntries(), stamp.Settings{})
	f.Add(encode(f, installed.Record))
	f.Fuzz(func(t *testing.T, record []byte) {
		var had stamp.Settings
		if json.Unmarshal(record, &had) != nil || bytes.Contains(encode(t, had), []byte("precious")) {
			return
		}
		for _, format := range []edit.Format{edit.JSON, edit.JSONC, edit.YAML} {
			for _, want := range [][]stamp.Entry{nil, fuzzEntries()} {
				r, err := file(format).Merge(installed.Data, want, had)
				if err != nil {
					t.Fatal(err)
				}
				if read, err := file(format).Read(r.Data); err != nil || !bytes.Contains(read, []byte(`"user":["precious"]`)) {
					t.Fatalf("the file became %q: %v", r.Data, err)
				}
			}
		}
	})
}
