package cases

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/settings/suggest"
)

// Suite is a choice of cases.
type Suite struct {
	// Program is the harness to run them with.
	Program string
	Bundles []*bundle.Bundle
	// Env and Vars are what a bundle other than the built-in one is read and rendered with.
	Env  bundle.Env
	Vars map[string]any
	// Hooks and Frontends narrow the choice, unless they are empty.
	Hooks, Frontends []string
}

// workers is how many cases run at once: enough to fill the cores while some wait.
func workers() int { return 2*runtime.GOMAXPROCS(0) + 1 }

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
		if err := s.runBundle(ctx, b, report); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s Suite) runBundle(ctx context.Context, b *bundle.Bundle, report func(Result)) error {
	if !b.HasManifest() {
		for _, name := range b.HookNames() {
			if chosen(s.Hooks, name) {
				report(noCases(name, "only a bundle with a harness.toml can have cases"))
			}
		}
		return nil
	}
	all, err := load(b, s.Hooks)
	if err != nil {
		return err
	}
	workspace, err := s.newWorkspace(b)
	if err != nil {
		return err
	}
	defer workspace.remove()
	if workspace.isExternal() {
		frontendsOf, err := workspace.validate(s.Env)
		if err != nil {
			return err
		}
		s.reportUntested(b, all, report)
		all = inEachFormat(all, frontendsOf)
	}
	all = slices.DeleteFunc(all, func(c testCase) bool {
		name := cmp.Or(c.Through, c.format)
		return name != "" && !chosen(s.Frontends, name)
	})
	if len(all) == 0 {
		return nil
	}
	if err := workspace.prepare(ctx, s.Program); err != nil {
		return err
	}
	for _, result := range workspace.start(ctx, all) {
		if r := <-result; ctx.Err() == nil {
			report(r)
		}
	}
	return nil
}

func (s Suite) reportUntested(b *bundle.Bundle, all []testCase, report func(Result)) {
	for _, name := range b.HookNames() {
		if chosen(s.Hooks, name) && !slices.ContainsFunc(all, func(c testCase) bool { return c.hook == name }) {
			file := name
			if hookOf(b, policyCases+suffix) == name {
				file = policyCases
			}
			advice := fmt.Sprintf("write some in %s/%s%s", folder, file, suffix)
			report(noCases(name, advice))
		}
	}
}

func noCases(hook, detail string) Result {
	return Result{Hook: hook, Name: "no cases", Status: Skipped, Detail: detail, NoCases: true}
}

func chosen(choice []string, name string) bool {
	return len(choice) == 0 || slices.Contains(choice, name)
}

// start sets the cases going, and returns where each one's result arrives.
// Those with a setup may wait long, so they go first and overlap with the rest.
func (b *workspace) start(ctx context.Context, all []testCase) []chan Result {
	results := make([]chan Result, len(all))
	queue := make(chan int, len(all))
	for _, slow := range []bool{true, false} {
		for i, c := range all {
			if (c.Setup != "") == slow {
				results[i] = make(chan Result, 1)
				queue <- i
			}
		}
	}
	close(queue)
	for range workers() {
		go func() {
			for i := range queue {
				results[i] <- all[i].run(ctx, b)
			}
		}()
	}
	return results
}
