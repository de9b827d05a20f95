package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxBraces bounds the braces of one word, as splitting them takes quadratic time.
const maxBraces = 256

// braces returns the words that brace expansion makes of one.
func (w *walker) braces(node *syntax.Word) [][]syntax.WordPart {
	count, size := 0, 0
	for _, part := range node.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			count += strings.Count(lit.Value, "{")
			size += 1 + strings.Count(lit.Value, ",") + strings.Count(lit.Value, "..")
		}
	}
	if count == 0 {
		return [][]syntax.WordPart{node.Parts}
	}
	if count > maxBraces {
		panic(abort("a word has too many braces"))
	}
	w.spend(pieceCost * count * size)
	word := *node // SplitBraces rewrites it, and a loop walks it again
	syntax.SplitBraces(&word)
	words := w.product(word.Parts)
	for i, parts := range words {
		words[i] = w.joinLiterals(parts)
	}
	return words
}

func (w *walker) product(parts []syntax.WordPart) [][]syntax.WordPart {
	words := [][]syntax.WordPart{nil}
	for _, part := range parts {
		choices := [][]syntax.WordPart{{part}}
		if brace, ok := part.(*syntax.BraceExp); ok {
			choices = w.choices(brace)
		}
		var longer [][]syntax.WordPart
		for _, word := range words {
			for _, choice := range choices {
				w.spend(48 + 16*(len(word)+len(choice)))
				longer = append(longer, slices.Concat(word, choice))
			}
		}
		words = longer
	}
	return words
}

func (w *walker) choices(brace *syntax.BraceExp) (choices [][]syntax.WordPart) {
	if brace.Sequence {
		return w.sequence(brace.Elems)
	}
	for _, elem := range brace.Elems {
		choices = append(choices, w.product(elem.Parts)...)
	}
	return choices
}

// sequence expands {1..9}, {01..10..2} and {a..f}.
func (w *walker) sequence(elems []*syntax.Word) (choices [][]syntax.WordPart) {
	first, last := elems[0].Lit(), elems[1].Lit()
	from, err := strconv.Atoi(first)
	to, _ := strconv.Atoi(last)
	format := "%d"
	if err != nil {
		from, to, format = int(first[0]), int(last[0]), "%c"
	} else if padded(first) || padded(last) {
		format = "%0" + strconv.Itoa(max(len(first), len(last))) + "d"
	}
	step := 1
	if len(elems) > 2 {
		step, _ = strconv.Atoi(elems[2].Lit())
		step = max(step, -step, 1)
	}
	count := (uint(max(from, to)) - uint(min(from, to))) / uint(step)
	w.spend(int(min(count, maxWork/pieceCost+1)) * pieceCost)
	if from > to {
		step = -step
	}
	for i := range int(count) + 1 {
		text := fmt.Sprintf(format, from+i*step)
		w.spend(len(text))
		choices = append(choices, []syntax.WordPart{&syntax.Lit{Value: text}})
	}
	return choices
}

func padded(number string) bool {
	number = strings.TrimPrefix(number, "-")
	return len(number) > 1 && number[0] == '0'
}

// joinLiterals lets a tilde see the slash after it, as in {~,.}/x.
func (w *walker) joinLiterals(parts []syntax.WordPart) (joined []syntax.WordPart) {
	var text strings.Builder
	flush := func() {
		if text.Len() > 0 {
			joined = append(joined, &syntax.Lit{Value: text.String()})
			text.Reset()
		}
	}
	for _, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok {
			w.spend(len(lit.Value))
			text.WriteString(lit.Value)
			continue
		}
		flush()
		joined = append(joined, part)
	}
	flush()
	return joined
}
