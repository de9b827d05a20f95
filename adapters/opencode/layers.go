package opencode

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/conf"
	"github.com/hookharness/harness/hooks/git"
)

// layer is one source of OpenCode's config.
type layer struct {
	source string
	doc    json.RawMessage
}

// globalFolder returns the folder from which a version reads the user's config.
func (f Frontend) globalFolder(env frontend.Env, v major) string {
	if v == version2 {
		return env.Dir("OPENCODE_CONFIG_DIR", f.Root(env))
	}
	return f.Root(env)
}

// projectDirs lists the directories whose config counts, from the outermost
// down. Version 1 looks no higher than the top of the repository.
func projectDirs(cwd string, v major) []string {
	top := "/"
	if v != version2 {
		top = cwd
		if repo, inRepo := git.Find(cwd); inRepo {
			top = repo.Top
		}
	}
	dirs := []string{cwd}
	for dirs[0] != top && dirs[0] != "/" {
		dirs = slices.Insert(dirs, 0, filepath.Dir(dirs[0]))
	}
	return dirs
}

// extraFolders lists the config folders besides the global one, from the lowest precedence up.
func extraFolders(env frontend.Env, v major) []string {
	var folders []string
	for _, dir := range projectDirs(env.Cwd, v) {
		folders = append(folders, filepath.Join(dir, projectDir))
	}
	if v == version2 {
		return folders
	}
	folders = append(folders, filepath.Join(env.Home, projectDir))
	if dir := env.Dir("OPENCODE_CONFIG_DIR", ""); dir != "" {
		folders = append(folders, dir)
	}
	return slices.Compact(folders)
}

// layers reads the config of a session, from the lowest precedence up.
func (f Frontend) layers(site frontend.Site, v major) []layer {
	global, names := site.Root, globalNames()
	if site.Repo != "" {
		global = f.globalFolder(site.Env, v)
	}
	if v == version2 {
		names = localNames()
	}
	paths := append(filesIn(global, names), site.Dir("OPENCODE_CONFIG", ""))
	for _, dir := range append(projectDirs(site.Cwd, v), extraFolders(site.Env, v)...) {
		paths = append(paths, filesIn(dir, localNames())...)
	}
	var all []layer
	for _, path := range paths {
		all = append(all, layer{path, conf.Read(editor(), path)})
	}
	content, _ := editor().Read([]byte(site.Getenv("OPENCODE_CONFIG_CONTENT")))
	all = append(all, layer{"OPENCODE_CONFIG_CONTENT", content})
	if v != version2 {
		permission := `{"permission":` + site.Getenv("OPENCODE_PERMISSION") + `}`
		all = append(all, layer{"OPENCODE_PERMISSION", []byte(permission)})
	}
	return all
}

// needsVersion2 reports whether a layer has a key that only version 2 reads.
func (l layer) needsVersion2() bool {
	return slices.ContainsFunc(conf.Members(l.doc), func(m conf.Member) bool {
		return m.Key == listKey || m.Key == "plugins" || m.Key == "policies"
	})
}
