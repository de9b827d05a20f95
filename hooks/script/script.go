// Package script runs a bundle's hook as Claude Code would run it: the event on
// standard input, the answer in the exit status and on standard output.
package script

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/hooks/protocol"
)

const (
	projectVar = protocol.ProjectVar
	bundleVar  = "HARNESS_BUNDLE"
	envFileVar = protocol.EnvFileVar
)

// ErrMissing is the failure of a script that is gone from the root.
var ErrMissing = errors.New("is missing")

// Run runs the call's script. An error means that the script failed, and its failure
// policy decides. The answer that comes with an error still counts.
func Run(c *hooks.Call) (hooks.Answer, error) {
	j, err := newJob(c)
	if err != nil {
		Report(c, process.Result{Err: err}, err)
		return hooks.Answer{}, err
	}
	ctx, stop := process.Interruptible(c.Context)
	defer stop()
	r, err := j.run(ctx, c.Host)
	if err != nil {
		Report(c, process.Result{Err: err}, err)
		return hooks.Answer{}, err
	}
	if r.Run != nil {
		c.ReportRun(*r.Run)
	}
	if r.Error != "" {
		return r.Answer, errors.New(r.Error)
	}
	return r.Answer, nil
}

// Env returns the environment of a bundle's program: that of this process,
// with the variables that the protocol promises and HARNESS_BUNDLE.
func Env(c *hooks.Call) []string {
	own := map[string]string{
		projectVar:          c.ProjectDir(),
		protocol.SessionVar: c.Session,
		bundleVar:           bundleDir(c),
		"HARNESS_FRONTEND":  c.Table.Frontend,
	}
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		_, replaced := own[name]
		staleEnvFile := name == envFileVar && !inherits(c)
		stalePlugin := c.Hook.Handler != nil && isForeignPluginVar(name)
		return replaced || staleEnvFile || stalePlugin
	})
	for _, name := range slices.Sorted(maps.Keys(own)) {
		env = append(env, name+"="+strings.ReplaceAll(own[name], "\x00", ""))
	}
	return env
}

// inherits reports whether the protocol's variables in our environment belong
// to this event. A frontend that sets none may have been started by one that does.
func inherits(c *hooks.Call) bool { return c.Raw != nil }

func bundleDir(c *hooks.Call) string { return filepath.Join(c.Host.Root, c.Hook.Dir) }

// workDir is the session's directory, unless that has been deleted under it.
func workDir(c *hooks.Call) string {
	for _, dir := range []string{c.Cwd, c.ProjectDir(), c.Host.Home} {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			return dir
		}
	}
	return "/"
}

// args fills in the two placeholders that an argument may hold. No shell sees it.
func args(c *hooks.Call) []string {
	fill := strings.NewReplacer("${"+projectVar+"}", c.ProjectDir(), "${"+bundleVar+"}", bundleDir(c))
	filled := make([]string, len(c.Hook.Args))
	for i, arg := range c.Hook.Args {
		filled[i] = fill.Replace(arg)
	}
	return filled
}
