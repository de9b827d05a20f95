package list

import (
	"slices"
	"strings"
	"testing"
)

func TestHasAndAnyAgreeWithFields(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 4; i++ {
		texts = append(texts, texts[i]+"a", texts[i]+"b", texts[i]+" ", texts[i]+"\n")
	}
	for _, words := range texts {
		for _, word := range texts {
			want := slices.Contains(strings.Fields(words), word)
			has, found := Has(words, word), Any(words, func(w string) bool { return w == word })
			if has != want || found != want {
				t.Fatalf("%q in %q: Has = %v, Any = %v, want %v", word, words, has, found, want)
			}
		}
	}
}
