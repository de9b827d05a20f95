package bundle_test

import (
	"fmt"
	"log"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings"
)

// This renders the built-in bundle for one frontend, with one hook turned off.
func Example() {
	config, err := settings.Parse("config.toml", []byte("[hooks]\nno-blind-stage = false"), false)
	if err != nil {
		log.Fatal(err)
	}
	set, err := bundle.Open(config, bundle.Env{Home: "/home/ann", Frontends: []string{"claude"}})
	if err != nil {
		log.Fatal(err)
	}
	target := bundle.Target{Frontend: "claude", Root: "/home/ann/.claude", Events: []string{hooks.PreToolUse}}
	rendered, err := set.Render(target)
	if err != nil {
		log.Fatal(err)
	}
	for _, hook := range rendered.Table.Hooks {
		fmt.Println(hook.Name, hook.On)
	}
	// Output:
	// guardrail [PreToolUse]
	// gh-api-writes [PreToolUse]
}
