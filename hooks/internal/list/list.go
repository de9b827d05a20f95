// Package list reads tables that are written as words in a constant string. A
// constant costs nothing when the program starts, where a map would be built
// before every tool call.
package list

import "strings"

// Has reports whether word is one of the words of a list.
func Has(list, word string) bool {
	if word == "" || len(word) > len(list) {
		return false
	}
	for at := 0; ; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			return false
		}
		at += i
		end := at + len(word)
		startsWord := at == 0 || list[at-1] <= ' '
		if startsWord && (end == len(list) || list[end] <= ' ') {
			return !strings.ContainsAny(word, " \t\n")
		}
	}
}

// Any reports whether test accepts one of the words of a list.
func Any(list string, test func(word string) bool) bool {
	start := 0
	for i := 0; i <= len(list); i++ {
		if i < len(list) && list[i] > ' ' {
			continue
		}
		if i > start && test(list[start:i]) {
			return true
		}
		start = i + 1
	}
	return false
}
