package safefs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSameContentReadsToTheEndOfBoth(t *testing.T) {
	piece := strings.Repeat("x", 64<<10)
	texts := []string{"", "x", piece, piece + "a", piece + "b", piece + piece}
	a, b := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	for _, first := range texts {
		for _, second := range texts {
			if os.WriteFile(a, []byte(first), 0o644) != nil || os.WriteFile(b, []byte(second), 0o644) != nil {
				t.Fatal("cannot write")
			}
			if got := SameContent(a, b); got != (first == second) {
				t.Errorf("%d and %d bytes: got %v", len(first), len(second), got)
			}
		}
	}
	if SameContent(t.TempDir(), b) || SameContent(a, b+".missing") {
		t.Error("what cannot be read counts as the same")
	}
}
