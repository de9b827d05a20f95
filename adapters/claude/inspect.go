package claude

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/version"
)

// Inspect lists what would keep the hooks of a root from working in a session at site.Cwd.
func (f Frontend) Inspect(site frontend.Site, thorough bool) []frontend.Finding {
	levels := readLevels(site, systemManagedPaths(thorough))
	if !thorough {
		return inspect(site, levels)
	}
	versionFindings := version.Check(site, f.Facts())
	program, found := version.LookPath(site.Env, f.Facts().Program)
	// The doctor command of an older version may wait for a terminal.
	mayBeOld := slices.ContainsFunc(versionFindings, func(finding frontend.Finding) bool {
		return finding.Code == "frontend-old" || finding.Code == "version-unknown"
	})
	at := ourLevel(site, levels)
	looksValid := at >= 0 && levels[at].values != nil
	if found && !mayBeOld && looksValid {
		if err := runDoctor(site.Env, program, levels[at]); err != nil {
			levels[at].values, levels[at].err = nil, err
		}
	}
	return slices.Concat(inspect(site, levels), disabledPlugins(site, levels), versionFindings)
}

func inspect(site frontend.Site, levels []level) []frontend.Finding {
	findings := slices.Concat(brokenManagedFiles(levels), offSettings(levels), offVariables(site, levels))
	at := ourLevel(site, levels)
	if at < 0 {
		return findings
	}
	ours := levels[at]
	if ours.err != nil {
		return append(findings, frontend.Finding{
			Code:    "settings-ignored",
			Problem: fmt.Sprintf("Claude Code ignores the whole file, hooks and deny rules included: %v", ours.err),
			Fix:     fmt.Sprintf("correct %s; claude doctor lists its errors", ours.path),
		})
	}
	inForce := slices.DeleteFunc(slices.Clone(levels[at:]), func(l level) bool { return l.overridden })
	return slices.Concat(findings, weakerCopies(inForce), droppedRules(site.Root, ours.path, levels))
}

// ourLevel returns the index of the level that holds the registration, or -1.
func ourLevel(site frontend.Site, levels []level) int {
	path := filepath.Join(site.Root, settingsFile(site))
	return slices.IndexFunc(levels, func(l level) bool { return l.path == path })
}

// fixByRemoving returns the advice to remove something from a level.
func (l level) fixByRemoving(what string) string {
	switch {
	case l.source == server:
		return fmt.Sprintf("ask your administrator to remove %s from your organisation's settings, "+
			"or delete %s if you have left the organisation", what, l.path)
	case l.managed():
		return fmt.Sprintf("ask your administrator to remove %s from %s", what, l.path)
	}
	return fmt.Sprintf("remove %s from %s", what, l.path)
}

// weakerCopies finds weaker copies of the handlers that we have in the first level. They matter
// because, of several handlers with the same command, Claude Code runs only the last.
func weakerCopies(levels []level) []frontend.Finding {
	var findings []frontend.Finding
	registered, _ := levels[0].values["hooks"].(object)
	for _, event := range slices.Sorted(maps.Keys(registered)) {
		ours := levels[0].ourHandlers(event)
		if len(ours) == 0 {
			continue
		}
		for _, l := range levels {
			for _, other := range l.ourHandlers(event) {
				code, harm := weakness(ours[0], other)
				if code == "" {
					continue
				}
				findings = append(findings, frontend.Finding{
					Code: code,
					Problem: fmt.Sprintf("a copy of harness's %s hook in %s takes its place and %s",
						event, l.path, harm),
					Fix: l.fixByRemoving("that " + event + " handler"),
				})
			}
		}
	}
	return findings
}

// weakness says how another handler is weaker than ours, if it has the same command.
func weakness(ours, other object) (code, harm string) {
	if other["command"] != ours["command"] {
		return "", ""
	}
	wanted, _ := number(ours["timeout"])
	timeout, limited := number(other["timeout"])
	switch {
	case other["async"] == true:
		return "async-twin", "is async, so its answer is ignored"
	case limited && timeout < wanted:
		return "timeout-twin", fmt.Sprintf("times out after %v s, not %v s", timeout, wanted)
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
