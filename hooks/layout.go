package hooks

import (
	"cmp"
	"strings"
)

// Layout is the folder of a root in which harness keeps its own files and the
// bundles' scripts. All paths are relative to the root. The zero value is [InHooks].
type Layout string

// The layouts.
const (
	InHooks Layout = Folder
	// BesideHooks is for a frontend that gives a folder named hooks a meaning of its own.
	BesideHooks Layout = "harness-hooks"
)

// Where our own files are in a root with the layout [InHooks].
const (
	Folder        = "hooks/harness"
	BinaryPath    = Folder + binaryName
	TablePath     = Folder + tableName
	CataloguePath = Folder + catalogueName
	IgnorePath    = Folder + ignoreName
	ScopePath     = Folder + scopeName
)

// PromptLogPath is the default prompt log. Older ones end in .1, .2 and so on.
const PromptLogPath = "logs/permission-requests.jsonl"

const (
	binaryName    = "/bin/harness"
	tableName     = "/hooks.json"
	catalogueName = "/rules.txt"
	ignoreName    = "/.gitignore"
	scopeName     = "/package.json"
)

// Layouts lists all layouts.
func Layouts() []Layout { return []Layout{InHooks, BesideHooks} }

// Folder returns the folder itself.
func (l Layout) Folder() string { return string(cmp.Or(l, InHooks)) }

// Bundle returns the folder of a bundle's scripts.
func (l Layout) Bundle(name string) string { return l.Folder() + "/" + name }

// Binary returns the root's copy of harness.
func (l Layout) Binary() string { return l.Folder() + binaryName }

// Table returns the file that tells dispatch which hooks to run.
func (l Layout) Table() string { return l.Folder() + tableName }

// Catalogue returns the file that lists the built-in rules in words.
func (l Layout) Catalogue() string { return l.Folder() + catalogueName }

// Ignore returns the file that keeps the folder out of git.
func (l Layout) Ignore() string { return l.Folder() + ignoreName }

// Scope returns the package.json that stops Node from looking further up the
// tree when it decides what kind of module a script is.
func (l Layout) Scope() string { return l.Folder() + scopeName }

// RootOfCopy reports whether path is a root's copy of harness, in any layout, and returns that root.
func RootOfCopy(path string) (root string, isCopy bool) {
	for _, l := range Layouts() {
		if root, found := strings.CutSuffix(path, "/"+l.Binary()); found {
			return cmp.Or(root, "/"), true
		}
	}
	return "", false
}

// InFolder returns a path of a root without the folder of its layout.
func InFolder(path string) string {
	for _, l := range Layouts() {
		if rest, found := strings.CutPrefix(path, l.Folder()+"/"); found {
			return rest
		}
	}
	return path
}
