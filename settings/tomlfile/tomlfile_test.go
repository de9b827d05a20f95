package tomlfile

import (
	"strings"
	"testing"
)

type item struct {
	Name  string `koanf:"name"`
	Count int    `koanf:"count" json:"count"`
	Items []item `koanf:"item"`
}

func TestPositions(t *testing.T) {
	const text = `name = "é"
[[item]]
[[item]]
  count = 1
[[item.item]]
[[item.item]]
item = [ # comment
  {name = "a"},
  {count = 2, "name" = "b"},
]
`
	f, err := Decode("f", []byte(text), new(item))
	if err != nil || f.Err() != nil {
		t.Fatal(err, f)
	}
	for want, key := range map[string]Key{
		"f:1:1":  {"count"},
		"f:2:3":  {"item", 0, "name"},
		"f:4:3":  {"item", 1, "count"},
		"f:6:8":  {"item", 1, "item", 1},
		"f:8:3":  {"item", 1, "item", 1, "item", 0},
		"f:9:15": {"item", 1, "item", 1, "item", 1, "name"},
	} {
		if got := f.Position(key); got != want {
			t.Errorf("%s is at %s, want %s", key, got, want)
		}
	}
}

func TestMisfitsAreLeftOutAndAllReported(t *testing.T) {
	got := item{Name: "default"}
	f, err := Decode("f", []byte("name = 1\ncount = 2\nCount = 3\n[[item]]\ncount = '4'\n"), &got)
	if err != nil {
		t.Fatal(err)
	}
	table := map[string]any{"count": 1.5}
	f.CheckTable(Key{"item", 0, "loose"}, table, new(item))
	want := strings.Join([]string{
		`f:3:1: unknown key "Count"; did you mean "count"?`,
		"f:5:1: item[0].count must be a whole number",
		"f:1:1: name must be a string in quotes",
		"f:4:3: item[0].loose.count must be a whole number",
	}, "\n")
	if err := f.Err(); err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
	if got.Name != "default" || got.Count != 2 || got.Items[0].Count != 0 || len(table) > 0 {
		t.Errorf("decoded %+v and kept %v", got, table)
	}
}
