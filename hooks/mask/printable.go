package mask

import (
	"strconv"
	"strings"
	"unicode"
)

// Printable escapes what would move the cursor, restyle a terminal or reorder
// text. Newlines stay.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}
