package permission

import (
	"net/url"
	"strings"
)

// Subject is the part of a call that a specifier is matched against.
type Subject int

// The subjects.
const (
	// NoSubject is that of a tool whose rules take no specifier.
	NoSubject Subject = iota
	CommandLine
	Path
	Address
	Name
)

// Subject says what the rule's specifier is about, and which field of the tool's input holds that.
func (r Rule) Subject() (subject Subject, field string) {
	switch r.Tool {
	case "Bash", "PowerShell", "Monitor":
		return CommandLine, "command"
	case "Read", "Write", "Edit", "MultiEdit":
		return Path, "file_path"
	case "NotebookEdit":
		return Path, "notebook_path"
	case "WebFetch":
		return Address, "url"
	case "Agent", "Task":
		return Name, "subagent_type"
	case "Skill":
		return Name, "skill"
	}
	return NoSubject, ""
}

// TakesAddress reports whether a specifier such as domain:example.com matches a URL.
func (r Rule) TakesAddress(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return true
	}
	host := strings.TrimSuffix(parsed.Hostname(), ".")
	return ParseGlob(strings.ToLower(r.Specifier), false).Overlaps(Glob("domain:" + strings.ToLower(host)))
}

// TakesName reports whether the specifier matches the name of a skill or an agent.
func (r Rule) TakesName(name string) bool {
	return ParseGlob(r.Specifier, false).Overlaps(Glob(name))
}
