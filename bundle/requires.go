package bundle

import (
	"io"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/mod/semver"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/process"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp/safefs"
)

// needsNewerHarness reports whether min_harness is above the running release.
func (b *Bundle) needsNewerHarness() bool {
	least, running := b.manifest.minVersion(), "v"+b.env.Release
	return semver.IsValid(least) && semver.IsValid(running) && semver.Compare(running, least) < 0
}

// minVersion is min_harness as the semver package spells it.
func (m manifest) minVersion() string { return "v" + strings.TrimPrefix(m.MinHarness, "v") }

func (b *Bundle) checkRequirements() {
	if b.manifest.MinHarness != "" && !semver.IsValid(b.manifest.minVersion()) {
		b.file.Problem(tomlfile.Key{"min_harness"},
			`%q is not a version; write it as in "1.2.0"`, b.manifest.MinHarness)
	}
	for i, program := range b.manifest.Requires {
		isSeparator := func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }
		isOneWord := program != "" && !strings.ContainsFunc(program, isSeparator)
		if !isOneWord || strings.Contains(program, "/") && !path.IsAbs(program) {
			b.file.Problem(tomlfile.Key{"requires", i},
				`%q is not the name of a program; give a bare name such as "jq", or an absolute path`, program)
		}
	}
}

// summary describes the bundle as it is installed with the given part and table.
func (b *Bundle) summary(p part, table *hooks.Table) hooks.Bundle {
	summary := hooks.Bundle{Name: b.Source.Name, Native: p.native}
	var scripts []string
	names := b.HookNames()
	for _, name := range names {
		i := slices.IndexFunc(table.Hooks, func(h hooks.Hook) bool { return h.Name == name })
		if i >= 0 {
			scripts = append(scripts, table.Hooks[i].Scripts()...)
		} else if !slices.Contains(p.native, name) {
			summary.Off = append(summary.Off, name)
		}
	}
	// Turning all of a bundle's hooks off is one way to do without its programs.
	allOff := len(names) > 0 && len(summary.Off) == len(names)
	if !allOff {
		required := append(interpreters(scripts, p.files), p.requires...)
		summary.Requires = slices.Compact(slices.Sorted(slices.Values(required)))
	}
	return summary
}

// interpreters returns the programs that the #! lines of scripts name.
func interpreters(scripts []string, files []File) []string {
	var programs []string
	for _, f := range files {
		if !slices.Contains(scripts, f.Path) {
			continue
		}
		if program := process.Needs(f.head()); program != "" {
			programs = append(programs, program)
		}
	}
	return programs
}

// head returns the start of the file. One that cannot be read fails the install later.
func (f File) head() []byte {
	if f.From == "" {
		return f.Data
	}
	source, _, err := safefs.Open(f.From)
	if err != nil {
		return nil
	}
	defer source.Close()
	head, _ := io.ReadAll(io.LimitReader(source, 1024))
	return head
}
