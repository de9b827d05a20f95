package remote

import (
	"github.com/hookharness/harness/hooks/internal/forge"
	"github.com/hookharness/harness/hooks/internal/pattern"
)

const (
	// site is replaced by the name of the code host, such as GitHub.
	site = "{site}"

	merges           = "merge a pull request"
	opensPull        = "open a pull request on " + site
	changesForge     = "make a change on " + site + " that other people will see"
	editsPullOrIssue = "change a pull request or an issue on " + site
	deletesForge     = "permanently delete something on " + site
)

// forges are the command-line clients of GitHub, GitLab and Gitea.
var forges = []tool{
	{
		programs: "gh glab", valued: "-R --repo --hostname -b --body -t --title -m --message", harmless: "-h",
		shapes: []shape{
			{nil, "api|search|alias|config|extension|auth|browse|completion|status", ""},
			{nil, "pr|mr|issue create|new -w|--web", ""},
			{forgeEdit, "pr|issue comment --delete-last", "delete a comment"},
			{forgeRoutine, "pr|issue comment --edit-last", "change an existing comment"},
			{forgeEdit, "pr|mr checkout -f|--force", "reset a local branch to the state of the pull request"},
			{forgeEdit, "repo sync --force", "reset a branch to the state of its source"},
			{
				nil,
				"* comment|review|note|approve|list|ls|view|status|diff|checks|checkout|clone|download|watch|get|trace",
				"",
			},
			{forgeRoutine, "pr merge --disable-auto", editsPullOrIssue},
			{merge, "pr|mr merge|accept", merges},
			{destroy, "repo|project|release|issue|mr|gist|snippet|codespace|cs delete|del|delete-asset", deletesForge},
			{publish, "release create|new|upload|edit", "publish a release"},
			{publish, "gist|snippet create|new|edit", "publish files as a snippet"},
			{nil, "repo sync $", ""},
			{forgeEdit, "pr close -d|--delete-branch", "close a pull request and delete its branch"},
			{forgeEdit, "mr create|new --auto-merge", "open a merge request that merges by itself"},
			{forgeRoutine, "pr|mr create|new", opensPull},
			{forgeRoutine, "issue create|new", "open an issue on " + site},
			{forgeRoutine, "pr|mr|issue edit|update|close|reopen|ready|revert", editsPullOrIssue},
			{forgeRoutine, "pr|mr|issue lock|unlock|pin|unpin|develop|update-branch !--rebase", editsPullOrIssue},
			{forgeRoutine, "run|ci|pipeline|job rerun|retry", "rerun a CI job"},
			{
				forgeEdit,
				"* create|new|edit|update|close|reopen|ready|revert|rebase|lock|unlock|pin|unpin|transfer|develop|" +
					"update-branch|revoke", changesForge,
			},
			{
				forgeEdit,
				"* delete|remove|rm|set|add|archive|unarchive|rename|fork|sync|mirror|copy|link|unlink|item-add|" +
					"item-archive|item-create|item-edit|*-delete|field-create", changesForge,
			},
			{
				forgeEdit, "workflow|run|ci|pipeline|job|schedule run|rerun|retry|cancel|enable|disable|trigger",
				"start or stop a CI job on " + site,
			},
			{destroy, "opentofu|terraform|tf state delete", changesState},
			{publish, "skill publish", publishes},
			{publish, "repo publish catalog", publishes},
			{forgeEdit, "token rotate", "replace a token that others may be using"},
			{forgeEdit, "repo members add|remove", changesForge},
			{forgeEdit, "ci run-trig", "start or stop a CI job on " + site},
			{forgeEdit, "codespace|cs ports visibility", "change who can reach a port"},
			{forgeEdit, "repo deploy-key|autolink add|create|delete", changesForge},
		},
	},
	{programs: "hub tea", shapes: []shape{
		{merge, "pr|pulls merge", merges},
		{destroy, "delete", deletesForge},
		{destroy, "repo|repos|release|releases delete|rm", deletesForge},
		{publish, "release|releases create", "publish a release"},
		{forgeRoutine, "pull-request", opensPull},
		{forgeEdit, "create|fork", changesForge},
	}},
}

const mergeMutations = "mergePullRequest enablePullRequestAutoMerge mergeBranch mergeRequestAccept"

// checkForgeAPI checks `gh api` and `glab api`.
func (c call) checkForgeAPI() finding {
	r, ok := forge.Read(c.Invocation)
	if !ok || r.Reads() || r.Comments() {
		return finding{}
	}
	mutations, _ := r.Mutations()
	switch {
	case r.Method == "DELETE":
		return finding{rule: destroy, does: deletesForge}
	case pattern.Fits("*/merge|*/merges", r.Endpoint), anyListed(mergeMutations, mutations):
		return finding{rule: merge, does: merges}
	case r.IsRoutine():
		return finding{
			rule: forgeRoutine, does: "open or change a pull request or an issue, or rerun a CI job, on " + site,
		}
	}
	return finding{rule: forgeEdit, does: changesForge}
}

// siteName returns the name of the code host that a program talks to.
func siteName(program string) string {
	switch program {
	case "gh", "hub":
		return "GitHub"
	case "glab":
		return "GitLab"
	case "tea":
		return "Gitea"
	case "hf", "huggingface-cli":
		return "Hugging Face"
	}
	return "GitHub or GitLab" // an HTTP client
}
