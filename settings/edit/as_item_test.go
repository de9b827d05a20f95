package edit_test

import (
	"reflect"
	"testing"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

func TestEntriesCountInEitherSpelling(t *testing.T) {
	f := file(edit.JSON)
	f.AsItem = func(e stamp.Entry) (stamp.Entry, bool) { return item("list", `"`+e.Key+`"`), true }
	a, b := member("permission.bash", "a", `"deny"`), member("permission.bash", "b", `"deny"`)
	installed := merge(t, f, []byte(`{"x":1}`), entries(a, b), stamp.Settings{})
	for _, c := range []struct{ name, converted, actions, removed string }{
		{"all", `{"x":1,"list":["a","b"]}`, "keep keep", `{"x":1}`},
		{"among the user's", `{"x":1,"list":["a","mine","b"]}`, "keep keep", `{"x":1,"list":["mine"]}`},
		{"half", `{"x":1,"permission":{"bash":{"a":"deny"}},"list":["b"]}`, "keep keep", `{"x":1,"list":[]}`},
		{"one lost", `{"x":1,"list":["a"]}`, "keep restore", `{"x":1}`},
		{"a copy", `{"permission":{"bash":{"a":"deny","b":"deny"}},"list":["b"]}`, "keep keep", `{"list":["b"]}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := merge(t, f, []byte(c.converted), entries(a, b), installed.Record)
			if actions(r) != c.actions || !reflect.DeepEqual(r.Record.Entries, installed.Record.Entries) {
				t.Errorf("got %q and the record %+v", actions(r), r.Record)
			}
			sameBytes(t, "uninstall", merge(t, f, r.Data, nil, r.Record).Data, []byte(c.removed))
			direct := merge(t, f, []byte(c.converted), nil, installed.Record)
			sameBytes(t, "uninstall with the first record", direct.Data, []byte(c.removed))
		})
	}

	const theirs = `{"list":["a"]}`
	r := merge(t, f, []byte(theirs), entries(a, b), stamp.Settings{})
	sameBytes(t, "install into a list", r.Data, []byte(`{"list":["a","b"]}`))
	sameBytes(t, "uninstall from a list", merge(t, f, r.Data, nil, r.Record).Data, []byte(theirs))
}
