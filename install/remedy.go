package install

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks/shell"
	"github.com/hookharness/harness/install/internal/live"
	"github.com/hookharness/harness/stamp"
)

// setRemedy sets a status's Remedy to a whole command that works as printed.
func (m *Machine) setRemedy(s *Status, p *Plan) {
	if s.State == stamp.Current {
		return
	}
	before := p.installed.stamp
	program, config := m.programToRun(p.root, before), m.configFor(p.root, before)
	words := append([]string{program, "install", "--apply"}, p.root.flags(shell.Quote, true)...)
	// The user's shell may lack the variables that led us to this config.
	bare := &Machine{Env: frontend.Env{Home: m.Home, Getenv: noVariables}}
	var configFlag []string
	if config.Path != bare.configFor(p.root, before).Path && exists(config.Path) || m.Config != "" {
		configFlag = []string{"--config", shell.Quote(config.Path)}
	}
	words = append(words, configFlag...)
	if sources, _ := m.unpinned(p.root, before); len(sources) > 0 {
		if config.Path != bare.currentConfig().Path {
			configFlag = []string{"--config", shell.Quote(config.Path)}
		}
		pin := append([]string{program, "bundle", "update"}, configFlag...)
		for _, source := range sources {
			pin = append(pin, shell.Quote(source))
		}
		words = slices.Concat(pin, []string{"&&"}, words)
	}
	if len(p.Blocked) > 0 {
		words = append(words, "--force")
		if slices.ContainsFunc(p.Files, func(f FileChange) bool {
			return f.State.Theirs() && f.acts() && hasUncommitted(p.root.abs(f.Path))
		}) {
			words = append(words, "--overwrite-tracked")
		}
	}
	s.Remedy = strings.Join(words, " ")
	if config.Shared && !exists(config.Path) {
		s.Remedy, s.Mend = m.Command(p.root, "uninstall", "--apply"), false
	} else if !config.Optional && !exists(config.Path) && !p.installed.configUnavailable {
		s.Remedy = fmt.Sprintf("%s init --config %s && %s", program, shell.Quote(config.Path), s.Remedy)
		s.Mend = len(p.problems) > 0
	}
}

// rollForwardCommand returns the command that undoes a rollback, and keeps the user's edits.
func (m *Machine) rollForwardCommand(p *Plan) string {
	isEdited := func(f FileChange) bool { return f.State.Theirs() }
	if len(p.edits) > 0 || slices.ContainsFunc(p.Files, isEdited) {
		return m.Command(p.root, "install", "--apply", "--merge")
	}
	return m.Command(p.root, "install", "--apply")
}

// Command builds a harness command line for a root, which works as printed.
func (m *Machine) Command(r Root, args ...string) string {
	program := m.programToRun(r, m.readInstalled(r).stamp)
	return strings.Join(slices.Concat([]string{program}, args, r.flags(shell.Quote, true)), " ")
}

// programToRun returns the harness that the user should run for a root, as they would type it.
func (m *Machine) programToRun(r Root, st *stamp.Stamp) string {
	path := m.Program()
	if st != nil {
		path = m.bestProgram(r, st.Sources.Program)
	}
	if onPath, err := exec.LookPath("harness"); err == nil && onPath == path {
		return "harness"
	}
	if isTransient(path) {
		return "go run ./cmd/harness"
	}
	return shell.Quote(path)
}

// bestProgram chooses among the running harness, the one that installed a root, and the
// root's own copy. It avoids a program that would downgrade the root, or that "go run" built.
func (m *Machine) bestProgram(r Root, installer stamp.Source) string {
	running := m.Program()
	if isCopy(running) && live.IsProgram(installer.Path) {
		if !isTransient(installer.Path) && !m.wouldDowngrade(installer) {
			return installer.Path
		}
	}
	sum, _ := m.program.sum()
	isTransientInstaller := isTransient(running) && sum == installer.SHA256
	if live.IsProgram(r.Binary()) && (isOlder(m.Version, installer.Version) || isTransientInstaller) {
		return r.Binary()
	}
	return running
}

// wouldDowngrade reports whether the installer's path now holds an older release.
func (m *Machine) wouldDowngrade(installer stamp.Source) bool {
	return isRelease(installer.Version) && isOlder(versionOf(installer.Path), installer.Version)
}

// flags returns the flags that select this root. If here is set, they also work in this
// environment, whose variables may name another root.
func (r Root) flags(quote func(path string) string, here bool) []string {
	flags := []string{"--frontend", r.Name()}
	if r.Repo != "" {
		flags = append(flags, "--project")
	}
	usual := r.Frontend.Root(frontend.Env{Home: r.Home, Getenv: noVariables})
	if r.Root != usual || here && r.Root != r.Frontend.Root(r.Env) {
		flags = append(flags, "--target", quote(r.Root))
	}
	return flags
}

// portableRemedy returns a command that installs this root on any machine that shares its settings.
func (r Root) portableRemedy() string {
	quote := func(path string) string {
		if rest, ok := strings.CutPrefix(path, r.Home+"/"); ok {
			return "~/" + shell.Quote(rest)
		}
		return shell.Quote(path)
	}
	flags := r.flags(quote, false)
	if r.Repo != "" && filepath.Base(r.Root) == r.Frontend.Facts().ProjectDir {
		// The session is in the repository, which may have moved since.
		flags = flags[:slices.Index(flags, "--target")]
	}
	return "harness install --apply " + strings.Join(flags, " ")
}
