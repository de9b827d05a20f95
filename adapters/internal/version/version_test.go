package version

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
)

// withProgram returns an environment whose PATH holds only the script "agent".
func withProgram(t *testing.T, script string) frontend.Env {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "agent"), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return frontend.Env{Home: dir, Cwd: dir, Getenv: func(name string) string { return map[string]string{"PATH": dir}[name] }}
}

var facts = frontend.Facts{Title: "Agent", Program: "agent", Tested: "2.10.5"}

func TestCheck(t *testing.T) {
	t.Setenv("SECRET", "1.0.0")
	for script, want := range map[string]string{
		"echo '2.10.5 (Agent)'":  "",
		"echo agent/10.0.0-beta": "",
		"echo $SECRET v2.11.0.":  "",
		"echo agent2 2.9.99":     "frontend-old",
		"echo dev":               "version-unknown",
		"echo 3.0.0; exit 1":     "version-unknown",
	} {
		got := ""
		for _, f := range Check(frontend.Site{Env: withProgram(t, script)}, facts) {
			got += f.Code
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestAProgramThatHangsIsGivenUpOn(t *testing.T) {
	if got := check(withProgram(t, "while :; do :; done"), facts, 20*time.Millisecond); len(got) != 1 || got[0].Code != "version-unknown" {
		t.Errorf("got %+v", got)
	}
}

func TestAProgramInTheWorkingDirectoryIsNotRun(t *testing.T) {
	env := withProgram(t, "echo 1.0.0")
	t.Chdir(env.Cwd)
	env.Getenv = func(string) string { return ":." }
	if got := Check(frontend.Site{Env: env}, facts); got != nil {
		t.Errorf("got %+v", got)
	}
}
