//go:build packages && linux

package tests

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// inDist runs a shell line in the folder that packages/run has filled.
func inDist(t *testing.T, line string, args ...string) string {
	t.Helper()
	cmd := exec.Command("sh", append([]string{"-ec", line, "sh"}, args...)...)
	if cmd.Dir = os.Getenv("HARNESS_TEST_DIST"); cmd.Dir == "" {
		t.Fatal("run this through tests/packages/run")
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

func wantAll(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

func TestPackagesAreComplete(t *testing.T) {
	wantAll(t, "the checksums", inDist(t, "sha256sum -c checksums.txt"),
		"linux_amd64.tar.gz: OK", "linux_arm64.tar.gz: OK", "darwin_amd64.tar.gz: OK", "darwin_arm64.tar.gz: OK",
		"amd64.deb: OK", "arm64.deb: OK", "x86_64.rpm: OK", "aarch64.rpm: OK")
	wantAll(t, "the archive", inDist(t, "tar -tf harness_1.0.0_darwin_arm64.tar.gz"),
		"LICENSE", "completions/harness.zsh", "man/harness-bundle-add.1.gz", "docs/guardrail.md")
	wantAll(t, "the .deb", inDist(t, "dpkg-deb -c harness_1.0.0_amd64.deb"),
		"/usr/share/man/man1/harness-install.1.gz", "/usr/share/bash-completion/completions/harness", "/_harness", "/harness.fish")
	for _, arch := range []string{"amd64", "arm64"} {
		dir := t.TempDir()
		inDist(t, `tar -xf "harness_1.0.0_linux_$1.tar.gz" -C "$2"`, arch, dir)
		program, err := elf.Open(filepath.Join(dir, "harness"))
		if err != nil {
			t.Fatal(err)
		}
		if program.Section(".interp") != nil {
			t.Errorf("the %s binary is not static", arch)
		}
		program.Close()
	}
}

func TestPackageInstallsUpgradesAndLeaves(t *testing.T) {
	for name, source := range map[string]struct{ unpack, program string }{
		"deb":        {`dpkg-deb -x "harness_1.0.0_$1.deb" "$2"`, "usr/bin/harness"},
		"archive":    {`tar -xf "harness_1.0.0_linux_$1.tar.gz" -C "$2"`, "harness"},
		"go install": {`cp go/harness "$2"`, "harness"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			inDist(t, source.unpack, runtime.GOARCH, dir)
			w := newWorld(t).using(filepath.Join(dir, source.program))
			before := w.tree()

			if got := w.must("--version"); got != "1.0.0\n" {
				t.Errorf("--version = %q", got)
			}
			w.must("install", "--apply", "--frontend", "claude,omp,opencode")
			wantAll(t, "doctor", w.must("doctor"), "Protected.")
			wantAll(t, "test", w.must("test"), " 0 wrong")

			inDist(t, `cp "$1" "$2.new"; mv "$2.new" "$2"`, nextRelease(), w.program)
			installed := w.using(w.path(claudeBinary))
			wantAll(t, "the warning", installed.must("session-start"), "outdated", w.program+" install --apply")
			wantAll(t, "the diff", w.run("diff").stdout, "1.0.0", "1.1.0", "hooks/harness/bin/harness")
			w.must("install", "--apply")
			if warning := installed.must("session-start"); warning != "" {
				t.Errorf("after the upgrade: %s", warning)
			}

			w.must("uninstall", "--apply", "--purge")
			w.wantTree("after the uninstall", before)
		})
	}
}
