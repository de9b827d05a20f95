package copilot

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/version"
	"github.com/hookharness/harness/stamp/safefs"
)

const (
	managedDir = "/etc/github-copilot"
	// stateFile is Copilot CLI's own record, which lists the trusted folders.
	stateFile = "config.json"
)

// Inspect lists what would keep the hooks of a root from working in a session at site.Cwd.
func (f Frontend) Inspect(site frontend.Site, thorough bool) []frontend.Finding {
	findings := slices.Concat(managedOnly(managedDir), disabledByProject(site), f.untrusted(site))
	if thorough {
		findings = slices.Concat(findings, duplicatedPlugins(site), version.Check(site, f.Facts()))
	}
	return findings
}

func managedOnly(dir string) []frontend.Finding {
	const key = "allowManagedHooksOnly"
	path := filepath.Join(dir, "managed-settings.json")
	if string(readSetting(path, key)) != "true" {
		return nil
	}
	return []frontend.Finding{{
		Code:    "managed-hooks-only",
		Problem: fmt.Sprintf("%s in %s lets %s run only your administrator's hooks", key, path, title),
		Fix:     fmt.Sprintf("ask your administrator to remove %s from %s", key, path),
	}}
}

// disabledByProject finds disableAllHooks in a project's settings. In the user's settings, that key
// turns off only the hooks in the same file.
func disabledByProject(site frontend.Site) (findings []frontend.Finding) {
	const key = "disableAllHooks"
	for _, path := range projectSettings(projectTop(site)) {
		if string(readSetting(path, key)) == "true" {
			findings = append(findings, frontend.Finding{
				Code:    "hooks-disabled",
				Problem: fmt.Sprintf("%s in %s turns off all hooks of %s if that folder is trusted", key, path, title),
				Fix:     fmt.Sprintf("remove %s from %s", key, path),
			})
		}
	}
	return findings
}

// untrusted finds a project whose registration Copilot CLI skips, and which the user's root does not run either.
func (f Frontend) untrusted(site frontend.Site) []frontend.Finding {
	if site.Repo == "" || !conf.Exists(filepath.Join(site.Root, registrationPath)) {
		return nil
	}
	// Copilot CLI does not record trust that was given for one session, but a running hook proves it.
	isInHook := site.Getenv("COPILOT_PROJECT_DIR") != ""
	if isInHook || f.trusts(site) || f.isRunByUserRoot(site) {
		return nil
	}
	return []frontend.Finding{{
		Code:    "project-untrusted",
		Problem: fmt.Sprintf("%s skips the hooks of %s, since it is not a trusted folder", title, site.Repo),
		Fix:     "start copilot there, and trust the folder when it asks",
	}}
}

func (f Frontend) trusts(site frontend.Site) bool {
	if site.Getenv("COPILOT_ALLOW_ALL") == "true" {
		return true
	}
	folders := conf.Items(readSetting(filepath.Join(f.Root(site.Env), stateFile), "trustedFolders"))
	return slices.ContainsFunc(folders, func(item json.RawMessage) bool {
		folder := conf.Text(item)
		return filepath.IsAbs(folder) && safefs.Within(safefs.Resolve(folder), safefs.Resolve(site.Repo))
	})
}

func (f Frontend) isRunByUserRoot(project frontend.Site) bool {
	user := frontend.Site{Env: project.Env, Root: f.Root(project.Env), Layout: project.Layout}
	userTable, err := user.ReadTable()
	if err != nil {
		return false
	}
	table, err := project.ReadTable()
	return err == nil && userTable.CanRun(table)
}
