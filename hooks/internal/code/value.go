package code

import (
	"strings"

	"github.com/hookharness/harness/hooks/internal/quote"
)

// Marks stand in the text of a value for the parts that are not literal.
const (
	unknown   = "\x00"
	temporary = "\x01" // a path made by tempfile or the like
	decoded   = "\x02" // text that was decoded or fetched
	home      = "\x03"
	notKnown  = unknown + temporary + decoded
)

// maxText bounds a value that is built from others.
const maxText = 16 << 10

// value is what is known of an expression.
type value struct {
	text string
	// ref is the dotted name of a module or function.
	ref string
	// variable names the environment variable whose value this is.
	variable string
	// items and named hold the parts of a list, an object or a call's arguments.
	items []value
	named map[string]value
	// oneOf marks a loop variable, which is each of items in turn.
	oneOf bool
}

func computed() value { return value{text: unknown} }

// derived returns the result of an unknown operation on values. A result that comes
// from a temporary path or from decoded text is still marked as such.
func derived(from ...value) value {
	for i, v := range from {
		if i == 0 && strings.HasPrefix(v.text, temporary) {
			return value{text: temporary}
		}
		if strings.Contains(v.text[:min(len(v.text), 256)], decoded) {
			return value{text: decoded}
		}
	}
	return computed()
}

func concat(texts ...string) value {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	if size > maxText {
		return computed()
	}
	return value{text: strings.Join(texts, "")}
}

// joinPath joins as os.path.join does if restarts is set, else as Node does.
func joinPath(restarts bool, parts ...value) value {
	var joined value
	for _, part := range parts {
		if joined.text == "" || restarts && strings.IndexAny(part.text, "/"+home+temporary) == 0 {
			joined = value{text: part.text}
		} else {
			joined = concat(strings.TrimSuffix(joined.text, "/"), "/", strings.TrimPrefix(part.text, "/"))
		}
	}
	return joined
}

// fill replaces each slot of a format, such as %s or {}, with a value.
func fill(format, slot string, values []value) value {
	var texts []string
	for i, part := range strings.Split(format, slot) {
		if i > len(values) {
			texts = append(texts, unknown)
		} else if i > 0 {
			texts = append(texts, values[i-1].text)
		}
		texts = append(texts, part)
	}
	if len(texts) < 2*len(values)+1 || len(values) == 0 { // slots of some other form
		texts = append(texts, unknown)
	}
	return concat(texts...)
}

// arg returns an argument by position, or else by one of its names.
func (v value) arg(i int, names ...string) (value, bool) {
	if i < len(v.items) {
		return v.items[i], true
	}
	for _, name := range names {
		if arg, ok := v.named[name]; ok {
			return arg, true
		}
	}
	return computed(), false
}

// commandLine spells a list of arguments as a shell line.
func commandLine(args []value) string {
	var words []string
	for _, arg := range args {
		if arg.items == nil || arg.oneOf {
			words = append(words, shellWord(arg.text))
			continue
		}
		for _, item := range arg.items {
			words = append(words, shellWord(item.text))
		}
	}
	return strings.Join(words, " ")
}

// shellWord quotes all of text but its marks.
func shellWord(text string) string {
	var word strings.Builder
	for {
		i := strings.IndexAny(text, notKnown+home)
		switch {
		case i < 0 && text == "" && word.Len() > 0:
			return word.String()
		case i < 0:
			return word.String() + quote.Word(text)
		case i > 0:
			word.WriteString(quote.Word(text[:i]))
		}
		word.WriteByte(text[i])
		text = text[i+1:]
	}
}

// spell replaces the marks in text.
func spell(op Op, text string) string {
	if !strings.ContainsAny(text, notKnown+home) {
		return text
	}
	tilde := "~"
	if op == Runs {
		tilde = "${HOME}"
	}
	marks := strings.NewReplacer(unknown, Computed, decoded, Computed, temporary, "$(mktemp -d)", home, tilde)
	return marks.Replace(text)
}
