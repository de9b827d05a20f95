package main

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/adapters/transcript"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/stamp/words"
)

func (a *app) trajectoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trajectory --path FILE",
		Short: "Print a session's past events, for check scripts",
		Long: `Print the prompts and tool calls of a frontend's transcript as JSON lines.
Each has its calls under "events", in the form that check scripts get.`,
		Example: `  harness trajectory --path "$HARNESS_TRANSCRIPT" --events PreCommandInvoke |
    jq -r '.events[].invocations[].bin'`,
		Args: takes(),
	}
	path := cmd.Flags().String("path", "", "the transcript's `file`")
	kinds := cmd.Flags().StringSlice("events", nil, "only these `kinds`, and no prompts")
	_ = cmd.RegisterFlagCompletionFunc("events", listOf(hooks.CallKinds))
	_ = cmd.RegisterFlagCompletionFunc("path", files)
	cmd.RunE = a.withMachine(func(m *install.Machine, _ []string) error {
		switch {
		case !cmd.Flags().Changed("path"):
			return usageError(cmd, errors.New(`--path is missing; give it "$HARNESS_TRANSCRIPT"`))
		case strings.TrimSpace(*path) == "":
			return errors.New("there is no transcript: this frontend hands over none, or the session is not saved; " +
				"record what the check needs with harness state")
		}
		return a.trajectory(m, *path, *kinds)
	})
	return cmd
}

func (a *app) trajectory(m *install.Machine, path string, kinds []string) error {
	for _, kind := range kinds {
		if err := suggest.Check("event", kind, hooks.CallKinds()); err != nil {
			return err
		}
	}
	everything := len(kinds) == 0
	if everything {
		kinds = hooks.CallKinds()
	}
	damaged := 0
	for entry, err := range transcript.Entries(path, m.Env, kinds) {
		if err != nil {
			return err
		}
		if entry.Err != nil {
			damaged++
		}
		if len(entry.Events) > 0 || everything && entry.Prompt != "" {
			if err := a.jsonLine(entry); err != nil {
				return err
			}
		}
	}
	if damaged > 0 {
		a.errOut.prose("%s: %s could not be read in full.", path, words.Count(damaged, "line"))
	}
	return nil
}

// jsonLine prints a value on one line, for a script to read.
func (a *app) jsonLine(value any) error {
	enc := json.NewEncoder(a.out.w)
	enc.SetEscapeHTML(false)
	return enc.Encode(value)
}
