//go:build !faults

package safefs

// step is called before each change to the disk. It does nothing here. In a build with the tag
// "faults" it can fail or kill the process, so that tests can interrupt every step in turn.
func step(bool) error { return nil }
