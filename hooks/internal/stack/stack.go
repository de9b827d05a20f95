// Package stack spares a tool call the growing of its goroutines' stacks.
//
// Go doubles a stack by copying it, and looks up each frame to do so. In a
// process that has just started, those looks are page faults.
package stack

// The main goroutine compiles the libraries' patterns and decodes the table.
// This package imports nothing, so it is initialised before they are.
func init() { Grow() } //nolint:gochecknoinits // it must run before the libraries load

// Grow takes in one step, while there is little to copy, the stack that a call would reach by doubling.
//
//go:noinline
func Grow() {
	var room [20 << 10]byte
	keep(room[:])
}

//go:noinline
func keep([]byte) {}
