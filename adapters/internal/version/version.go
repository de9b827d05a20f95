// Package version finds a frontend's program and asks it for its version.
package version

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/mod/semver"

	"github.com/hookharness/harness/adapters/frontend"
)

// runTimeout is long enough for the cold start of a large JavaScript program.
const runTimeout = 10 * time.Second

// Check runs "PROGRAM --version", and reports a frontend that is older than the tested one or prints
// no version. A frontend that is not on PATH is not reported, because it may be part of an editor.
func Check(site frontend.Site, facts frontend.Facts) []frontend.Finding {
	return check(site.Env, facts, runTimeout)
}

func check(env frontend.Env, facts frontend.Facts, limit time.Duration) []frontend.Finding {
	program, ok := LookPath(env, facts.Program)
	if !ok {
		return nil
	}
	found, err := versionOf(env, program, facts.Signature, limit)
	tested := testedFor(found, facts)
	switch {
	case errors.Is(err, errOtherProgram):
		return nil
	case err != nil:
		return []frontend.Finding{{
			Code:    "version-unknown",
			Problem: fmt.Sprintf("cannot tell the version of %s: %s --version: %v", facts.Title, program, err),
			Fix:     fmt.Sprintf("repair %s, or install version %s or later", facts.Title, facts.Tested),
		}}
	case semver.Compare("v"+found, "v"+tested) < 0:
		return []frontend.Finding{{
			Code: "frontend-old",
			Problem: fmt.Sprintf("%s %s is older than the tested %s, and may treat hooks differently",
				facts.Title, found, tested),
			Fix: fmt.Sprintf("upgrade %s to %s or later", facts.Title, tested),
		}}
	}
	return nil
}

// testedFor returns the tested version with the same major version, or else the oldest.
func testedFor(found string, facts frontend.Facts) string {
	for _, tested := range facts.AlsoTested {
		if semver.Major("v"+tested) == semver.Major("v"+found) {
			return tested
		}
	}
	return facts.Tested
}

// Installed returns the path of the frontend's program on PATH, and its version. Each is "" if it is not known.
func Installed(env frontend.Env, facts frontend.Facts) (program, found string) {
	program, ok := LookPath(env, facts.Program)
	if !ok {
		return "", ""
	}
	found, err := versionOf(env, program, facts.Signature, runTimeout)
	if errors.Is(err, errOtherProgram) {
		return "", ""
	}
	return program, found // Check reports any other error
}

// LookPath finds a program on the PATH of env. It skips relative entries, which would let a repository
// supply the program.
func LookPath(env frontend.Env, name string) (string, bool) {
	for _, dir := range filepath.SplitList(env.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, true
		}
	}
	return "", false
}

// errOtherProgram says that a program has a frontend's name, but is something else.
var errOtherProgram = errors.New("it is another program of that name")

// versionCache maps a program's path to a function that returns its version. Starting a program may take seconds.
var versionCache sync.Map

// versionOf returns the version that a program gives. It runs each program once.
func versionOf(env frontend.Env, program, signature string, limit time.Duration) (string, error) {
	answer, _ := versionCache.LoadOrStore(program, sync.OnceValues(func() (string, error) {
		out, err := run(env, nil, limit, program, "--version")
		if err != nil {
			return "", err
		}
		if !strings.Contains(out, signature) {
			return "", errOtherProgram
		}
		return parse(out)
	}))
	return answer.(func() (string, error))()
}

// parse returns the first three numbers joined by dots, as in "omp/1.2.3".
func parse(text string) (string, error) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '.' && !unicode.IsDigit(r) }) {
		word = strings.Trim(word, ".")
		if strings.Count(word, ".") == 2 && semver.IsValid("v"+word) {
			return word, nil
		}
	}
	return "", errors.New("it printed no version number")
}
