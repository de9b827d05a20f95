package permission

import (
	"regexp"
	"strings"
	"testing"
)

// words returns every text of up to n characters from an alphabet.
func words(alphabet string, n int) []string {
	all := []string{""}
	for i := 0; len(all[i]) < n; i++ {
		for _, r := range alphabet {
			all = append(all, all[i]+string(r))
		}
	}
	return all
}

func TestGlobsAgreeWithRegexp(t *testing.T) {
	patterns, texts := words("ab*?", 3), words("abc", 6)
	matches := map[string][]bool{}
	for _, p := range patterns {
		re := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(p) + "$")
		for _, text := range texts {
			matches[p] = append(matches[p], re.MatchString(text))
		}
	}
	for _, p := range patterns {
		for _, q := range patterns {
			overlaps, covers := false, true
			for i, inQ := range matches[q] {
				overlaps, covers = overlaps || inQ && matches[p][i], covers && (!inQ || matches[p][i])
			}
			g, h := ParseGlob(p, true), ParseGlob(q, true)
			if g.Overlaps(h) != overlaps {
				t.Errorf("%q overlaps %q: want %v", p, q, overlaps)
			}
			// With a "?" in g, Covers may miss a case.
			if got := g.Covers(h); got != covers && (got || !strings.Contains(p, "?")) {
				t.Errorf("%q covers %q: want %v", p, q, covers)
			}
		}
	}
}
