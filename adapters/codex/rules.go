package codex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/rules"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
)

const (
	rulesFile   = "rules/harness.rules"
	rulesHeader = "# Written by harness. Put your own rules in another file of this folder.\n"
)

// renderRules returns the file with a proposal's permission rules, if there are any, and notes on the
// rules that are changed or left out.
func renderRules(proposal []stamp.Entry) ([]frontend.File, []string) {
	proposed, notes := rules.Split(proposal, title)
	var lines []string
	var allows, inexpressible, narrowed, widened []rules.Proposed
	for _, rule := range proposed {
		words, isNarrower, isWider := prefixOf(rule)
		switch {
		case rule.Decision == hooks.Allow:
			allows = append(allows, rule)
		case len(words) == 0:
			inexpressible = append(inexpressible, rule)
		default:
			lines = append(lines, prefixRule(rule, words))
			if isNarrower {
				narrowed = append(narrowed, rule)
			}
			if isWider {
				widened = append(widened, rule)
			}
		}
	}
	notes = slices.Concat(notes, changeNote(inexpressible, narrowed, widened),
		rules.AllLeftOut(allows, "in Codex an allow rule would also run the command outside the sandbox"))
	if len(lines) == 0 {
		return nil, notes
	}
	data := []byte(rulesHeader + strings.Join(lines, ""))
	return []frontend.File{{Path: rulesFile, Mode: 0o644, Data: data, IsSettings: true}}, notes
}

// changeNote returns one note for the rules that are left out, and those that match fewer or more commands in Codex.
func changeNote(leftOut, narrowed, widened []rules.Proposed) []string {
	var changes []string
	if len(leftOut) > 0 {
		changes = append(changes, "leaves out "+rules.List(leftOut))
	}
	if len(narrowed) > 0 {
		changes = append(changes, "drops the * from "+rules.List(narrowed))
	}
	if len(widened) > 0 {
		changes = append(changes, "lets any arguments follow "+rules.List(widened))
	}
	if len(changes) == 0 {
		return nil
	}
	return []string{"Codex rules match only the first words of a command, so harness " + strings.Join(changes, "; ")}
}

// prefixOf returns the words with which a rule's commands start, or none if they are not plain words.
// Those words match fewer commands than the rule does if its last word ends in a wildcard, as in "-A*",
// and more if it has no wildcard.
func prefixOf(rule rules.Proposed) (words []string, isNarrower, isWider bool) {
	glob, isWholeWords, ok := rule.Command()
	text, endsInWildcard := strings.CutSuffix(glob, "*")
	isSpecial := func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune("*\"'`$;&|<>()", r) }
	if !ok || strings.ContainsFunc(text, isSpecial) {
		return nil, false, false
	}
	return strings.Fields(text), endsInWildcard && !isWholeWords, !endsInWildcard
}

// prefixRule writes one line of Starlark, which quotes printable text as Go does.
func prefixRule(rule rules.Proposed, words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.Quote(word)
	}
	decision := "forbidden"
	if rule.Decision == hooks.Ask {
		decision = "prompt"
	}
	return fmt.Sprintf("prefix_rule(pattern=[%s], decision=%q, justification=%q)\n",
		strings.Join(quoted, ", "), decision, "harness installed the "+rule.Noun()+" "+rule.Text)
}
