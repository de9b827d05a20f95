package install_test

import (
	"fmt"
	"log"
	"os"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/stamp/safefs"
)

// This example plans an install in an empty home, applies it, and checks the result.
func Example() {
	home, err := os.MkdirTemp("", "harness-example-")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = safefs.RemoveTree(home) }()

	m, err := install.NewMachine(os.Args[0], "1.0.0")
	if err != nil {
		fmt.Println(err)
		return
	}
	// Replace the environment of this process, so that no variable leads to the real home.
	m.Env = frontend.Env{Home: home, Cwd: home, Getenv: func(string) string { return "" }}
	selection := install.Selection{Frontends: []string{"opencode"}}

	// Planning writes nothing.
	plans, err := m.Plans(install.Install, selection, install.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, plan := range plans {
		fmt.Printf("%s would get %s\n", m.Abbreviate(plan.Root), plan.To)
	}

	if _, err := m.Apply(install.Install, selection, install.Options{}); err != nil {
		fmt.Println(err)
		return
	}
	roots, err := m.Roots(selection)
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, root := range roots {
		fmt.Printf("%s is %s\n", root.Name(), m.Status(root).State)
	}
	// Output:
	// ~/.config/opencode would get harness 1.0.0
	// opencode is current
}
