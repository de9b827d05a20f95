package claude

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/version"
	"github.com/hookharness/harness/stamp/safefs"
)

// askDoctor has "claude doctor" check a settings file, and returns the faults for
// which Claude Code ignores the whole of it. With no answer there is no fault.
//
// That command writes into its config folder, so it gets a scratch one, with a
// copy of the file as the settings of a project that nobody has trusted.
func askDoctor(env frontend.Env, program string, l level) error {
	scratch, err := os.MkdirTemp("", "harness-claude-")
	if err != nil {
		return nil
	}
	defer func() { _ = safefs.RemoveTree(scratch) }()
	project := filepath.Join(scratch, "project")
	if writeCopy(project, l.values) != nil {
		return nil
	}
	vars := []string{
		"CLAUDE_CONFIG_DIR=" + filepath.Join(scratch, "config"),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		// It runs npm to learn how it was installed.
		"npm_config_cache=" + filepath.Join(scratch, "npm"), "npm_config_update_notifier=false",
	}
	report, _ := version.RunIn(project, env, vars, program, "doctor") // a failed run reports nothing
	faults := voidingFaults(report, filepath.Join(filepath.Base(scratch), "project", folder, sharedFile))
	if len(faults) == 0 {
		return nil
	}
	return fmt.Errorf("%s: %s", l.path, strings.Join(faults, "; "))
}

// appliedLine is in the report only if Claude Code applied the copy, which asks
// for that channel. The report does not otherwise say what a fault costs.
const appliedLine = "Auto-update channel: stable"

func writeCopy(project string, values object) error {
	values = maps.Clone(values)
	values["autoUpdatesChannel"] = "stable"
	delete(values, "env") // it may hold keys, and no value in it is a fault
	dir := filepath.Join(project, folder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, sharedFile), payload.Marshal(values), 0o600)
}

// voidingFaults picks from a report the faults of the file whose path ends in
// file, leaving out each that cost only its own item.
func voidingFaults(report, file string) []string {
	if strings.Contains(report, appliedLine) {
		return nil
	}
	_, invalid, _ := strings.Cut(report, "\nInvalid settings\n")
	var faults []string
	for line := range strings.Lines(invalid) {
		_, fault, ok := strings.Cut(strings.TrimSpace(line), file+" › ")
		fault, _, _ = strings.Cut(fault, " — ") // what follows is the same advice each time
		if ok && !costsOnlyItsItem(fault) {
			faults = append(faults, fault)
		}
	}
	return faults
}

func costsOnlyItsItem(fault string) bool {
	_, message, _ := strings.Cut(fault, ": ")
	says := func(word string) bool { return strings.Contains(message, word) }
	return slices.ContainsFunc([]string{"ignored", "skipped", "removed", "dropped"}, says)
}
