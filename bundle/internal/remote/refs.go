package remote

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// Ref is the commit that a tag, a branch or an id resolves to.
type Ref struct {
	// Commit is abbreviated if the name was.
	Commit string
	IsTag  bool
}

// refs asks a repository, once, for the id of each of its refs.
func (c *Client) refs(ctx context.Context, url string) (map[string]string, error) {
	if known, ok := c.listed[url]; ok {
		return known.ids, known.err
	}
	limit := contactLimit
	if canPrompt() {
		limit = promptLimit
	}
	out, err := runGit(ctx, limit, "", "ls-remote", "--", url)
	ids := map[string]string{}
	for line := range strings.Lines(out) {
		id, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		ids[ref] = id
	}
	c.listed[url] = listing{ids, err}
	return ids, err
}

// Resolve asks a repository for the commit of a tag, a branch or an id.
// The name "" is the default branch. It writes nothing.
func (c *Client) Resolve(ctx context.Context, url, name string) (Ref, error) {
	isID := len(name) >= 7 && strings.Trim(strings.ToLower(name), "0123456789abcdef") == ""
	if isID && (len(name) == 40 || len(name) == 64) {
		return Ref{Commit: strings.ToLower(name)}, nil
	}
	ids, err := c.refs(ctx, url)
	if err != nil {
		return Ref{}, err
	}
	candidates := []string{name, "refs/tags/" + name, "refs/heads/" + name}
	if name == "" {
		candidates = []string{"HEAD"}
	}
	for _, ref := range candidates {
		// An annotated tag is listed twice, the second time with its commit.
		for _, listed := range []string{ref + "^{}", ref} {
			if id, ok := ids[listed]; ok {
				return Ref{Commit: id, IsTag: strings.HasPrefix(ref, "refs/tags/")}, nil
			}
		}
	}
	switch {
	case isID:
		return Ref{Commit: strings.ToLower(name)}, nil
	case name == "":
		return Ref{}, errors.New("it has no default branch")
	}
	return Ref{}, fmt.Errorf("it has no tag or branch %q", name)
}

// release is a tag that ends in a version, as in "v1.2.0" or "team-1.2".
type release struct {
	tag string
	// series is the text before the version. A repository with several bundles has one for each.
	series, version string
}

func parseRelease(pattern *regexp.Regexp, tag string) (release, bool) {
	parts := pattern.FindStringSubmatch(strings.TrimPrefix(tag, "refs/tags/"))
	if parts == nil {
		return release{}, false
	}
	r := release{tag: parts[0], series: parts[1], version: "v" + parts[2]}
	return r, semver.IsValid(r.version)
}

// Latest returns the highest release tag of a repository, or "" if none is
// above the ref. Pre-releases do not count. If the ref is a release tag itself,
// isRelease is set, and only the tags of its series count.
func (c *Client) Latest(ctx context.Context, url, ref string) (tag string, isRelease bool, err error) {
	ids, err := c.refs(ctx, url)
	if err != nil {
		return "", false, err
	}
	pattern := regexp.MustCompile(`^(|.*?[-/_@])v?(\d+(?:\.\d+){0,2}(?:-[\w.-]+)?)$`)
	highest, isRelease := parseRelease(pattern, ref)
	if _, isTag := ids["refs/tags/"+highest.tag]; !isTag || !isRelease {
		highest, isRelease = release{}, false
	}
	for _, name := range slices.Sorted(maps.Keys(ids)) {
		r, ok := parseRelease(pattern, name)
		if !ok || !strings.HasPrefix(name, "refs/tags/") {
			continue
		}
		isFinal := semver.Prerelease(r.version) == ""
		if isFinal && r.series == highest.series && semver.Compare(r.version, highest.version) > 0 {
			highest, tag = r, r.tag
		}
	}
	return tag, isRelease, nil
}
