package guards

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/internal/forge"
	"github.com/hookharness/harness/hooks/internal/policy"
	"github.com/hookharness/harness/hooks/internal/report"
	"github.com/hookharness/harness/hooks/shell"
)

var (
	apiDelete = hooks.Rule{
		ID: "api.delete", Decision: hooks.Deny,
		Summary: "a DELETE through gh api or glab api",
	}
	apiWrite = hooks.Rule{
		ID: "api.write", Decision: hooks.Ask,
		Summary: "a gh api write that is not a new review or comment",
	}
	apiMutation = hooks.Rule{
		ID: "api.mutation", Decision: hooks.Ask,
		Summary: "a GraphQL mutation through gh api that is not a review or comment operation",
	}
	apiRoutineWrite = hooks.Rule{
		ID: "api.write-routine", Decision: hooks.Ask, Routine: true, SplitFrom: "api.write",
		Summary: "a gh api write that opens or edits a pull request or an issue, or reruns CI",
	}
	apiRoutineMutation = hooks.Rule{
		ID: "api.mutation-routine", Decision: hooks.Ask, Routine: true, SplitFrom: "api.mutation",
		Summary: "a GraphQL mutation through gh api that opens or edits a pull request or an issue, or reruns CI",
	}
	apiUnseen = hooks.Rule{
		ID: "api.unseen", Decision: hooks.Ask,
		Summary: "an API call whose method or GraphQL query the command line does not show",
	}
)

const (
	// maxAPIVerdicts is how many calls are named for one rule.
	maxAPIVerdicts = 16
	// maxAPIInput bounds the GraphQL that is read, since thousands of calls may
	// share one heredoc or variable.
	maxAPIInput = 2 << 20
)

func ghAPIWrites() hooks.Builtin {
	return hooks.Builtin{
		Name:      "gh-api-writes",
		Summary:   "Asks before a gh api write that is not a review or a comment, and refuses a remote delete",
		Rules:     []hooks.Rule{apiDelete, apiWrite, apiRoutineWrite, apiMutation, apiRoutineMutation, apiUnseen},
		OnFailure: hooks.Pass,
		Run:       checkAPICalls,
	}
}

func checkAPICalls(call *hooks.Call) (answer hooks.Answer, err error) {
	script := call.Shell()
	input := 0
	for _, inv := range script.Invocations {
		request, ok := forge.Read(inv)
		if !ok {
			continue
		}
		if v := checkAPIRequest(request); v.Decision != hooks.Pass {
			report.Add(&answer, policy.ExceptAt(call, v, inv), maxAPIVerdicts)
		}
		input += request.QuerySize
		if input > maxAPIInput {
			return answer, shell.ErrLimit
		}
	}
	return answer, script.Err
}

func checkAPIRequest(r forge.Request) hooks.Verdict {
	switch {
	case r.Reads():
		return hooks.Verdict{}
	case r.Method == "DELETE":
		return apiDelete.Verdict("`%s api` would DELETE %.200q on the server, which cannot be undone. "+
			"Give the user the command to run. "+
			"To look at it, make the same call without a method, as in `%[1]s api ENDPOINT`.",
			r.Program, r.Endpoint)
	case r.Method == "":
		return apiUnseen.Verdict("The shell computes the method of this `%s api` call to %.200q, "+
			"so it may be a DELETE. Write the method out, as in `-X GET`.", r.Program, r.Endpoint)
	case r.Program == "glab" || r.Comments():
		return hooks.Verdict{}
	case r.IsGraphQL() && r.Method == "POST":
		return checkAPIMutations(r)
	}
	rule := apiWrite
	if r.IsRoutine() {
		rule = apiRoutineWrite
	}
	return rule.Verdict("`gh api` would send %.20q to %.200q, which is not a new review or comment. "+
		"If it is meant to read, add `-X GET`: a field alone makes it a POST.", r.Method, r.Endpoint)
}

func checkAPIMutations(r forge.Request) hooks.Verdict {
	names, seen := r.Mutations()
	if !seen {
		return apiUnseen.Verdict("The command line does not show a whole GraphQL query, " +
			"so `gh api graphql` may run any mutation. " +
			"Write it out in single quotes, as in `-f query='{ viewer { login } }'`, " +
			"and pass values as variables with -f or -F.")
	}
	names = slices.DeleteFunc(names, forge.IsCommentMutation)
	slices.Sort(names)
	rule := apiMutation
	if r.IsRoutine() {
		rule = apiRoutineMutation
	}
	return rule.Verdict("`gh api graphql` would run the mutation %.200s, which is not a new review or comment. "+
		"A query, addComment and addPullRequestReview need no approval.", strings.Join(slices.Compact(names), ", "))
}
