package secret

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
)

// assigned notes whether a variable now holds a value of the line's own.
func (line *Line) assigned(name string, value shell.Word) {
	if line.generated == nil {
		line.generated = map[string]bool{}
	}
	line.generated[name] = line.isGeneratedValue(value)
}

// isGeneratedValue reports whether a word consists only of literal text and random values.
func (line *Line) isGeneratedValue(value shell.Word) bool {
	isBorrowed := func(name string) bool { return name != "RANDOM" && !line.generated[name] }
	borrows := slices.ContainsFunc(value.Vars, isBorrowed)
	substitutions := strings.Count(value.Text, "$(") + strings.Count(value.Text, "`")/2
	isRandom := substitutions == 1 && generates(value.From)
	isGenerated := !borrows && (substitutions == 0 || isRandom)
	return value.Known || isGenerated
}

// isGenerated reports whether a word holds the line's own value of a variable. If
// the assignment may have been skipped, the text still names the variable.
func (line *Line) isGenerated(w shell.Word, name string) bool {
	return line.generated[name] && !strings.Contains(w.Text, "$"+name) && !strings.Contains(w.Text, "${"+name)
}

// generates reports whether a pipeline prints only random data, the time or literal text.
func generates(last *shell.Invocation) bool {
	if last == nil {
		return false
	}
	first := last
	for first.PipedFrom != nil {
		first = first.PipedFrom
	}
	for inv := last; inv != first; inv = inv.PipedFrom {
		if _, reads := readerOf(inv); !reads && !strings.HasSuffix(inv.Program, "sum") {
			return false // this stage may exchange the value for a real secret
		}
	}
	if run, ok := first.Interpreter(); ok && run.Code != nil {
		return mentions(run.Code.Text, "secrets.token_ uuid4 urandom randomBytes randomUUID SecureRandom random_bytes")
	}
	switch first.Program {
	case "uuidgen", "pwgen", "date", "mktemp":
		return true
	case "openssl":
		return has(first.Args, "rand", "genrsa", "genpkey")
	case "echo", "printf":
		return !slices.ContainsFunc(first.Args, func(w shell.Word) bool { return !w.Known && w.Text != "$RANDOM" })
	}
	return mentions(first.Source, "/dev/urandom /dev/random /random/uuid")
}

// wrote notes the new files that inv fills with what the line has made up.
func (line *Line) wrote(inv *shell.Invocation) {
	if _, runsCode := inv.Interpreter(); runsCode && len(line.generatedFiles) == 0 {
		return // reading its code would tell nothing
	}
	for _, effect := range inv.Effects() {
		if effect.Op == shell.Touch || effect.Op == shell.Delete {
			continue
		}
		file, known := fileKey(inv, effect.Target)
		if !line.writesGenerated(inv, effect) {
			if len(effect.Sources) > 0 { // the target may be the folder of any file
				line.generatedFiles, line.copied = nil, true
			}
			line.setGenerated(file, false)
			continue
		}
		_, noted := line.generatedFiles[file]
		if !noted && known && Classify(line.home, path.Join("/", file)) == File {
			_, exists := line.disk.Text(file)
			line.setGenerated(file, !exists && (effect.Op == shell.Write || !line.copied))
		}
	}
}

func (line *Line) setGenerated(file string, own bool) {
	if line.generatedFiles == nil {
		line.generatedFiles = map[string]bool{}
	}
	line.generatedFiles[file] = own
}

// writesGenerated reports whether a write holds only made-up text, or copies an example.
func (line *Line) writesGenerated(inv *shell.Invocation, effect shell.Effect) bool {
	switch {
	case effect.Content != nil:
		return line.isGeneratedValue(*effect.Content)
	case inv.Program == "cp" && len(effect.Sources) == 1:
		source := effect.Sources[0]
		return source.Known && mentions(path.Base(source.Text), "example sample template")
	}
	return effect.Redirected && generates(inv)
}

// fileKey names a file by its path, or as written if it lies in a folder from mktemp.
func fileKey(inv *shell.Invocation, w shell.Word) (string, bool) {
	if file, ok := inv.Path(w); ok {
		return file, true
	}
	return w.Text, inv.InTemp(w)
}
