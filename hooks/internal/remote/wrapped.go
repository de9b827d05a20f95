package remote

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

const (
	// topicVerbs come before words that are talked about, and not run.
	topicVerbs = `help man docs doc explain search grep find query which why info show list install uninstall remove
		create comment note commit lint check test ask say echo log logs`
	// textOptions are the words of the options whose value is a text for a reader.
	textOptions = "m message msg body title text description desc comment note notes reason prompt query grep pattern"
	// commonWords are names of known programs that are more often another program's subcommand.
	commonWords = "dep cap task migrate init console stack pod passwd shutdown reboot halt"
	// maxWrapped bounds the lines that are guessed for one command.
	maxWrapped = 8
)

// Wrapped guesses the shell lines that an unknown program runs: a command that
// its arguments end in, or that one of them holds.
func Wrapped(inv *shell.Invocation) (lines []string) {
	program := inv.Program
	if program == "" || isEveryday(program) || isKnown(program) {
		return nil
	}
	for i, w := range inv.Args {
		before := ""
		if i > 0 {
			before = inv.Args[i-1].Text
		}
		isText := strings.HasPrefix(before, "-") && anyListed(textOptions, nameWords(before))
		isAlone := i == len(inv.Args)-1 && !list.Has("-- -c --command", before)
		startsTopic := list.Has(topicVerbs, w.Text) && !strings.HasPrefix(before, "-")
		switch {
		case startsTopic, w.Is("--help"), len(lines) == maxWrapped:
			return lines
		case isText:
			// A message is not run.
		case strings.ContainsAny(w.Text, " \n"):
			if line := lineIn(w.Text); line != "" {
				lines = append(lines, withItems(line, inv.Args[i+1:], false))
			}
		case isKnown(path.Base(w.Text)) && !isAlone && !isSubcommand(inv.Args[i:], before):
			lines = append(lines, withItems("", inv.Args[i:], true))
			// In `nix-shell -p git --run LINE`, git is only a package.
			if !slices.ContainsFunc(inv.Args[i:], func(w shell.Word) bool { return w.Is("--run", "--command") }) {
				return lines
			}
		}
	}
	return lines
}

// isSubcommand tells the program's own word in `acme env --json` from the command env.
func isSubcommand(words []shell.Word, before string) bool {
	if strings.HasPrefix(before, "-") {
		return false
	}
	isOption := func(w shell.Word) bool { return strings.HasPrefix(w.Text, "-") }
	return words[0].Is("env") && slices.ContainsFunc(words, isOption) || list.Has(commonWords, words[0].Text)
}

// lineIn returns the shell line that an argument holds, or "".
func lineIn(text string) string {
	if _, script, ok := strings.Cut(text, `do shell script "`); ok { // AppleScript
		script, _, _ = strings.Cut(strings.ReplaceAll(script, `\"`, "\x00"), `"`)
		return strings.ReplaceAll(script, "\x00", `"`)
	}
	if name, value, ok := strings.Cut(text, "="); ok && list.Has("--command --cmd --run --exec --wrap", name) {
		text = value
	}
	for command := range strings.SplitSeq(strings.ReplaceAll(text, "&&", ";"), ";") {
		isAssignment := func(word string) bool { return strings.Contains(word, "=") }
		words := slices.DeleteFunc(strings.Fields(command), isAssignment)
		if len(words) > 0 && isKnown(path.Base(words[0])) {
			return text
		}
	}
	return ""
}

// withItems completes a line. With asCommand, words are the command itself. In
// both cases, what follows ":::" takes the place of "{}", as in GNU parallel.
func withItems(line string, words []shell.Word, asCommand bool) string {
	var items []shell.Word
	if at := slices.IndexFunc(words, func(w shell.Word) bool { return w.Is(":::") }); at >= 0 {
		words, items = words[:at], words[at+1:]
	}
	if asCommand {
		line = joinWords(words)
	}
	filled := joinWords(items)
	if len(items) == 0 {
		filled = `"${item:?}"`
	}
	line = strings.ReplaceAll(line, "'{}'", "{}")
	if strings.Contains(line, " {}") {
		return strings.ReplaceAll(line, " {}", " "+filled)
	}
	return strings.TrimSpace(line + " " + joinWords(items))
}

// joinWords writes words as a shell line, in which globs and unknown parts stay what they are.
func joinWords(words []shell.Word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = shell.Quote(w.Text)
		if w.Source != "" && (w.Glob || !w.Known) {
			texts[i] = w.Source
		}
	}
	return strings.Join(texts, " ")
}
