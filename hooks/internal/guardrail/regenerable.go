package guardrail

import (
	"path"
	"strings"

	"github.com/hookharness/harness/hooks/internal/list"
	"github.com/hookharness/harness/hooks/internal/place"
)

// regenerable reports whether a path in a project is, or lies in, output or a cache.
func regenerable(rel string) bool { return place.InOutput(rel, place.InProject) }

// isCache reports whether a target outside the workspace can be made again.
func (t target) isCache() bool {
	switch t.class {
	case home:
		return place.InHomeCache(t.rel()) || regenerable(t.rel())
	case system:
		return place.InSystemCache(t.path) || list.Has("__pycache__ .DS_Store", path.Base(t.path))
	}
	_, belowTop, _ := strings.Cut(t.rel(), "/") // a disk may be mounted as /build
	return regenerable(belowTop)
}
