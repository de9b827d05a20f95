package bundle

import (
	"github.com/hookharness/harness/bundle/internal/tree"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
)

// format is a way to lay out a bundle: ours, or that of Claude Code's plugins.
// Each value serves one bundle. Nothing outside a format asks which one it is.
type format interface {
	// walk says which files of a folder in a tree are part of the bundle.
	walk(b *Bundle, t tree.Tree, dir string) tree.Walk
	// read validates the scanned files, and names the bundle. It reports the
	// problems of the scan together with its own.
	read(b *Bundle, problems []error) error
	// digest sums the bundle. That for a pin also covers what is never installed.
	digest(b *Bundle, forPin bool) string
	// writeCached adds what a copy of the files needs to be read again without its source.
	writeCached(dir string) error

	// hookNames lists the hooks, whether on or off.
	hookNames(b *Bundle) []string
	// checkOptions reports the faults of the config's [options.NAME] for the bundle itself.
	// It returns false if the bundle takes none.
	checkOptions(b *Bundle, config *tomlfile.File, values map[string]any) bool
	// claimPaths finds the files that would meet those of another bundle in a root.
	claimPaths(b *Bundle, paths *layout) []error

	// rows returns the chosen hooks that harness runs on the target.
	rows(s *Set, b *Bundle, t Target, chosen func(name string) bool) []hooks.Hook
	// render returns all else that the bundle wants in a root.
	render(s *Set, b *Bundle, t Target) (part, error)
}

// part is what one bundle wants in a root, besides its rows.
type part struct {
	files    []File
	proposal []stamp.Entry
	notes    []string
	contents Contents
	// requires lists the programs that it needs, besides the interpreters of its rows.
	requires []string
	// native lists the hooks that the frontend runs by itself.
	native []string
	// offered is its entry in the marketplace that we generate, or nil.
	offered any
}

// Contents is what a user should know of a bundle before it runs in a root.
type Contents struct {
	Bundle string `json:"bundle"`
	// Runs lists the commands and servers that come from outside a manifest of ours.
	Runs []Run `json:"runs,omitempty"`
	// Grants says what its pages may do that no hook or setting shows.
	Grants []string `json:"-"`
	// Proposal has those of its proposed settings that the config accepts.
	Proposal []stamp.Entry `json:"-"`
	// LeftOut lists what this frontend cannot carry.
	LeftOut []LeftOut `json:"left_out,omitempty"`
	// Disposable is the bundle's folder in the root, if whatever else appears there is a by-product of its hooks.
	Disposable string `json:"-"`
	// Data names its folder in PluginSupport.DataDir, if the frontend keeps one for it.
	Data string `json:"-"`
}

// Run is a command line that would be started, or an address that would be called.
type Run struct {
	// As says on what occasion, as in "on PreToolUse" or "as the MCP server docs".
	As      string `json:"as"`
	Command string `json:"command"`
}

// LeftOut is a part of a bundle that a frontend does not get.
type LeftOut struct {
	// Kind is shared by parts that are left out for one reason, as in "MCP servers".
	Kind   string `json:"kind"`
	Detail string `json:"detail"`
}
