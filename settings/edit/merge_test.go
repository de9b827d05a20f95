package edit_test

import (
	"testing"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

// absent stands for a file that does not exist.
const absent = "(absent)"

// step is one merge in the life of a file.
type step struct {
	// edited, if set, is what someone else has made of the file by now.
	edited         string
	want           []stamp.Entry
	after, actions string
}

func content(text string) []byte {
	if text == absent {
		return nil
	}
	return []byte(text)
}

func testStory(t *testing.T, name string, f edit.File, steps ...step) {
	t.Run(name, func(t *testing.T) {
		r := edit.Result{Record: stamp.Settings{Path: "p"}}
		for i, s := range steps {
			if s.edited != "" {
				r.Data = content(s.edited)
			}
			r = merge(t, f, r.Data, s.want, r.Record)
			sameBytes(t, "after "+s.actions, r.Data, content(s.after))
			if got := actions(r); got != s.actions {
				t.Fatalf("step %d: actions are %q, want %q", i, got, s.actions)
			}
			if rec := r.Record; rec.Path != "p" || s.want == nil && (rec.Created || rec.Entries != nil || rec.Containers != nil) {
				t.Fatalf("step %d: record is %+v", i, rec)
			}
		}
	})
}

func TestItems(t *testing.T) {
	f := file(edit.JSONC)
	one, two, three := item("p.a", "1"), item("p.a", "2"), item("p.a", "3")
	install := step{`{"u":0}`, entries(one), `{"u":0,"p":{"a":[1]}}`, "add"}
	testStory(t, "theirs survives", f,
		step{`{"p":{"a":[1.0]}}`, entries(one, two, two), `{"p":{"a":[1.0,2]}}`, "theirs add"},
		step{"", nil, `{"p":{"a":[1.0]}}`, "remove"})
	testStory(t, "repair", f, install,
		step{`{"u":0,"p":null}`, entries(one), `{"u":0,"p":{"a":[1]}}`, "restore"},
		step{"", nil, `{"u":0,"p":null}`, "remove"})
	testStory(t, "our container holds theirs", f, install,
		step{`{"u":0,"p":{"a":[1,9]}}`, nil, `{"u":0,"p":{"a":[9]}}`, "remove"})
	testStory(t, "our container holds their comment", f, install,
		step{`{"u":0,"p":{"a":[1],/* c */}}`, nil, `{"u":0,"p":{/* c */}}`, "remove"})
	testStory(t, "their copy of ours stays", f, install,
		step{`{"p":{"a":[1,9,1]}}`, nil, `{"p":{"a":[1,9]}}`, "remove"})
	testStory(t, "another type where ours was", f, install, step{`{"p":7}`, nil, `{"p":7}`, ""})
	testStory(t, "upgrades keep the wanted order", f, install,
		step{"", entries(one, three), `{"u":0,"p":{"a":[1,3]}}`, "keep add"},
		step{"", entries(one, two, three), `{"u":0,"p":{"a":[1,2,3]}}`, "keep add keep"},
		step{"", entries(three, two), `{"u":0,"p":{"a":[3,2]}}`, "keep update remove"},
		step{"", entries(item("q", "4")), `{"u":0,"q":[4]}`, "add remove remove"},
		step{"", nil, `{"u":0}`, "remove"})
	testStory(t, "their order is no drift", f,
		step{`{"u":0}`, entries(one, two), `{"u":0,"p":{"a":[1,2]}}`, "add add"},
		step{`{"p":{"a":[2,1]}}`, entries(one, two), `{"p":{"a":[2,1]}}`, "keep keep"})
	early := func(e stamp.Entry) stamp.Entry { return at(stamp.BeforeDenies, e) }
	testStory(t, "order yields to a deny", f,
		step{`{"u":0}`, entries(early(one)), `{"u":0,"p":{"a":[1]}}`, "add"},
		step{`{"p":{"a":["deny",1]}}`, entries(early(one), early(two)), `{"p":{"a":[2,"deny",1]}}`, "keep add"})
}

func TestMembers(t *testing.T) {
	f := file(edit.JSON)
	one, two := entries(member("", "k", "1")), entries(member("", "k", "2"))
	install := step{`{"u":0}`, one, `{"u":0,"k":1}`, "add"}
	testStory(t, "yield", f, step{`{"k":null}`, one, `{"k":null}`, "yield"}, step{"", nil, `{"k":null}`, ""})
	testStory(t, "theirs", f, step{`{"k":1}`, one, `{"k":1}`, "theirs"}, step{"", two, `{"k":1}`, "yield"})
	testStory(t, "update", f, install, step{"", two, `{"u":0,"k":2}`, "update"}, step{"", nil, `{"u":0}`, "remove"})
	testStory(t, "changed, then uninstalled", f, install, step{`{"k":5}`, nil, `{"k":5}`, "yield"})
	testStory(t, "changed, restored, given back", f, install,
		step{`{"k":[ 5 ]}`, one, `{"k":1}`, "restore"},
		step{"", two, `{"k":2}`, "update"},
		step{"", nil, `{"k":[ 5 ]}`, "remove"})
	testStory(t, "a new place moves it", f,
		step{`{"u":"deny"}`, entries(member("", "k", `"deny"`)), `{"u":"deny","k":"deny"}`, "add"},
		step{"", entries(at(stamp.BeforeDenies, member("", "k", `"ask"`))), `{"k":"ask","u":"deny"}`, "update"})
	testStory(t, "a member becomes a container and back", f, install,
		step{"", entries(item("k", "1")), `{"u":0,"k":[1]}`, "add remove"},
		step{"", one, `{"u":0,"k":1}`, "add remove"})
	testStory(t, "changed shorthand stays spelled out", f,
		step{`{"permission":"ask"}`, entries(member("permission", "k", "1")), `{"permission":{"*":"ask","k":1}}`, "add"},
		step{`{"permission":{"*":"deny","k":1}}`, nil, `{"permission":{"*":"deny"}}`, "remove"})
	testStory(t, "a YAML block is given back", file(edit.YAML),
		step{absent, one, "k: 1\n", "add"},
		step{"k: # c\n  - u\nv: 1\n", one, "k: 1\nv: 1\n", "restore"},
		step{"", nil, "k: # c\n  - u\nv: 1\n", "remove"})
}

func TestHandlers(t *testing.T) {
	const ours, theirs = `{"command":"harness"}`, `{"command":"mine"}`
	stop := func(groups string) string { return `{"u":0,"hooks":{"Stop":[` + groups + `]}}` }
	group := func(handlers string) string { return `{"hooks":[` + handlers + `]}` }
	f, want, installed := file(edit.JSON), entries(handler("Stop", "harness")), stop(group(ours))
	install := step{`{"u":0}`, want, installed, "add"}
	uninstall := step{"", nil, `{"u":0}`, "remove"}

	testStory(t, "adopted", f, step{installed, want, installed, "keep"}, uninstall)
	testStory(t, "removed without a record", f, step{installed, nil, `{"u":0}`, "remove"})
	testStory(t, "an older one is adopted", f, step{stop(group(`{"command":"harness old"}`)), want, installed, "update"})
	testStory(t, "copies go", f, step{stop(group(`{"command":"harness","async":true}`) + "," + group(ours+","+ours)), want, installed, "keep remove remove"})
	testStory(t, "unwanted event", f, step{`{"u":0,"hooks":{"Old":[` + group(ours) + `]}}`, want, installed, "add remove"}, uninstall)
	testStory(t, "new command", f, install,
		step{"", entries(handler("Stop", "harness 2")), stop(group(`{"command":"harness 2"}`)), "update"}, uninstall)
	testStory(t, "gone", f, install, step{`{"u":0}`, want, installed, "restore"})
	testStory(t, "made async", f, install, step{stop(group(`{"async":true,"command":"harness"}`)), want, installed, "restore"})
	testStory(t, "command edited", f, install, step{stop(group(`{"command":"harness || true"}`)), want, installed, "restore"})
	testStory(t, "moved behind a matcher", f, install,
		step{stop(`{"matcher":"Bash","hooks":[` + theirs + "," + ours + `]}`), want, stop(`{"matcher":"Bash","hooks":[` + theirs + `]},` + group(ours)), "restore"})
	testStory(t, "an empty matcher is none", f, install,
		step{stop(`{"matcher":"","hooks":[` + ours + `]}`), want, stop(`{"matcher":"","hooks":[` + ours + `]}`), "keep"}, uninstall)
	testStory(t, "shared group", f, install, step{stop(group(ours + "," + theirs)), nil, stop(group(theirs)), "remove"})

	f.IsOurs = nil
	testStory(t, "known by the record alone", f, install, uninstall)
	testStory(t, "theirs", f, step{installed, want, installed, "theirs"}, step{"", nil, installed, ""})
}

func TestCreatedFile(t *testing.T) {
	f := file(edit.JSONC)
	f.Seed = `{"$schema": "s"}`
	want := entries(member("", "k", "1"))
	install := step{absent, want, `{"$schema": "s", "k": 1}`, "add"}
	testStory(t, "nothing wanted", f, step{absent, nil, absent, ""})
	testStory(t, "removed", f, install, step{"", nil, absent, "remove"})
	testStory(t, "removed after a rewrite", f, install, step{"{\n\"k\":1,\"$schema\":\"s\"}", nil, absent, "remove"})
	testStory(t, "kept for their key", f, install, step{`{"k":1,"u":2}`, nil, `{"u":2}`, "remove"})
	testStory(t, "kept for their comment", f, install, step{`{"k":1} // c`, nil, `{} // c`, "remove"})
	testStory(t, "not ours to remove", f, step{f.Seed, want, install.after, "add"}, step{"", nil, f.Seed, "remove"})
	testStory(t, "deleted", f, install, step{absent, want, install.after, "restore"}, step{absent, nil, absent, ""})
	testStory(t, "lines", file(edit.Lines), step{absent, entries(item("", `"x"`)), "x\n", "add"}, step{"", nil, absent, "remove"})
}

func TestCommentsInOurEntriesStay(t *testing.T) {
	want := entries(item("a", `{"k":1}`))
	testStory(t, "JSONC", file(edit.JSONC),
		step{`{"a":[0]}`, want, `{"a":[0,{"k":1}]}`, "add"},
		step{"{\"a\":[\n  0,\n  {\"k\":1 // c\n  } // d\n]}", nil, "{\"a\":[\n  0\n  // c\n   // d\n]}", "remove"})
	testStory(t, "YAML", file(edit.YAML),
		step{"a:\n- 0\n", want, "a:\n- 0\n- k: 1\n", "add"},
		step{"a:\n- 0\n- # c\n  k: 1 # d\n", nil, "a:\n- 0\n# c\n# d\n", "remove"})
}

func TestUnionKeepsBothStates(t *testing.T) {
	f := file(edit.JSON)
	oldWant, newWant := entries(member("a", "k", "1"), item("b", "1")), entries(member("a", "k", "2"), item("c", "1"))
	const original = `{"a":null}`
	before := merge(t, f, []byte(original), oldWant, stamp.Settings{})
	after := merge(t, f, before.Data, newWant, before.Record)
	union := edit.Union(before.Record, after.Record)
	for _, state := range [][]byte{before.Data, after.Data} {
		sameBytes(t, "upgrade", merge(t, f, state, newWant, union).Data, []byte(`{"a":{"k":2},"c":[1]}`))
		sameBytes(t, "downgrade", merge(t, f, state, oldWant, union).Data, []byte(`{"a":{"k":1},"b":[1]}`))
		sameBytes(t, "uninstall", merge(t, f, state, nil, union).Data, []byte(original))
	}
}

func TestDamagedRecord(t *testing.T) {
	for _, original := range []string{``, `{`, `7`, `"x"`, `[1]`, `null, "evil": 1`, `null}//`, "null\nevil: 1", `*x`} {
		for _, format := range []edit.Format{edit.JSONC, edit.YAML} {
			had := stamp.Settings{
				Created: true,
				Entries: entries(item("a", "1"), item("u", "{"), item("", "1"), member("u.v", "k", "1"), stamp.Entry{Kind: "?"}, handler("Stop", "")),
				Containers: []stamp.Container{
					{Original: &original}, {Path: split("a"), Original: &original}, {Path: split("e")}, {Path: split("u")},
				},
			}
			want := `{"a": [], "e": [], "u": [1]}`
			if format == edit.YAML && original == "" {
				want = `{"a":, "e": [], "u": [1]}` // a true record of a value that was left out
			}
			got := merge(t, file(format), []byte(`{"a": [1], "e": [], "u": [1]}`), nil, had)
			sameBytes(t, "original "+original, got.Data, []byte(want))
		}
	}
}

func BenchmarkNothingToDo(b *testing.B) {
	want := entries(handler("Stop", "harness"), handler("PreToolUse", "harness"))
	for i := range 30 {
		want = append(want, item("permissions.deny", string(encode(b, string(rune('A'+i))))))
	}
	for name, format := range map[string]edit.Format{"JSON": edit.JSON, "YAML": edit.YAML} {
		r := merge(b, file(format), nil, want, stamp.Settings{})
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := file(format).Merge(r.Data, want, r.Record); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
