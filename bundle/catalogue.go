package bundle

import (
	"bytes"
	"fmt"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/guards"
)

// catalogue describes the built-in hooks of a table in words. It is installed so that the diff of an
// upgrade shows more than a changed binary. Its columns have fixed widths, so that a new rule changes
// only one line.
func catalogue(table *hooks.Table) []byte {
	var text bytes.Buffer
	text.WriteString("# What the built-in hooks of this root do. Written by harness install.\n")
	for _, h := range table.Hooks {
		b, ok := guards.Find(h.Name)
		if h.Policies != nil {
			continue
		}
		if !ok || h.Run != hooks.RunBuiltin {
			continue
		}
		fmt.Fprintf(&text, "\n%s: %s\n", b.Name, b.Summary)
		for _, r := range b.Rules {
			choice, remark := table.Choose(r), ""
			switch {
			case r.Fixed:
				remark = " (fixed)"
			case len(table.Exceptions(r)) > 0:
				remark = " (a policy makes an exception)"
			case choice.Configured:
				remark = " (set in the config)"
			case choice.Preset != "":
				remark = " (set by the " + choice.Preset + " preset)"
			}
			fmt.Fprintf(&text, "  %-24s %-4s  %s%s\n", r.ID, choice.Decision, r.Summary, remark)
		}
	}
	return text.Bytes()
}
