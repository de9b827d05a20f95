package cases

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/install"
)

// errNoSample says that a frontend would never send the event of a case.
var errNoSample = errors.New("has no such event or tool")

func (c testCase) run(ctx context.Context, b *workspace) Result {
	r := Result{Hook: c.hook, Name: c.title(), Frontend: c.format, Status: Bad, Expected: c.Expect}
	o, err := outcome{}, ctx.Err()
	if err == nil {
		o, err = c.inFixture(ctx, b)
	}
	r.Actual = o.kind
	switch {
	case errors.Is(err, frontend.ErrNoRuntime), errors.Is(err, errNoSample):
		r.Status, r.Detail = Skipped, err.Error()
	case err != nil:
		r.Detail = err.Error()
	default:
		r.Status = OK
	}
	return r
}

// inFixture attempts a case in the cheapest fixture that keeps it apart from the others.
func (c testCase) inFixture(ctx context.Context, b *workspace) (outcome, error) {
	f, err := b.shared, error(nil)
	switch {
	case b.isExternal() || c.changesFixture(): // a bundle's scripts may write anywhere, or keep state
		var release func()
		f, release, err = b.borrow()
		defer release()
	case c.Through != "":
		f, err = b.installed(ctx, c.Through)
	}
	if err != nil {
		return outcome{}, err
	}
	return c.in(f.home()).attempt(ctx, f)
}

// changesFixture reports whether a case runs a script or needs an install of its own.
func (c testCase) changesFixture() bool {
	needsOwnInstall := c.Through != "" && (c.Config != "" || c.Env != nil)
	return c.Setup != "" || c.Check != "" || needsOwnInstall
}

// attempt sets a case up and gets the hook's answer. The error says how the answer differs
// from the expected one.
func (c testCase) attempt(ctx context.Context, f fixture) (outcome, error) {
	environ := f.environ(c.Env)
	if c.Config != "" || f.isExternal() {
		config, err := f.writeConfig(c.Config)
		if err != nil {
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
	if err != nil {
		return o, err
	}
	if mismatch := o.mismatch(c); mismatch != "" {
		return o, errors.New(mismatch)
	}
	if c.Works != "" {
		err = f.passes(ctx, c.Works, env.Cwd, environ)
	}
	if err == nil && c.Check != "" {
		if err := f.shell(ctx, c.Check, environ, []byte(o.text)); err != nil {
			return o, fmt.Errorf("the check failed: %w", err)
		}
	}
	return o, err
}

func (c testCase) askHook(ctx context.Context, f fixture, env frontend.Env, environ []string) (outcome, error) {
	argv := []string{f.program, "hook", c.hook}
	if c.format != "" {
		argv = append(argv, "--frontend", c.format, "--event-format", c.format)
	}
	stdin, err := c.input(env.Cwd)
	if err != nil {
		return outcome{}, err
	}
	dir := env.Cwd
	if _, err := os.Stat(dir); err != nil {
		dir = env.Home
	}
	reply, err := execute(ctx, dir, environ, stdin, argv...)
	if err != nil {
		return outcome{}, err
	}
	return interpret(reply), nil
}

// input returns what the hook's process reads.
func (c testCase) input(cwd string) ([]byte, error) {
	if c.Stdin != nil {
		return []byte(*c.Stdin), nil
	}
	adapter, ok := adapters.Find(c.format)
	if !ok {
		return c.event(cwd).JSON(), nil
	}
	sample, ok := adapter.Sample(c.event(cwd))
	if !ok {
		return nil, fmt.Errorf("%s %w", adapter.Facts().Title, errNoSample)
	}
	return sample, nil
}

// askRegistration calls an install in the fixture as the frontend would.
func (c testCase) askRegistration(ctx context.Context, f fixture, env frontend.Env, environ []string) (outcome, error) {
	if !f.hasInstall {
		if err := f.install(ctx, c.Through, environ); err != nil {
			return outcome{}, err
		}
	}
	adapter, _ := adapters.Find(c.Through)
	site := frontend.Site{Env: env, Root: adapter.Root(env), Layout: adapter.Facts().Layout}
	root := install.Root{Frontend: adapter, Site: site}
	probed, err := root.Probe(ctx, c.Command, environ)
	if err != nil {
		return outcome{}, err
	}
	return outcome{probed.Decision.String(), probed.Reason}, nil
}
