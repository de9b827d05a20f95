// Package importer makes a bundle of the hooks in Claude Code's settings. It
// runs none of them, and changes nothing outside the new bundle.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/bundle/handlers"
	"github.com/hookharness/harness/install"
)

// Report says what an import made, and what it could not.
type Report struct {
	Dir string `json:"dir"`
	// Hooks are still in the settings too, and so would run twice once installed.
	Hooks []*Hook `json:"hooks"`
	// Copied lists the user's files that the bundle now holds.
	Copied []Copy   `json:"copied"`
	Left   []Left   `json:"left"`
	Notes  []string `json:"notes"`
	// Plugins are not imported: each is added as a bundle of its own.
	Plugins []Plugin `json:"plugins"`
}

// Hook is a [[hook]] of the new manifest.
type Hook struct {
	Name      string   `json:"name" toml:"name"`
	On        []string `json:"on" toml:"on"`
	Matcher   string   `json:"matcher,omitempty" toml:"matcher,omitempty"`
	Run       string   `json:"run" toml:"run"`
	Args      []string `json:"args,omitempty" toml:"args,omitempty"`
	Timeout   float64  `json:"timeout,omitempty" toml:"timeout,omitempty"`
	OnFailure string   `json:"on_failure,omitempty" toml:"on_failure,omitempty"`
	If        string   `json:"if,omitempty" toml:"if,omitempty"`
	Async     bool     `json:"async,omitempty" toml:"async,omitempty"`
	// From lists the handlers that it replaces, by file and position.
	From []string `json:"from" toml:"-"`

	// command is the handler's own, and script the text of a Run that is written anew.
	command, script string
}

// Copy is a file of the user's, and its path in the bundle.
type Copy struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Left is a handler that could not be imported. Place gives its file and position.
type Left struct {
	Place  string `json:"place"`
	Reason string `json:"reason"`
}

// ErrNothing comes with a report that has no hook.
var ErrNothing = errors.New("there is no hook to import")

type importer struct {
	Report
	m    *install.Machine
	root install.Root
	// names holds those that a hook cannot take, and bases the folder in the
	// bundle of each folder that scripts come from.
	names []string
	bases map[string]string
	// seen holds the folders that were taken whole, by their real paths.
	seen map[string]bool
}

// Import writes a bundle into dir from the selected root of Claude Code.
func Import(m *install.Machine, sel install.Selection, dir string) (Report, error) {
	source := adapters.Protocol().Facts()
	if len(sel.Frontends) > 0 && !slices.Contains(sel.Frontends, source.Name) {
		return Report{}, fmt.Errorf("only the hooks of %s can be imported; leave out --frontend", source.Title)
	}
	sel.Frontends = []string{source.Name}
	roots, err := m.Candidates(sel)
	if err != nil {
		return Report{}, err
	}
	builtin, err := bundle.Builtin()
	if err != nil {
		return Report{}, err
	}
	im := &importer{
		Report: Report{Dir: dir, Hooks: []*Hook{}, Copied: []Copy{}, Left: []Left{}, Notes: []string{}},
		m:      m, root: roots[0], names: builtin.HookNames(), bases: map[string]string{}, seen: map[string]bool{},
	}
	files, err := im.readSettings(im.root.Root, im.root.Repo != "")
	if err != nil {
		return Report{}, err
	}
	found, err := im.handlers(files)
	if err != nil {
		return Report{}, err
	}
	im.Plugins = im.plugins(files)
	for _, h := range found {
		if err := im.importHandler(h); err != nil {
			im.Left = append(im.Left, Left{h.Place, err.Error()})
		}
	}
	if len(im.Hooks) == 0 {
		return im.Report, fmt.Errorf("%w in %s; start a bundle with harness bundle new",
			ErrNothing, m.Abbreviate(im.root.Root))
	}
	_, err = bundle.Create(dir, m.BundleEnv(), im.write)
	return im.Report, err
}

// importHandler adds a handler to the bundle, or says why it cannot.
func (im *importer) importHandler(h handlers.Handler) error {
	if err := checkHandler(h, im.root.Frontend.Facts().Events); err != nil {
		return err
	}
	// Claude Code's default timeout is spelled out, since a bundle's would cut a slow hook short.
	hook := &Hook{Matcher: h.Matcher, If: h.If, Async: h.Async, Timeout: h.Limit(), command: h.CommandLine()}
	// An async hook decides nothing, even if it fails.
	if h.OnFailure == "block" && !h.Async {
		hook.OnFailure = h.OnFailure
	}
	// One command under several events is one hook.
	same := slices.IndexFunc(im.Hooks, func(o *Hook) bool {
		sameCalls := o.Matcher == hook.Matcher && o.If == hook.If
		sameManner := o.Timeout == hook.Timeout && o.OnFailure == hook.OnFailure && o.Async == hook.Async
		return o.command == hook.command && sameCalls && sameManner
	})
	if same >= 0 {
		hook = im.Hooks[same]
	} else {
		if err := im.translate(hook, h.Event); err != nil {
			return err
		}
		im.Hooks = append(im.Hooks, hook)
	}
	hook.From = append(hook.From, h.Place)
	if !slices.Contains(hook.On, h.Event) {
		hook.On = append(hook.On, h.Event)
	}
	if h.StatusMessage != "" {
		im.note("%s: its statusMessage is dropped, as a bundle's hook has none", hook.Name)
	}
	return nil
}

// newName returns a name that no other hook has.
func (im *importer) newName(hint string) string {
	isTaken := func(name string) bool { return slices.Contains(im.names, name) }
	name := unique(cmp.Or(bundle.Slug(hint), "hook"), "", isTaken)
	im.names = append(im.names, name)
	return name
}

// unique puts a number between a stem and a suffix, if need be.
func unique(stem, suffix string, taken func(string) bool) string {
	name := stem + suffix
	for n := 2; taken(name); n++ {
		name = fmt.Sprintf("%s-%d%s", stem, n, suffix)
	}
	return name
}

func (im *importer) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(im.Notes, note) {
		im.Notes = append(im.Notes, note)
	}
}

// write fills an empty folder with the bundle.
func (im *importer) write(stage string) error {
	if err := os.Mkdir(filepath.Join(stage, scriptsDir), 0o755); err != nil {
		return err
	}
	for i, c := range im.Copied {
		if err := c.into(stage); err != nil {
			return err
		}
		im.Copied[i].From = im.m.Abbreviate(c.From)
	}
	written := map[string]bool{}
	for _, h := range im.Hooks {
		if h.script == "" {
			continue
		}
		h.Run = unique(scriptsDir+"/"+h.Name, ".sh", func(rel string) bool { return written[rel] || im.holds(rel) })
		written[h.Run] = true
		if err := os.WriteFile(filepath.Join(stage, h.Run), []byte(h.script), 0o755); err != nil {
			return err
		}
	}
	manifest, err := toml.Marshal(struct {
		Name    string  `toml:"name"`
		Version string  `toml:"version"`
		Hooks   []*Hook `toml:"hook"`
	}{bundle.NameFor(im.Dir), "0.1.0", im.Hooks})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(stage, "harness.toml"), manifest, 0o644)
}

// holds reports whether a path in the bundle is a copied file, or a folder of such.
func (im *importer) holds(rel string) bool {
	return slices.ContainsFunc(im.Copied, func(c Copy) bool {
		return strings.HasPrefix(strings.ToLower(c.To)+"/", strings.ToLower(rel)+"/")
	})
}
