package forge_test

import (
	"testing"

	"github.com/hookharness/harness/hooks/internal/forge"
	"github.com/hookharness/harness/hooks/shell"
)

func describe(command string) string {
	all := shell.Analyze(command, shell.Env{}).Invocations
	r, ok := forge.Read(all[len(all)-1])
	switch {
	case !ok:
		return "no request"
	case r.Reads():
		return r.Method + " reads"
	case r.Comments():
		return r.Method + " comments"
	}
	return r.Method + " writes"
}

func TestRead(t *testing.T) {
	for command, want := range map[string]string{
		`gh pr view api`:           "no request",
		`gh api -X DELETE x -h`:    "no request",
		`gh api`:                   "GET reads",
		`gh api -iX=delete x`:      "DELETE writes",
		`gh api -X "$M" x`:         " writes",
		`gh api search/code -fq=x`: "POST reads",

		`gh api "repos/$(cat a/b)/issues/${N:?}/comments" -f body=x`:       "POST comments",
		"gh api repos/`cat a/b`/issues/1/comments -f body=x":               "POST comments",
		`gh api repos/o/issues/1/comments -f body=x`:                       "POST writes",
		`gh api projects/1/issues/2/notes -f body=x`:                       "POST writes",
		`glab api projects/:id/merge_requests/2/notes -f body=x`:           "POST comments",
		`glab api projects/1/issues/2/discussions/a/notes -f body=x`:       "POST comments",
		`glab api projects/1/repository/commits/abc/comments -f note=x`:    "POST comments",
		`glab api -X PUT projects/1/issues/2/notes/3 -f body=x`:            "PUT writes",
		`glab api projects/1/merge_requests/2/approve -X POST`:             "POST writes",
		`glab api graphql -f query='mutation { createNote { errors } }'`:   "POST comments",
		`glab api graphql -f query='mutation { destroyNote { errors } }'`:  "POST writes",
		`gh api graphql -f query='{ a }' -f query='mutation { b }'`:        "POST writes",
		`gh api graphql -f query='{ viewer { login } }' -f "$FIELD"`:       "POST writes",
		`gh api graphql -f query='{ viewer { login } }' -f owner="$OWNER"`: "POST reads",
	} {
		if got := describe(command); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
