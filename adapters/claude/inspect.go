package claude

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/version"
)

// Inspect lists what would disarm the hooks of a root in a session at site.Cwd.
func (f Frontend) Inspect(site frontend.Site, thorough bool) []frontend.Finding {
	findings := inspect(site, managedDir())
	if thorough {
		findings = append(findings, version.Check(site, f.Facts())...)
	}
	return findings
}

func inspect(site frontend.Site, managed string) []frontend.Finding {
	levels := readLevels(site, managed)
	findings := switches(levels)
	ours := filepath.Join(site.Root, settingsFile(site))
	at := slices.IndexFunc(levels, func(l level) bool { return l.path == ours })
	switch {
	case at < 0:
		return findings
	case levels[at].fault != nil:
		return append(findings, frontend.Finding{
			Code:    "settings-ignored",
			Problem: fmt.Sprintf("Claude Code ignores the whole file, hooks and deny rules included: %v", levels[at].fault),
			Fix:     fmt.Sprintf("mend %s; claude doctor lists its faults", ours),
		})
	}
	return append(findings, twins(levels[at:])...)
}

// switches finds the settings that turn hooks off. A false does not undo the
// disableAllHooks of another level.
func switches(levels []level) []frontend.Finding {
	var findings []frontend.Finding
	for _, l := range levels {
		if l.values["disableAllHooks"] == true {
			findings = append(findings, frontend.Finding{
				Code:    "hooks-disabled",
				Problem: fmt.Sprintf("disableAllHooks is true in %s, so no guard runs", l.path),
				Fix:     l.removal(`"disableAllHooks"`),
			})
		}
	}
	managed := slices.DeleteFunc(slices.Clone(levels), func(l level) bool { return !l.managed })
	if l, on := winner(managed, "allowManagedHooksOnly"); on {
		findings = append(findings, frontend.Finding{
			Code:    "managed-hooks-only",
			Problem: fmt.Sprintf("allowManagedHooksOnly is true in %s, so no guard runs", l.path),
			Fix:     l.removal(`"allowManagedHooksOnly"`),
		})
	}
	return findings
}

// removal words the fix of taking something out of a level.
func (l level) removal(what string) string {
	if l.managed {
		return fmt.Sprintf("ask your administrator to remove %s from %s", what, l.path)
	}
	return fmt.Sprintf("remove %s from %s", what, l.path)
}

// twins finds weaker copies of the handlers that we have in the first level.
// Of handlers with the same command, Claude Code runs only the last.
func twins(levels []level) []frontend.Finding {
	var findings []frontend.Finding
	registered, _ := levels[0].values["hooks"].(object)
	for _, event := range slices.Sorted(maps.Keys(registered)) {
		ours := levels[0].ourHandlers(event)
		if len(ours) == 0 {
			continue
		}
		for _, l := range levels {
			for _, twin := range l.ourHandlers(event) {
				if code, harm := weakness(ours[0], twin); code != "" {
					findings = append(findings, frontend.Finding{
						Code:    code,
						Problem: fmt.Sprintf("a copy of harness's %s hook in %s takes its place and %s", event, l.path, harm),
						Fix:     l.removal("that " + event + " handler"),
					})
				}
			}
		}
	}
	return findings
}

func weakness(ours, twin object) (code, harm string) {
	wanted, _ := number(ours["timeout"])
	switch timeout, limited := number(twin["timeout"]); {
	case twin["command"] != ours["command"]:
	case twin["async"] == true:
		return "async-twin", "is async, so its answer is not heard"
	case limited && timeout < wanted:
		return "timeout-twin", fmt.Sprintf("is cut off after %v s, not %v s", timeout, wanted)
	}
	return "", ""
}

// ourHandlers lists the handlers of an event that run dispatch through the shell.
func (l level) ourHandlers(event string) []object {
	var found []object
	registered, _ := l.values["hooks"].(object)
	for _, group := range objects(registered[event]) {
		for _, h := range objects(group["hooks"]) {
			if command, _ := h["command"].(string); h["args"] == nil && isOurs(command) {
				found = append(found, h)
			}
		}
	}
	return found
}

// objects returns the objects in a value that is a list.
func objects(value any) []object {
	var found []object
	items, _ := value.([]any)
	for _, item := range items {
		if o, ok := item.(object); ok {
			found = append(found, o)
		}
	}
	return found
}
