package shell

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Syntax describes a program's options in the manner of getopt. Options that
// it does not list are still parsed, as taking no value, so most programs need
// only those that take one. The zero value is ready to use.
//
//	opts := shell.Syntax{Short: "t:", Long: "force target-directory:", Prefixes: true}.Parse(inv.Args)
//	if opts.Has("-f", "--force") { ... }
type Syntax struct {
	// Short lists letters. After one, ":" means that it takes a value, attached
	// or in the next word, and "::" that it takes one only if attached.
	Short string
	// Long lists names without dashes, separated by spaces. After one, ":"
	// means that it takes the next word, unless written as --name=value.
	Long string
	// Prefixes says that a unique prefix of a name in Long stands for it, as
	// with GNU tools and git, but not with programs built on cobra.
	Prefixes bool
	// InOrder says that the first operand ends the options, as it does for a
	// program with subcommands.
	InOrder bool
}

// Option is one parsed option. A cluster such as -rf gives one for each letter.
type Option struct {
	// Name has its dashes, and is spelled out: "-f", "--force".
	Name     string
	Value    Word
	HasValue bool
}

// Options is a parsed list of arguments.
type Options struct {
	List []Option
	// Operands holds all other words, among them those whose start is unknown
	// and which therefore might be options.
	Operands []Word
	// Dashes is the index in Operands of the first word after "--", or -1 if
	// there is no "--".
	Dashes int
}

// Parse sorts args into options and operands. It never fails.
func (s Syntax) Parse(args []Word) Options {
	opts := Options{Dashes: -1}
	var seen [utf8.RuneSelf]uint8
	for len(args) > 0 {
		arg := args[0]
		switch prefix := arg.Prefix(); {
		case arg.Is("--"):
			opts.Dashes = len(opts.Operands)
			return opts.withOperands(args[1:])
		case strings.HasPrefix(prefix, "--"):
			args = s.long(&opts, arg, args[1:])
		case len(prefix) > 1 && prefix[0] == '-':
			args = s.cluster(&opts, &seen, arg, args[1:])
		case s.InOrder:
			return opts.withOperands(args)
		default:
			opts.Operands, args = append(opts.Operands, arg), args[1:]
		}
	}
	return opts
}

func (o Options) withOperands(rest []Word) Options {
	if len(o.Operands) == 0 {
		o.Operands = slices.Clip(rest)
	} else {
		o.Operands = append(o.Operands, rest...)
	}
	return o
}

func (s Syntax) long(opts *Options, arg Word, rest []Word) []Word {
	written, _, attached := strings.Cut(arg.Prefix(), "=")
	name, takesValue := arg.Text[2:], false
	if attached || arg.Known {
		name, takesValue = s.longName(written[2:])
	}
	opt := Option{Name: "--" + name}
	if attached {
		opt.Value, opt.HasValue = arg.CutPrefix(written + "=")
	} else if takesValue && len(rest) > 0 {
		opt.Value, opt.HasValue, rest = rest[0], true, rest[1:]
	}
	opts.List = append(opts.List, opt)
	return rest
}

func (s Syntax) longName(written string) (name string, takesValue bool) {
	matches := 0
	for entry := range strings.FieldsSeq(s.Long) {
		full, colon := strings.CutSuffix(entry, ":")
		if full == written {
			return full, colon
		}
		if s.Prefixes && strings.HasPrefix(full, written) {
			name, takesValue = full, colon
			matches++
		}
	}
	if matches != 1 {
		return written, false
	}
	return name, takesValue
}

// maxRepeats is how often one letter without a value is listed, so that a
// megabyte of letters is not a million options.
const maxRepeats = 16

func (s Syntax) cluster(opts *Options, seen *[utf8.RuneSelf]uint8, arg Word, rest []Word) []Word {
	prefix := arg.Prefix()
	for i := 1; i < len(prefix); i++ {
		letter := prefix[i]
		if letter >= utf8.RuneSelf {
			continue
		}
		opt := Option{Name: "-" + prefix[i:i+1]}
		_, after, _ := strings.Cut(s.Short, prefix[i:i+1])
		if letter == ':' || !strings.HasPrefix(after, ":") {
			if seen[letter] < maxRepeats {
				seen[letter]++
				opts.List = append(opts.List, opt)
			}
			continue
		}
		if i+1 < len(arg.Text) {
			opt.Value, opt.HasValue = arg.CutPrefix(prefix[:i+1])
		} else if !strings.HasPrefix(after, "::") && len(rest) > 0 {
			opt.Value, opt.HasValue, rest = rest[0], true, rest[1:]
		}
		opts.List = append(opts.List, opt)
		break
	}
	return rest
}

// Has reports whether any of the named options is present.
func (o Options) Has(names ...string) bool {
	return slices.ContainsFunc(o.List, func(opt Option) bool { return slices.Contains(names, opt.Name) })
}

// Values returns the values of the named options, in order.
func (o Options) Values(names ...string) (values []Word) {
	for _, opt := range o.List {
		if opt.HasValue && slices.Contains(names, opt.Name) {
			values = append(values, opt.Value)
		}
	}
	return values
}

// Value returns the last value of the named options, which is the one that counts.
func (o Options) Value(names ...string) (Word, bool) {
	values := o.Values(names...)
	if len(values) == 0 {
		return Word{}, false
	}
	return values[len(values)-1], true
}
