package adapters_test

import (
	"fmt"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
)

// An adapter translates in both directions: it decodes the frontend's event into the common form
// that hooks read, and encodes their answer in the form that the frontend reads.
func Example() {
	copilot, _ := adapters.Find("copilot")
	env := frontend.Env{Home: "/home/ada", Cwd: "/home/ada/app", Getenv: func(string) string { return "" }}

	event := copilot.Decode([]byte(`{
		"hook_event_name": "PreToolUse",
		"tool_name": "Write",
		"tool_input": {"path": "go.sum", "file_text": ""}
	}`), env)
	fmt.Println(event.Name, event.Files[0].Action, event.Files[0].Path)

	var answer hooks.Answer
	answer.Add(hooks.Verdict{Hook: "generated", Decision: hooks.Deny, Reason: "run go mod tidy instead"})
	fmt.Printf("%s", copilot.Encode(event, answer).Stdout)
	// Output:
	// PreToolUse write /home/ada/app/go.sum
	// {"permissionDecision":"deny","permissionDecisionReason":"generated: run go mod tidy instead"}
}
