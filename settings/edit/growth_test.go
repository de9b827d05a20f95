package edit_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/stamp"
)

// manyEntries returns items and members in turn, for the numbers from 0 to n in steps.
func manyEntries(format edit.Format, n, step int, value string) (entries []stamp.Entry) {
	for i := 0; i < n; i += step {
		item := stamp.Entry{Kind: stamp.Item, Value: json.RawMessage(fmt.Sprintf(`"rule %d"`, i))}
		if format == edit.Lines {
			entries = append(entries, item)
			continue
		}
		item.Path, item.Place = []string{"list"}, stamp.BeforeDenies
		entries = append(entries, item, stamp.Entry{
			Kind: stamp.Member, Path: []string{"map"}, Key: fmt.Sprint("k", i), Value: json.RawMessage(value),
		})
	}
	return entries
}

func TestWorkGrowsInLineWithEntries(t *testing.T) {
	for format, text := range []string{
		edit.JSON:  `{"list":["deny"],"map":{"u":"deny"}}`,
		edit.JSONC: "{\n  \"list\": [\n    \"deny\", // mine\n  ],\n}\n",
		edit.YAML:  "list:\n  - deny # mine\n",
		edit.Lines: "mine\n",
	} {
		f := file(edit.Format(format))
		allocated := func(n int) uint64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			all, reversed := manyEntries(f.Format, n, 1, "1"), manyEntries(f.Format, n, 1, "2")
			slices.Reverse(reversed)
			r := edit.Result{Data: []byte(text)}
			for _, want := range [][]stamp.Entry{
				manyEntries(f.Format, n, 2, "1"), all, all, manyEntries(f.Format, n, 1, "2"), reversed,
				manyEntries(f.Format, n, 3, "2"), nil,
			} {
				var err error
				if r, err = f.Merge(r.Data, want, edit.Union(r.Record, r.Record)); err != nil {
					t.Fatal(err)
				}
			}
			sameBytes(t, "uninstall", r.Data, []byte(text))
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if few, many := allocated(200), allocated(2000); many > 15*few {
			t.Errorf("in %q, 200 entries allocate %d bytes, and 2,000 allocate %d", text, few, many)
		}
	}
}
