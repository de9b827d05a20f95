package hooks

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestPlainMatchersAgreeWithRegexp(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "b", "ab", ".*", "|", "^", "$", "(", ")", "(?:", ".", "*"})
	rapid.Check(t, func(t *rapid.T) {
		for range 200 {
			matcher := strings.Join(rapid.SliceOfN(pieces, 1, 7).Draw(t, "matcher"), "")
			subject := rapid.StringOfN(rapid.RuneFrom([]rune("abc")), 0, 4, -1).Draw(t, "subject")
			hit, plain := matchesPlainParts(matcher, subject)
			if want, _ := regexp.MatchString(matcher, subject); plain && hit != want {
				t.Fatalf("%q on %q: got %v", matcher, subject, hit)
			}
		}
	})
}

func TestUsualMatchersAreNotCompiled(t *testing.T) {
	for _, matcher := range []string{".*", "^Bash$", "^(Edit|Write)$", "Write|mcp__.*__save.*", "mcp__(a|b)__.*"} {
		if _, plain := matchesPlainParts(matcher, "Read"); !plain {
			t.Errorf("%q is compiled", matcher)
		}
	}
}
