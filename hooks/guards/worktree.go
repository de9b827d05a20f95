package guards

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/worktree"
)

// Neither rule can be overridden: a pass would report work that was not done.
var (
	worktreeNotMade = hooks.Rule{
		ID: "worktree.not-made", Decision: hooks.Deny, Fixed: true,
		Summary: "A worktree that cannot be made: a bad name, a folder in use, a failed fetch or checkout",
	}
	worktreeNotRemoved = hooks.Rule{
		ID: "worktree.not-removed", Decision: hooks.Deny, Fixed: true,
		Summary: "The removal of a worktree that has changes or is locked, or of any other folder",
	}
)

type worktreeOptions struct {
	Copy []string `json:"copy"`
	// FetchTimeout is in seconds.
	FetchTimeout float64 `json:"fetch_timeout"`
}

func defaultWorktreeOptions() *worktreeOptions {
	return &worktreeOptions{Copy: []string{"Manifest.toml"}, FetchTimeout: 60}
}

func (o *worktreeOptions) Check() error {
	for _, pattern := range o.Copy {
		if _, err := filepath.Match(pattern, ""); err != nil || !filepath.IsLocal(pattern) {
			return fmt.Errorf(`copy: %q is not a path or glob inside the repository, such as "Manifest.toml"`,
				pattern)
		}
	}
	if o.FetchTimeout <= 0 || o.FetchTimeout > 100 {
		return errors.New("fetch_timeout must be above 0 and at most 100 seconds")
	}
	return nil
}

func worktreeHook() hooks.Builtin {
	return hooks.Builtin{
		Name:      "worktree",
		Summary:   "Makes and removes worktrees in the workspace's .worktrees folder",
		Rules:     []hooks.Rule{worktreeNotMade, worktreeNotRemoved},
		OnFailure: hooks.Deny,
		Options:   func() any { return defaultWorktreeOptions() },
		Run:       manageWorktree,
	}
}

func manageWorktree(call *hooks.Call) (answer hooks.Answer, err error) {
	options := defaultWorktreeOptions()
	if err := call.Options(options); err != nil {
		return answer, err
	}
	manager := worktree.Manager{
		Folder:       filepath.Join(call.Table.Workspace, ".worktrees"),
		Copy:         options.Copy,
		FetchTimeout: time.Duration(options.FetchTimeout * float64(time.Second)),
	}
	switch call.Name {
	case hooks.WorktreeCreate:
		if path, err := manager.Create(call.Context, call.Cwd, call.Fields.String("name")); err != nil {
			answer.Add(worktreeNotMade.Verdict("No worktree was made: %v.", err))
		} else {
			answer.Output = path
		}
	case hooks.WorktreeRemove:
		if err := manager.Remove(call.Context, call.Fields.String("worktree_path")); err != nil {
			answer.Add(worktreeNotRemoved.Verdict("Nothing was removed: %v.", err))
		}
	}
	return answer, nil
}
