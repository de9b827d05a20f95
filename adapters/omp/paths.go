package omp

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/adapters/internal/pifamily"
)

// resolve makes a path absolute as oh-my-pi's tools do. It returns "" for no
// path, and for a URL that is no local file.
func (c call) resolve(path string) string {
	path = unwrap(path)
	if len(path) > 7 && strings.EqualFold(path[:7], "file://") {
		if u, err := url.Parse(path); err == nil {
			return payload.Join(c.env.Cwd, u.Path)
		}
	}
	scheme, _ := splitURL(path)
	switch {
	case path == "", scheme != "":
		return ""
	case path[0] == '~':
		return filepath.Join(c.env.Home, path[1:]) // "~x" is ~/x here, not the user x
	case strings.Trim(path, "/") == "":
		return c.env.Cwd
	}
	return c.env.Abs(path)
}

// splitURL returns a URL's scheme in lower case, and what follows it. The scheme of a path is "".
func splitURL(path string) (scheme, address string) {
	scheme, address, isURL := strings.Cut(path, "://")
	if isURL && !strings.Contains(scheme, "/") {
		return strings.ToLower(scheme), address
	}
	if address, ok := strings.CutPrefix(path, "local:/"); ok {
		return "local", address
	}
	return "", path
}

// unwrap removes what oh-my-pi tolerates around a path: a hashline header's brackets and tag, a
// leading "@" or ":", and unusual spaces.
func unwrap(path string) string {
	if inner, ok := strings.CutSuffix(strings.TrimRight(path, " \t\r\n"), "]"); ok && strings.HasPrefix(inner, "[") {
		path = inner[1:]
		if hash := strings.LastIndexByte(path, '#'); hash >= 0 && isTag(path[hash+1:]) {
			path = path[:hash]
		}
	}
	if rest, ok := strings.CutPrefix(path, ":"); ok && hasAnyPrefix(rest, "/", "~", "./", "../") {
		path = rest
	}
	if rest, ok := strings.CutPrefix(path, "@"); ok && (rest == "~" || hasAnyPrefix(rest, "/", "~/")) {
		path = rest
	}
	return pifamily.PlainSpaces(path)
}

func isTag(s string) bool { return len(s) == 4 && strings.Trim(s, "0123456789abcdefABCDEF") == "" }

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// trimSelector drops what picks part of a file, as in "a.txt:1-20:raw".
func trimSelector(path string) string {
	for range 2 {
		if colon := strings.LastIndexByte(path, ':'); colon > 0 && isSelector(strings.ToLower(path[colon+1:])) {
			path = path[:colon]
		}
	}
	return path
}

func isSelector(s string) bool {
	isRange := strings.ContainsAny(s, "0123456789") && strings.Trim(s, "0123456789l-+.,") == ""
	return isRange || slices.Contains([]string{"raw", "conflicts", "img"}, s)
}

// container returns the archive or database that a path such as "a.zip:inner"
// points into, or else the path itself.
func container(path string) (string, bool) {
	for _, ext := range []string{".zip", ".jar", ".tar", ".tgz", ".tar.gz", ".sqlite", ".sqlite3", ".db", ".db3"} {
		if at := strings.Index(path, ext+":"); at >= 0 {
			return path[:at+len(ext)], true
		}
	}
	return path, false
}

// pathList reads an argument that names several paths: a list, a list written
// into a string, or paths joined by semicolons.
func (c call) pathList(key string) []string {
	var list []string
	if raw := c.e.Input[key]; len(raw) > 0 && raw[0] == '[' {
		list = c.r.Strings(c.e.Input, key)
	} else if text := c.arg(key); len(text) > payload.MaxItems || json.Unmarshal([]byte(text), &list) != nil {
		list = strings.SplitN(text, ";", payload.MaxItems+1)
	}
	for i, path := range list {
		list[i] = strings.Trim(strings.TrimSpace(path), `"`)
	}
	return list
}
