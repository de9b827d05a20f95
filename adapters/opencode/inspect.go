package opencode

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/bridge"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/version"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/permission"
	"github.com/hookharness/harness/stamp/safefs"
)

const maxPlugin = 8 << 20

// Inspect lists what keeps the plugin from loading and, if thorough, what
// weakens the install in a session that starts in site.Cwd.
func (f Frontend) Inspect(site frontend.Site, thorough bool) []frontend.Finding {
	v := f.installedMajor(site.Env, thorough)
	if v == unknownVersion && slices.ContainsFunc(f.layers(site, version2), layer.needsVersion2) {
		v = version2
	}
	var findings []frontend.Finding
	if v == version2 {
		findings = f.offSwitchesIn2(site)
	} else if isSet(site.Env, "OPENCODE_PURE") {
		findings = append(findings, frontend.Finding{
			Code:    "plugins-disabled",
			Problem: "OPENCODE_PURE makes OpenCode skip every plugin",
			Fix:     "unset OPENCODE_PURE",
		})
	}
	if site.Repo != "" && isSet(site.Env, "OPENCODE_DISABLE_PROJECT_CONFIG") {
		findings = append(findings, frontend.Finding{
			Code:    "project-disabled",
			Problem: "OPENCODE_DISABLE_PROJECT_CONFIG makes OpenCode skip " + site.Root,
			Fix:     "unset it, or install without --project",
		})
	}
	if !thorough {
		return findings
	}
	if v == version2 {
		findings = slices.Concat(findings, outdatedPlugin(site), unreadRules(site))
	} else {
		findings = append(findings, duplicates(site)...)
	}
	return slices.Concat(findings, f.shadowedRules(site, v), version.Check(site, f.Facts()))
}

func isSet(env frontend.Env, variable string) bool {
	value := env.Getenv(variable)
	return value == "1" || strings.EqualFold(value, "true")
}

// offSwitchesIn2 finds what stops version 2 from loading the plugin of a root. If the user has an
// install too, a project's hooks leave the work to that one, so the user's plugin is checked as well.
func (f Frontend) offSwitchesIn2(site frontend.Site) []frontend.Finding {
	all := f.layers(site, version2)
	plugins := []frontend.Site{site}
	user := frontend.Site{Env: site.Env, Root: f.Root(site.Env)}
	if site.Repo != "" && conf.Exists(filepath.Join(user.Root, hooks.BinaryPath)) {
		plugins = append(plugins, user)
	}
	var findings []frontend.Finding
	for _, p := range plugins {
		path := filepath.Join(p.Root, plugin().PathIn(p))
		findings = slices.Concat(findings, f.replacedRoot(p), removed(all, bridge.ID(p)), forbidden(all, path))
	}
	return slices.Compact(findings)
}

// replacedRoot finds that version 2 reads a folder without the plugin in place of the user's root.
func (f Frontend) replacedRoot(site frontend.Site) []frontend.Finding {
	folder := f.globalFolder(site.Env, version2)
	if site.Root != f.Root(site.Env) || folder == site.Root || conf.Exists(filepath.Join(folder, userPlugin)) {
		return nil
	}
	return []frontend.Finding{{
		Code:    "root-replaced",
		Problem: fmt.Sprintf("OPENCODE_CONFIG_DIR makes OpenCode 2 read %s instead of %s", folder, site.Root),
		Fix: `unset it, then run opencode service stop; or run: ` +
			`harness install --apply --frontend opencode --target "$OPENCODE_CONFIG_DIR"`,
	}}
}

// removed finds an item such as "-harness-guards" under "plugins", unless a later item undoes it.
func removed(all []layer, id string) []frontend.Finding {
	var findings []frontend.Finding
	for _, l := range all {
		for _, raw := range conf.Items(conf.Get(l.doc, "plugins")) {
			selector, removes := strings.CutPrefix(conf.Text(raw), "-")
			if selector != id && selector != "*" {
				continue
			}
			findings = nil
			if removes {
				findings = []frontend.Finding{{
					Code: "plugin-removed",
					Problem: fmt.Sprintf(`%s under "plugins" in %s makes OpenCode 2 skip harness's plugin`,
						raw, l.source),
					Fix: fmt.Sprintf("remove that item, or add %q after it", id),
				}}
			}
		}
	}
	return findings
}

// forbidden finds a policy that denies the plugin at path. Within a source the
// last match counts, but among sources the lowest.
func forbidden(all []layer, path string) []frontend.Finding {
	for _, l := range all {
		for _, policy := range slices.Backward(listItems(conf.Get(l.doc, "policies"))) {
			pattern, ok := pluginPattern(policy)
			if !ok || !permission.ParseGlob(pattern, true).Covers(permission.Glob(path)) {
				continue
			}
			if policy.Effect != "deny" {
				return nil
			}
			allow := listItem{Action: "plugin.use", Resource: path, Effect: "allow"}
			return []frontend.Finding{{
				Code: "plugin-denied",
				Problem: fmt.Sprintf("the policy in %s that denies %q makes OpenCode 2 skip harness's plugin",
					l.source, policy.Resource),
				Fix: fmt.Sprintf("remove that policy, or add this one after it: %s", payload.Marshal(allow)),
			}}
		}
	}
	return nil
}

// pluginPattern returns the paths that a policy is about, if it is about plugins.
func pluginPattern(policy listItem) (string, bool) {
	if policy.Action == "integration.use" {
		return strings.CutPrefix(policy.Resource, "plugin:")
	}
	return policy.Resource, policy.Action == "plugin.use"
}

// outdatedPlugin finds the plugin of a harness that did not know version 2.
func outdatedPlugin(site frontend.Site) []frontend.Finding {
	path := filepath.Join(site.Root, plugin().PathIn(site))
	installed, err := safefs.ReadFile(path, maxPlugin)
	if err != nil || bytes.Contains(installed, []byte("async setup(")) {
		return nil
	}
	return []frontend.Finding{{
		Code:    "plugin-outdated",
		Problem: "OpenCode 2 cannot load " + path + ", which an earlier harness installed",
		Fix:     "run the command that harness status prints for this root",
	}}
}

// unreadRules finds rules of ours in the one config file that only version 1 reads.
func unreadRules(site frontend.Site) []frontend.Finding {
	path := filepath.Join(site.Root, "config.json")
	if len(conf.Recorded(site.Root)[path].Entries) == 0 {
		return nil
	}
	return []frontend.Finding{{
		Code:    "settings-ignored",
		Problem: "OpenCode 2 does not read " + path + ", which holds harness's rules",
		Fix:     "create opencode.json beside it with the content {}, then run harness install --apply",
	}}
}

// duplicates finds the copies of the user's plugin that version 1 loads as
// well. Version 2 runs only the first plugin of a name.
func duplicates(site frontend.Site) []frontend.Finding {
	if site.Repo != "" {
		return nil
	}
	var findings []frontend.Finding
	own := safefs.Resolve(filepath.Join(site.Root, userPlugin))
	for _, folder := range append(extraFolders(site.Env, version1), site.Root) {
		for _, other := range filesIn(folder, []string{"plugin/" + bridge.Name, userPlugin}) {
			if conf.Exists(other) && safefs.Resolve(other) != own {
				findings = append(findings, frontend.Finding{
					Code:    "plugin-duplicated",
					Problem: "OpenCode also loads " + other + ", so the hooks run twice",
					Fix:     "remove that copy",
				})
			}
		}
	}
	return findings
}
