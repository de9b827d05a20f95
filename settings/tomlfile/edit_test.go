package tomlfile

import (
	"testing"

	"github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"
)

func TestEditsOfAnArrayKeepTheRest(t *testing.T) {
	const text = "\ufeffx = '''\n[[b]]\n'''\n[[ 'b' ]] # one\n  s = 'a' # why\n# next\n[[b]]\ns = \"\"\"\nb\"\"\"\nr = 'old' # pin\n[t]\nr = 1"
	for want, edit := range map[string]func(*Array) error{
		"\ufeffx = '''\n[[b]]\n'''\n# one\n  # why\n# next\n[[b]]\ns = \"\"\"\nb\"\"\"\nr = 'old' # pin\n[t]\nr = 1":                                func(a *Array) error { return a.Remove(0) },
		"\ufeffx = '''\n[[b]]\n'''\n[[ 'b' ]] # one\n  s = 'a' # why\n# next\n# pin\n[t]\nr = 1":                                                    func(a *Array) error { return a.Remove(1) },
		"\ufeffx = '''\n[[b]]\n'''\n[[ 'b' ]] # one\n  s = 'a' # why\n# next\n[[b]]\ns = \"\"\"\nb\"\"\"\nr = \"v\" # pin\n[t]\nr = 1":              func(a *Array) error { return a.Set(1, "r", "v") },
		"\ufeffx = '''\n[[b]]\n'''\n[[ 'b' ]] # one\n  s = 'a' # why\n  r = \"v\"\n# next\n[[b]]\ns = \"\"\"\nb\"\"\"\nr = 'old' # pin\n[t]\nr = 1": func(a *Array) error { return a.Set(0, "r", "v") },
	} {
		a := Array{Name: "b", Data: []byte(text)}
		if err := edit(&a); err != nil || string(a.Data) != want {
			t.Errorf("got %q, %v\nwant %q", a.Data, err, want)
		}
	}
	if a := (Array{Name: "b", Data: []byte("b = [{s = 'a'}]")}); a.Append("s", "c") == nil {
		t.Errorf("an inline list became %q", a.Data)
	}
}

func TestAppendingAnyTextAndRemovingItGivesTheFileBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{"", "# c\n", "a = 1\r\n[t]\r\n", "[[b]]\ns = 'x'\n"}).Draw(t, "text")
		value := rapid.StringN(1, -1, -1).Draw(t, "value")
		a := Array{Name: "b", Data: []byte(text)}
		var doc struct{ B []struct{ S string } }
		if a.Append("s", value, "r", "") != nil || toml.Unmarshal(a.Data, &doc) != nil || doc.B[len(doc.B)-1].S != value {
			t.Fatalf("appended: %q", a.Data)
		}
		if a.Remove(len(doc.B)-1) != nil || string(a.Data) != text {
			t.Fatalf("removed: %q", a.Data)
		}
	})
}
