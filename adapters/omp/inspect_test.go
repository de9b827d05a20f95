package omp_test

import (
	"path/filepath"
	"testing"

	at "github.com/hookharness/harness/adapters/internal/adaptertest"
)

func TestSettingsThatStopTheExtension(t *testing.T) {
	const (
		user, project = ".omp/agent/config.yml", "project/.omp/config.yml"
		native        = "disabledProviders: [ollama, native]\n"
		ours          = "disabledExtensions: ['extension-module:harness-guards']\n"
	)
	for name, c := range map[string]struct {
		files          files
		overlays, want string
	}{
		"the user's provider":    {files{user: native}, "", "provider-disabled"},
		"the project's provider": {files{project: native}, "", "provider-disabled"},
		"another provider":       {files{user: "disabledProviders: [ollama]"}, "", ""},
		"for this folder": {
			files{user: "disabledProviders: [{path: ~/project, providers: [native]}]"}, "", "provider-disabled",
		},
		"for another folder": {files{user: "disabledProviders: [{paths: [~/pro], values: native}]"}, "", ""},
		"listed by path":     {files{user: native + "extensions: [~/.omp/agent/extensions/harness-guards.js]"}, "", ""},
		"in an overlay":      {files{"project/a.yml": ours}, ":~/none.yml:a.yml", "extension-disabled"},
		"in no overlay":      {files{"project/a.yml": ours}, "", ""},
		"undone by an overlay": {
			files{project: ours, "a.yml": native, "b.yml": "{disabledExtensions: [], disabledProviders: []}"},
			"~/a.yml:~/b.yml", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			site := at.Site(t, f, files{"PI_CONFIG_FILES": c.overlays})
			at.Write(t, site.Home, c.files)
			site.Root = filepath.Join(site.Home, ".omp/agent")
			if got := f.Inspect(site, false); at.Codes(got) != c.want {
				t.Errorf("got %v, want %q", got, c.want)
			}
		})
	}
}
