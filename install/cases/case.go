// Package cases runs the cases of a bundle's hooks, each in a process of its
// own, against a fixture home.
package cases

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/install"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp/bom"
)

const (
	folder = "cases"
	suffix = ".jsonl"
	// policyCases names the file with the cases of a bundle's policies.
	policyCases = "policy"
	// fixtureScript, if a bundle has one, prepares the home for all its cases.
	fixtureScript = folder + "/fixture.sh"
	// homeMark is replaced by the fixture's home in the strings of a case.
	homeMark = "{home}"
)

// The outcomes other than decisions. anyStop is an expectation that both "ask" and "deny" meet.
const (
	warns   = "warn"
	errs    = "error"
	anyStop = "stop"
)

// testCase is one line of cases/<hook>.jsonl. docs/cases.md describes the fields.
type testCase struct {
	Name string `json:"name"`

	Command string       `json:"command"`
	Tool    string       `json:"tool"`
	Input   hooks.Object `json:"input"`
	Event   string       `json:"event"`
	Fields  hooks.Object `json:"fields"`
	Stdin   *string      `json:"stdin"`

	Cwd     string            `json:"cwd"`
	Env     map[string]string `json:"env"`
	Config  string            `json:"config"`
	Setup   string            `json:"setup"`
	Through string            `json:"through"`

	Frontends []string `json:"frontends"`

	Expect string `json:"expect"`
	Rule   string `json:"rule"`
	Says   string `json:"says"`
	Works  string `json:"works"`
	Check  string `json:"check"`

	hook string
	// format is the frontend whose event is sent, or "" for the hook protocol's.
	format string
	// line is the case as written, with its marks.
	line []byte
}

// load reads the cases of the named hooks, or of all, and reports every fault.
func load(b *bundle.Bundle, only []string) ([]testCase, error) {
	files, _ := fs.Glob(b.FS, folder+"/*"+suffix)
	var all []testCase
	var problems []error
	for _, file := range files {
		hook := hookOf(b, file)
		if len(only) > 0 && !slices.Contains(only, hook) {
			continue
		}
		data, err := fs.ReadFile(b.FS, file)
		if err == nil && !slices.Contains(b.HookNames(), hook) {
			err = fmt.Errorf("%s: the bundle %s has no hook %q; %s",
				file, b.Source.Name, hook, suggest.Hint(hook, b.HookNames()))
		}
		problems = append(problems, err)
		for i, line := range bytes.Split(bom.Trim(data), []byte("\n")) {
			if len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			c, err := parse(hook, line)
			if err != nil {
				problems = append(problems, fmt.Errorf("%s:%d: %w", path.Join(b.Source.Path, file), i+1, err))
			}
			all = append(all, c)
		}
	}
	return all, tomlfile.Join(problems...)
}

// hookOf returns the hook that a file of cases is for. The cases of a bundle's
// policies are in policy.jsonl, unless it has a hook of that name.
func hookOf(b *bundle.Bundle, file string) string {
	hook := strings.TrimSuffix(path.Base(file), suffix)
	policies, hasPolicies := b.PolicyName()
	if hasPolicies && hook == policyCases && !slices.Contains(b.HookNames(), hook) {
		return policies
	}
	return hook
}

func parse(hook string, line []byte) (testCase, error) {
	c := testCase{hook: hook, line: line}
	dec := json.NewDecoder(bytes.NewReader(line))
	dec.DisallowUnknownFields()
	if err := dec.Decode(&c); err != nil {
		return c, fmt.Errorf("%w; a case is one JSON object on one line", err)
	}
	outcomes := []string{"pass", "ask", "deny", anyStop, "allow", "defer", warns, errs}
	_, known := adapters.Find(c.Through)
	hasEvent := c.Command != "" || c.Tool != "" || c.Event != ""
	switch {
	case dec.More():
		return c, errors.New("there is more after the case; give each its own line")
	case !slices.Contains(outcomes, c.Expect):
		return c, fmt.Errorf("unknown expectation %q; %s", c.Expect, suggest.Hint(c.Expect, outcomes))
	case !hasEvent && c.Stdin == nil:
		return c, errors.New("the case has no event; give a command, a tool, an event or stdin")
	case c.Through != "" && (!known || c.Command == ""):
		return c, errors.New(`"through" takes the name of a frontend, and a case with a command`)
	}
	for _, name := range c.Frontends {
		if err := suggest.Check("frontend", name, install.FrontendNames()); err != nil {
			return c, err
		}
	}
	return c, nil
}

// in returns the case with its marks replaced by a home.
func (c testCase) in(home string) testCase {
	if !bytes.Contains(c.line, []byte(homeMark)) {
		return c
	}
	quoted, _ := json.Marshal(home)
	line := bytes.ReplaceAll(c.line, []byte(homeMark), quoted[1:len(quoted)-1])
	expanded, _ := parse(c.hook, line) // it has parsed before
	expanded.format = c.format
	return expanded
}

func (c testCase) title() string {
	switch {
	case c.Name != "":
		return c.Name
	case c.Command != "":
		return c.Command
	}
	return strings.TrimSpace(c.Event + " " + c.Tool)
}

func (c testCase) event(cwd string) *hooks.Event {
	e := &hooks.Event{Name: c.Event, Session: "test", Cwd: cwd, Tool: c.Tool, Input: c.Input, Fields: c.Fields}
	if e.Name == "" {
		e.Name = hooks.PreToolUse
	}
	if c.Command != "" {
		e.Input = hooks.Object{} // the case's own is shared by its formats
		maps.Copy(e.Input, c.Input)
		e.Input.Set("command", c.Command)
		if e.Tool == "" {
			e.Tool = "Bash"
		}
	}
	return e
}
