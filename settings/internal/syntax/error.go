package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The limits past which a document is refused.
const (
	maxSize  = 8 << 20
	maxDepth = 200
)

const fixSyntax = "correct the syntax there"

// errorAt returns an error that reads "LINE:COLUMN: cause; next step".
// Columns count characters, as editors do.
func errorAt(s source, offset int, cause, next string) error {
	line := 1 + strings.Count(string(s[:offset]), "\n")
	column := 1 + utf8.RuneCount(s[s.lineStart(offset):offset])
	return fmt.Errorf("%d:%d: %s; %s, then run the command again", line, column, cause, next)
}

func tooDeep(s source, offset int) error {
	return errorAt(s, offset, fmt.Sprintf("values are nested more than %d levels deep", maxDepth), "flatten them")
}

// excerpt makes a parser's message, which may quote the file, short and safe to print.
func excerpt(message string) string {
	const limit = 120
	var b strings.Builder
	for _, r := range message {
		switch {
		case b.Len() > limit:
			return b.String() + "..."
		case strconv.IsPrint(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
