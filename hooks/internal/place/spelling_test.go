package place

import (
	"os"
	"testing"
)

func TestSpellingIsTheDisks(t *testing.T) {
	dir := t.TempDir() + "/"
	for _, name := range []string{"src", "NOTES"} {
		if err := os.Mkdir(dir+name, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	var r Resolver
	for written, want := range map[string]string{"SRC": "src", "Src": "src", "src": "src", "notes": "NOTES", "New": "New"} {
		if got := r.spelling(dir + written); got != dir+want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
	// Only a disk that ignores case has anything at SRC.
	want := "SRC"
	if _, err := os.Lstat(dir + "SRC"); err == nil {
		want = "src"
	}
	if got := r.Entry(dir + "SRC"); got != r.Target(dir)+"/"+want {
		t.Errorf("got %s, want %s", got, want)
	}
}
