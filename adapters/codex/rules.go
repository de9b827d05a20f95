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
	var lines, inexact []string
	var allows, others []rules.Proposed
	for _, rule := range proposed {
		words, isExact := prefixOf(rule)
		switch {
		case rule.Decision == hooks.Allow:
			allows = append(allows, rule)
		case len(words) == 0:
			others = append(others, rule)
		default:
			lines = append(lines, prefixRule(rule, words))
			if !isExact {
				inexact = append(inexact, rule.Text)
			}
		}
	}
	if len(inexact) > 0 {
		notes = append(notes, "Codex takes these rules as whole words that any arguments may follow: "+
			strings.Join(inexact, ", "))
	}
	notes = slices.Concat(notes,
		rules.AllLeftOut(others, "Codex's rules match only plain words at the start of a command"),
		rules.AllLeftOut(allows, "an allow rule of Codex also lifts its sandbox"))
	if len(lines) == 0 {
		return nil, notes
	}
	data := []byte(rulesHeader + strings.Join(lines, ""))
	return []frontend.File{{Path: rulesFile, Mode: 0o644, Data: data, IsSettings: true}}, notes
}

// prefixOf returns the words with which a rule's commands start, or none if they are not plain words.
// The prefix is exact if the rule takes every command that starts so, and no other.
func prefixOf(rule rules.Proposed) (words []string, isExact bool) {
	glob, isExact, ok := rule.Command()
	text := strings.TrimSuffix(glob, "*")
	isSpecial := func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune("*\"'`$;&|<>()", r) }
	if !ok || strings.ContainsFunc(text, isSpecial) {
		return nil, false
	}
	return strings.Fields(text), isExact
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
