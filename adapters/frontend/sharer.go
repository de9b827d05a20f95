package frontend

// Sharer is a frontend whose root may be that of another frontend too, as when both obey one variable.
type Sharer interface {
	// Owns reports whether such a folder is this frontend's, whatever harness
	// has installed there. It is true for one of those that share the folder.
	Owns(env Env, dir string) bool
}
