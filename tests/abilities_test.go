package tests

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
)

// abilityRows are the rows of the manual's table, each with what it says of a frontend.
var abilityRows = []struct {
	title string
	cell  func(f adapters.Frontend) string
}{
	{"Name", func(f adapters.Frontend) string { return "`" + f.Facts().Name + "`" }},
	{"Tested with", func(f adapters.Frontend) string {
		return strings.Join(append([]string{f.Facts().Tested}, f.Facts().AlsoTested...), ", ")
	}},
	{"Your root", func(f adapters.Frontend) string {
		return "`~" + strings.TrimPrefix(f.Root(frontend.Env{Home: "/h", Getenv: func(string) string { return "" }}), "/h") + "`"
	}},
	{"A project's root", func(f adapters.Frontend) string { return "`" + f.Facts().ProjectDir + "`" }},
	{"Our files in a root", func(f adapters.Frontend) string { return "`" + f.Facts().Layout.Folder() + "`" }},
	{"Runs hooks only once you trust them", func(f adapters.Frontend) string {
		return either(f.Facts().Can.Trust != "", "yes", either(f.Facts().Can.ProjectTrust != "", "a project's", "no"))
	}},
	{"Asks you about a call", func(f adapters.Frontend) string { return either(f.Facts().Can.Ask, "yes", "no, refuses") }},
	{"Takes a rewritten call", func(f adapters.Frontend) string { return either(f.Facts().Can.Rewrite, "yes", "no") }},
	{"Permission rules", func(f adapters.Frontend) string {
		return map[frontend.RuleSupport]string{
			frontend.NoRules: "none", frontend.RulesBeforeHooks: "before hooks", frontend.RulesAfterHooks: "after hooks",
		}[f.Facts().Can.Rules]
	}},
	{"Plugins are run by", func(f adapters.Frontend) string { return either(f.Facts().Plugins.Native, "itself", "harness") }},
	{"A plugin's commands", func(f adapters.Frontend) string { return either(f.Facts().Plugins.CommandsDir != "", "yes", "no") }},
	{"A plugin's agents", func(f adapters.Frontend) string { return either(f.Facts().Plugins.AgentsDir != "", "yes", "no") }},
	{"`replay` reads its sessions", func(f adapters.Frontend) string {
		_, records := f.(frontend.Recorder)
		return either(records, "yes", "no")
	}},
	{"Longest wait for a hook", func(f adapters.Frontend) string {
		return either(f.Facts().MaxDeadline > 0, f.Facts().MaxDeadline.String(), "any")
	}},
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func abilityTable() string {
	var table strings.Builder
	row := func(title string, cell func(adapters.Frontend) string) {
		table.WriteString("| " + title + " |")
		for _, f := range adapters.All() {
			table.WriteString(" " + cell(f) + " |")
		}
		table.WriteString("\n")
	}
	row("", func(f adapters.Frontend) string { return f.Facts().Title })
	table.WriteString(strings.Repeat("|---", 1+len(adapters.All())) + "|\n")
	for _, r := range abilityRows {
		row(r.title, r.cell)
	}
	for _, event := range adapters.Protocol().Facts().Events {
		has := func(f adapters.Frontend) bool { return slices.Contains(f.Facts().Events, event) }
		if slices.ContainsFunc(adapters.All(), func(f adapters.Frontend) bool { return f != adapters.Protocol() && has(f) }) {
			row("`"+event+"`", func(f adapters.Frontend) string { return either(has(f), "yes", "no") })
		}
	}
	return table.String()
}

func TestTheManualsTableIsThatOfTheFacts(t *testing.T) {
	if want := abilityTable(); !strings.Contains(readPage(t, "docs/frontends.md"), "\n\n"+want+"\n") {
		t.Errorf("docs/frontends.md must have this table:\n%s", want)
	}
}
