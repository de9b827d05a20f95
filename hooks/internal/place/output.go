package place

import (
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/stamp/safefs"
)

// Reach says where a file's name is enough to show that a build or an install
// can make the file again. Each value includes those before it.
type Reach int

// The reaches, narrowest first.
const (
	Nowhere        Reach = iota
	IfIgnored            // only if git ignores it, since the name is often used for sources too
	InProject            // only in a project, since a log or a library elsewhere may matter
	OnThisMachine        // not on another machine, where it may be the installed software
	UnlessDeployed       // on another machine, only in the command's own directory
	Anywhere
)

// outputs lists what builds and installs make. It goes by name alone, so a caller
// must still look for tracked files.
var outputs = [...]struct {
	reach           Reach
	names, suffixes string
}{
	{reach: Anywhere, names: `node_modules bower_components .cache __pycache__ .venv venv .pytest_cache .mypy_cache
		.ruff_cache .hypothesis .tox .nox .eggs .ipynb_checkpoints .nyc_output .next .nuxt .svelte-kit .astro .angular
		.turbo .parcel-cache .vite .expo .docusaurus .gradle .dart_tool .stack-work dist-newstyle .zig-cache .terraform
		.terragrunt-cache .serverless cdk.out DerivedData Pods CMakeFiles test-results playwright-report`},
	{reach: UnlessDeployed, names: "dist build _build target coverage htmlcov .output zig-out _site storybook-static"},
	{
		reach: OnThisMachine,
		names: `.DS_Store Thumbs.db .coverage .eslintcache CMakeCache.txt nohup.out coverage.out coverage.xml
			package-lock.json pnpm-lock.yaml bun.lockb go.sum .terraform.lock.hcl`,
		suffixes: ".pyc .pyo .o .class .egg-info .tsbuildinfo .tmp .swp .orig .rej .pid .prof .aux",
	},
	{reach: InProject, suffixes: ".a .so .dylib .log .lock"},
	{reach: IfIgnored, names: `bin obj out lib gen generated vendor deps env tmp temp cache log logs public site
		reports artifacts`},
}

const (
	// homeCaches lie below the home.
	homeCaches = `.npm .pnpm-store .yarn/cache .bun/install/cache .cargo/registry .cargo/git .m2/repository
		.gradle/caches .nuget/packages go/pkg Library/Caches Library/Logs .local/share/pnpm/store
		.yarn/berry/cache .ivy2/cache .composer/cache .pub-cache .ccache`
	systemCaches = "/var/cache /var/lib/apt/lists"
)

// OutputReach looks up the name of a file or folder, or a pattern such as *.pyc.
func OutputReach(name string) Reach {
	suffix := path.Ext(name)
	for _, row := range &outputs {
		if list.Has(row.names, name) || list.Has(row.suffixes, suffix) {
			return row.reach
		}
	}
	if strings.HasSuffix(name, "~") || strings.HasPrefix(name, "cmake-build-") {
		return OnThisMachine
	}
	return Nowhere
}

// AllOutput reports whether there are names, and each has at least the given reach.
func AllOutput(names []string, reach Reach) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return OutputReach(name) < reach })
}

// InOutput reports whether some name in a path has at least the given reach.
func InOutput(name string, reach Reach) bool {
	for step := range strings.SplitSeq(name, "/") {
		if OutputReach(step) >= reach {
			return true
		}
	}
	return false
}

// InHomeCache reports whether a path, relative to the home, is or lies in a tool's cache.
func InHomeCache(rel string) bool { return WithinAny(homeCaches, rel) }

// InSystemCache reports whether an absolute path is or lies in a cache of the system.
func InSystemCache(name string) bool { return WithinAny(systemCaches, name) }

// WithinAny reports whether name is or lies in one of a list of folders.
func WithinAny(dirs, name string) bool {
	return list.Any(dirs, func(dir string) bool { return strings.HasPrefix(name, dir) && safefs.Within(dir, name) })
}
