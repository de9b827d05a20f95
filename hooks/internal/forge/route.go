package forge

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/shell"
)

// route is the segments of an endpoint's path, below the root of the API.
type route []string

const (
	// computed replaces the parts of a route that the shell fills in.
	computed    = "\x00"
	maxEndpoint = 8 << 10
)

// newRoute parses an endpoint. It returns nil if the real path may differ from how it looks, as with "..".
func newRoute(endpoint shell.Word) route {
	text := endpoint.Text
	if !endpoint.Known {
		text = maskExpansions(text)
	}
	if end := strings.IndexAny(text, "?#"); end >= 0 {
		text = text[:end]
	}
	if len(text) > maxEndpoint {
		return nil
	}
	if scheme, rest, ok := strings.Cut(text, "://"); ok && (scheme == "https" || scheme == "http") {
		_, text, _ = strings.Cut(rest, "/")
		for _, root := range []string{"api/v3/", "api/v4/", "api/"} {
			text = strings.TrimPrefix(text, root)
		}
	}
	segments := strings.Split(strings.Trim(text, "/"), "/")
	if slices.Contains(segments, "..") {
		return nil
	}
	return segments
}

// maskExpansions replaces $(...), ${...} and backticks, in which a slash or a
// question mark is no part of the path, and the $ of a plain variable.
func maskExpansions(text string) string {
	var b strings.Builder
	depth, inBackticks := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case depth > 0 && (c == '(' || c == '{'):
			depth++
		case depth > 0 && (c == ')' || c == '}'):
			depth--
		case depth > 0, inBackticks && c != '`':
			// The byte is inside an expansion, and is dropped.
		case c == '`':
			inBackticks = !inBackticks
			b.WriteString(computed)
		case c == '$':
			b.WriteString(computed)
			if rest := text[i+1:]; strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "{") {
				depth, i = 1, i+1
			}
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

// is reports whether the route matches one of the patterns, in which * is any
// one segment.
func (r route) is(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return slices.EqualFunc(r, strings.Split(pattern, "/"), func(segment, want string) bool {
			return segment == want || want == "*" && segment != ""
		})
	})
}

func (r route) isGitHubComment() bool {
	if len(r) < 3 || r[0] != "repos" {
		return false
	}
	// One variable often holds both the owner and the name.
	return r[3:].commentsInRepo() || strings.Contains(r[1], computed) && r[2:].commentsInRepo()
}

func (r route) commentsInRepo() bool {
	return r.is("pulls/*/reviews", "pulls/*/reviews/*/events", "pulls/*/comments", "pulls/*/comments/*/replies",
		"issues/*/comments", "commits/*/comments")
}

func (r route) isGitLabComment() bool {
	switch {
	case len(r) < 5 || r[0] != "projects":
		return false
	case r[2] == "merge_requests" || r[2] == "issues":
		return r[4:].is("notes", "discussions", "discussions/*/notes", "draft_notes", "draft_notes/bulk_publish")
	}
	return r[2:].is("repository/commits/*/comments", "repository/commits/*/discussions",
		"repository/commits/*/discussions/*/notes")
}
