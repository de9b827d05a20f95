package guardrail

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// What a build or an install makes again. These go by name alone, so the
// tracked files among them are still looked at.
const (
	outputFolders = `node_modules bower_components dist build _build target coverage htmlcov .cache __pycache__ .venv venv
		.pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .eggs .ipynb_checkpoints .nyc_output .next .nuxt .svelte-kit
		.astro .angular .turbo .parcel-cache .vite .expo .output .docusaurus .gradle .dart_tool .stack-work dist-newstyle .zig-cache
		zig-out .terraform .terragrunt-cache .serverless cdk.out DerivedData Pods CMakeFiles _site storybook-static test-results
		playwright-report`
	outputFiles = `.DS_Store Thumbs.db .coverage .eslintcache CMakeCache.txt nohup.out coverage.out coverage.xml package-lock.json
		pnpm-lock.yaml bun.lockb go.sum .terraform.lock.hcl`
	outputSuffixes = ".pyc .pyo .o .a .so .dylib .class .egg-info .tsbuildinfo .log .tmp .swp .orig .rej .pid .prof .lock .aux"

	// ignoredOutput are names that hold sources as often, and count only where git ignores them.
	ignoredOutput = "bin obj out lib gen generated vendor deps env tmp temp .tmp cache log logs public site reports artifacts"

	// homeCaches lie below the home, and systemCaches below the root.
	homeCaches = `.npm .pnpm-store .yarn/cache .bun/install/cache .cargo/registry .cargo/git .m2/repository .gradle/caches
		.nuget/packages go/pkg Library/Caches Library/Logs .local/share/pnpm/store`
	systemCaches = "var/cache var/lib/apt/lists"
)

// regenerable reports whether a relative path is, or lies in, output or a cache.
func regenerable(rel string) bool {
	for name := range strings.SplitSeq(rel, "/") {
		if outputName(name) {
			return true
		}
	}
	return false
}

// outputName also takes a pattern such as *.pyc.
func outputName(name string) bool {
	return name != "" && (list.Has(outputFolders, name) || list.Has(outputFiles, name) || list.Has(outputSuffixes, path.Ext(name)) ||
		strings.HasSuffix(name, "~") || strings.HasPrefix(name, "cmake-build-"))
}

// ignoredAsOutput is regenerable for a path that git ignores.
func ignoredAsOutput(rel string) bool {
	for name := range strings.SplitSeq(rel, "/") {
		if list.Has(ignoredOutput, name) {
			return true
		}
	}
	return regenerable(rel)
}

// isCache reports whether a target outside the workspace can be made again.
func (t target) isCache() bool {
	switch t.class {
	case home:
		return withinAny(homeCaches, t.rel()) || regenerable(t.rel())
	case system:
		return withinAny(systemCaches, t.rel()) || list.Has("__pycache__ .DS_Store", path.Base(t.path))
	}
	_, belowTop, _ := strings.Cut(t.rel(), "/") // a disk may be mounted as /build
	return regenerable(belowTop)
}
