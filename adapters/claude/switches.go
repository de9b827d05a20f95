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
	// leaves is the effect of an absent, null or dropped value.
	leaves effect = iota
	sets
	clears
	// clearsUnlessList is the effect of a list without our item: Claude Code
	// joins it to a lower list, and puts it in the place of anything else.
	clearsUnlessList
)

// An offSwitch is a setting that disarms something of ours.
type offSwitch struct {
	key         string
	managedOnly bool
	read        func(l level, value any) effect
}

var (
	disableAllHooks  = offSwitch{key: "disableAllHooks", read: readDisable}
	managedHooksOnly = offSwitch{key: "allowManagedHooksOnly", managedOnly: true, read: readLock}
	managedRulesOnly = offSwitch{key: "allowManagedPermissionRulesOnly", managedOnly: true, read: readLock}
	pluginHooksOnly  = offSwitch{key: "strictPluginOnlyCustomization", managedOnly: true, read: readSurfaces}
)

// readDisable knows that a project's shared file can turn hooks off, but not on again.
func readDisable(l level, value any) effect {
	switch {
	case value == true:
		return sets
	case value == false && l.source != projectSettings:
		return clears
	}
	return leaves
}

// readLock reads an administrator's lock, where an invalid value counts as true.
func readLock(_ level, value any) effect {
	switch value {
	case nil:
		return leaves
	case false, "false":
		return clears
	}
	return sets
}

// readSurfaces reads a lock that may also be a list of what it locks.
func readSurfaces(_ level, value any) effect {
	surfaces, isList := value.([]any)
	switch {
	case value == nil:
		return leaves
	case value == false:
		return clears
	case isList && !slices.Contains(surfaces, any("hooks")):
		return clearsUnlessList
	}
	return sets
}

// setIn returns the levels that set the switch and that no higher one undoes.
// One managed source never undoes another: merged, the strictest value holds.
func (s offSwitch) setIn(levels []level) []level {
	var setters []level
	for _, l := range levels {
		if l.outranked || s.managedOnly && !l.managed() {
			continue
		}
		switch does := s.read(l, l.values[s.key]); does {
		case sets:
			setters = append(setters, l)
		case clears, clearsUnlessList:
			setters = slices.DeleteFunc(setters, func(lower level) bool {
				joined := does == clearsUnlessList && is[[]any](lower.values[s.key])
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
			Fix:     l.removal(fmt.Sprintf("%q", s.key)),
		})
	}
	return findings
}

// droppedRules finds the lock that makes Claude Code drop the deny and ask rules
// that harness put into a settings file. The hooks still run.
func droppedRules(root, file string, levels []level) []frontend.Finding {
	var findings []frontend.Finding
	for _, l := range managedRulesOnly.setIn(levels) {
		for _, list := range recordedRuleLists(root, file) {
			findings = append(findings, frontend.Finding{
				Code: "managed-rules-only",
				Problem: fmt.Sprintf("%s, so harness's entries in %s do not apply; its hooks are not affected",
					managedRulesOnly.describe(l), list),
				Fix: fmt.Sprintf("add %q to settings.skip in harness's config and install again, or %s",
					list, l.removal(fmt.Sprintf("%q", managedRulesOnly.key))),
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
