package tomlfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"
)

// The library is the judge: a file that it reads must never be left to its slow search.
func TestALargeFileIsReadAsTheLibraryWould(t *testing.T) {
	lines := rapid.SampledFrom([]string{
		"[a]", "[a.b]", "[a.b.c]", "[[a]]", "[[a.b]]", "[b]", "a = 1", "b = 'x'", "b.c = 0x1f", "a.b = true", "c = 1e3",
		"a.b.c = 1979-05-27T07:32:00Z", "b = {c = 1, d.e = [1, {f = 2}]}", "a = []", "c = {a = 1, a = 2}", "c = 1__0",
		"b = [{}]", `"c" = "\u00e9"`, "c = 07:32:00", "# note", "=",
	})
	rapid.Check(t, func(t *rapid.T) {
		data := []byte(strings.Join(rapid.SliceOfN(lines, 1, 5).Draw(t, "lines"), "\n"))
		want := map[string]any{}
		err := toml.Unmarshal(data, &want)
		got, ok := readLarge(data)
		if ok != (err == nil) || ok && fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
			t.Fatalf("%q gives %v, %v; the library gives %v, %v", data, got, ok, want, err)
		}
	})
}
