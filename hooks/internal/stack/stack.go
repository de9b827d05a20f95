// Package stack gives a goroutine, in one step, the stack that a tool call needs.
//
// Go grows a stack by doubling and copying it, and looks up every frame in the
// binary's tables each time. In a process that has just started, those lookups
// cause page faults. Growing once, while there is little to copy, saves about 35
// faults on each goroutine that does it, and 2% to 8% of the call's CPU time.
package stack

// The main goroutine needs the room to initialise the libraries and to decode the
// table. This package imports nothing, so it is initialised before those libraries.
func init() { Reserve() } //nolint:gochecknoinits // it must run before the libraries load

// Reserve grows the stack of the calling goroutine.
//
//go:noinline
func Reserve() {
	var room [20 << 10]byte
	keep(room[:])
}

// keep stops the compiler from dropping an array that nothing reads.
//
//go:noinline
func keep([]byte) {}
