//go:build frontends && linux

// Package rig runs the real frontends against a scripted model, on a throwaway machine.
//
//	m := rig.New(t, rig.Claude)
//	m.Harness("install", "--apply")
//	got := m.Run(m.Shell("git add -A"))      // unattended; got.Results[0] is what the model was told
//
//	s := m.Start(m.Shell("touch marker"))    // with a user at the keyboard
//	s.Dialog("part of the question")
//	s.Approve()
//	got = s.Wait()
//
// A scripted call really runs when a guard fails, so script only harmless ones.
package rig

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// Set by tests/frontends/run.
const (
	binaryVar  = "HARNESS_TEST_BINARY"
	modulesVar = "HARNESS_TEST_MODULES"
)

// patience bounds every wait. Only a failing test waits it out.
const patience = time.Minute

// Main is a suite's TestMain. It runs no test where a frontend could reach a network.
func Main(m *testing.M) {
	if err := prepare(); err != nil {
		fmt.Fprintf(os.Stderr, "refusing to start: %v\nrun this suite with tests/frontends/run\n", err)
		os.Exit(2)
	}
	os.Exit(m.Run())
}

func prepare() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return fmt.Errorf("list network interfaces: %w", err)
	}
	if err := onlyLoopback(interfaces); err != nil {
		return err
	}
	for _, name := range []string{binaryVar, modulesVar} {
		if os.Getenv(name) == "" {
			return fmt.Errorf("%s is not set", name)
		}
	}
	if err := bringUp(interfaces[0]); err != nil {
		return fmt.Errorf("bring up loopback: %w", err)
	}
	return nil
}

func onlyLoopback(interfaces []net.Interface) error {
	for _, i := range interfaces {
		if i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("network interface %s is not loopback", i.Name)
		}
	}
	if len(interfaces) == 0 {
		return errors.New("there is no loopback interface")
	}
	return nil
}

// bringUp is `ip link set NAME up`: loopback is down in a new namespace.
func bringUp(i net.Interface) error {
	if i.Flags&net.FlagUp != 0 {
		return nil
	}
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	request, err := unix.NewIfreq(i.Name)
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}

// module returns the first file under node_modules that matches pattern, which leaves the
// processor's name open.
func module(t *testing.T, pattern string) string {
	t.Helper()
	pattern = filepath.Join(os.Getenv(modulesVar), pattern)
	found, _ := filepath.Glob(pattern)
	if len(found) == 0 {
		t.Fatalf("nothing matches %s; delete that install and run tests/frontends/run again", pattern)
	}
	return found[0]
}
