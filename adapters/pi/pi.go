// Package pi is the adapter for pi: an extension that forwards its events.
package pi

import (
	_ "embed"
	"slices"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/bridge"
	"github.com/hookharness/harness/adapters/internal/control"
	"github.com/hookharness/harness/adapters/internal/eventname"
	"github.com/hookharness/harness/adapters/internal/pifamily"
	"github.com/hookharness/harness/adapters/internal/rules"
	"github.com/hookharness/harness/bundle"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings/edit"
)

//go:embed harness-guards.js
var source string

const (
	title        = "pi"
	projectDir   = ".pi"
	settingsName = "settings.json"
	userFile     = "extensions/" + bridge.Name
	// Only an ignore file inside extensions/ hides an extension from pi, so git may ignore this one.
	projectFile = "extensions/" + bridge.ProjectName
)

// Frontend is pi.
type Frontend struct{}

func extension() bridge.Adapter {
	return bridge.Adapter{
		Frontend: pifamily.Pi, Path: userFile, ProjectPath: projectFile,
		Source: pifamily.Source(source), Driver: pifamily.Driver(),
	}
}

// Facts describes pi.
func (Frontend) Facts() frontend.Facts {
	return frontend.Facts{
		Name: pifamily.Pi, Title: title, Program: "pi", CommonName: true, Tested: "1.10.0",
		// pi renames a folder commands/, and has no subagents.
		Plugins:    bundle.PluginSupport{CommandsDir: "prompts"},
		ProjectDir: projectDir, SkillsDir: "skills", SettingsFiles: []string{settingsName},
		ConsentFiles: []string{trustName, "auth.json"},
		Adapters:     []string{userFile, projectFile},
		Events: slices.DeleteFunc(bridge.Events(), func(event string) bool {
			return event == eventname.SubagentStop
		}),
		// At each start, pi warns of a folder named hooks and waits for a key.
		Layout: hooks.BesideHooks,
		Can: frontend.Abilities{
			Ask: true, Rewrite: true, Rules: frontend.NoRules,
			ProjectTrust: "start pi in the project and trust it when asked, or pass --approve",
			Limits: bridge.Limits(
				frontend.Limit{Event: eventname.PreCompact, Text: "a hook cannot add instructions for the summary"},
			),
		},
	}
}

// Root returns the agent folder.
func (Frontend) Root(env frontend.Env) string {
	return env.Dir(pifamily.RootVariable, pifamily.DefaultRoot(env, pifamily.Pi))
}

// Owns reports whether a folder that oh-my-pi would use too is pi's.
func (Frontend) Owns(env frontend.Env, dir string) bool {
	return pifamily.Owner(env, dir) == pifamily.Pi
}

// Render returns the extension. It needs no settings.
func (f Frontend) Render(req frontend.Request) (frontend.Rendering, error) {
	proposed, notes := rules.Split(req.Proposal, title)
	notes = slices.Concat(notes, rules.AllLeftOut(proposed, "pi has no permission rules"),
		f.Facts().Notes(req.Table), pifamily.SharingNotes(req.Site, pifamily.Pi))
	files := []frontend.File{extension().Render(req)}
	return frontend.Rendering{Files: files, SettingsPath: settingsName, Notes: notes}, nil
}

// Editor returns the editor of settings.json.
func (Frontend) Editor(path string) (edit.File, bool) { return editor(), path == settingsName }

func editor() edit.File { return edit.File{Format: edit.JSON} }

// SandboxOn is false: pi has no sandbox.
func (Frontend) SandboxOn(frontend.Site) bool { return false }

// IsControl reports whether a path holds settings, instructions or code that pi loads.
func (f Frontend) IsControl(env frontend.Env, path string) bool {
	entries := []string{
		settingsName, "models.json", "mcp.json", trustName,
		"AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "SYSTEM.md", "APPEND_SYSTEM.md",
		"extensions", "skills", "prompts", "npm", "git", "bin", hooks.BesideHooks.Folder(),
	}
	roots := []string{f.Root(env), pifamily.DefaultRoot(env, pifamily.Pi)}
	return control.NewPath(path).IsConfig(roots, projectDir, entries)
}

// Probe prepares a shell call through the installed extension.
func (Frontend) Probe(req frontend.Request, command, scratch string) (frontend.Probe, error) {
	return extension().Probe(req, command, scratch)
}
