package main

import (
	"runtime/debug"
	"strings"
)

// version is set by the linker in a release build.
var version string

// currentVersion prefers the linker's word, then the module's, as "go install"
// records it from a tag or a commit.
func currentVersion() string {
	if version != "" {
		return strings.TrimPrefix(version, "v")
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.1.0-dev"
}

func (a *app) printVersion() {
	a.out.line("%s", currentVersion())
	if m, err := a.machine(); err == nil {
		for _, warning := range m.Warnings(a.sel) {
			a.errOut.paragraph("", warning)
		}
	}
}
