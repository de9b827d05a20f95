package hooks

import (
	"cmp"
	"maps"
	"slices"
)

// forEachFile runs a script once for each file of a patch, with that file as "file_path". Scripts
// are written for Claude Code, where an edit has one file. The runs share the hook's time limit.
func forEachFile(run func(*Call) (Answer, error)) func(*Call) (Answer, error) {
	return func(c *Call) (Answer, error) {
		if c.Raw != nil || len(c.Files) < 2 || c.Input["file_paths"] == nil {
			return run(c)
		}
		var answers []Answer
		var failure error
		allApproved, seen := true, map[string]bool{}
		for _, file := range c.Files {
			if seen[file.Path] {
				continue
			}
			seen[file.Path] = true
			var answer Answer
			if one := c.onFile(file); one.meetsCondition() {
				var err error
				answer, err = run(one)
				failure = cmp.Or(failure, err)
			}
			answers, allApproved = append(answers, answer), allApproved && answer.Decision() == Allow
			isRefused := answer.Decision() == Deny && c.Name != PostToolUse
			if isRefused || c.Context.Err() != nil {
				allApproved = false
				break
			}
		}
		all := merge(answers)
		if !allApproved {
			all.Verdicts = slices.DeleteFunc(all.Verdicts, func(v Verdict) bool { return v.Decision == Allow })
		}
		return all, failure
	}
}

// onFile returns the call as if it changed only one of its files.
func (c Call) onFile(file FileOp) *Call {
	e := *c.Event
	e.Files, e.Input = []FileOp{file}, maps.Clone(e.Input)
	e.Input.Set("file_path", file.Path)
	c.Event = &e
	return &c
}
