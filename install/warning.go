package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks/mask"
	"github.com/hookharness/harness/stamp"
)

// SessionRoots returns the roots that a session-start warning covers.
func (m *Machine) SessionRoots(sel Selection) ([]Root, error) {
	if !sel.IsDefault() {
		return m.Roots(sel)
	}
	if own := m.ownRoot(); own != "" {
		return m.Candidates(Selection{Target: own})
	}
	roots, _ := m.Candidates(sel)
	project, _ := m.Candidates(Selection{Project: true})
	installed := filter(append(roots, project...), func(r Root) bool {
		if m.store().Lists(r.key()) {
			return true
		}
		if r.Repo != "" {
			return m.readInstalled(r).onDisk != nil // the project may have moved since it was listed
		}
		return exists(r.abs(stamp.Name)) || exists(r.abs(r.Layout.Folder()))
	})
	if len(installed) > 0 {
		return installed, nil
	}
	return m.Roots(sel)
}

// SessionWarning is the warning that a root gives at session start. A project relies on the
// user's root, so it warns about damage there too.
func (m *Machine) SessionWarning(r Root) string {
	return strings.TrimSpace(m.Warning(r) + "\n" + m.userRootWarning(r))
}

// userRootWarning is a project's warning about a damaged user's root. That root may have lost
// its registration, and so be unable to warn about itself.
func (m *Machine) userRootWarning(r Root) string {
	user := m.UserRoot(r)
	if r.Repo == "" || !exists(user.Binary()) {
		return ""
	}
	if s := m.Status(user); s.State != stamp.Current && s.State != stamp.Outdated {
		return s.warning(m.Abbreviate(user.Root))
	}
	return ""
}

// Warning is the session-start warning for a root, or "" if all is well.
func (m *Machine) Warning(r Root) string {
	s := m.Status(r)
	if s.Healthy() && len(s.MissingPrograms) == 0 || m.store().Busy() {
		return ""
	}
	if notice, ok := m.changeNotice(r, s); ok {
		return notice
	}
	return s.warning(m.Abbreviate(r.Root))
}

// Warnings returns the warning of each selected root that has a stamp.
func (m *Machine) Warnings(sel Selection) []string {
	roots, _ := m.Candidates(sel)
	if sel.IsDefault() {
		roots = m.withInstalled(nil)
	}
	var warnings []string
	for _, r := range filter(roots, func(r Root) bool { return exists(r.abs(stamp.Name)) }) {
		if w := m.Warning(r); w != "" {
			warnings = append(warnings, w)
		}
	}
	return warnings
}

func (s *Status) warning(root string) string {
	const mostShown = 3
	var lines []string
	if s.State != stamp.Current {
		causes := slices.Clone(s.Why)
		// What the user must decide about comes first.
		items := slices.Clone(s.Items)
		slices.SortStableFunc(items, func(a, b Item) int {
			if a.State == b.State {
				return 0
			} else if stamp.Worse(a.State, b.State) == a.State {
				return -1
			}
			return 1
		})
		for _, item := range items[:min(len(items), mostShown)] {
			causes = append(causes, oneLine(item.Name())+": "+string(item.State))
		}
		if more := len(items) - mostShown; more > 0 {
			causes = append(causes, fmt.Sprintf("and %d more", more))
		}
		next := "To clear this, run: "
		if s.Mend {
			next = "Fix that, then run: "
		}
		drift := fmt.Sprintf("harness: %s has drifted (%s): %s.", oneLine(root), s.State, strings.Join(causes, "; "))
		lines = append(lines, drift, next+printableCommand(s.Remedy))
	}
	for _, f := range slices.Concat(s.Findings, s.MissingPrograms) {
		lines = append(lines, fmt.Sprintf("harness: %s (%s). Fix: %s", f.Problem, f.Code, f.Fix))
	}
	return mask.Printable(strings.Join(lines, "\n"))
}

// oneLine escapes the newlines in a name, so that it cannot pose as another line of the warning.
func oneLine(name string) string { return strings.ReplaceAll(name, "\n", `\n`) }

// printableCommand rewrites the control characters in a command line as printf calls, so that
// it still works as printed. Such characters occur only within single quotes.
func printableCommand(command string) string {
	var out strings.Builder
	for _, char := range strings.Split(command, "") {
		if mask.Printable(char) == char {
			out.WriteString(char)
			continue
		}
		out.WriteString(`'"$(printf '`)
		for _, b := range []byte(char) {
			fmt.Fprintf(&out, `\%03o`, b)
		}
		out.WriteString(`')"'`)
	}
	return out.String()
}
