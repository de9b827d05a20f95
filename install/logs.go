package install

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
	"github.com/hookharness/harness/stamp/tilde"
)

// maxRead bounds a table or a log that is read to decide about a purge.
const maxRead = 256 << 20

// promptLogs lists the prompt logs that a purge of the selected roots removes. A log at a
// configured path is included only if no other root writes to it and harness wrote all of it.
func (m *Machine) promptLogs(sel Selection) []string {
	roots, _ := m.removableRoots(sel)
	var shared, files []string
	for _, other := range m.withInstalled(slices.Clone(roots))[len(roots):] {
		shared = append(shared, m.configuredLogs(other)...)
	}
	for _, r := range roots {
		files = append(files, logFiles(r.abs(hooks.PromptLogPath))...)
		for _, log := range m.configuredLogs(r) {
			if !slices.Contains(shared, log) {
				files = append(files, filter(logFiles(log), holdsOnlyPrompts)...)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// configuredLogs lists the prompt log paths in a root's tables of hooks, present and past. It
// does not read the config, which may be broken or never applied.
func (m *Machine) configuredLogs(r Root) []string {
	var tables []stamp.File
	if st := m.readInstalled(r).stamp; st != nil {
		tables = slices.Clone(st.Files)
	}
	history, _ := m.store().History(r.key())
	for _, record := range history {
		for _, b := range record.Replaced {
			tables = append(tables, b.File)
		}
	}
	var logs []string
	for _, table := range filter(tables, func(f stamp.File) bool { return f.Path == r.Layout.Table() }) {
		for _, file := range []string{r.abs(table.Path), m.store().BackupPath(table.SHA256)} {
			if data, err := safefs.ReadFile(file, maxRead); err == nil && stamp.Sum(data) == table.SHA256 {
				logs = append(logs, m.logOf(data))
			}
		}
	}
	slices.Sort(logs)
	return filter(slices.Compact(logs), filepath.IsAbs)
}

// logOf returns the path that a table gives the prompt log, or "".
func (m *Machine) logOf(data []byte) string {
	var table hooks.Table
	var options struct{ Path string }
	_ = json.Unmarshal(data, &table) // a damaged table names no log
	for _, h := range table.Hooks {
		if h.Name == "prompt-log" && h.Run == hooks.RunBuiltin {
			_ = json.Unmarshal(h.Options, &options)
		}
	}
	return tilde.Expand(options.Path, m.Home)
}

// logFiles lists a log and its rotated files, as far as they exist.
func logFiles(log string) []string {
	dir, name := filepath.Split(log)
	entries, _ := os.ReadDir(dir)
	var files []string
	for _, e := range entries {
		suffix, ok := strings.CutPrefix(e.Name(), name)
		if rotated, _ := path.Match(".[0-9]", suffix); ok && (suffix == "" || rotated) {
			files = append(files, dir+e.Name())
		}
	}
	return files
}

// holdsOnlyPrompts reports whether the hook could have written all of a file.
func holdsOnlyPrompts(file string) bool {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	data, err := safefs.ReadFile(file, maxRead)
	for line := range bytes.Lines(data) {
		var entry map[string]json.RawMessage
		if json.Unmarshal(line, &entry) != nil {
			return false
		}
		if entry["time"] == nil || entry["permission_mode"] == nil || entry["tool_input"] == nil {
			return false
		}
	}
	return err == nil
}

func (m *Machine) purgeLogs(sel Selection) error {
	for _, log := range m.promptLogs(sel) {
		if err := safefs.Remove(filepath.Dir(log), filepath.Base(log)); err != nil {
			return err
		}
		// The folder of a configured log may be the user's own.
		if folder := filepath.Dir(log); m.isLogFolder(sel, folder) {
			if err := safefs.RemoveDir(filepath.Dir(folder), filepath.Base(folder)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *Machine) isLogFolder(sel Selection, folder string) bool {
	roots, _ := m.removableRoots(sel)
	return slices.ContainsFunc(roots, func(r Root) bool { return r.abs(path.Dir(hooks.PromptLogPath)) == folder })
}
