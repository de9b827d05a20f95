package cases

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install/dispatch"
)

// passes checks that no built-in guard, on or off, would stop a command.
func (f fixture) passes(ctx context.Context, command, cwd string, environ []string) error {
	key := strings.Join(append([]string{"explain", command, cwd}, environ...), "\x00")
	return f.once(key, func() error {
		reply, err := execute(ctx, f.home(), environ, nil, f.program, "explain", "--json", "--cwd", cwd, "--", command)
		if err != nil {
			return err
		}
		var x dispatch.Explanation
		if err := json.Unmarshal(reply.Stdout, &x); err != nil {
			return fmt.Errorf("explaining %q: %s", command, reply.Stderr)
		}
		for _, g := range x.Guards {
			if g.Decision != hooks.Pass {
				return fmt.Errorf("the suggested command %q is blocked by %s", command, g.Verdicts[0].String())
			}
		}
		return nil
	})
}
