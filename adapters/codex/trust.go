package codex

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/payload"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// trustState says whether the user has allowed a hook to run.
type trustState int

const (
	untrusted trustState = iota
	modified
	disabled
	trusted
)

const (
	untrustedCode = "hook-untrusted"
	modifiedCode  = "hook-modified"
)

// AwaitsTrust reports whether Codex skips some of our handlers only because the user has not trusted them.
func (f Frontend) AwaitsTrust(site frontend.Site) bool {
	user := readConfig(filepath.Join(f.userRoot(site), configFile))
	return slices.ContainsFunc(checkRegistration(site, user, true), func(found frontend.Finding) bool {
		return found.Code == untrustedCode || found.Code == modifiedCode
	})
}

// checkTrust reports those of our handlers that the user's config does not allow to run.
//
// Hooks are untrusted until the user next starts Codex, and that is not a problem with the install. So
// missing trust is reported only in a thorough check, or if the SessionStart hook is trusted and can
// warn about the others.
func checkTrust(site frontend.Site, user config, ours []indexedHandler, thorough bool) []frontend.Finding {
	file := trustedPath(site)
	eventsBy := map[trustState][]string{}
	for _, p := range ours {
		s := user.Hooks.State[p.stateKey(file)].stateOf(p)
		eventsBy[s] = append(eventsBy[s], p.event)
	}
	var findings []frontend.Finding
	report := func(s trustState, code, cause, fix string) {
		if len(eventsBy[s]) > 0 {
			problem := fmt.Sprintf("Codex skips harness's hooks on %s, since %s", listOf(eventsBy[s]), cause)
			findings = append(findings, frontend.Finding{Code: code, Problem: problem, Fix: fix})
		}
	}
	if thorough || slices.Contains(eventsBy[trusted], hooks.SessionStart) {
		const fix = "restart `codex`, and trust them when it asks (or in /hooks)"
		report(untrusted, untrustedCode, "you have not trusted them yet", fix)
		report(modified, modifiedCode, "they have changed or moved since you trusted them", fix)
	}
	report(disabled, "hook-disabled", "they are turned off in "+user.path, "turn them on with /hooks in `codex`")
	return findings
}

func (s hookState) stateOf(p indexedHandler) trustState {
	switch {
	case s.Enabled != nil && !*s.Enabled:
		return disabled
	case s.TrustedHash == "":
		return untrusted
	case s.TrustedHash != p.hash():
		return modified
	}
	return trusted
}

// trustedPath returns a root's hooks.json as Codex names it. It resolves the
// links in $CODEX_HOME and in a project's path, but not those in ~/.codex.
func trustedPath(site frontend.Site) string {
	switch {
	case site.Repo != "":
		return filepath.Join(safefs.Resolve(site.Repo), folder, hooksFile)
	case site.Getenv(rootVar) == "" && site.Root == filepath.Join(site.Home, folder):
		return filepath.Join(site.Root, hooksFile)
	}
	return filepath.Join(safefs.Resolve(site.Root), hooksFile)
}

// stateKey names the handler's table under hooks.state.
func (p indexedHandler) stateKey(file string) string {
	return fmt.Sprintf("%s:%s:%d:%d", file, snakeCase(p.event), p.group, p.index)
}

// hash returns the digest that Codex stores when the user trusts the handler:
// that of its meaningful fields, as compact JSON with sorted keys.
func (p indexedHandler) hash() string {
	fields := payload.Map{"type": p.Type, "command": p.Command, "async": p.Async, "timeout": timeout}
	if p.Timeout != nil {
		fields["timeout"] = *p.Timeout
	}
	if p.OnFailure != "" {
		fields["onFailure"] = p.OnFailure
	}
	if p.StatusMessage != nil {
		fields["statusMessage"] = *p.StatusMessage
	}
	identity := payload.Map{"event_name": snakeCase(p.event), "hooks": []payload.Map{fields}}
	if p.matcher != nil {
		identity["matcher"] = *p.matcher
	}
	return "sha256:" + stamp.Sum(payload.Marshal(identity))
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// listOf joins events that are in order, naming each once.
func listOf(events []string) string { return strings.Join(slices.Compact(slices.Clone(events)), ", ") }
