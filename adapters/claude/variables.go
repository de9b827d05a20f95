package claude

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/stamp/safefs"
)

// The variables that turn hooks off. The last is read before any settings are,
// so it counts only if it is exported.
const (
	safeModeVar   = "CLAUDE_CODE_SAFE_MODE"
	simpleVar     = "CLAUDE_CODE_SIMPLE"
	restrictedVar = "CLAUDE_CODE_RESTRICTED"
)

// variable is an environment variable as a session has it.
type variable struct {
	name, value string
	// setBy is the level whose "env" gives the value, or nil if it is exported.
	setBy *level
}

// variableIn returns a variable after the "env" of the levels has been applied. A project cannot set
// these variables, so its levels are skipped. A managed source can, even if a higher one overrides it.
func variableIn(env frontend.Env, levels []level, name string) variable {
	for _, l := range slices.Backward(levels) {
		value, ok := lookup(l.values, "env."+name)
		if ok && (l.source == userSettings || l.managed()) {
			return variable{name: name, value: fmt.Sprint(value), setBy: &l}
		}
	}
	return variable{name: name, value: env.Getenv(name)}
}

func (v variable) isOn() bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(v.value)))
}

// offVariables finds the variables that start a session without hooks.
func offVariables(site frontend.Site, levels []level) []frontend.Finding {
	levels = slices.Concat(readGlobalConfig(site), levels)
	var findings []frontend.Finding
	for _, v := range []variable{
		variableIn(site.Env, levels, safeModeVar),
		variableIn(site.Env, levels, simpleVar),
		variableIn(site.Env, nil, restrictedVar),
	} {
		if !v.isOn() {
			continue
		}
		where, fix := "the environment", "unset "+v.name+", and remove it from wherever your shell exports it"
		if v.setBy != nil {
			where, fix = v.setBy.path, v.setBy.fixByRemoving(fmt.Sprintf("%q", "env."+v.name))
		}
		findings = append(findings, frontend.Finding{
			Code:    "safe-mode",
			Problem: fmt.Sprintf("%s is set in %s, so no guard runs", v.name, where),
			Fix:     fix,
		})
	}
	return findings
}

// readGlobalConfig returns .claude.json, whose "env" applies below that of the
// settings. The file can be large, so it is parsed only if it names a switch.
func readGlobalConfig(site frontend.Site) []level {
	dir := userRoot(site)
	if dir == filepath.Join(site.Home, folder) {
		dir = site.Dir("CLAUDE_CONFIG_DIR", site.Home)
	}
	path := filepath.Join(dir, ".claude.json")
	data, _ := safefs.ReadFile(path, maxSettings) // without the file, there is no switch in it
	namesSwitch := bytes.Contains(data, []byte(safeModeVar)) || bytes.Contains(data, []byte(simpleVar))
	var values object
	if !namesSwitch || unmarshal(data, &values) != nil {
		return nil
	}
	return []level{{path: path, source: userSettings, values: values}}
}
