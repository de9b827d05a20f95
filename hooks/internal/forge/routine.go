package forge

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// routineMutations open or edit a pull request or an issue, or rerun CI: first GitHub's, then GitLab's.
const routineMutations = `createPullRequest updatePullRequest closePullRequest reopenPullRequest revertPullRequest
	markPullRequestReadyForReview convertPullRequestToDraft disablePullRequestAutoMerge requestReviews
	createIssue updateIssue closeIssue reopenIssue pinIssue unpinIssue addSubIssue removeSubIssue
	updateIssueComment updatePullRequestReview updatePullRequestReviewComment minimizeComment unminimizeComment
	addLabelsToLabelable removeLabelsFromLabelable addAssigneesToAssignable removeAssigneesFromAssignable
	addReaction removeReaction lockLockable unlockLockable rerequestCheckSuite
	mergeRequestCreate mergeRequestUpdate mergeRequestSetDraft mergeRequestSetLabels mergeRequestSetAssignees
	mergeRequestSetReviewers issueSetAssignees updateNote pipelineRetry jobRetry`

// IsRoutine reports whether the request is sure to do no more than open or edit
// a pull request or an issue, comment on one, or rerun CI.
func (r Request) IsRoutine() bool {
	if r.IsGraphQL() {
		names, seen := r.Mutations()
		isOther := func(name string) bool { return !list.Has(routineMutations, name) && !IsCommentMutation(name) }
		return r.Method == "POST" && seen && !slices.ContainsFunc(names, isOther)
	}
	if !list.Has("POST PATCH PUT", r.Method) {
		return false
	}
	inRepo := r.route.belowRepository()
	return inRepo.editsPullOrIssue() || r.Method == "POST" && inRepo.rerunsCI()
}

// belowRepository returns what follows the name of a GitHub repository or a GitLab project.
func (r route) belowRepository() route {
	if len(r) < 3 {
		return nil
	}
	// One variable often holds both the owner and the name.
	isOneVariable := strings.Contains(r[1], computed) && list.Has("pulls issues actions check-runs check-suites", r[2])
	switch {
	case r[0] == "projects", r[0] == "repos" && isOneVariable:
		return r[2:]
	case r[0] == "repos":
		return r[3:]
	}
	return nil
}

func (r route) editsPullOrIssue() bool {
	if len(r) == 0 || !list.Has("pulls issues merge_requests", r[0]) {
		return false
	}
	if r.is("pulls/*/reviews/*/dismissals") {
		return false // a dismissed review cannot be brought back
	}
	if len(r) < 3 || r[1] == "comments" {
		return true
	}
	// What follows the number says what is done. Merging, rebasing and moving are not listed.
	const parts = "comments reviews requested_reviewers labels assignees reactions lock sub_issues notes discussions"
	return list.Has(parts, r[2])
}

func (r route) rerunsCI() bool {
	return r.is("actions/runs/*/rerun", "actions/runs/*/rerun-failed-jobs", "actions/jobs/*/rerun",
		"check-runs/*/rerequest", "check-suites/*/rerequest", "pipelines/*/retry", "jobs/*/retry")
}
