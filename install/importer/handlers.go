package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/bundle/handlers"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/edit"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp/safefs"
)

// settingsFile is what an import reads of one of Claude Code's settings files.
type settingsFile struct {
	editor edit.File
	// data is plain JSON.
	data []byte
}

// readSettings returns the settings files that a root has, the weakest first.
func (im *importer) readSettings(dir string, isProject bool) (all []settingsFile, err error) {
	names := im.root.Frontend.Facts().SettingsFiles
	if !isProject {
		names = names[:1] // only a project has local settings
	}
	for _, name := range names {
		editor, _ := im.root.Frontend.Editor(name)
		path := filepath.Join(dir, name)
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
		all = append(all, settingsFile{editor, data})
	}
	return all, nil
}

// handlers returns those of the settings, but for harness's own.
func (im *importer) handlers(files []settingsFile) (all []handlers.Handler, err error) {
	for _, file := range files {
		var doc struct{ Hooks map[string]json.RawMessage }
		if json.Unmarshal(file.data, &doc) != nil {
			return nil, fmt.Errorf(`%s: "hooks" is not an object of events; fix the file`, file.editor.Name)
		}
		found, faults := handlers.Read(file.editor.Name+": hooks", doc.Hooks)
		for _, fault := range faults {
			im.Left = append(im.Left, Left(fault))
		}
		isOurs := func(h handlers.Handler) bool { return file.editor.IsOurs(h.Command) }
		all = append(all, slices.DeleteFunc(found, isOurs)...)
	}
	return all, nil
}

// checkHandler says why a bundle's hook could not do what the handler does.
func checkHandler(h handlers.Handler, events []string) error {
	variable := pluginVariable(h.CommandLine())
	switch {
	case !slices.Contains(events, h.Event):
		return fmt.Errorf("harness knows no event %q", h.Event)
	case h.Type == "prompt" || h.Type == "agent":
		return fmt.Errorf("its type is %q, and a bundle's hook is a program; "+
			"the closest match is a [[rule]] with a judge check", h.Type)
	case h.Type != "command":
		return fmt.Errorf("its type is %q, and a bundle's hook is a program; "+
			"write a script that makes the call", h.Type)
	case variable != "":
		return fmt.Errorf("its command uses $%s, which only a plugin's hooks get; "+
			"add the plugin that it comes from with harness bundle add", variable)
	case h.AsyncRewake:
		return errors.New("it has asyncRewake, and a bundle's hook cannot wake the agent; make it plain async")
	case h.Async && (h.Event == hooks.WorktreeCreate || h.Event == hooks.WorktreeRemove):
		return errors.New("it is async, and a hook on a worktree event must be waited for; take out async")
	case h.Shell != "" && h.Shell != "bash":
		return fmt.Errorf("it needs the shell %q; give the script a #! line instead", h.Shell)
	case strings.TrimSpace(h.Command) == "" || strings.Contains(h.CommandLine(), "\x00"):
		return errors.New("it has no command that can run")
	}
	return cmp.Or(bundle.CheckHook(h.Matcher, h.Timeout), bundle.CheckCondition(h.If, h.Event))
}

// pluginVariable returns a variable of a command that only a plugin's hooks get, or "".
func pluginVariable(command string) string {
	for _, name := range []string{"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"} {
		if strings.Contains(command, name) {
			return name
		}
	}
	return ""
}
