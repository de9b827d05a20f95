package codex

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/version"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/stamp/safefs"
)

const (
	worktreeProblem = "in a linked worktree, Codex reads the hooks of the main working tree instead"
	worktreeFix     = "install in the main working tree, or for yourself with harness install --apply"
)

// Inspect lists what would keep the hooks of a root from working in a session at site.Cwd.
func (f Frontend) Inspect(site frontend.Site, thorough bool) []frontend.Finding {
	configs := f.configsAt(site.Env, f.userRoot(site))
	findings := offSwitches(readConfig(filepath.Join(managedDir, "requirements.toml")), configs)
	findings = append(findings, checkRegistration(site, configs[0], thorough)...)
	if thorough {
		findings = append(findings, version.Check(site, f.Facts())...)
	}
	return findings
}

// offSwitches finds the settings that turn all of our hooks off. An administrator's requirements beat any config.
func offSwitches(required config, configs []config) []frontend.Finding {
	var findings []frontend.Finding
	if required.ManagedOnly {
		findings = append(findings, frontend.Finding{
			Code: "managed-hooks-only",
			Problem: fmt.Sprintf("allow_managed_hooks_only in %s lets only an administrator's hooks run",
				required.path),
			Fix: "ask your administrator to remove it",
		})
	}
	for _, c := range slices.Backward(append(slices.Clip(configs), required)) {
		key, isOn := c.hooksFeature()
		if key == "" {
			continue
		}
		if isOn {
			break
		}
		fix := "remove that line"
		if c.path == required.path {
			fix = "ask your administrator to remove it"
		}
		problem := fmt.Sprintf("%s = false under [features] in %s turns all hooks off", key, c.path)
		return append(findings, frontend.Finding{Code: "hooks-disabled", Problem: problem, Fix: fix})
	}
	return findings
}

// checkRegistration finds why Codex would skip the handlers that we have in a root's hooks.json.
func checkRegistration(site frontend.Site, user config, thorough bool) []frontend.Finding {
	only := func(code, problem, fix string) []frontend.Finding {
		return []frontend.Finding{{Code: code, Problem: problem, Fix: fix}}
	}
	path := filepath.Join(site.Root, hooksFile)
	data, err := safefs.ReadFile(path, maxSettings)
	if err != nil || isRunByUserRoot(site) {
		return nil // a missing file is reported as drift, and a project that the user's root runs has none
	}
	all, err := parseHooks(data)
	if err != nil {
		return only("settings-ignored", fmt.Sprintf("Codex ignores the whole of %s: %v", path, err), "fix that file")
	}
	switch {
	case user.err != nil:
		problem := fmt.Sprintf("cannot tell whether the hooks are trusted: %s: %v", user.path, user.err)
		return only("trust-unknown", problem, "fix that file")
	case isLinkedWorktree(site):
		return only("worktree-ignored", worktreeProblem, worktreeFix)
	case thorough && site.Repo != "" && !user.trustsFolder(site.Repo):
		problem := fmt.Sprintf("Codex ignores %s, since you have not trusted that folder", site.Root)
		return only("project-untrusted", problem, "start `codex` there, and trust the folder and its hooks")
	}
	ours := slices.DeleteFunc(all, func(p indexedHandler) bool { return !p.isOurs() })
	return checkTrust(site, user, ours, thorough)
}

func isRunByUserRoot(site frontend.Site) bool {
	if site.Repo == "" {
		return false
	}
	table, err := site.ReadTable()
	return err == nil && table.Carried
}

func isLinkedWorktree(site frontend.Site) bool {
	if site.Repo == "" {
		return false
	}
	repo, found := git.Find(site.Repo)
	return found && repo.Linked()
}
