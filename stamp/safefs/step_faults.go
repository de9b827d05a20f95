//go:build faults

package safefs

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
)

var steps atomic.Int64

// step injects the fault that HARNESS_FAULT names at the Nth change to the
// disk: "kill:N" dies, "stop:N" waits for a byte of input, "fail:N" fails once,
// and "full:N" fails every step from there on that needs space.
func step(needsSpace bool) error {
	kind, at, _ := strings.Cut(os.Getenv("HARNESS_FAULT"), ":")
	n, err := strconv.ParseInt(at, 10, 64)
	now := steps.Add(1)
	isDue := now == n
	if kind == "full" {
		isDue = now >= n && needsSpace
	}
	if err != nil || !isDue {
		return nil //nolint:nilerr // no fault was asked for
	}
	fmt.Fprintln(os.Stderr, "fault injected")
	switch kind {
	case "kill":
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	case "stop":
		_, _ = os.Stdin.Read(make([]byte, 1))
		return nil
	case "full":
		return syscall.ENOSPC
	}
	return syscall.EACCES
}
