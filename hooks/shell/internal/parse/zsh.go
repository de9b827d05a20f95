package parse

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxShortForms is the length of the longest text in which zsh's short forms are looked for.
const maxShortForms = 16 << 10

// shortForms turn the constructs of zsh that the parser lacks into ones that may
// run the same commands. They are compiled only for a text that has failed to parse.
var shortForms = []struct{ pattern, long string }{
	{`\}[ \t]*always\s*\{`, `}; {`},
	{`\}[ \t]*else\s*\{`, `} || {`},
	{`\}[ \t]*elif\b`, `} || if`},
	{`\b(?:if|while|until)\s+(\[\[[^\n]*?\]\]|\(\([^\n]*?\)\))[ \t]*\{`, `$1 && {`},
	{`\brepeat[ \t]+(\S+?)[ \t]*;?\s*(\{|do\b)`, `for _ in $1; $2`},
	{`\bfor[ \t]+(\w+)[ \t]+\(([^()\n]*)\)[ \t]*;?`, `for $1 in $2;`},
}

// longForms rewrites zsh's short forms, such as "for f in a b; echo $f".
func (p *Parser) longForms(text string) string {
	for _, form := range shortForms {
		text = regexp.MustCompile(form.pattern).ReplaceAllString(text, form.long)
	}
	// From the last loop to the first, so that a body has its long form already.
	headers := regexp.MustCompile(`\bfor[ \t]+\w+[ \t]+in\b[^;\n]*[;\n]\s*(do\b)?`).FindAllStringSubmatchIndex(text, -1)
	for i := len(headers) - 1; i >= 0; i-- {
		start, hasDo := headers[i][1], headers[i][2] >= 0
		if hasDo {
			continue
		}
		if body, _ := p.parse(text[start:], syntax.LangZsh); len(body) > 0 {
			end := start + int(body[0].End().Offset())
			text = text[:start] + "do " + text[start:end] + "\ndone\n" + text[end:]
		}
	}
	return text
}

// withoutClobberMarks blanks the "!" of zsh's ">! FILE", which the parser takes for the file's name.
func withoutClobberMarks(text string, stmts []*syntax.Stmt) string {
	if !strings.Contains(text, ">!") {
		return text
	}
	blanked := []byte(text)
	for _, stmt := range stmts {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if redirect, ok := node.(*syntax.Redirect); ok {
				at := int(redirect.Word.Pos().Offset())
				if at > 0 && at < len(text) && text[at-1:at+1] == ">!" {
					blanked[at] = ' '
				}
			}
			return true
		})
	}
	return string(blanked)
}
