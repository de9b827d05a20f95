package settings

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookharness/harness/settings/suggest"
	"github.com/hookharness/harness/stamp/safefs"
)

//go:embed starter.toml
var starter string

// Create writes a commented config with the given preset. It never replaces one.
func Create(path, preset string) error {
	if !slices.Contains(Presets(), preset) {
		return fmt.Errorf("unknown preset %q; %s", preset, suggest.Hint(preset, Presets()))
	}
	return create(path, strings.Replace(starter, `preset = "standard"`, fmt.Sprintf("preset = %q", preset), 1))
}

func create(path, text string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists; edit it, or name another file with --config", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return safefs.WriteFile(path, []byte(text), safefs.Masked(0o644))
}
