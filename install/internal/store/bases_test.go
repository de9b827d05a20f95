package store

import (
	"testing"

	"github.com/hookharness/harness/stamp"
)

func TestOnlyNeededBasesStay(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	texts := []string{"installed", "edited", "a long text that no stamp names any more"}
	var files []stamp.File
	for _, text := range texts {
		files = append(files, stamp.File{Path: text, SHA256: stamp.Sum([]byte(text))})
	}
	for range 2 {
		if err := s.KeepBases(files, func(f stamp.File) ([]byte, bool) { return []byte(f.Path), true }); err != nil {
			t.Fatal(err)
		}
	}
	if archives := s.list(baseDir); len(archives) != 1 {
		t.Fatalf("the same contents made the archives %q", archives)
	}
	after := &stamp.Stamp{Files: files[:1], Edits: []stamp.Edit{{Base: files[1].SHA256}}}
	if err := s.collectBases([]*Record{{After: after}}); err != nil {
		t.Fatal(err)
	}
	bases := s.OpenBases()
	defer bases.Close()
	for i, f := range files {
		if _, stays := bases.Read(f.SHA256); stays != (i < 2) {
			t.Errorf("%q stays: %v", f.Path, stays)
		}
	}
}
