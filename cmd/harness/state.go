package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookharness/harness/hooks/checks/state"
	"github.com/hookharness/harness/install"
)

func (a *app) stateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "state",
		Short: "Store values between runs, for a bundle's check scripts",
		Long: `Let a bundle's check script store values and read them in a later run. Values
belong to one session and one rule or context, which HARNESS_SESSION and
HARNESS_RULE name. They are deleted 30 days after the last write.`,
		Example: `  harness state set "seen:$path" yes
  harness state list --owner edits seen:`,
		Args: takesCommand,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return usageError(cmd, errors.New("get, set or list is missing"))
		},
	}
	cmd.AddCommand(a.stateGetCommand(), a.stateSetCommand(), a.stateListCommand())
	return cmd
}

func (a *app) stateGetCommand() *cobra.Command {
	return a.readingState(&cobra.Command{
		Use:     "get KEY",
		Short:   "Print a value; exit 1 if it is not set",
		Example: `  tested=$(harness state get tested)`,
		Args:    takes("the key"),
	}, func(values map[string]string, args []string) error {
		value, ok := values[args[0]]
		if !ok {
			return errFinding
		}
		_, err := io.WriteString(a.out.w, strings.TrimSuffix(value, "\n")+"\n")
		return err
	})
}

func (a *app) stateListCommand() *cobra.Command {
	return a.readingState(&cobra.Command{
		Use:     "list [PREFIX]",
		Short:   "Print the keys and values as JSON lines",
		Example: `  harness state list seen: | jq -r .key`,
		Args:    takes("[the prefix]"),
	}, func(values map[string]string, args []string) error {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if len(args) > 0 && !strings.HasPrefix(key, args[0]) {
				continue
			}
			if err := a.jsonLine(map[string]string{"key": key, "value": values[key]}); err != nil {
				return err
			}
		}
		return nil
	})
}

func (a *app) stateSetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "set KEY [VALUE]",
		Short:   "Store a value; without VALUE, store standard input",
		Example: `  harness state set tested yes`,
		Args:    takes("the key", "[the value]"),
		RunE: a.withMachine(func(m *install.Machine, args []string) error {
			session, rule, err := scriptState(m)
			if err != nil {
				return err
			}
			if len(args) == 1 {
				value, err := io.ReadAll(io.LimitReader(a.stdin, state.MaxSize+1))
				if err != nil {
					return err
				}
				args = append(args, string(value))
			}
			return session.Set(context.Background(), rule, args[0], args[1])
		}),
	}
	cmd.Flags().SetInterspersed(false) // a value may start with a dash
	return cmd
}

// stateReader is the body of a command that reads a rule's stored values.
type stateReader func(values map[string]string, args []string) error

// readingState makes cmd load the values and pass them to body, and gives it --owner.
func (a *app) readingState(cmd *cobra.Command, body stateReader) *cobra.Command {
	owner := cmd.Flags().String("owner", "", "read the values of the rule or context of this `name`")
	_ = cmd.RegisterFlagCompletionFunc("owner", oneOf(a.hookNames))
	cmd.RunE = a.withMachine(func(m *install.Machine, args []string) error {
		if *owner == "" && cmd.Flags().Changed("owner") {
			return emptyFlagError("owner")
		}
		session, rule, err := scriptState(m)
		if err != nil {
			return err
		}
		values, err := session.Values(cmp.Or(*owner, rule))
		if err != nil {
			return err
		}
		return body(values, args)
	})
	return cmd
}

// scriptState finds the session and the rule of the check that runs us.
func scriptState(m *install.Machine) (session state.Session, rule string, err error) {
	id, rule := m.Getenv(state.SessionVar), m.Getenv(state.RuleVar)
	if id == "" || rule == "" {
		const problem = "state belongs to a session and a rule; run this from a check, or set %s and %s"
		return session, "", fmt.Errorf(problem, state.SessionVar, state.RuleVar)
	}
	return state.Open(m.StateDir(), id), rule, nil
}
