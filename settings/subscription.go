package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp/tilde"
)

// Subscription names a bundle to install besides the embedded one.
type Subscription struct {
	// Source is a folder or a git URL.
	Source string `koanf:"source"`
	Ref    string `koanf:"ref"`
	// Path is a folder inside the source, and Plugin names a plugin of a marketplace. Both are left out of
	// the JSON when empty, so that a config which does not use them keeps its checksum.
	Path   string `koanf:"path" json:",omitempty"`
	Plugin string `koanf:"plugin" json:",omitempty"`
}

// IsURL reports whether git would take the source for an address, as it does
// whenever a colon comes before any slash.
func (s Subscription) IsURL() bool {
	first, _, _ := strings.Cut(s.Source, "/")
	return strings.Contains(first, ":")
}

// IsGit reports whether the source is fetched and pinned, rather than read
// live. The spelling alone decides, so the answer is the same on every machine.
func (s Subscription) IsGit() bool {
	return s.Ref != "" || s.IsURL() || strings.HasSuffix(strings.TrimRight(s.Source, "/"), ".git")
}

// Locate returns a subscription's URL or absolute path. A relative path starts
// at the config's folder.
func (c *Config) Locate(s Subscription, home string) string {
	switch {
	case s.IsURL():
		return s.Source
	case isRooted(s.Source):
		return filepath.Clean(tilde.Expand(s.Source, home))
	}
	return filepath.Join(filepath.Dir(c.Source.Path), s.Source)
}

// Check returns an error if the source, the ref or the path is invalid.
func (s Subscription) Check() error {
	return tomlfile.Join(s.checkSource(), s.checkRef(), s.checkPath())
}

func (s Subscription) checkPath() error {
	if !fs.ValidPath(path.Clean(s.Path)) {
		return fmt.Errorf(`the path %q is not inside the source; `+
			`write it relative to the top of the source, as in "tools/hooks"`, s.Path)
	}
	return nil
}

func (s Subscription) checkSource() error {
	scheme, rest, hasScheme := strings.Cut(s.Source, "://")
	if !hasScheme {
		rest = s.Source
	}
	authority, _, _ := strings.Cut(rest, "/")
	at := strings.LastIndexByte(authority, '@')
	user, host := authority[:max(at, 0)], authority[at+1:]
	hasPassword := hasScheme && strings.Contains(user, ":")
	looksLikeOption := strings.HasPrefix(user, "-") || strings.HasPrefix(host, "-")
	transport, _, _ := strings.Cut(scheme, "[") // an IPv6 address in brackets may hold "::"
	switch {
	case strings.TrimSpace(s.Source) == "":
		return errors.New("this bundle has no source; give a folder or a git URL")
	case s.IsURL() && hasPassword:
		return errors.New("the URL contains a password, which would be saved in the lock file and the stamp; " +
			"remove it and use a git credential helper")
	case !utf8.ValidString(s.Source) || strings.ContainsFunc(s.Source, unicode.IsControl):
		return fmt.Errorf("the source %q is not printable text; correct it", s.Source)
	case s.Source[0] == '-', s.IsURL() && looksLikeOption:
		return fmt.Errorf("git would read the source %q as an option; "+
			"give a URL, or start a folder's name with ./", s.Source)
	case s.IsURL() && strings.Contains(transport, "::"):
		return fmt.Errorf("the source %q would make git run a helper program; give a plain URL", s.Source)
	}
	return nil
}

func (s Subscription) checkRef() error {
	isSpecial := func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) || strings.ContainsRune(`~^:?*[\`, r) }
	hasBadCharacter := !utf8.ValidString(s.Ref) || strings.ContainsFunc(s.Ref, isSpecial)
	hasGitSyntax := strings.HasPrefix(s.Ref, "+") || strings.Contains(s.Ref, "..") || strings.Contains(s.Ref, "@{")
	switch {
	case strings.HasPrefix(s.Ref, "-"):
		return fmt.Errorf("git would read the ref %q as an option; give a tag, a branch or a commit", s.Ref)
	case hasBadCharacter || hasGitSyntax:
		return fmt.Errorf("the ref %q is not a valid git ref; give a tag, a branch or a commit", s.Ref)
	}
	return nil
}

func (c *Config) checkSubscriptions() {
	for i, s := range c.Bundles {
		if err := s.checkSource(); err != nil {
			c.File.Problem(tomlfile.Key{"bundle", i, "source"}, "%v", err)
		}
		if err := s.checkRef(); err != nil {
			c.File.Problem(tomlfile.Key{"bundle", i, "ref"}, "%v", err)
		}
		if err := s.checkPath(); err != nil {
			c.File.Problem(tomlfile.Key{"bundle", i, "path"}, "%v", err)
		}
	}
}
