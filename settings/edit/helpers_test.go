package edit_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

// tester is what *testing.T and *rapid.T have in common.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func file(format edit.Format) edit.File {
	return edit.File{
		Name:      "f",
		Format:    format,
		Shorthand: func(path []string) bool { return path[0] == "permission" && len(path) <= 2 },
		IsDeny:    func(value json.RawMessage) bool { return bytes.Contains(value, []byte(`"deny"`)) },
		IsOurs:    func(command string) bool { return strings.HasPrefix(command, "harness") },
	}
}

func split(path string) []string {
	if path == "" {
		return nil
	}
	return strings.Split(path, ".")
}

func item(path, value string) stamp.Entry {
	return stamp.Entry{Kind: stamp.Item, Path: split(path), Value: json.RawMessage(value)}
}

func member(path, key, value string) stamp.Entry {
	return stamp.Entry{Kind: stamp.Member, Path: split(path), Key: key, Value: json.RawMessage(value)}
}

func handler(event, command string) stamp.Entry {
	return stamp.Entry{Kind: stamp.Handler, Path: []string{"hooks", event}, Value: json.RawMessage(`{"command":"` + command + `"}`)}
}

func at(place stamp.Place, e stamp.Entry) stamp.Entry {
	e.Place = place
	return e
}

func entries(e ...stamp.Entry) []stamp.Entry { return e }

// merge also checks what must hold of any merge: the input is not written to,
// and a second one, with the record as it comes back from disk, does nothing.
func merge(t tester, f edit.File, data []byte, want []stamp.Entry, had stamp.Settings) edit.Result {
	t.Helper()
	input := bytes.Clone(data)
	r, err := f.Merge(data, want, had)
	if err != nil {
		t.Fatalf("Merge(%q): %v", data, err)
	}
	if !bytes.Equal(input, data) {
		t.Fatalf("Merge changed its input %q to %q", input, data)
	}
	r.Record = throughDisk(t, r.Record)
	again, err := f.Merge(r.Data, want, r.Record)
	if err != nil {
		t.Fatalf("second Merge(%q): %v", r.Data, err)
	}
	sameBytes(t, "second merge", again.Data, r.Data)
	if !reflect.DeepEqual(throughDisk(t, again.Record), r.Record) {
		t.Fatalf("second merge changed the record\nfrom %+v\n  to %+v", r.Record, again.Record)
	}
	for _, c := range again.Changes {
		if c.Action != edit.Keep && c.Action != edit.Theirs && c.Action != edit.Yield {
			t.Fatalf("second merge of %q would %s %s", r.Data, c.Action, c.Entry.Value)
		}
	}
	return r
}

func throughDisk(t tester, record stamp.Settings) stamp.Settings {
	t.Helper()
	return decode[stamp.Settings](t, encode(t, record))
}

func encode(t tester, v any) []byte {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return data
}

func decode[T any](t tester, data []byte) (v T) {
	t.Helper()
	if err := json.Unmarshal(data, &v); err != nil {
		t.Fatalf("%v in %q", err, data)
	}
	return v
}

func sameBytes(t tester, step string, got, want []byte) {
	t.Helper()
	if !bytes.Equal(got, want) || (got == nil) != (want == nil) {
		t.Fatalf("%s:\n got %q (absent: %t)\nwant %q (absent: %t)", step, got, got == nil, want, want == nil)
	}
}

func actions(r edit.Result) string {
	var names []string
	for _, c := range r.Changes {
		names = append(names, string(c.Action))
	}
	return strings.Join(names, " ")
}
