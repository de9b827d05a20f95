package permission

import "slices"

// Glob is an anchored pattern. Besides literal characters it holds Any and One.
type Glob []rune

// The wildcards lie outside Unicode, so that no text can spell them.
const (
	// Any matches any text.
	Any rune = -1
	// One matches one character.
	One rune = -2
)

// ParseGlob reads a pattern in which "*" is special and, with question set, "?" too.
func ParseGlob(pattern string, question bool) Glob {
	glob := Glob(pattern)
	for i, r := range glob {
		if r == '*' {
			glob[i] = Any
		} else if r == '?' && question {
			glob[i] = One
		}
	}
	return glob
}

// Overlaps reports whether some text matches both globs.
func (g Glob) Overlaps(h Glob) bool {
	return align(g, h, true, func(a, b rune) bool { return a == b || a == One || b == One })
}

// Covers reports whether g matches every text that h does. It may miss a case
// in which that holds, but never claims one in which it does not.
func (g Glob) Covers(h Glob) bool {
	return align(g, h, false, func(a, b rune) bool { return a == b || a == One && b != Any })
}

// align reports whether both globs can be read to their ends together. An Any
// of g absorbs items of h and, if mutual, the other way round too.
func align(g, h Glob, mutual bool, same func(a, b rune) bool) bool {
	if endsDiffer(g, h) {
		return false
	}
	// row[j] says whether the first i items of g align with the first j of h.
	row, next := make([]bool, len(h)+1), make([]bool, len(h)+1)
	row[0] = true
	for i := 0; ; i++ {
		gAny := i < len(g) && g[i] == Any
		for j := range row {
			if !row[j] {
				continue
			}
			switch hAny := mutual && j < len(h) && h[j] == Any; {
			case gAny || hAny:
				next[j] = true
				if j < len(h) {
					row[j+1] = true
				}
			case i < len(g) && j < len(h) && same(g[i], h[j]):
				next[j+1] = true
			}
		}
		if i == len(g) || !slices.Contains(next, true) {
			return i == len(g) && row[len(h)]
		}
		row, next = next, row
		clear(next)
	}
}

// endsDiffer tells most globs apart at once, by the literal text at their starts or their ends.
func endsDiffer(g, h Glob) bool {
	shorter := min(len(g), len(h))
	for i := 0; i < shorter && g[i] >= 0 && h[i] >= 0; i++ {
		if g[i] != h[i] {
			return true
		}
	}
	for i := 1; i <= shorter && g[len(g)-i] >= 0 && h[len(h)-i] >= 0; i++ {
		if g[len(g)-i] != h[len(h)-i] {
			return true
		}
	}
	return false
}
