package suggest

import (
	"strings"
	"testing"
)

func TestHint(t *testing.T) {
	for _, c := range [][3]string{
		{"hoks", "rules hooks", `did you mean "hooks"?`},
		{"STRICT", "standard strict", `did you mean "strict"?`},
		{"on-failure", "ask on_failure", `did you mean "on_failure"?`},
		{"allow", "pass ask deny", "choose from pass, ask, deny"},
		{strings.Repeat("x", 1<<20), "a b", "choose from a, b"},
		{"guardian-of-all", strings.Repeat("other ", 20) + "guardrail", `did you mean "guardrail"?`},
		{"no-blind", "guardrail no-blind-stage", `did you mean "no-blind-stage"?`},
		{"tes", "testing test", `did you mean "test"?`},
		{"ls", "log diff", "choose from log, diff"},
		{"x", "", "there are none"},
	} {
		if got := Hint(c[0], strings.Fields(c[1])); got != c[2] {
			t.Errorf("%.20s: got %s, want %s", c[0], got, c[2])
		}
	}
}
