package claude

import (
	"fmt"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
)

// An effect is what one level's value does to a switch.
type effect int

const (
	// noEffect is the effect of a value that is absent, null or ignored.
	noEffect effect = iota
	sets
	clears
	// clearsUnlessList is the effect of a list that lacks "hooks". Claude Code merges it with a list
	// from a lower level, but lets it replace any other value.
	clearsUnlessList
)

// An offSwitch is a setting that turns off our hooks or our permission rules.
type offSwitch struct {
	key         string
	managedOnly bool
	read        func(l level, value any) effect
}

var (
	disableAllHooks  = offSwitch{key: "disableAllHooks", read: readDisable}
	managedHooksOnly = offSwitch{key: "allowManagedHooksOnly", managedOnly: true, read: readLock}
	managedRulesOnly = offSwitch{key: "allowManagedPermissionRulesOnly", managedOnly: true, read: readLock}
	pluginHooksOnly  = offSwitch{key: "strictPluginOnlyCustomization", managedOnly: true, read: readListLock}
)

// readDisable reads disableAllHooks. A project's shared file can turn hooks off, but cannot turn them on again.
func readDisable(l level, value any) effect {
	switch {
	case value == true:
		return sets
	case value == false && l.source != projectSettings:
		return clears
	}
	return noEffect
}

// readLock reads a restriction that an administrator has set. An invalid value counts as true.
func readLock(_ level, value any) effect {
	switch value {
	case nil:
		return noEffect
	case false, "false":
		return clears
	}
	return sets
}

// readListLock is readLock for a setting that may also be a list of the features that it restricts.
func readListLock(_ level, value any) effect {
	locked, isList := value.([]any)
	switch {
	case value == nil:
		return noEffect
	case value == false:
		return clears
	case isList && !slices.Contains(locked, any("hooks")):
		return clearsUnlessList
	}
	return sets
}

// setIn returns the levels that set the switch and that no higher level overrides. One managed source
// never clears what another has set: when they are merged, the strictest value applies.
func (s offSwitch) setIn(levels []level) []level {
	var setters []level
	for _, l := range levels {
		if l.overridden || s.managedOnly && !l.managed() {
			continue
		}
		switch change := s.read(l, l.values[s.key]); change {
		case sets:
			setters = append(setters, l)
		case clears, clearsUnlessList:
			setters = slices.DeleteFunc(setters, func(lower level) bool {
				joined := change == clearsUnlessList && is[[]any](lower.values[s.key])
				otherSource := lower.managed() && lower.source != l.source
				return !joined && !otherSource
			})
		}
	}
	return setters
}

// describe says how a level sets the switch.
func (s offSwitch) describe(l level) string {
	switch value := l.values[s.key]; {
	case value == true:
		return fmt.Sprintf("%s is true in %s", s.key, l.path)
	case s.key == pluginHooksOnly.key && is[[]any](value):
		return fmt.Sprintf(`%s lists "hooks" in %s`, s.key, l.path)
	}
	return fmt.Sprintf("%s has an invalid value in %s, which counts as true", s.key, l.path)
}

// offSettings finds the settings that turn hooks off.
func offSettings(levels []level) []frontend.Finding {
	return slices.Concat(
		disableAllHooks.findings("hooks-disabled", levels),
		managedHooksOnly.findings("managed-hooks-only", levels),
		pluginHooksOnly.findings("plugin-hooks-only", levels),
	)
}

func (s offSwitch) findings(code string, levels []level) []frontend.Finding {
	var findings []frontend.Finding
	for _, l := range s.setIn(levels) {
		findings = append(findings, frontend.Finding{
			Code:    code,
			Problem: s.describe(l) + ", so no guard runs",
			Fix:     l.fixByRemoving(fmt.Sprintf("%q", s.key)),
		})
	}
	return findings
}

// droppedRules finds the managed setting that makes Claude Code ignore the deny and ask rules that
// harness put into a settings file. The hooks still run.
func droppedRules(root, file string, levels []level) []frontend.Finding {
	var findings []frontend.Finding
	for _, l := range managedRulesOnly.setIn(levels) {
		for _, list := range recordedRuleLists(root, file) {
			findings = append(findings, frontend.Finding{
				Code: "managed-rules-only",
				Problem: fmt.Sprintf("%s, so harness's entries in %s do not apply; its hooks are not affected",
					managedRulesOnly.describe(l), list),
				Fix: fmt.Sprintf("add %q to settings.skip in harness's config and install again, or %s",
					list, l.fixByRemoving(fmt.Sprintf("%q", managedRulesOnly.key))),
			})
		}
	}
	return findings
}

// recordedRuleLists names the lists of restricting rules to which harness has added.
func recordedRuleLists(root, file string) []string {
	var lists []string
	for _, e := range conf.Recorded(root)[file].Entries {
		for _, name := range []string{"deny", "ask"} {
			if slices.Equal(e.Path, []string{"permissions", name}) {
				lists = append(lists, "permissions."+name)
			}
		}
	}
	slices.Sort(lists)
	return slices.Compact(lists)
}
