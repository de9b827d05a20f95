package unified

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "150", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func file(text string) *Side { return &Side{Data: []byte(text), Mode: 0o644} }

func TestText(t *testing.T) {
	const head = "diff --git a/f b/f\n"
	for _, c := range []struct {
		before, after *Side
		want          string
	}{
		{nil, nil, ""},
		{file("a"), file("a"), ""},
		{file("a\x00"), file("b"), head + "Binary files a/f and b/f differ\n"},
		{&Side{Binary: true}, &Side{Binary: true}, head + "Binary files a/f and b/f differ\n"},
		{file(""), &Side{Mode: 0o600}, head + "old mode 100644\nnew mode 100600\n"},
		{file("1\n2\n3\n4\n5\n"), file("1\n2\n3\n4\n5"), head + "--- a/f\n+++ b/f\n@@ -2,4 +2,4 @@\n 2\n 3\n 4\n-5\n+5\n\\ No newline at end of file\n"},
	} {
		if got := Diff("f", c.before, c.after); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}

// applies checks that git turns one side into the other by our patch.
func applies(t rapid.TB, dir, name string, before, after *Side) {
	path, patch := filepath.Join(dir, name), Diff(name, before, after)
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if before != nil && before.Mode == fs.ModeSymlink {
		err = errors.Join(err, os.Symlink(string(before.Data), path))
	} else if before != nil {
		err = errors.Join(err, os.WriteFile(path, before.Data, before.Mode))
	}
	if err != nil {
		t.Fatal(err)
	}
	if patch != "" {
		cmd := exec.Command("git", "apply")
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(patch)
		cmd.Env = []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s\n%.2000s", err, out, patch)
		}
	}
	if diff := cmp.Diff(after, found(path), cmp.Transformer("text", func(b []byte) string { return string(b) })); diff != "" {
		t.Fatalf("%.2000s\n%.2000s", diff, patch)
	}
}

func found(path string) *Side {
	if target, err := os.Readlink(path); err == nil {
		return &Side{Data: []byte(target), Mode: fs.ModeSymlink}
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	data, _ := os.ReadFile(path)
	if info.Mode()&0o100 != 0 {
		return &Side{Data: data, Mode: 0o755}
	}
	return file(string(data))
}

func TestGitAppliesEveryDiff(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a\n", "b\n", "\n", "c", "d\r\n", "\xff\n", "é\n", "-- a/f\n", "\\ x\n", "1\n2\n3\n4\n5\n6\n7\n"})
	names := rapid.SampledFrom([]string{"f", "d/a b", "é", "q\" \\", "t\t\n"})
	rapid.Check(t, func(rt *rapid.T) {
		pieces := rapid.SliceOfN(piece, 0, 40).Draw(rt, "text")
		side := func() *Side {
			switch kind := rapid.IntRange(0, 9).Draw(rt, "kind"); kind {
			case 9:
				return nil
			case 8:
				return &Side{Data: []byte("target"), Mode: fs.ModeSymlink}
			default:
				s := &Side{Mode: []fs.FileMode{0o644, 0o755}[kind%2]}
				for _, p := range pieces {
					s.Data = append(s.Data, rapid.OneOf(rapid.Just(p), rapid.Just(p), rapid.Just(""), piece).Draw(rt, "piece")...)
				}
				return s
			}
		}
		applies(rt, t.TempDir(), names.Draw(rt, "name"), side(), side())
	})
}

func TestGitAppliesLongDiffs(t *testing.T) {
	for _, lines := range []int{2000, maxLines} {
		var before, after strings.Builder
		for i := range lines {
			fmt.Fprintln(&before, i, false)
			fmt.Fprintln(&after, i, i%(7+i/500) == 0)
		}
		applies(t, t.TempDir(), "f", file(before.String()), file(after.String()))
	}
}
