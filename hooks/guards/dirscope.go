package guards

import (
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/place"
	"github.com/hookharness/harness/stamp/safefs"
	"github.com/hookharness/harness/stamp/tilde"
)

var (
	directoryOutside = hooks.Rule{
		ID: "directory.outside", Decision: hooks.Ask,
		Summary: "a move of the session to a directory outside the workspace",
	}
	directoryUnclear = hooks.Rule{
		ID: "directory.unclear", Decision: hooks.Ask,
		Summary: "a directory or worktree call whose path is relative or missing",
	}
	directoryRemoval = hooks.Rule{
		ID: "directory.removal", Decision: hooks.Ask,
		Summary: "an ExitWorktree that does not simply keep the worktree",
	}
)

func directoryScope() hooks.Builtin {
	return hooks.Builtin{
		Name:      "directory-scope",
		Summary:   "Asks before a session leaves the workspace, or removes a worktree",
		Rules:     []hooks.Rule{directoryOutside, directoryUnclear, directoryRemoval},
		OnFailure: hooks.Ask,
		Run:       checkDirectoryCall,
	}
}

func checkDirectoryCall(call *hooks.Call) (answer hooks.Answer, err error) {
	given := func(key string) bool { return call.Input[key] != nil && string(call.Input[key]) != "null" }
	switch {
	case call.Tool == "ExitWorktree":
		discards := given("discard_changes") && string(call.Input["discard_changes"]) != "false"
		if discards || call.Input.String("action") != "keep" {
			answer.Add(directoryRemoval.Verdict("This may remove the worktree and the work in it. " +
				`To leave it as it is, give the action "keep" and no discard_changes.`))
		}
	case call.Tool == "EnterWorktree" && !given("path") && call.Input.String("name") != "":
		// The worktree hook chooses the folder.
	default:
		v := checkDestination(call.Input.String("path"), call.Host.Home, call.Table.Workspace)
		if v.Decision != hooks.Pass {
			answer.Add(v)
		}
	}
	return answer, nil
}

func checkDestination(written, home, workspace string) hooks.Verdict {
	const works = "An absolute path inside %s needs no approval, nor does an EnterWorktree with a name only."
	path := tilde.Expand(written, home)
	if !filepath.IsAbs(path) || len(path) > place.MaxPath || strings.Contains(path, "\x00") {
		return directoryUnclear.Verdict("The call gives no usable absolute path (%.200q), "+
			"so it may lead anywhere. "+works, written, workspace)
	}
	var resolver place.Resolver
	// A tool may take ".." out before it follows links, or after.
	for _, reading := range []string{path, filepath.Clean(path)} {
		if destination := resolver.Target(reading); !safefs.Within(resolver.Target(workspace), destination) {
			return directoryOutside.Verdict("The path %.200q leads to %.200q, outside the workspace. "+works,
				written, destination, workspace)
		}
	}
	return hooks.Verdict{}
}
