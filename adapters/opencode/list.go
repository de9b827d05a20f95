package opencode

import (
	"encoding/json"
	"slices"

	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/rules"
	"github.com/hookharness/harness/stamp"
)

// listKey holds version 2's own form of rules. Version 2 reads the "permission"
// object too, ahead of the list. Version 1 refuses a file that has the list.
const listKey = "permissions"

// listItem is an item of that list, or of the list "policies".
type listItem struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
	Effect   string `json:"effect"`
}

// listItems reads the well-formed items of a list. OpenCode skips the others too.
func listItems(list json.RawMessage) []listItem {
	var items []listItem
	for _, raw := range conf.Items(list) {
		var item listItem
		if json.Unmarshal(raw, &item) == nil && item.Action != "" && item.Effect != "" {
			items = append(items, item)
		}
	}
	return items
}

// asItem converts one of our entries to an item of the list.
func asItem(e stamp.Entry) (stamp.Entry, bool) {
	if len(e.Path) == 0 || e.Path[0] != "permission" {
		return e, false
	}
	tool, pattern := subjectOf(e)
	item := listItem{Action: nameIn2(tool), Resource: pattern, Effect: conf.Text(e.Value)}
	e.Kind, e.Path, e.Key, e.Value = stamp.Item, []string{listKey}, "", payload.Marshal(item)
	return e, true
}

// listSource names the list of a source in a finding.
func listSource(source string) string { return source + ` (under "` + listKey + `")` }

// withList appends the rules of a list, each of which beats all before it.
func (p permissions) withList(list json.RawMessage, source string, ours []stamp.Entry) permissions {
	p = slices.Clone(p)
	own := ownRules(ours)
	for _, item := range listItems(list) {
		r := newRule(nameIn1(item.Action), item.Resource, item.Effect, listSource(source))
		r.Ours = own[ruleName{r.Text, r.Decision}]
		r.Text = item.Action + ": " + item.Resource
		p = append(p, group{rules: []rules.Rule{r}})
	}
	return p
}
