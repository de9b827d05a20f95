package frontend

// Sharer is a frontend that may have the same root as another frontend, for example because one
// environment variable sets the root of both.
type Sharer interface {
	// Owns reports whether a shared folder belongs to this frontend, regardless of what harness has
	// installed there. It is true for exactly one of the frontends that share the folder.
	Owns(env Env, dir string) bool
}
