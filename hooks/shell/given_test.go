package shell_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hookharness/harness/hooks/shell"
)

func TestGiven(t *testing.T) {
	for line, want := range map[string]string{
		"a; z":                  "",
		"a && b && z":           "b=true a=true",
		"a || z":                "a=false",
		"a && b || z":           "",
		"a || b && z":           "",
		"! a && z":              "a=false",
		"a || exit; z":          "a=true",
		"set -e; a; z":          "a=true set=true",
		"if a; then b; z; fi":   "a=true",
		"if a; then b; fi; z":   "",
		"a | b && z":            "",
		"a & z":                 "",
		"[[ -f x ]] || sh -c z": "[[=false",
	} {
		all := shell.Analyze(line, shell.Env{Dir: "/w"}).Invocations
		var got []string
		for inv, succeeded := range all[len(all)-1].Given() {
			got = append(got, fmt.Sprint(inv.Program, "=", succeeded))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
