package opencode

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/bridge"
	"github.com/hookharness/harness/adapters/internal/rules"
	"github.com/hookharness/harness/adapters/internal/version"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/stamp/safefs"
)

// Inspect lists what keeps the plugin from loading and, if thorough, what
// weakens the install in a session that starts in site.Cwd.
func (f Frontend) Inspect(site frontend.Site, thorough bool) []frontend.Finding {
	var findings []frontend.Finding
	if isSet(site.Env, "OPENCODE_PURE") {
		findings = append(findings, frontend.Finding{
			Code: "plugins-disabled", Problem: "OPENCODE_PURE makes OpenCode skip every plugin", Fix: "Unset OPENCODE_PURE.",
		})
	}
	if site.Repo != "" && isSet(site.Env, "OPENCODE_DISABLE_PROJECT_CONFIG") {
		findings = append(findings, frontend.Finding{
			Code:    "project-disabled",
			Problem: "OPENCODE_DISABLE_PROJECT_CONFIG makes OpenCode skip " + site.Root,
			Fix:     "Unset it, or install without --project.",
		})
	}
	if thorough {
		findings = slices.Concat(findings, duplicates(site), f.shadowedRules(site), version.Check(site, f.Facts()))
	}
	return findings
}

func isSet(env frontend.Env, variable string) bool {
	value := env.Getenv(variable)
	return value == "1" || strings.EqualFold(value, "true")
}

// projectDirs lists the directories whose config counts, from the top of the repository down.
func projectDirs(cwd string) []string {
	repo, inRepo := git.Find(cwd)
	dirs := []string{cwd}
	for inRepo && dirs[0] != repo.Top && dirs[0] != "/" {
		dirs = slices.Insert(dirs, 0, filepath.Dir(dirs[0]))
	}
	return dirs
}

// extraFolders lists the config folders besides the global one, from the lowest precedence up.
func extraFolders(env frontend.Env) []string {
	var folders []string
	for _, dir := range append(projectDirs(env.Cwd), env.Home) {
		folders = append(folders, filepath.Join(dir, projectDir))
	}
	if dir := env.Dir("OPENCODE_CONFIG_DIR", ""); dir != "" {
		folders = append(folders, dir)
	}
	return slices.Compact(folders)
}

// duplicates finds the copies of the user's plugin that OpenCode loads as well.
func duplicates(site frontend.Site) []frontend.Finding {
	if site.Repo != "" {
		return nil
	}
	var findings []frontend.Finding
	own := safefs.Resolve(filepath.Join(site.Root, plugin().Path))
	for _, folder := range append(extraFolders(site.Env), site.Root) {
		for _, other := range filesIn(folder, []string{"plugin/" + bridge.Name, "plugins/" + bridge.Name}) {
			if rules.Exists(other) && safefs.Resolve(other) != own {
				findings = append(findings, frontend.Finding{
					Code: "plugin-duplicated", Problem: "OpenCode also loads " + other + ", so the hooks run twice", Fix: "Remove that copy.",
				})
			}
		}
	}
	return findings
}

// layer is one source of OpenCode's config.
type layer struct {
	source string
	doc    json.RawMessage
}

// layers reads the config of a session, from the lowest precedence up.
func layers(env frontend.Env, global string) []layer {
	paths := append(filesIn(global, globalNames()), env.Dir("OPENCODE_CONFIG", ""))
	for _, dir := range append(projectDirs(env.Cwd), extraFolders(env)...) {
		paths = append(paths, filesIn(dir, localNames())...)
	}
	var all []layer
	for _, path := range paths {
		all = append(all, layer{path, rules.Read(editor(), path)})
	}
	content, _ := editor().Read([]byte(env.Getenv("OPENCODE_CONFIG_CONTENT")))
	permission := `{"permission":` + env.Getenv("OPENCODE_PERMISSION") + `}`
	return append(all, layer{"OPENCODE_CONFIG_CONTENT", content}, layer{"OPENCODE_PERMISSION", []byte(permission)})
}

func (f Frontend) shadowedRules(site frontend.Site) []frontend.Finding {
	global := site.Root
	if site.Repo != "" {
		global = f.Root(site.Env)
	}
	all, recorded := layers(site.Env, global), rules.Recorded(site.Root)
	var merged permissions
	var findings []frontend.Finding
	for _, l := range all {
		before := merged
		merged = merged.merge(rules.Get(l.doc, "permission"), l.source, recorded[l.source].Entries)
		findings = append(findings, replaced(before, merged, l.source)...)
	}
	findings = append(findings, rules.Shadows(merged.inForce(), "below")...)
	for _, l := range all {
		for _, agent := range rules.Members(rules.Get(l.doc, "agent")) {
			own := permissions{}.merge(rules.Get(agent.Value, "permission"), fmt.Sprintf("%s (agent %q)", l.source, agent.Key), nil)
			for _, finding := range rules.Shadows(slices.Concat(merged, own).inForce(), "below") {
				if !slices.Contains(findings, finding) {
					findings = append(findings, finding)
				}
			}
		}
	}
	return findings
}

// replaced finds a rule of ours that a higher source has overwritten with a weaker one.
func replaced(before, after permissions, source string) []frontend.Finding {
	now := after.inForce()
	for _, r := range before.inForce() {
		holds := func(o rules.Rule) bool { return o.Decision >= r.Decision && o.Covers(r) }
		if r.Ours && r.Decision > hooks.Allow && !slices.ContainsFunc(now, holds) {
			return []frontend.Finding{{
				Code:    "rule-shadowed",
				Problem: fmt.Sprintf("%s replaces harness's %s rule %q", source, r.Decision, r.Text),
				Fix:     "Remove that setting there, or repeat harness's rules after it.",
			}}
		}
	}
	return nil
}
