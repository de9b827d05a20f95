package stamp

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func put(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestDigestFollowsItsDefinition(t *testing.T) {
	files := []File{{"a/b", 0o644, "11"}, {"a.b", 0o755, "22"}, {"Z", 0o4600, "33"}}
	if got, want := Digest(files), Sum([]byte("4600 33 Z\x000755 22 a.b\x000644 11 a/b\x00")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if files[0].Path != "a/b" {
		t.Error("Digest sorted its argument")
	}
	if got := Sum([]byte("abc")); got != "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" {
		t.Errorf("Sum is not SHA-256: %s", got)
	}
}

func TestModes(t *testing.T) {
	for mode, text := range map[fs.FileMode]string{
		0o644: "0644", fs.ModeSetuid | 0o755: "4755", fs.ModeSetgid | 0o700: "2700", fs.ModeSticky | fs.ModeDir: "1000",
	} {
		var back Mode
		if m := ModeOf(mode); m.String() != text || back.UnmarshalText([]byte(text)) != nil || back != m || m.Perm() != mode.Perm() {
			t.Errorf("%v is %s and reads back as %s, want %s", mode, m, back, text)
		}
	}
	for _, text := range []string{"", "644", "00644", "0648", "+644"} {
		if new(Mode).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestClassify(t *testing.T) {
	// A letter is a content, a capital the same made executable, and ? no regular file.
	files := map[byte]*File{'-': nil, '?': {}, 'A': {Mode: 0o755, SHA256: "a"}}
	for _, c := range "abc" {
		files[byte(c)] = &File{Mode: 0o644, SHA256: string(c)}
	}
	for want, cases := range map[State]string{ // wanted, stamped, found
		Current: "--- aaa a-a bab", Outdated: "a-- -a- -aa baa Aaa", Missing: "aa- ba-", WrongMode: "aaA a-A",
		Edited: "aab", Conflict: "bac -ab", Foreign: "a-b aa? a-?",
	} {
		for c := range strings.FieldsSeq(cases) {
			got := Classify(files[c[0]], files[c[1]], files[c[2]])
			if got != want || got.Theirs() != (want == Edited || want == Conflict || want == Foreign) {
				t.Errorf("%s is %s (theirs: %t), want %s", c, got, got.Theirs(), want)
			}
		}
		if Worse(Current, want) != want || Worse(Unreadable, want) != Unreadable {
			t.Errorf("%s is not between current and unreadable", want)
		}
	}
}

func sealed(t *testing.T, s *Stamp) string {
	t.Helper()
	s.Seal()
	data, err := s.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAStampReadsBack(t *testing.T) {
	root := t.TempDir()
	if s, err := Read(root); s != nil || err != nil {
		t.Fatalf("a root with no stamp gave %v, %v", s, err)
	}
	want := &Stamp{Files: []File{{"b", 0o755, "1"}, {"a&b", 0o644, "2"}}, Dirs: []string{"y", "x", "y"}}
	text := sealed(t, want)
	put(t, root, Name, text)
	got, err := Read(root)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	if !strings.Contains(text, `"mode": "0755"`) || !strings.Contains(text, "a&b") || got.Files[1].Path != "b" || len(got.Dirs) != 2 {
		t.Errorf("the stamp is not in its canonical form:\n%s", text)
	}
}

func TestABadStampIsRefused(t *testing.T) {
	good := sealed(t, &Stamp{Files: []File{{"a", 0o644, "1"}}})
	for _, c := range [][2]string{
		{"", "unexpected end"},
		{"null", "format number is missing"},
		{`{"format": 2, "files": 7}`, "newer harness"},
		{strings.Replace(good, "0644", "0755", 1), "digest"},
		{sealed(t, &Stamp{Files: []File{{Path: "../x"}}}), `"../x"`},
		{sealed(t, &Stamp{Files: []File{{Path: Name}}}), "not a valid path"},
		{sealed(t, &Stamp{Dirs: []string{"."}}), `"."`},
		{sealed(t, &Stamp{Links: []string{"/x"}}), `"/x"`},
		{sealed(t, &Stamp{Settings: []Settings{{Path: "a/../../x"}}}), "not a valid path"},
	} {
		root := t.TempDir()
		path := put(t, root, Name, c[0])
		s, err := Read(root)
		if s != nil || err == nil || !strings.Contains(err.Error(), c[1]) || !strings.Contains(err.Error(), path) ||
			errors.Is(err, ErrNewer) != (c[1] == "newer harness") {
			t.Errorf("%s: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestStageCopyRefusesAChangedFile(t *testing.T) {
	dir := t.TempDir()
	from := put(t, t.TempDir(), "from", strings.Repeat("x", 100_000))
	sum, err := SumFile(from)
	if err != nil || StageCopy(dir+"/to", from, sum, 0o600) != nil {
		t.Fatal("an unchanged file was refused", err)
	}
	put(t, filepath.Dir(from), "from", "new")
	err = StageCopy(dir+"/to", from, sum, 0o600)
	if left, _ := os.ReadDir(dir); !errors.Is(err, ErrChanged) || len(left) > 0 {
		t.Errorf("got %v, leaving %v", err, left)
	}
}
