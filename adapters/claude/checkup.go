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

// runDoctor has "claude doctor" check a settings file, and returns the errors that make Claude Code
// ignore the whole file. It returns nil if that command gives no answer.
//
// That command writes into its config folder, so it gets a scratch one, with a
// copy of the file as the settings of a project that nobody has trusted.
func runDoctor(env frontend.Env, program string, l level) error {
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
	errs := fatalErrors(report, filepath.Join(filepath.Base(scratch), "project", folder, sharedFile))
	if len(errs) == 0 {
		return nil
	}
	return fmt.Errorf("%s: %s", l.path, strings.Join(errs, "; "))
}

// appliedLine is in the report only if Claude Code applied the copy, which sets that channel. Nothing
// else in the report says whether an error made Claude Code ignore the whole file.
const appliedLine = "Auto-update channel: stable"

func writeCopy(project string, values object) error {
	values = maps.Clone(values)
	values["autoUpdatesChannel"] = "stable"
	delete(values, "env") // it may hold keys, and no value in it can be invalid
	dir := filepath.Join(project, folder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, sharedFile), payload.Marshal(values), 0o600)
}

// fatalErrors returns the errors that a report lists for the file whose path ends in file. It leaves
// out those that make Claude Code skip only one item.
func fatalErrors(report, file string) []string {
	if strings.Contains(report, appliedLine) {
		return nil
	}
	_, invalid, _ := strings.Cut(report, "\nInvalid settings\n")
	var errs []string
	for line := range strings.Lines(invalid) {
		_, problem, ok := strings.Cut(strings.TrimSpace(line), file+" › ")
		problem, _, _ = strings.Cut(problem, " — ") // what follows is the same advice each time
		if ok && !affectsOnlyItsItem(problem) {
			errs = append(errs, problem)
		}
	}
	return errs
}

func affectsOnlyItsItem(problem string) bool {
	_, message, _ := strings.Cut(problem, ": ")
	says := func(word string) bool { return strings.Contains(message, word) }
	return slices.ContainsFunc([]string{"ignored", "skipped", "removed", "dropped"}, says)
}
