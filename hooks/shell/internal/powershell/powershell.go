// Package powershell restates PowerShell as the POSIX shell text that runs the
// same programs and deletes the same files, so that one analysis serves both.
//
// It is no parser of the language. It finds the commands wherever they stand,
// also in blocks and subexpressions, and drops the expressions around them. So
// no text is a syntax error, and each branch counts as taken.
package powershell

import (
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

const (
	maxDepth = 50
	maxSize  = 1 << 20
	maxBuilt = 8 * maxSize

	// computed stands for a value that only PowerShell can work out.
	computed = `"$(...)"`

	// keywords start a statement that is no command, though its parentheses and blocks may hold some.
	keywords = `if elseif else foreach for while do until switch try catch finally trap function filter param
		begin process end class enum using break continue default`
)

// Translate returns POSIX shell text for a PowerShell command line. It reports
// false if the line is too large or too deeply nested to be read in full.
func Translate(text string) (posix string, complete bool) {
	return translate(text, 0)
}

func translate(text string, depth int) (posix string, complete bool) {
	if len(text) > maxSize || depth > maxDepth {
		return "", false
	}
	r := reader{rest: text, depth: depth}
	return r.statements(0), !r.cutShort
}

// statements translates up to the closing bracket, or to the end if that is 0.
func (r *reader) statements(closer byte) string {
	var out strings.Builder
	var pipeline []command
	for {
		c, end := r.command(closer)
		pipeline = append(pipeline, c)
		if end == "|" {
			continue
		}
		out.WriteString(r.pipeline(pipeline))
		pipeline = nil
		switch end {
		case "":
			return out.String()
		case "&&", "||":
			out.WriteString(" " + end + " ")
		default:
			out.WriteString("\n")
		}
	}
}

// pipeline always gives a command, so that an operator may follow.
func (r *reader) pipeline(commands []command) string {
	variable := cutAssignment(&commands[0])
	var stages []string
	var piped *items
	for _, c := range commands {
		if r.built > maxBuilt {
			return r.giveUp()
		}
		stages = append(stages, r.spend(r.stage(c, piped))+c.redirects)
		piped = passedOn(c, piped)
	}
	r.yielded = piped
	text := strings.Join(stages, " | ")
	switch {
	case variable == "":
		return text
	case len(commands) == 1 && commands[0].isValue():
		return variable + "=" + commands[0].words[0].posix
	case piped != nil:
		return "{ " + text + "\n" + variable + "=(" + piped.words() + ")\n}"
	}
	return variable + `="$( ` + text + "\n" + `)"`
}

// cutAssignment takes "$name =" off a command and returns the variable, if it has a plain name.
func cutAssignment(c *command) (variable string) {
	for i, w := range c.words {
		if w.kind == assignment && i > 0 {
			variable = c.words[i-1].variable
			c.words = c.words[i+1:]
			if w.text != "=" {
				c.words = append(c.words, word{kind: expression, posix: computed})
			}
			return variable
		}
	}
	return ""
}

// stage translates one command of a pipeline, with the commands in its blocks.
func (r *reader) stage(c command, piped *items) string {
	if len(c.words) > 1 && c.words[0].isBare("return throw exit") {
		c.words = c.words[1:]
	}
	var lines []string
	callsValue := c.called && len(c.words) > 0 && c.words[0].kind != block
	isCommand := c.name() != "" || callsValue
	if isCommand {
		lines = append(lines, r.call(c, piped))
	}
	if c.isValue() {
		return "echo " + c.words[0].posix
	}
	var blocks []string
	for _, w := range c.words {
		if w.kind == block {
			blocks = append(blocks, w.commands)
		} else if w.commands != "" && (!isCommand || isRestated(c)) {
			lines = append([]string{w.commands}, lines...)
		}
	}
	if len(blocks) > 0 {
		lines = append(lines, loop(c, piped, strings.Join(blocks, "\n")))
	}
	switch {
	case len(lines) == 0:
		return ":"
	case len(lines) == 1 && isCommand:
		return lines[0]
	}
	return "{ " + strings.Join(lines, "\n") + "\n}"
}

// loop gives the body of a ForEach-Object or a foreach the items that it runs over.
func loop(c command, piped *items, body string) string {
	variable := currentItem
	if len(c.words) > 1 && c.words[0].isBare("foreach") && c.words[1].loopVariable != "" {
		variable, piped = c.words[1].loopVariable, c.words[1].items
	}
	if piped == nil {
		return body
	}
	return "for " + variable + " in " + piped.words() + "; do " + body + "\ndone"
}

// command is what stands between two separators.
type command struct {
	words []word
	// called is set after the operators & and ., which run what the first word names.
	called bool
	// redirects is POSIX text that starts with a space, or "".
	redirects string
}

// name returns the command's name in lower case, without a folder or a module,
// or "" for a statement that is no command.
func (c command) name() string {
	if len(c.words) == 0 {
		return ""
	}
	first := c.words[0]
	isName := first.kind == bare && !first.isBare(keywords) && startsCommand(first.text)
	if !isName && (!c.called || !first.known) {
		return ""
	}
	name := strings.ToLower(first.text[strings.LastIndexAny(first.text, `/\`)+1:])
	for _, suffix := range []string{".exe", ".cmd"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// startsCommand tells a command from an expression such as [int]$x, -not $x or 1..3.
func startsCommand(text string) bool {
	isNumber := strings.Trim(text, "0123456789.") == ""
	return !isNumber && !strings.ContainsAny(text[:1], "[-+!")
}

// isValue reports whether the statement is a string or a variable alone.
func (c command) isValue() bool {
	if len(c.words) != 1 || c.called {
		return false
	}
	return c.words[0].kind == expression && c.words[0].commands == ""
}

func (w word) isBare(names string) bool {
	return w.kind == bare && list.Has(names, strings.ToLower(w.text))
}
