package omp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/pifamily"
	"github.com/hookharness/harness/adapters/internal/version"
	"github.com/hookharness/harness/hooks/git"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/stamp/safefs"
)

// Inspect lists what keeps the extension from loading in a session that starts
// in site.Cwd and, if thorough, what weakens the install.
func (f Frontend) Inspect(site frontend.Site, thorough bool) []frontend.Finding {
	in := inspection{Site: site, file: filepath.Join(site.Root, extension().PathIn(site))}
	in.name = strings.TrimSuffix(filepath.Base(in.file), ".js")
	userRoot := f.Root(site.Env)
	in.readLayers(userRoot)
	findings := slices.Concat(in.replaced(), in.disabled(), in.nativeDisabled(), in.profiles(userRoot, thorough))
	findings = append(findings, pifamily.CheckOwner(site, pifamily.OMP)...)
	if thorough {
		findings = slices.Concat(findings, in.ignored(), in.shadowedRules(), version.Check(site, f.Facts()))
	}
	return findings
}

type inspection struct {
	frontend.Site
	// file is the installed extension, and name what oh-my-pi calls it.
	file, name string
	// layers holds the settings files, from the lowest precedence up.
	layers []layer
}

type layer struct {
	path string
	doc  json.RawMessage
}

func (in *inspection) readLayers(userRoot string) {
	if in.Repo == "" {
		userRoot = in.Root
	}
	name, _ := configIn(userRoot)
	project := filepath.Join(in.Cwd, projectDir)
	paths := []string{
		filepath.Join(userRoot, name), filepath.Join(in.Cwd, ".claude", "settings.json"),
		filepath.Join(project, "settings.json"), filepath.Join(project, "config.yml"),
	}
	for _, overlay := range filepath.SplitList(in.Getenv("PI_CONFIG_FILES")) {
		if overlay != "" {
			paths = append(paths, in.Abs(overlay))
		}
	}
	for _, path := range paths {
		in.layers = append(in.layers, layer{path, conf.Read(editor(), path)})
	}
}

// list returns the list in force at a path of keys, and its file. Lists do not merge.
func (in *inspection) list(keys ...string) (items []json.RawMessage, file string) {
	for _, l := range slices.Backward(in.layers) {
		if json.Unmarshal(conf.Get(l.doc, keys...), &items) == nil && items != nil {
			return items, l.path
		}
	}
	return nil, ""
}

func (in *inspection) replaced() []frontend.Finding {
	if in.Repo != "" {
		return nil
	}
	stem := filepath.Join(in.Cwd, projectDir, "extensions", in.name)
	for _, ending := range []string{".js", ".ts", "/index.js", "/index.ts"} {
		if other := stem + ending; conf.Exists(other) && safefs.Resolve(other) != safefs.Resolve(in.file) {
			return []frontend.Finding{{
				Code:    "extension-shadowed",
				Problem: fmt.Sprintf("oh-my-pi loads %s in place of %s", other, in.file),
				Fix:     "rename or remove the project's extension",
			}}
		}
	}
	return nil
}

func (in *inspection) disabled() []frontend.Finding {
	id := "extension-module:" + in.name
	if in.Repo != "" {
		id = "hook:pre:" + in.name + ":" + filepath.Base(in.file)
	}
	items, file := in.list("disabledExtensions")
	if !slices.ContainsFunc(items, func(item json.RawMessage) bool { return conf.Text(item) == id }) {
		return nil
	}
	return []frontend.Finding{{
		Code:    "extension-disabled",
		Problem: file + " switches harness's extension off",
		Fix:     "remove " + id + " from disabledExtensions there",
	}}
}

// nativeDisabled finds the setting that stops oh-my-pi from scanning its own
// folders. An extension that is listed by its path loads all the same.
func (in *inspection) nativeDisabled() []frontend.Finding {
	items, file := in.list("disabledProviders")
	if !slices.ContainsFunc(items, in.disablesNative) || in.listed() {
		return nil
	}
	return []frontend.Finding{{
		Code:    "provider-disabled",
		Problem: file + " disables the provider native, so oh-my-pi does not load harness's extension",
		Fix:     "remove native from disabledProviders there, or list " + in.file + " under extensions",
	}}
}

// disablesNative reads an item of disabledProviders: a name, or an object that
// gives names for some folders.
func (in *inspection) disablesNative(item json.RawMessage) bool {
	if conf.Text(item) == "native" {
		return true
	}
	holdsCwd := func(dir string) bool { return safefs.Within(in.Abs(dir), in.Cwd) }
	appliesHere := slices.ContainsFunc(textsAt(item, "path", "paths", "pathPrefix", "pathPrefixes"), holdsCwd)
	return appliesHere && slices.Contains(textsAt(item, "values", "items", "providers"), "native")
}

// textsAt returns the strings at some keys of an object. Each holds one, or a list.
func textsAt(object json.RawMessage, keys ...string) []string {
	var texts []string
	for _, key := range keys {
		value := conf.Get(object, key)
		var items []json.RawMessage
		if json.Unmarshal(value, &items) != nil {
			items = []json.RawMessage{value}
		}
		for _, item := range items {
			if text := conf.Text(item); text != "" {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// listed reports whether the settings name the extension, or its folder, so that it needs no scan.
func (in *inspection) listed() bool {
	items, _ := in.list("extensions")
	return slices.ContainsFunc(items, func(item json.RawMessage) bool {
		path := in.Abs(conf.Text(item))
		return path == in.file || path == filepath.Dir(in.file)
	})
}

// profiles finds the profiles that lack the extension, since a profile inherits
// none: the active one or, if all is set, any.
func (in *inspection) profiles(active string, all bool) []frontend.Finding {
	if in.Repo != "" || in.Root != filepath.Join(base(in.Env), "agent") {
		return nil // only the default root reports on profiles
	}
	dir := filepath.Join(base(in.Env), "profiles")
	entries, _ := os.ReadDir(dir)
	var findings []frontend.Finding
	for _, entry := range entries {
		root := filepath.Join(dir, entry.Name(), "agent")
		if !all && root != active {
			continue
		}
		if conf.Exists(root) && !conf.Exists(filepath.Join(root, extension().Path)) {
			findings = append(findings, frontend.Finding{
				Code:    "profile-unguarded",
				Problem: fmt.Sprintf("the oh-my-pi profile %q runs without the hooks", entry.Name()),
				Fix:     "run: harness install --apply --frontend omp --target " + shell.Quote(root),
			})
		}
	}
	return findings
}

// ignored finds a git pattern that hides the extension from oh-my-pi's scan.
// The scan disregards a pattern that would hide the whole folder.
func (in *inspection) ignored() []frontend.Finding {
	dir, name := safefs.Resolve(filepath.Dir(in.file)), filepath.Base(in.file)
	repo, ok := git.Find(dir)
	if !ok || in.Repo != "" || in.listed() {
		return nil
	}
	where := ignoredBy(repo, filepath.Join(dir, name))
	if where == "" || ignoredBy(repo, dir) != "" {
		return nil
	}
	return []frontend.Finding{{
		Code:    "extension-ignored",
		Problem: fmt.Sprintf("oh-my-pi skips %s, because %s makes git ignore it", in.file, where),
		Fix:     fmt.Sprintf("add the line !%s after that one, or list the file under extensions in config.yml", name),
	}}
}

// ignoredBy returns the file and line of the pattern that ignores a path, or "".
func ignoredBy(repo git.Repo, path string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	out, _ := git.Pipe(ctx, repo.Top, path+"\x00", "check-ignore", "--no-index", "--verbose", "-z", "--stdin")
	fields := strings.Split(out, "\x00") // file, line, pattern, path
	if len(fields) < 4 || strings.HasPrefix(fields[2], "!") {
		return ""
	}
	return payload.Join(repo.Top, fields[0]) + ":" + fields[1]
}
