package cases

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/otiai10/copy"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/stamp/safefs"
)

// Suite is a choice of cases.
type Suite struct {
	// Program is the harness to run them with.
	Program string
	Bundles []*bundle.Bundle
	// Hooks and Frontends narrow the choice, unless they are empty.
	Hooks, Frontends []string
}

// Run runs the cases on all cores, and reports each in the order written.
func (s Suite) Run(ctx context.Context, report func(Result)) error {
	var known []string
	for _, b := range s.Bundles {
		known = append(known, b.HookNames()...)
	}
	for _, name := range s.Hooks {
		if err := suggest.Check("hook", name, known); err != nil {
			return err
		}
	}
	for _, b := range s.Bundles {
		all, err := load(b, s.Hooks)
		all = slices.DeleteFunc(all, func(c testCase) bool {
			return c.Through != "" && len(s.Frontends) > 0 && !slices.Contains(s.Frontends, c.Through)
		})
		if err == nil && len(all) > 0 {
			err = s.runBundle(ctx, b, all, report)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s Suite) runBundle(ctx context.Context, b *bundle.Bundle, all []testCase, report func(Result)) error {
	dir, err := os.MkdirTemp("", "harness-test-")
	if err != nil {
		return err
	}
	defer func() { _ = safefs.RemoveTree(dir) }()
	dir = safefs.Resolve(dir)
	shared := fixture{dir: filepath.Join(dir, "shared"), program: filepath.Join(dir, "bin", "harness"), explained: &sync.Map{}}
	// An installed copy would find its real root from its own path.
	if err := copy.Copy(safefs.Resolve(s.Program), shared.program); err != nil {
		return err
	}
	script, _ := fs.ReadFile(b.FS, fixtureScript)
	if err := shared.create(ctx, script); err != nil {
		return fmt.Errorf("preparing the fixture of the bundle %s: %w", b.Source.Name, err)
	}

	results := make([]chan Result, len(all))
	queue := make(chan int, len(all))
	for i := range all {
		results[i] = make(chan Result, 1)
		queue <- i
	}
	close(queue)
	for range runtime.GOMAXPROCS(0) + 1 {
		go func() {
			for i := range queue {
				results[i] <- all[i].run(ctx, shared, filepath.Join(dir, strconv.Itoa(i)))
			}
		}()
	}
	for _, result := range results {
		if r := <-result; ctx.Err() == nil {
			report(r)
		}
	}
	return nil
}

// run runs a case in the shared fixture or, if need be, in a copy at dir.
func (c testCase) run(ctx context.Context, f fixture, dir string) Result {
	r := Result{Hook: c.hook, Name: c.title(), Status: Bad, Expected: c.Expect}
	err := ctx.Err()
	if err == nil && c.private() {
		f, err = f.clone(dir)
	}
	var o outcome
	if c = c.in(f.home()); err == nil {
		o, err = c.attempt(ctx, f, dir+".toml")
	}
	switch r.Actual = o.kind; {
	case errors.Is(err, frontend.ErrNoRuntime):
		r.Status, r.Detail = Skipped, err.Error()
	case err != nil:
		r.Detail = err.Error()
	default:
		if r.Detail = o.fault(c); r.Detail == "" {
			r.Status = OK
		}
	}
	return r
}

// attempt sets a case up and gets the hook's answer. Its config goes into the file config.
func (c testCase) attempt(ctx context.Context, f fixture, config string) (outcome, error) {
	environ := f.environ(c.Env)
	if c.Config != "" {
		if err := os.WriteFile(config, []byte(c.Config), 0o644); err != nil {
			return outcome{}, err
		}
		environ = append(environ, "HARNESS_CONFIG="+config)
	}
	if c.Setup != "" {
		if err := f.shell(ctx, c.Setup, environ, nil); err != nil {
			return outcome{}, fmt.Errorf("the setup failed: %w", err)
		}
	}
	env := frontend.Env{Home: f.home(), Cwd: f.cwd(), Getenv: func(name string) string { return lookUp(environ, name) }}
	env.Cwd = env.Abs(c.Cwd)
	ask := c.askHook
	if c.Through != "" {
		ask = c.askRegistration
	}
	o, err := ask(ctx, f, env, environ)
	if err == nil && c.Works != "" {
		err = f.passes(ctx, c.Works, env.Cwd, environ)
	}
	if err == nil && c.Check != "" {
		if err = f.shell(ctx, c.Check, environ, []byte(o.text)); err != nil {
			err = fmt.Errorf("the check failed: %w", err)
		}
	}
	return o, err
}

func (c testCase) askHook(ctx context.Context, f fixture, env frontend.Env, environ []string) (outcome, error) {
	stdin := c.event(env.Cwd).JSON()
	if c.Stdin != nil {
		stdin = []byte(*c.Stdin)
	}
	dir := env.Cwd
	if _, err := os.Stat(dir); err != nil {
		dir = env.Home
	}
	reply, err := execute(ctx, dir, environ, stdin, f.program, "hook", c.hook)
	if err != nil {
		return outcome{}, err
	}
	return interpret(reply), nil
}

// askRegistration installs into the fixture, and calls as the frontend would.
func (c testCase) askRegistration(ctx context.Context, f fixture, env frontend.Env, environ []string) (outcome, error) {
	if err := f.shell(ctx, `"$HARNESS" install --apply --frontend `+c.Through, environ, nil); err != nil {
		return outcome{}, fmt.Errorf("the install failed: %w", err)
	}
	adapter, _ := adapters.Find(c.Through)
	root := install.Root{Frontend: adapter, Site: frontend.Site{Env: env, Root: adapter.Root(env)}}
	probed, err := root.Probe(ctx, c.Command, environ)
	if err != nil {
		return outcome{}, err
	}
	return outcome{probed.Decision.String(), probed.Reason}, nil
}

func lookUp(environ []string, name string) string {
	for _, entry := range slices.Backward(environ) {
		if len(entry) > len(name) && entry[:len(name)+1] == name+"=" {
			return entry[len(name)+1:]
		}
	}
	return ""
}
