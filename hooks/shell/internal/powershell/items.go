package powershell

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
)

// items are the files that flow down a pipeline.
type items struct {
	// paths holds POSIX words: the items, or the folders that they are listed from.
	paths  []string
	listed bool
	// pattern narrows a listing by name. It is a POSIX word with wildcards, or "".
	pattern string
	// deep is set if the listing takes in the folders below.
	deep bool
}

// words returns the items as POSIX words.
func (it *items) words() string {
	if !it.listed {
		return strings.Join(it.paths, " ")
	}
	words := make([]string, len(it.paths))
	for i, path := range it.paths {
		switch {
		case it.deep && it.pattern != "":
			words[i] = path + "/**/" + it.pattern
		case it.pattern != "":
			words[i] = path + "/" + it.pattern
		case strings.ContainsAny(path, "*?"):
			words[i] = path // a wildcard lists what it matches
		default:
			words[i] = path + "/*"
		}
	}
	return strings.Join(words, " ")
}

// passedOn returns the items that a command hands to the next, or nil if they cannot be told.
func passedOn(c command, piped *items) *items {
	name := c.name()
	if name == "" {
		return valuesOf(c)
	}
	args := bind(c.words[1:])
	paths, rest := args.paths()
	switch {
	case list.Has("get-childitem gci ls dir", name):
		return listing(paths, slices.Concat(args["filter"], args["include"], rest), args.isOn("recurse"))
	case list.Has("get-item gi resolve-path rvpa", name) && len(paths) > 0:
		return &items{paths: []string{joinPaths(paths)}}
	case name == "join-path" && len(paths) == 1:
		path := paths[0].path()
		for _, child := range slices.Concat(args["childpath"], rest) {
			path += "/" + child.path()
		}
		return &items{paths: []string{path}}
	case list.Has("get-location gl pwd", name):
		return &items{paths: []string{`"$PWD"`}}
	case list.Has("sort-object sort", name):
		return piped
	}
	return nil
}

func listing(folders, patterns []word, deep bool) *items {
	it := &items{paths: []string{"."}, listed: true, deep: deep}
	if len(folders) > 0 {
		it.paths = nil
	}
	for _, folder := range folders {
		it.paths = append(it.paths, folder.path())
	}
	if len(patterns) == 0 {
		return it
	}
	if len(patterns) > maxPatterns {
		return nil
	}
	var all items
	for _, pattern := range patterns {
		it.pattern = pattern.path()
		all.paths = append(all.paths, it.words())
	}
	return &all
}

// maxPatterns keeps a short line from multiplying its folders beyond memory.
const maxPatterns = 16

// valuesOf returns the items of a statement such as "a", "b".
func valuesOf(c command) *items {
	values, rest := cutList(c.words)
	isOneList := len(values) > 0 && len(rest) == 0
	if !isOneList || c.called || values[0].kind != expression {
		return nil
	}
	return &items{paths: []string{joinPaths(values)}}
}
