package place

import (
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/shell"
)

// cacheOwners are tools that print where their cache is when asked.
const cacheOwners = "go npm pnpm yarn bun pip pip3 uv poetry composer brew ccache"

// NamesToolCache reports whether a computed word is, or lies in, the cache that
// a tool names, as in "$(go env GOCACHE)" or "$XDG_CACHE_HOME"/pip.
func NamesToolCache(w shell.Word) bool {
	if w.Known || w.Prefix() != "" || strings.Contains(w.Text, "..") {
		return false
	}
	if w.From == nil {
		return len(w.Vars) > 0 && list.Has("XDG_CACHE_HOME GOCACHE GOMODCACHE", w.Vars[0])
	}
	isCache := func(arg shell.Word) bool {
		return strings.Contains(strings.ToLower(arg.Text), "cache") || arg.Is("store")
	}
	runsOther := func(arg shell.Word) bool { return arg.Is("run", "exec", "x", "dlx") }
	return list.Has(cacheOwners, w.From.Program) && slices.ContainsFunc(w.From.Args, isCache) &&
		!slices.ContainsFunc(w.From.Args, runsOther)
}
