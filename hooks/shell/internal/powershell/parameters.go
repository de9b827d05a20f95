package powershell

import (
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// The parameters of the cmdlets that are restated. An abbreviation stands for
// the first that it fits, and one that fits none is taken for a switch.
const (
	switches = "recurse force whatif confirm verbose debug append file directory passthru raw nonewline wait"
	valued   = `path literalpath lp pspath filepath filter include exclude destination value inputobject encoding depth
		erroraction ea errorvariable ev warningaction wa warningvariable wv informationaction infa progressaction
		outvariable ov outbuffer ob pipelinevariable pv credential stream attributes totalcount tail first last head
		childpath argumentlist args workingdirectory command`
)

// parameters holds a cmdlet's arguments by their full names, in lower case.
// Those without a name are under "".
type parameters map[string][]word

func bind(args []word) parameters {
	bound := parameters{}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		name, inline, isParameter := cutParameter(arg)
		takesValue := list.Has(valued, name) || strings.HasSuffix(arg.text, ":")
		switch {
		case arg.splatted: // it may hold any parameter, so take the worst
			bound[""], bound["recurse"] = append(bound[""], arg), append(bound["recurse"], arg)
		case !isParameter:
			bound[""] = append(bound[""], arg)
		case inline != nil:
			bound[name] = append(bound[name], *inline)
		case takesValue && !startsWithParameter(args):
			var values []word
			values, args = cutList(args)
			bound[name] = append(bound[name], values...)
		case !takesValue:
			bound[name] = append(bound[name], word{text: "true", known: true})
		}
	}
	return bound
}

// cutList takes one value off the arguments, which may be a list with commas.
func cutList(args []word) (values, rest []word) {
	for i, arg := range args {
		if !arg.continued {
			return args[:i+1], args[i+1:]
		}
	}
	return args, nil
}

// cutParameter reads -Name and -Name:value. PowerShell takes a typographic dash as well.
func cutParameter(arg word) (name string, inline *word, ok bool) {
	spelled := strings.TrimLeft(arg.text, "-–—")
	if arg.kind != bare || spelled == arg.text || spelled == "" {
		return "", nil, false
	}
	spelled, value, hasValue := strings.Cut(spelled, ":")
	if hasValue && (value != "" || !arg.known) {
		inline = inlineValue(arg, value)
	}
	return fullName(strings.ToLower(spelled)), inline, true
}

// inlineValue returns what follows the colon of -Name:value.
func inlineValue(arg word, text string) *word {
	b := builder{word: word{known: true}}
	prefix := strings.TrimSuffix(arg.text, text)
	switch {
	case arg.known:
		b.literal(text)
	case strings.HasPrefix(arg.pattern, prefix):
		b.expansion(arg.pattern[len(prefix):])
	default:
		b.expansion(computed)
	}
	return new(b.finish())
}

// startsWithParameter reports whether a value is missing, as after the -i of the program rm.
func startsWithParameter(args []word) bool {
	if len(args) == 0 {
		return false
	}
	_, _, ok := cutParameter(args[0])
	return ok
}

func fullName(abbreviation string) string {
	if abbreviation == "wi" {
		return "whatif"
	}
	for name := range strings.FieldsSeq(switches + " " + valued) {
		if strings.HasPrefix(name, abbreviation) {
			return name
		}
	}
	return abbreviation
}

// isOn reports whether a switch is given, and not as -Name:$false.
func (p parameters) isOn(name string) bool {
	values := p[name]
	return len(values) > 0 && values[0].text != "false"
}

// paths returns the paths that are given by name, or else in the first position, and the remaining positions.
func (p parameters) paths() (paths, rest []word) {
	for _, name := range []string{"path", "literalpath", "lp", "pspath", "filepath"} {
		paths = append(paths, p[name]...)
	}
	if len(paths) > 0 {
		return paths, p[""]
	}
	return cutList(p[""])
}

func joinPaths(words []word) string {
	paths := make([]string, len(words))
	for i, w := range words {
		paths[i] = w.path()
	}
	return strings.Join(paths, " ")
}

func joinValues(words []word) string {
	var out strings.Builder
	for _, w := range words {
		out.WriteString(w.posix)
		if w.continued && w.kind == bare {
			out.WriteByte(',') // a program gets a,b as one argument
		} else {
			out.WriteByte(' ')
		}
	}
	return strings.TrimSuffix(out.String(), " ")
}
