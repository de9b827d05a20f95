package bundle

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hookharness/harness/bundle/handlers"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/stamp"
)

// PluginSupport says what a frontend can do with a Claude Code plugin.
type PluginSupport struct {
	// Native is set if it runs plugins itself. Else harness runs their hooks and rewrites their pages.
	Native bool
	// DataDir is where it then keeps their data, relative to the user's root.
	DataDir string
	// CommandsDir and AgentsDir are where it finds Markdown commands and agents,
	// relative to the root. Either is "" if it has none.
	CommandsDir, AgentsDir string
	// AgentKeys is the further front matter that makes a file a sub-agent.
	AgentKeys map[string]string
}

// runsNatively reports whether the frontend runs the plugin itself. A repository's plugin
// with hooks is run by harness, since the frontend would load it in the top folder only.
func (f *pluginFormat) runsNatively(s *Set, t Target) bool {
	isSupported := func(h handlers.Handler) bool { return unsupportedKind(h, t) == "" }
	hasHooks := slices.ContainsFunc(f.plugin.Handlers, isSupported)
	if s.isRepository() && hasHooks {
		return false
	}
	return t.Plugins.Native
}

func (f *pluginFormat) rows(s *Set, b *Bundle, t Target, chosen func(name string) bool) (rows []hooks.Hook) {
	if f.runsNatively(s, t) {
		return nil
	}
	for i, h := range f.plugin.Handlers {
		if !chosen(f.names[i]) || unsupportedKind(h, t) != "" {
			continue
		}
		row := hooks.Hook{
			Name: f.names[i], On: []string{h.Event}, Matcher: h.Matcher, If: h.If, Async: h.Async,
			Run: hooks.RunHandler, Args: h.Args, Dir: b.folder(t), Timeout: h.Limit(),
			Handler: &hooks.Handler{
				Plugin: b.Source.Name, Revision: fmt.Sprintf("%.12s", b.Source.SHA256),
				Command: h.Command, NoShell: h.Args != nil, Rewake: h.AsyncRewake, RewakeMessage: h.RewakeMessage,
			},
		}
		if len(s.Config.Options[b.Source.Name]) > 0 {
			row.Handler.Options = optionsPath(b, t)
		}
		if h.OnFailure == "block" {
			row.OnFailure = hooks.Deny
		}
		if t.MaxDeadline > 0 {
			row.Timeout = min(row.Timeout, t.MaxDeadline.Seconds())
		}
		rows = append(rows, row)
	}
	return rows
}

// unsupportedKind returns "" if harness can run the handler on the target. Otherwise it names the kind
// of handler that is not supported.
func unsupportedKind(h handlers.Handler, t Target) string {
	switch {
	case h.Type != "command":
		return cmp.Or(h.Type, "untyped") + " handlers"
	case !slices.Contains(t.Events, h.Event):
		return "hooks on " + h.Event
	case h.Shell != "" && h.Shell != "bash":
		return h.Shell + " handlers"
	case strings.TrimSpace(h.Command) == "" || h.Timeout < 0:
		return "invalid handlers"
	}
	if _, err := regexp.Compile(h.Matcher); err != nil && h.Matcher != "*" {
		return "matchers that are not RE2 expressions"
	}
	return ""
}

// optionsPath is where a plugin's options go. Only the user can read the file, since one may be a key.
func optionsPath(b *Bundle, t Target) string {
	return t.Layout.Folder() + "/.options/" + b.Source.Name + ".json"
}

func (f *pluginFormat) render(s *Set, b *Bundle, t Target) (part, error) {
	r := pluginRenderer{pluginFormat: f, set: s, bundle: b, target: t, options: s.Config.Options[b.Source.Name]}
	r.contents.Disposable = b.folder(t)
	for _, file := range b.files {
		r.files = append(r.files, b.copyOf(file, b.folder(t)+"/"+file.Path))
	}
	r.noteFaults()
	if f.runsNatively(s, t) {
		err := r.renderNative()
		return r.part, err
	}
	err := r.renderForDispatch()
	return r.part, err
}

// pluginRenderer works out what a plugin needs in one root.
type pluginRenderer struct {
	*pluginFormat
	set     *Set
	bundle  *Bundle
	target  Target
	options map[string]any
	part
}

func (r *pluginRenderer) note(format string, args ...any) {
	r.notes = append(r.notes, "the plugin "+r.bundle.Source.Name+" "+fmt.Sprintf(format, args...))
}

func (r *pluginRenderer) leaveOut(kind, detail string) {
	r.contents.LeftOut = append(r.contents.LeftOut, LeftOut{kind, detail})
}

// addCommand lists a command line for the user to see, and counts its programs as required.
func (r *pluginRenderer) addCommand(as, commandLine string) {
	r.addRun(as, commandLine)
	r.requires = append(r.requires, r.bundle.programsOf(commandLine).needed...)
}

func (r *pluginRenderer) addRun(as, text string) {
	if run := (Run{As: as, Command: text}); !slices.Contains(r.contents.Runs, run) {
		r.contents.Runs = append(r.contents.Runs, run)
	}
}

func (r *pluginRenderer) noteFaults() {
	for _, fault := range r.plugin.Faults {
		r.note("has an error that Claude Code would also skip or reject: %s: %s", fault.Place, fault.Reason)
	}
	for _, name := range r.plugin.Dependencies {
		if !slices.ContainsFunc(r.set.Bundles, func(b *Bundle) bool { return b.Source.Name == name }) {
			r.note("depends on the plugin %s; add that too", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.plugin.Options)) {
		if r.plugin.Options[name].Required && r.options[name] == nil {
			r.note("needs the option %s; set it under [options.%s] in the config", name, r.bundle.Source.Name)
		}
	}
}

// renderForDispatch renders the plugin for a frontend in which harness runs it.
func (r *pluginRenderer) renderForDispatch() error {
	longest := r.target.MaxDeadline.Seconds()
	for i, h := range r.plugin.Handlers {
		if kind := unsupportedKind(h, r.target); kind != "" {
			r.leaveOut(kind, h.Place)
			continue
		}
		if r.set.Enabled(r.names[i]) {
			r.addCommand("on "+h.Event, h.CommandLine())
		}
		if longest > 0 && h.Timeout > longest && !h.Async {
			r.leaveOut(fmt.Sprintf("timeouts over %v s", longest), h.Place)
		}
	}
	for _, server := range r.plugin.Servers {
		r.leaveOut(server.Kind+"s", server.Name)
	}
	for _, module := range r.plugin.Modules {
		r.leaveOut("hook modules", module)
	}
	for _, extra := range r.plugin.Extras {
		r.leaveOut(extra, "only a plugin that Claude Code runs itself has these")
	}
	r.rewritePages()
	if len(r.options) == 0 {
		return nil
	}
	data, err := stamp.JSON(r.options)
	r.files = append(r.files, File{Path: optionsPath(r.bundle, r.target), Mode: 0o600, Data: data, Derived: true})
	return err
}

// renderNative renders the plugin for a frontend that runs it itself.
func (r *pluginRenderer) renderNative() error {
	r.native = r.names
	r.marketplaceEntry = r.plugin.Entry.With("source", "./"+r.bundle.Source.Name)
	r.listRuns()
	for i, h := range r.plugin.Handlers { // these are in no table, so matcherNotes misses them
		r.notes = append(r.notes, notesOnMatcher(r.names[i], h.Matcher, h.Event)...)
	}
	if off := slices.IndexFunc(r.names, func(name string) bool { return !r.set.Enabled(name) }); off >= 0 {
		r.note("is run by this frontend itself, so [hooks] cannot turn off %s here", r.names[off])
	}
	id := r.plugin.Name + "@" + r.target.Marketplace()
	r.contents.Data = dataName(id)
	marketplace, err := r.target.marketplaceSetting(r.set.env)
	if err != nil {
		return err
	}
	// Of two plugins with one name, the frontend runs the first.
	r.proposal = append(r.proposal, stamp.Entry{
		Kind: stamp.Member, Path: []string{"enabledPlugins"}, Key: id, Value: []byte("true"), Place: stamp.First,
		Noun: stamp.NounPlugin, Label: id,
	}, marketplace)
	return r.proposeOptions(id)
}

// proposeOptions proposes the plugin's options as settings. Sensitive options are left out, although
// Claude Code would read them there: people share settings files, and proposed settings are shown in
// plans and stored in the stamp.
func (r *pluginRenderer) proposeOptions(id string) error {
	const remedy = "set it with /plugin in this frontend"
	for _, name := range slices.Sorted(maps.Keys(r.options)) {
		if r.plugin.Options[name].Sensitive {
			r.note("has the sensitive option %s, which does not belong in a settings file; %s", name, remedy)
			continue
		}
		if r.target.Project {
			r.note("has the option %s, which is not read from a project's settings; %s", name, remedy)
			continue
		}
		value, err := json.Marshal(r.options[name])
		if err != nil {
			return err
		}
		r.proposal = append(r.proposal, stamp.Entry{
			Kind: stamp.Member, Path: []string{"pluginConfigs", id, "options"}, Key: name, Value: value,
			Noun: "plugin option", Label: fmt.Sprintf("%s: %s = %s", r.plugin.Name, name, value),
		})
	}
	return nil
}

func (r *pluginRenderer) listRuns() {
	listHandler := func(as string, h handlers.Handler) {
		if h.Type == "command" {
			r.addCommand(as, h.CommandLine())
		} else if h.URL != "" {
			r.addRun(as, h.URL)
		}
	}
	for _, h := range r.plugin.Handlers {
		listHandler("on "+h.Event, h)
	}
	for _, page := range r.plugin.Pages {
		subject := fmt.Sprintf("the %s %s:%s", page.Kind, r.plugin.Prefix, page.Name)
		r.contents.Grants = append(r.contents.Grants, pageGrants(subject, page.Document)...)
		for _, h := range page.Handlers() {
			listHandler(fmt.Sprintf("on %s, once the %s %s is used", h.Event, page.Kind, page.Name), h)
		}
	}
	for _, server := range r.plugin.Servers {
		as := "as the " + server.Kind + " " + server.Name
		if server.CommandLine != "" {
			r.addCommand(as, server.CommandLine)
		} else {
			r.addRun(as, server.URL)
		}
	}
	for _, module := range r.plugin.Modules {
		r.addRun("as a hook module", module)
	}
}
