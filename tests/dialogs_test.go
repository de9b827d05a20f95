package tests

import (
	"os"
	"os/exec"
	"testing"
)

// The script only shows its commands to the extension.
func TestOhMyPiDialogsAndGrants(t *testing.T) {
	t.Parallel()
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("node is not on PATH")
	}
	w := newWorld(t)
	w.must("install", "--apply", "--frontend", "omp")
	script, err := os.ReadFile("../adapters/omp/testdata/dialogs.js")
	w.check(err)
	w.write("dialogs.js", string(script))
	w.write("package.json", `{"type": "module"}`)

	w.using(node).must("dialogs.js", w.path(".omp/agent/extensions/harness-guards.js"))
}
