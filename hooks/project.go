package hooks

// Project is a project install whose hooks run beside the user's.
type Project struct {
	// Root is the installed root, which has the hooks' files.
	Root string
	// Top is the top of the working tree that the session is in. In a linked
	// worktree that is not the folder above Root.
	Top string
}
