package shell

import (
	"slices"

	"github.com/hookharness/harness/hooks/internal/list"
)

// Op is what a command does to a file.
type Op string

// The operations on files.
const (
	Write  Op = "write"  // creates it, or replaces its content
	Append Op = "append" // creates it, or adds to it
	Edit   Op = "edit"   // changes it in place
	Touch  Op = "touch"  // creates it if it is missing, and keeps any content
	Delete Op = "delete" // removes it; of a link, the link
	Move   Op = "move"   // takes it away; a Write names where it goes
)

// Effect is one thing that a command does to one file.
type Effect struct {
	Op Op
	// Target is the file; resolve it with [Invocation.Path]. It may be unknown,
	// a glob, or a device such as /dev/null.
	Target Word
	// By is what does it: the program, or the operator of a redirection.
	By string
	// Redirected reports that a redirection does it.
	Redirected bool
	// Inline reports that a call in inline code does it.
	Inline bool
	// Recursive reports that what lies below Target is affected too.
	Recursive bool
	// Partial reports that only some of what lies below Target is affected,
	// as with find -name x -delete and rsync --delete.
	Partial bool
	// Sources holds what a Write copies, moves, links or downloads. If Target
	// is a directory, each lands in it under its base name.
	Sources []Word
	// Content is the text that a Write or an Append puts there, where the line
	// shows it, as with echo, printf, or a heredoc through cat or tee; else nil.
	Content *Word
}

// Effects lists the changes to files that the command line shows: first those
// of the redirections, then those of the program. It knows tee, the in-place
// modes of sed, perl, ruby and awk, cp, mv, install, ln, dd, truncate, touch,
// mkdir, rm, rmdir, unlink, rimraf, shred, find, rsync, curl, wget, sort and
// sponge, and [Code.Effects]. A dry run and a request for help have none. What
// git does is left to the caller.
func (inv *Invocation) Effects() []Effect {
	effects := inv.programEffects()
	for i := range effects {
		effects[i].By = inv.Program
	}
	effects = append(inv.redirectEffects(), effects...)
	return slices.DeleteFunc(effects, func(e Effect) bool { return e.Target.Is("") || e.Target.starts(pipeName) })
}

func (inv *Invocation) redirectEffects() (effects []Effect) {
	stdout := -1 // only the last redirection of standard output gets the text
	for _, r := range inv.Redirects {
		if r.FD == "1" || r.FD == "&" {
			stdout = -1
		}
		effect := Effect{Target: r.Target, By: r.Op, Redirected: true}
		switch r.Kind {
		case WriteFile:
			effect.Op = Write
		case AppendFile:
			effect.Op = Append
		case ReadWriteFile:
			effect.Op = Edit
		default:
			continue
		}
		if effect.Op != Edit && (r.FD == "1" || r.FD == "&") {
			stdout = len(effects)
		}
		effects = append(effects, effect)
	}
	if stdout >= 0 {
		effects[stdout].Content = inv.output()
	}
	return effects
}

func (inv *Invocation) programEffects() []Effect {
	if find, ok := inv.Find(); ok {
		effects := each(Effect{Op: Write}, find.outputs)
		if find.Deletes {
			effects = append(effects, each(Effect{Op: Delete, Recursive: true, Partial: find.Filtered}, find.Roots)...)
		}
		return effects
	}
	if LanguageOf(inv.Program) != "" {
		effects := inv.inPlaceEdits()
		if code, ok := inv.Code(); ok {
			effects = append(effects, code.Effects(inv.home())...)
		}
		return effects
	}
	for _, tool := range fileTools {
		if !list.Has(tool.names, inv.Program) {
			continue
		}
		opts := Syntax{Short: tool.short, Long: tool.long, Prefixes: true}.Parse(inv.Args)
		// Tools that do not permute, as on macOS, read a late --help as a file.
		if len(inv.Args) > 0 && inv.Args[0].Is("--help", "--version") {
			return nil
		}
		return tool.effects(inv, opts)
	}
	return nil
}

// home returns the user's home, or "" if it is not known.
func (inv *Invocation) home() string {
	if inv.origin.env == nil {
		return ""
	}
	return inv.origin.env.Home
}

// each returns a copy of effect for each target.
func each(effect Effect, targets []Word) (effects []Effect) {
	effects = slices.Grow(effects, len(targets))
	for _, target := range targets {
		effect.Target = target
		effects = append(effects, effect)
	}
	return effects
}

func notStdout(words []Word) []Word {
	return slices.DeleteFunc(slices.Clone(words), func(w Word) bool { return w.Is("-") })
}
