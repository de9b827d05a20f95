//go:build !faults

package safefs

// step comes before each change to the disk. A build with the tag "faults"
// fails or dies there, so that tests can do so at every step in turn.
func step(bool) error { return nil }
