package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp/safefs"
)

// handler is one entry under "hooks" in a settings file.
type handler struct {
	Type, Command, If, Shell, OnFailure, StatusMessage string
	// Args, even if empty, means that no shell reads Command.
	Args               []string
	Timeout            float64
	Async, AsyncRewake bool

	event, matcher, place string
}

// handlers returns those of the root's settings, but for harness's own.
func (im *importer) handlers() (all []handler, err error) {
	files := im.root.Frontend.Facts().SettingsFiles
	if im.root.Repo == "" {
		files = files[:1] // only a project has local settings
	}
	for _, name := range files {
		editor, _ := im.root.Frontend.Editor(name)
		path := filepath.Join(im.root.Root, name)
		editor.Name = im.m.Abbreviate(path)
		data, err := safefs.ReadFile(path, tomlfile.MaxSize)
		if safefs.Absent(err) {
			continue
		} else if err == nil {
			data, err = editor.Read(data)
		}
		if err != nil {
			return nil, err
		}
		var doc struct{ Hooks map[string]json.RawMessage }
		if json.Unmarshal(data, &doc) != nil {
			return nil, fmt.Errorf(`%s: "hooks" is not an object of events; mend the file`, editor.Name)
		}
		for _, event := range slices.Sorted(maps.Keys(doc.Hooks)) {
			found := im.readEvent(event, editor.Name+": hooks."+event, doc.Hooks[event])
			all = append(all, slices.DeleteFunc(found, func(h handler) bool { return editor.IsOurs(h.Command) })...)
		}
	}
	return all, nil
}

// readEvent returns the handlers of one event. A misshapen item costs no other its place.
func (im *importer) readEvent(event, place string, value json.RawMessage) (all []handler) {
	read := func(place string, value json.RawMessage, into any) bool {
		ok := json.Unmarshal(value, into) == nil
		if !ok {
			im.Left = append(im.Left, Left{place, "it is not in the shape that Claude Code reads; mend it"})
		}
		return ok
	}
	var groups []json.RawMessage
	read(place, value, &groups)
	for i, value := range groups {
		var group struct {
			Matcher string
			Hooks   []json.RawMessage
		}
		place := fmt.Sprintf("%s[%d]", place, i)
		if !read(place, value, &group) {
			continue
		}
		if group.Hooks == nil {
			im.Left = append(im.Left, Left{place, `it has no "hooks" list; mend it`})
		}
		for j, value := range group.Hooks {
			h := handler{event: event, matcher: group.Matcher, place: fmt.Sprintf("%s.hooks[%d]", place, j)}
			if read(h.place, value, &h) {
				all = append(all, h)
			}
		}
	}
	return all
}

// obstacle says why a bundle's hook could not do what the handler does.
func (h handler) obstacle(events []string) error {
	switch {
	case !slices.Contains(events, h.event):
		return fmt.Errorf("harness knows no event %q", h.event)
	case h.Type == "prompt" || h.Type == "agent":
		return fmt.Errorf("its type is %q, and a bundle's hook is a program; a rule with a judge check comes nearest", h.Type)
	case h.Type != "command":
		return fmt.Errorf("its type is %q, and a bundle's hook is a program; write a script that makes the call", h.Type)
	case h.Async || h.AsyncRewake:
		return errors.New("it is async, and a bundle's hook is waited for and can refuse; have a script start the work in the background")
	case h.If != "":
		return fmt.Errorf("it runs only if %s, and a bundle's hook has no such condition; test for that in the script", h.If)
	case h.Shell != "" && h.Shell != "bash":
		return fmt.Errorf("it needs the shell %q; give the script a #! line instead", h.Shell)
	case strings.TrimSpace(h.Command) == "" || strings.Contains(h.commandLine(), "\x00"):
		return errors.New("it has no command that can run")
	}
	return bundle.CheckHook(h.matcher, h.Timeout)
}

// limit returns the seconds that Claude Code gives the handler. Its defaults are
// spelled out, since a bundle's would cut a slow hook short.
func (h handler) limit() float64 {
	switch {
	case h.Timeout != 0:
		return h.Timeout
	case h.event == "UserPromptSubmit":
		return 30
	case h.event == "SessionEnd":
		return 1.5
	}
	return 600
}

// commandLine returns the handler's command as a shell would read it.
func (h handler) commandLine() string {
	if h.Args == nil {
		return strings.TrimSpace(h.Command)
	}
	const placeholder = "${" + projectVar + "}"
	words := append([]string{h.Command}, h.Args...)
	for i, word := range words {
		pieces := strings.Split(word, placeholder)
		for j, piece := range pieces {
			if piece != "" || len(pieces) == 1 {
				pieces[j] = shell.Quote(piece)
			}
		}
		words[i] = strings.Join(pieces, `"`+placeholder+`"`)
	}
	return strings.Join(words, " ")
}
