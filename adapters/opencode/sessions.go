package opencode

import (
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/stamp/safefs"
)

// logTail is how much of the end of OpenCode's log is searched for sessions.
const logTail = 16 << 20

// SessionsSince finds the sessions of version 1 in its log. Version 2 logs none, and its database
// cannot be read cheaply.
func (f Frontend) SessionsSince(site frontend.Site, since time.Time) []frontend.PastSession {
	if site.Root != f.Root(site.Env) {
		return nil // all config folders share the log, so it is used only for the current one
	}
	data := site.Dir("XDG_DATA_HOME", filepath.Join(site.Home, ".local", "share"))
	log, info, err := safefs.Open(filepath.Join(data, "opencode", "log", "opencode.log"))
	if err != nil {
		return nil
	}
	defer log.Close()
	tail, _ := io.ReadAll(io.NewSectionReader(log, max(0, info.Size()-logTail), logTail))

	var sessions []frontend.PastSession
	field := regexp.MustCompile(`([\w.]+)=("(?:[^"\\]|\\.)*"|\S*)`)
	for line := range strings.Lines(string(tail)) {
		if !strings.Contains(line, " message=created id=ses_") {
			continue
		}
		values := map[string]string{}
		for _, match := range field.FindAllStringSubmatch(line, -1) {
			values[match[1]] = unquote(match[2])
		}
		began, err := time.Parse(time.RFC3339, values["timestamp"])
		isSubagent := strings.HasPrefix(values["parentID"], "ses_")
		if err == nil && began.After(since) && !isSubagent {
			sessions = append(sessions, frontend.PastSession{ID: values["id"], Dir: values["directory"], Began: began})
		}
	}
	return sessions
}

// unquote returns a value of the log without the quotes that it has if it holds a space.
func unquote(value string) string {
	if text, err := strconv.Unquote(value); err == nil {
		return text
	}
	return value
}
