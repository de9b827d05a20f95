package bundle

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/guards"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp/tilde"
)

// policyCheck finds the mistakes in one policy of a file.
type policyCheck struct {
	settings.Policy
	file  *tomlfile.File
	index int
}

// checkPolicies records the mistakes in a file's policies. The user's own config
// belongs to no repository, so a relative folder would mean nothing there.
func checkPolicies(file *tomlfile.File, policies []settings.Policy, isUserConfig bool) {
	for i, p := range policies {
		c := policyCheck{p, file, i}
		c.checkSelectors()
		c.checkDecision()
		if p.In != "" {
			c.problem(checkFolder(p.In, isUserConfig), "in")
		}
	}
}

func (c policyCheck) problem(err error, key ...any) {
	if err != nil {
		c.file.Problem(append(tomlfile.Key{"policy", c.index}, key...), "%v", err)
	}
}

func (c policyCheck) checkSelectors() {
	commands, ok := c.Commands()
	if !ok {
		c.problem(errors.New("command must be a string in quotes, or a list of them"), "command")
		return
	}
	selectors := []struct {
		key      string
		patterns []string
		check    func(string) error
	}{{"command", commands, checkCommand}, {"paths", c.Paths, checkPathPattern}, {"tools", c.Tools, checkToolPattern}}
	first := ""
	for _, s := range selectors {
		switch {
		case s.patterns == nil:
			continue
		case len(s.patterns) == 0:
			c.problem(fmt.Errorf("%s is empty; list something, or remove the line", s.key), s.key)
		case c.Rule != "" && s.key != "command":
			const advice = `narrow it with "command" or "in"`
			c.problem(fmt.Errorf("an exception cannot have %s; %s", s.key, advice), s.key)
		case first != "":
			c.problem(fmt.Errorf("this policy has both %s and %s; write a policy for each", first, s.key), s.key)
		}
		first = s.key
		for i, pattern := range s.patterns {
			c.problem(s.check(pattern), s.key, i)
		}
	}
	if first == "" && c.Rule == "" && !c.hasMistypedSelector() {
		c.problem(errors.New("this policy matches nothing; " +
			"set command, paths or tools, or set rule to make an exception"))
	}
}

// hasMistypedSelector reports whether a selector has the wrong type, which is already reported.
func (c policyCheck) hasMistypedSelector() bool {
	for _, key := range []string{"paths", "tools", "rule"} {
		if c.file.LeftOut(tomlfile.Key{"policy", c.index, key}) {
			return true
		}
	}
	return false
}

func (c policyCheck) checkDecision() {
	var err error
	switch {
	case c.Rule != "" && c.Decision != "pass":
		err = errors.New(`a policy that names a rule is an exception; ` +
			`write decision = "pass", or set the rule under [rules]`)
	case c.Rule != "": // a valid exception
	case c.Decision == "":
		err = errors.New(`this policy has no decision; write decision = "deny" or "ask"`)
	case c.Decision == "pass" || c.Decision == "allow":
		err = errors.New(`only an exception can pass, and it needs a built-in rule, as in rule = "remote.push"; ` +
			`to let a policy of your own stop less, narrow its command, its paths or its "in"`)
	default:
		err = suggest.Check("decision", c.Decision, []string{"deny", "ask"})
	}
	c.problem(err, "decision")
	if c.Rule != "" {
		c.problem(checkAllowsException(c.Rule), "rule")
	}
}

// checkAllowsException refuses an id that names no built-in rule, or one that takes no exception.
func checkAllowsException(id string) error {
	rule, err := findRule(id)
	if err == nil && rule.Fixed {
		return fmt.Errorf("the rule %s prevents catastrophic damage and cannot be lifted; "+
			"run such a command yourself", id)
	}
	return err
}

// findRule returns the built-in rule with an id, or an error that suggests a known id.
func findRule(id string) (hooks.Rule, error) {
	var ids []string
	for _, guard := range guards.All() {
		for _, rule := range guard.Rules {
			if rule.ID == id {
				return rule, nil
			}
			ids = append(ids, rule.ID)
		}
	}
	looksLikeID := strings.Contains(id, ".") && !strings.Contains(id, " ")
	if _, isTypo := suggest.Nearest(id, ids); !isTypo && !looksLikeID {
		return hooks.Rule{}, fmt.Errorf("unknown rule %q; use the id of a built-in rule, such as stage.all. "+
			"To turn off a hook, set it to false under [hooks] in the config; to change a policy, edit it", id)
	}
	return hooks.Rule{}, suggest.Check("rule", id, ids)
}

func checkCommand(command string) error {
	words := strings.Fields(command)
	if len(words) == 0 {
		return errors.New(`the command is empty; give a program and its first arguments, as in "npm install"`)
	}
	if strings.HasPrefix(command, "Bash(") || strings.HasSuffix(command, ":*") && len(words) == 1 {
		return fmt.Errorf(
			`%q is a permission rule; write only the program and its arguments, as in "npm install"`, command)
	}
	if strings.ContainsAny(words[0][:1], "-!") || strings.Contains(words[0], "=") {
		return fmt.Errorf("the command %q does not start with a program; put the program's name first", command)
	}
	for _, word := range words {
		for alternative := range strings.SplitSeq(word, "|") {
			if alternative == "" || strings.ContainsAny(alternative, "&;<>`") {
				return fmt.Errorf("the command %q is not a single program with its arguments; "+
					`list each by itself, as in ["npm install", "yarn"]`, command)
			}
			if strings.Count(alternative, "*") > 1 {
				return fmt.Errorf("the word %q has more than one *; keep one of them", word)
			}
		}
		if strings.ContainsAny(word, `"'`) || strings.ContainsFunc(word, unicode.IsControl) {
			return fmt.Errorf("the command %q contains a quote or a control character; write plain words, "+
				"with * for any text", command)
		}
	}
	return nil
}

func checkPathPattern(pattern string) error {
	if strings.HasPrefix(pattern, "!") {
		return fmt.Errorf(
			"the path %q starts with !, but paths cannot be negated; list only the files you mean", pattern)
	}
	if !doublestar.ValidatePattern(pattern) {
		return fmt.Errorf("the path %q is not a valid glob; close each [ and {", pattern)
	}
	return checkPathText(pattern)
}

func checkToolPattern(pattern string) error {
	isOdd := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(" (|", r) }
	if pattern == "" || strings.ContainsFunc(pattern, isOdd) || !doublestar.ValidatePattern(pattern) {
		return fmt.Errorf(`%q is not a tool name; list names or globs, as in ["WebFetch", "mcp__github__*"]`, pattern)
	}
	return nil
}

func checkFolder(folder string, isUserConfig bool) error {
	if strings.Contains(folder, "*") {
		return fmt.Errorf(`"in" takes one folder, and %q is a glob; `+
			"name a folder, which includes its sub-folders", folder)
	}
	if err := checkPathText(folder); err != nil {
		return err
	}
	if isUserConfig && !strings.ContainsAny(folder[:1], "/~") {
		return fmt.Errorf("the folder %q is relative; start it with / or ~/", folder)
	}
	return nil
}

func checkPathText(name string) error {
	isOthersHome := strings.HasPrefix(name, "~") && !tilde.Has(name)
	switch {
	case name == "" || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("%q is not a path; write it as one line of text", name)
	case isOthersHome || name[0] == '$':
		return fmt.Errorf("the path %q would not be expanded; write ~/ for your home folder, or the full path", name)
	}
	return nil
}
