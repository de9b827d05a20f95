// Package suggest helps with a mistyped name.
package suggest

import (
	"fmt"
	"slices"
	"strings"
)

// Hint returns the next step after an unknown name: the nearest known one if
// any is near, else the known ones.
func Hint(name string, known []string) string {
	const mostListed = 16
	if len(known) == 0 {
		return "there are none"
	}
	if nearest, near := Nearest(name, known); near || len(known) > mostListed {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "choose from " + strings.Join(known, ", ")
}

// Nearest returns the known name that is most like the given one, and whether it is near enough that
// the given name is probably a typo or an abbreviation of it.
func Nearest(name string, known []string) (nearest string, near bool) {
	const shortestPrefix, longest = 3, 100
	if len(known) == 0 {
		return "", false
	}
	name = name[:min(len(name), longest)]
	closer := func(a, b string) int { return distance(name, a) - distance(name, b) }
	nearest = slices.MinFunc(known, closer)
	longer := slices.DeleteFunc(slices.Clone(known), func(k string) bool { return !strings.HasPrefix(k, name) })
	if len(name) >= shortestPrefix && len(longer) > 0 && distance(name, nearest) > 1 {
		return slices.MinFunc(longer, closer), true
	}
	return nearest, distance(name, nearest) <= max(min(2, len(name)-1), len(name)/3)
}

// distance is the Levenshtein distance between two names, ignoring case.
func distance(a, b string) int {
	a, b = strings.ToLower(a), strings.ToLower(b)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
