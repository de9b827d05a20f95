package hooks_test

import (
	"context"
	"fmt"

	"github.com/hookharness/harness/hooks"
)

// A guard is a Builtin that looks at a call and returns verdicts. The table says
// on which calls the dispatcher runs it.
func ExampleDispatcher() {
	publish := hooks.Rule{ID: "npm.publish", Decision: hooks.Deny, Summary: "npm publish"}
	guard := hooks.Builtin{
		Name:      "no-publish",
		Rules:     []hooks.Rule{publish},
		OnFailure: hooks.Ask,
		Run: func(call *hooks.Call) (hooks.Answer, error) {
			var answer hooks.Answer
			for _, inv := range call.Shell().Invocations {
				if inv.Program == "npm" && len(inv.Args) > 0 && inv.Args[0].Is("publish") {
					answer.Add(publish.Verdict("Releases are published by CI. Push a tag instead."))
				}
			}
			return answer, call.Shell().Err
		},
	}

	row := hooks.Hook{Name: guard.Name, On: []string{hooks.PreToolUse}, Matcher: "Bash", Run: hooks.RunBuiltin}
	dispatcher := hooks.Dispatcher{
		Table:   &hooks.Table{Hooks: []hooks.Hook{row}},
		Host:    &hooks.Host{Home: "/home/ada", Getenv: func(string) string { return "" }},
		Builtin: func(name string) (hooks.Builtin, bool) { return guard, name == guard.Name },
	}

	for _, command := range []string{"echo npm publish", "npm test && sudo npm publish"} {
		event := &hooks.Event{Name: hooks.PreToolUse, Cwd: "/home/ada/app", Tool: "Bash", Command: command}
		answer := dispatcher.Dispatch(context.Background(), event)
		fmt.Printf("%s: %s\n", command, answer.Decision())
		for _, verdict := range answer.Winning() {
			fmt.Println(verdict)
		}
	}
	// Output:
	// echo npm publish: pass
	// npm test && sudo npm publish: deny
	// no-publish [npm.publish]: Releases are published by CI. Push a tag instead.
}
