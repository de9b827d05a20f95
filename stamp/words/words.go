// Package words puts counts and lists into English for messages.
package words

import (
	"strconv"
	"strings"
)

// Count returns a number with its noun, as in "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if noun == "policy" {
		return strconv.Itoa(n) + " policies"
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// List joins one or more things, as in "a, b and c".
func List(things []string) string {
	last := len(things) - 1
	if last == 0 {
		return things[0]
	}
	return strings.Join(things[:last], ", ") + " and " + things[last]
}
