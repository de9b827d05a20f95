package guards

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp/safefs"
)

var (
	directoryOutside = hooks.Rule{
		ID: "directory.outside", Decision: hooks.Ask,
		Summary: "a move of the session to a directory outside the workspace",
	}
	directoryUnclear = hooks.Rule{
		ID: "directory.unclear", Decision: hooks.Ask,
		Summary: "a directory or worktree call whose path is relative, missing or cannot be resolved",
	}
	directoryRemoval = hooks.Rule{
		ID: "directory.removal", Decision: hooks.Ask,
		Summary: "an ExitWorktree that does not simply keep the worktree",
	}
)

// maxDirectory is the length of the longest path that a system can open.
const maxDirectory = 4096

func directoryScope() hooks.Builtin {
	return hooks.Builtin{
		Name:      "directory-scope",
		Summary:   "Asks before a session leaves the workspace, or removes a worktree",
		Rules:     []hooks.Rule{directoryOutside, directoryUnclear, directoryRemoval},
		OnFailure: hooks.Ask,
		Run:       judgeDirectoryCall,
	}
}

func judgeDirectoryCall(call *hooks.Call) (answer hooks.Answer, err error) {
	given := func(key string) bool { return call.Input[key] != nil && string(call.Input[key]) != "null" }
	switch {
	case call.Tool == "ExitWorktree":
		discards := given("discard_changes") && string(call.Input["discard_changes"]) != "false"
		if discards || call.Input.String("action") != "keep" {
			answer.Add(directoryRemoval.Verdict("This may remove the worktree and the work in it. " +
				`To leave it as it is, give the action "keep" and no discard_changes.`))
		}
	case call.Tool == "EnterWorktree" && !given("path") && call.Input.String("name") != "":
		// The worktree hook decides the place.
	default:
		if v := judgeDestination(call.Input.String("path"), call.Host.Home, call.Table.Workspace); v.Decision != hooks.Pass {
			answer.Add(v)
		}
	}
	return answer, nil
}

func judgeDestination(written, home, workspace string) hooks.Verdict {
	const works = "An absolute path inside %s needs no approval, nor does an EnterWorktree with a name only."
	path := written
	if path == "~" || strings.HasPrefix(path, "~/") {
		path = home + path[1:]
	}
	if !filepath.IsAbs(path) || len(path) > maxDirectory || strings.Contains(path, "\x00") {
		return directoryUnclear.Verdict("The call gives no usable absolute path (%.200q), so it may lead anywhere. "+works, written, workspace)
	}
	// A tool may take ".." out before it follows links, or after.
	for _, reading := range []string{path, filepath.Clean(path)} {
		destination, err := physicalDirectory(reading)
		if err != nil {
			return directoryUnclear.Verdict("The path %.200q has a link that cannot be followed. "+works, written, workspace)
		}
		if !safefs.Within(safefs.Resolve(workspace), destination) {
			return directoryOutside.Verdict("The path %.200q leads to %.200q, outside the workspace. "+works, written, destination, workspace)
		}
	}
	return hooks.Verdict{}
}

// physicalDirectory follows each link before the ".." after it, also in a path
// whose end does not exist.
func physicalDirectory(path string) (dir string, err error) {
	dir = "/"
	for name := range strings.SplitSeq(path, "/") {
		dir = filepath.Join(dir, name)
		if _, notLink := os.Readlink(dir); notLink != nil {
			continue
		}
		if dir, err = filepath.EvalSymlinks(dir); err != nil {
			return "", err
		}
	}
	return dir, nil
}
