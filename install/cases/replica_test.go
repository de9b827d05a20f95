package cases

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAReplicaForgetsEachChange(t *testing.T) {
	origin, r := t.TempDir(), &replica{dir: filepath.Join(t.TempDir(), "replica")}
	sh(t, origin, "mkdir -p d/e; echo 1 >a; echo 2 >b; echo 3 >d/e/c; touch -r a b; ln -s a link")
	want, err := entries(origin)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range []string{
		"true", "echo 9 >a", "mv b a", "rm a; cp -p b a", "chmod +x a", "rm a; mkdir a", "rm -r d; : >d", "rm -r d; ln -s . d",
		"ln -sf b link", "mkdir -p x/y; : >x/y/z; chmod 0 x/y", "chmod 500 d/e", "mv d/e e", "rm a b; mkfifo a", "true",
	} {
		if err := r.reset(origin, want); err != nil {
			t.Fatal(err)
		}
		sh(t, r.dir, change)
		if err := r.reset(origin, want); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(describe(t, origin), describe(t, r.dir)); diff != "" {
			t.Errorf("after %s:\n%s", change, diff)
		}
	}
}

func sh(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", script, err, out)
	}
}

func describe(t *testing.T, dir string) map[string]string {
	t.Helper()
	all, err := entries(dir)
	if err != nil {
		t.Fatal(err)
	}
	tree := map[string]string{}
	for _, e := range all {
		var data []byte
		if e.info.Mode().IsRegular() {
			data, _ = os.ReadFile(dir + e.rel)
		}
		target, _ := os.Readlink(dir + e.rel)
		tree[e.rel] = fmt.Sprint(e.info.Mode(), target, string(data))
	}
	return tree
}
