package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/install/dispatch"
)

func (a *app) hookCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "hook NAME",
		Short: "Run one hook on an event from standard input",
		Long: `Run one hook with the current config, even if it is not installed or is turned
off. The event and the answer are in Claude Code's JSON format. Exit status 2
means that the hook refused, and 1 means an error.`,
		Example: `  echo '{"tool_input":{"command":"git add -nA"}}' |
    harness hook no-blind-stage`,
		Args:              takes("the hook's name"),
		ValidArgsFunction: first(oneOf(a.hookNames)),
		RunE:              func(_ *cobra.Command, args []string) error { return a.hook(args[0], format) },
	}
	cmd.Flags().StringVar(&format, "event-format", "", "the frontend that wrote the event")
	_ = cmd.Flags().MarkHidden("event-format")
	return cmd
}

func (a *app) hook(name, format string) error {
	if name == dispatch.DriftHook {
		return a.sessionStart()
	}
	m, err := a.machine()
	if err != nil {
		return err
	}
	event := a.stdin
	if _, ok := terminal(event); ok {
		event = io.MultiReader(prompt{a.errOut}, event)
	}
	return a.answer(dispatch.Direct(m, name, format, a.sel, event))
}

// prompt is an empty input that says, when read, what the terminal waits for.
type prompt struct{ out *printer }

func (p prompt) Read([]byte) (int, error) {
	p.out.prose("Type the event as JSON, then Ctrl-D. For an example, see harness hook --help")
	return 0, io.EOF
}
