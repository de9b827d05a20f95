// Package forge reads `gh api` and `glab api` command lines: what request
// each would send, and whether that only posts a review or a comment.
package forge

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
)

// apiOptions lists the options of both programs that take a value.
var apiOptions = shell.Syntax{
	Short: "F:f:H:p:q:R:t:X:",
	Long:  "cache: field: form: header: hostname: input: jq: method: output: preview: raw-field: repo: template:",
}

// Request is the HTTP request of one call.
type Request struct {
	// Program is "gh" or "glab".
	Program string
	// Method is in upper case, or "" if the shell computes it.
	Method string
	// Endpoint is the operand as the line gives it, for messages.
	Endpoint string
	// QuerySize is how many bytes of GraphQL were read, for callers that bound their work.
	QuerySize int

	route   route
	options shell.Options
	stdin   *shell.Word

	mutations []string
	seen      bool
}

// Read returns the request that inv would send. It reports false for any other
// command, and for a call that only prints help.
func Read(inv *shell.Invocation) (Request, bool) {
	if inv.Program != "gh" && inv.Program != "glab" {
		return Request{}, false
	}
	opts := apiOptions.Parse(inv.Args)
	if len(opts.Operands) == 0 || !opts.Operands[0].Is("api") || opts.Has("-h", "--help") {
		return Request{}, false
	}
	for i, opt := range opts.List {
		// Both programs take -X=POST for -X POST.
		if len(opt.Name) == len("-X") {
			opts.List[i].Value, _ = opt.Value.CutPrefix("=")
		}
	}
	r := Request{Program: inv.Program, Method: method(opts), options: opts, stdin: inv.Stdin}
	if len(opts.Operands) > 1 {
		r.Endpoint, r.route = opts.Operands[1].Text, newRoute(opts.Operands[1])
	}
	if r.IsGraphQL() {
		document := r.document()
		r.QuerySize = len(document)
		if r.stdin != nil {
			r.QuerySize = max(r.QuerySize, len(r.stdin.Text))
		}
		r.mutations, r.seen = MutationFields(document)
	}
	return r, true
}

func method(opts shell.Options) string {
	given, ok := opts.Value("-X", "--method")
	switch {
	case ok && given.Known:
		return strings.ToUpper(given.Text)
	case ok:
		return ""
	case opts.Has("-f", "--raw-field", "-F", "--field", "--form", "--input"):
		return "POST"
	}
	return "GET"
}

// IsGraphQL reports whether the request goes to the GraphQL endpoint.
func (r Request) IsGraphQL() bool { return r.route.is("graphql") }

// Reads reports whether the request is sure to change nothing: a GET, a HEAD,
// a search, or a GraphQL query without a mutation.
func (r Request) Reads() bool {
	isSearch := len(r.route) > 1 && r.route[0] == "search"
	if r.Method == "GET" || r.Method == "HEAD" || isSearch {
		return true
	}
	return r.Method == "POST" && r.seen && len(r.mutations) == 0
}

// Comments reports whether all that the request changes is to add a review, a
// comment or a reply. The edit of an existing one does not count.
func (r Request) Comments() bool {
	switch {
	case r.Method != "POST":
		return false
	case r.IsGraphQL():
		isOther := func(name string) bool { return !IsCommentMutation(name) }
		return len(r.mutations) > 0 && !slices.ContainsFunc(r.mutations, isOther)
	case r.Program == "glab":
		return r.route.isGitLabComment()
	}
	return r.route.isGitHubComment()
}

// IsCommentMutation reports whether a GraphQL mutation is part of posting a
// review or a comment.
func IsCommentMutation(name string) bool {
	switch name {
	case "addComment", "addDiscussionComment", "addPullRequestReview", "addPullRequestReviewComment",
		"addPullRequestReviewThread", "addPullRequestReviewThreadReply", "submitPullRequestReview",
		"resolveReviewThread", "unresolveReviewThread",
		"createNote", "createDiffNote", "discussionToggleResolve":
		return true
	}
	return false
}

// Mutations returns the mutations that the request's GraphQL query calls. It
// reports false if the line does not show the query, or that is not GraphQL.
//
// A part that the shell fills in keeps its $ or its backticks, which GraphQL
// allows only in arguments and strings. There it is taken for a value, and
// anywhere else it makes the query unreadable.
func (r Request) Mutations() (names []string, seen bool) { return slices.Clone(r.mutations), r.seen }

// document returns the GraphQL query. It returns "" unless exactly one option may hold the query.
func (r Request) document() (document string) {
	found := false
	for _, opt := range r.options.List {
		text, holds := r.query(opt)
		if holds && found {
			return ""
		}
		if holds {
			document, found = text, true
		}
	}
	return document
}

// query reports whether an option may hold the query, and returns what the
// line shows of it.
func (r Request) query(opt shell.Option) (text string, holds bool) {
	switch opt.Name {
	case "--input":
		var body map[string]json.RawMessage
		if json.Unmarshal([]byte(r.file(opt.Value.Text)), &body) != nil || json.Unmarshal(body["query"], &text) != nil {
			return "", true
		}
		return text, true
	case "-f", "--raw-field", "-F", "--field":
		value, ok := opt.Value.CutPrefix("query=")
		if !ok {
			// The shell may be what fills in the field's name.
			return "", !opt.Value.Known && !strings.ContainsAny(opt.Value.Prefix(), "=[")
		}
		if name, ok := strings.CutPrefix(value.Text, "@"); ok && (opt.Name == "-F" || opt.Name == "--field") {
			return r.file(name), true
		}
		return value.Text, true
	}
	return "", false
}

// file returns the text of a file, if the file is standard input and the command line shows that.
func (r Request) file(name string) string {
	if r.stdin == nil || name != "-" && name != "/dev/stdin" {
		return ""
	}
	return r.stdin.Text
}
