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
	const mostListed, longest = 16, 100
	name = name[:min(len(name), longest)]
	if len(known) == 0 {
		return "there are none"
	}
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(name, a) - distance(name, b) })
	if distance(name, nearest) <= max(2, len(name)/3) || len(known) > mostListed {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "choose from " + strings.Join(known, ", ")
}

// distance counts the edits between two names, case aside.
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
