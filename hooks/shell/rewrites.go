package shell

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// otherUseOfO lists common programs whose -o names no output.
const otherUseOfO = "unzip tar grep rg ls find ps mount ssh scp rsync"

// Rewrites returns the files that a converter probably replaces: those that it
// changes in place, or names as its output. It goes by habits that many programs
// share, and so is less sure than [Invocation.Effects].
func (inv *Invocation) Rewrites() []Word {
	program, args := inv.Program, inv.Args
	if list.Has("magick gm", program) && len(args) > 0 && args[0].Is("mogrify", "identify") {
		program, args = args[0].Text, args[1:]
	}
	hasPrefix := func(prefixes string) bool {
		return slices.ContainsFunc(args, func(w Word) bool {
			return list.Any(prefixes, func(prefix string) bool { return strings.HasPrefix(w.Text, prefix) })
		})
	}
	var outputs []Word
	for i, arg := range args {
		if output, ok := arg.CutPrefix("--output="); ok {
			outputs = append(outputs, output)
		} else if i > 0 && args[i-1].Is("-o", "--out", "--output") && !list.Has(otherUseOfO, program) {
			outputs = append(outputs, arg)
		}
	}
	replacesPNG := func() bool { return hasPrefix("-f --force") && hasPrefix("--ext=.png .png") }
	switch {
	case len(args) == 0 || len(outputs) > 0:
		return outputs
	case list.Has("convert magick gm", program), program == "ffmpeg" && hasPrefix("-y"):
		return args[len(args)-1:]
	case program == "tar" && len(args) > 1 && createsArchive(args[0].Text):
		return args[1:2]
	case program == "mogrify" && !hasPrefix("-path"):
		return keepingFormat(args)
	case program == "pngquant" && replacesPNG(),
		program == "sips" && hasPrefix("-Z -z -s -r -c -f --resample --rotate --crop"),
		program == "jpegoptim" && !hasPrefix("-d --dest -n --noaction"),
		hasPrefix("-overwrite_original --in-place --inplace --replace-input"):
		return Syntax{}.Parse(args).Operands
	}
	return nil
}

// createsArchive recognises tar's czf and similar option clusters.
func createsArchive(letters string) bool {
	return !strings.HasPrefix(letters, "--") && strings.Contains(letters, "c") && strings.HasSuffix(letters, "f")
}

// keepingFormat returns the files that mogrify replaces. With -format, it leaves a
// file of another format alone and writes a new one.
func keepingFormat(args []Word) []Word {
	at := slices.IndexFunc(args, func(w Word) bool { return w.Is("-format") })
	return slices.DeleteFunc(Syntax{}.Parse(slices.Clone(args)).Operands, func(w Word) bool {
		return at >= 0 && at+1 < len(args) && !strings.HasSuffix(w.Text, "."+args[at+1].Text)
	})
}
