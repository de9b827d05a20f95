package bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp/safefs"
)

const maxAdapter = 8 << 20

// failureMark starts what bridge.js says when it cannot run the binary. A probe sees only what the
// frontend would see, so it has no other way to recognise that failure.
const failureMark = "harness could not run"

// Probe prepares a shell call through the installed adapter. It loads a copy
// named .mjs, since an older Node takes a .js file for CommonJS.
func (a Adapter) Probe(req frontend.Request, command, scratch string) (frontend.Probe, error) {
	argv, err := runtime(scratch)
	if err != nil {
		return frontend.Probe{}, err
	}
	installed, err := safefs.ReadFile(filepath.Join(req.Root, a.PathIn(req.Site)), maxAdapter)
	if err != nil {
		return frontend.Probe{}, err
	}
	adapter, driver := filepath.Join(scratch, "adapter.mjs"), filepath.Join(scratch, "driver.mjs")
	err = errors.Join(safefs.WriteFile(adapter, installed, 0o600), safefs.WriteFile(driver, []byte(a.Driver), 0o600))
	if err != nil {
		return frontend.Probe{}, err
	}
	stdin := payload.Marshal(payload.Map{"adapter": adapter, "command": command})
	return frontend.Probe{Argv: append(argv, driver), Stdin: stdin, Read: readOutcome}, nil
}

func runtime(scratch string) ([]string, error) {
	if node, err := exec.LookPath("node"); err == nil {
		return []string{node}, nil
	}
	bun, err := exec.LookPath("bun")
	if err != nil {
		return nil, frontend.ErrNoRuntime
	}
	// Otherwise bun would read the bunfig.toml of the call's directory, which can name code to run.
	config := filepath.Join(scratch, "bunfig.toml")
	return []string{bun, "--config=" + config}, safefs.WriteFile(config, []byte("env = false\n"), 0o600)
}

func readOutcome(reply frontend.Reply) (hooks.Decision, string, error) {
	var outcome struct {
		Decision        hooks.Decision
		Reason, Warning string
	}
	if reply.Status != 0 || json.Unmarshal(reply.Stdout, &outcome) != nil {
		stderr := bytes.TrimSpace(reply.Stderr)
		return hooks.Pass, "", fmt.Errorf("the adapter did not load (status %d): %s", reply.Status, stderr)
	}
	// If the adapter could not run the binary, its decision is the failure policy and not a guard's verdict.
	for _, text := range []string{outcome.Warning, outcome.Reason} {
		if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, failureMark) {
			return outcome.Decision, outcome.Reason, errors.New(first)
		}
	}
	return outcome.Decision, outcome.Reason, nil
}
