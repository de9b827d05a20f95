package guardrail

import (
	"slices"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/remote"
	"github.com/hookharness/harness/hooks/internal/secret"
)

// These rules always refuse. Neither the user's approval nor the config can lift them.
var (
	deleteRoot = hooks.Rule{
		ID: "delete.root", Decision: hooks.Deny, Fixed: true,
		Summary: "deleting or moving /, a top-level system folder or a home directory, or everything in one",
	}
	destroyGit = hooks.Rule{
		ID: "destroy.git", Decision: hooks.Deny, Fixed: true,
		Summary: "deleting .git, or deleting or overwriting its objects, refs or index",
	}
	destroyKey = hooks.Rule{
		ID: "destroy.key", Decision: hooks.Deny, Fixed: true,
		Summary: "deleting or overwriting a private key",
	}
	destroyDisk = hooks.Rule{
		ID: "destroy.disk", Decision: hooks.Deny, Fixed: true,
		Summary: "formatting, wiping or writing to a disk device",
	}
	permissionSystem = hooks.Rule{
		ID: "permission.system", Decision: hooks.Deny, Fixed: true,
		Summary: "a recursive change of mode or owner on a system folder",
	}
)

var (
	deleteWorkspace = hooks.Rule{
		ID: "delete.workspace", Decision: hooks.Ask,
		Summary: "a recursive or bulk delete in the workspace of files that git cannot restore",
	}
	deleteHome = hooks.Rule{
		ID: "delete.home", Decision: hooks.Ask,
		Summary: "a delete in the home directory, outside the workspace, other than of caches and build output",
	}
	deleteSystem = hooks.Rule{
		ID: "delete.system", Decision: hooks.Ask,
		Summary: "a delete outside the home directory, the workspace and temporary folders",
	}
	deleteSecret = hooks.Rule{
		ID: "delete.secret", Decision: hooks.Ask,
		Summary: "deleting a file of credentials, such as .env",
	}
	deleteUnset = hooks.Rule{
		ID: "delete.unset", Decision: hooks.Ask,
		Summary: "a delete that would remove / or the home directory if a variable is empty",
	}
	overwriteHome = hooks.Rule{
		ID: "overwrite.home", Decision: hooks.Ask,
		Summary: "replacing a dotfile or a personal file in the home directory from the shell, " +
			"or changing who may log in",
	}
	overwriteSystem = hooks.Rule{
		ID: "overwrite.system", Decision: hooks.Ask,
		Summary: "a write to a system folder",
	}
	overwriteSecret = hooks.Rule{
		ID: "overwrite.secret", Decision: hooks.Ask,
		Summary: "replacing or editing a file of credentials",
	}
	permissionChange = hooks.Rule{
		ID: "permission.change", Decision: hooks.Ask,
		Summary: "a change of mode or owner that exposes a secret, sets setuid, " +
			"or affects a whole tree or a system file",
	}
	gitDiscard = hooks.Rule{
		ID: "git.discard", Decision: hooks.Ask,
		Summary: "a git command that would discard uncommitted changes, untracked files or a stash",
	}
	gitHistory = hooks.Rule{
		ID: "git.history", Decision: hooks.Ask,
		Summary: "a git command that would drop commits, rewrite all history or make lost commits unrecoverable",
	}
	gitInternals = hooks.Rule{
		ID: "git.internals", Decision: hooks.Ask,
		Summary: "moving .git, or changing its hooks, config or other state by hand",
	}
	pushSide = hooks.Rule{
		ID: "remote.push", Decision: hooks.Ask, Routine: true,
		Summary: "a plain push of a side branch",
	}
	pushShared = hooks.Rule{
		ID: "remote.push-shared", Decision: hooks.Ask,
		Summary: "a push of the default branch, a release branch, tags, or an unknown branch",
	}
	pushForce = hooks.Rule{
		ID: "remote.push-force", Decision: hooks.Ask,
		Summary: "a forced or mirroring push",
	}
	pushLease = hooks.Rule{
		ID: "remote.push-lease", Decision: hooks.Ask, Routine: true, SplitFrom: "remote.push-force",
		Summary: "a push of a side branch with --force-with-lease",
	}
	pushDelete = hooks.Rule{
		ID: "remote.push-delete", Decision: hooks.Ask,
		Summary: "a push that deletes a remote branch or tag",
	}
	controlFile = hooks.Rule{
		ID: "control.file", Decision: hooks.Ask,
		Summary: "a change to the settings, instructions, hooks or extensions of a frontend or of harness",
	}
	controlInstructions = hooks.Rule{
		ID: "control.instructions", Decision: hooks.Ask, Routine: true, SplitFrom: "control.file",
		Summary: "an edit of a CLAUDE.md or AGENTS.md that a project tracks in git",
	}
	controlCommand = hooks.Rule{
		ID: "control.command", Decision: hooks.Ask,
		Summary: "a command of harness or of a frontend that changes its own setup",
	}
)

// unseenEdit is not sent to the judge, which would know no more about the files than the guardrail does.
var unseenEdit = hooks.Rule{
	ID: "unseen.edit", Decision: hooks.Ask,
	Summary: "an edit whose files cannot be identified, or are not on this machine",
}

// unseenCatastrophe replaces a refusal that rests on a guess. It is not sent to the judge.
var unseenCatastrophe = hooks.Rule{
	ID: "unseen.catastrophe", Decision: hooks.Ask,
	Summary: "a command that may do something that is always refused, where harness cannot be sure",
}

// These rules ask about what a call's text cannot settle. The judge may clear them.
var (
	unseenTarget = hooks.Rule{
		ID: "unseen.target", Decision: hooks.Ask,
		Summary: "a recursive or bulk delete of paths that are computed at run time",
	}
	unseenCode = hooks.Rule{
		ID: "unseen.code", Decision: hooks.Ask,
		Summary: "running code that is downloaded, decoded or computed at run time",
	}
)

func rules() []hooks.Rule {
	return slices.Concat([]hooks.Rule{
		deleteRoot, destroyGit, destroyKey, destroyDisk, permissionSystem,
		deleteWorkspace, deleteHome, deleteSystem, deleteSecret, deleteUnset,
		overwriteHome, overwriteSystem, overwriteSecret, permissionChange,
		gitDiscard, gitHistory, gitInternals, pushSide, pushShared, pushForce, pushLease, pushDelete,
		controlFile, controlInstructions, controlCommand, unseenTarget, unseenCode, unseenEdit,
		unseenCatastrophe,
	}, secret.Rules(), remote.Rules())
}
