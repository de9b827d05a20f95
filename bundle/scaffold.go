package bundle

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/otiai10/copy"

	"github.com/hookharness/harness/stamp/safefs"
)

//go:embed scaffold
var scaffold embed.FS

// Scaffold writes a small working bundle into dir.
func Scaffold(dir string, env Env) (*Bundle, error) {
	return Create(dir, env, func(stage string) error {
		err := copy.Copy("scaffold", stage, copy.Options{FS: scaffold, PermissionControl: copy.AddPermission(0o200)})
		if err != nil {
			return err
		}
		// Embedding keeps no modes.
		scripts, _ := fs.Glob(os.DirFS(stage), "*/*.sh")
		for _, script := range scripts {
			err = errors.Join(err, os.Chmod(filepath.Join(stage, script), 0o755))
		}
		text, _ := scaffold.ReadFile("scaffold/" + manifestName)
		text = bytes.Replace(text, []byte("NAME"), []byte(NameFor(dir)), 1)
		return errors.Join(err, os.WriteFile(filepath.Join(stage, manifestName), text, 0o644))
	})
}

// Create makes a bundle in dir from the files that fill writes into an empty staging folder. dir may
// already exist, as a fresh clone does. Nothing in it is replaced, and nothing is left behind if the
// result is not a valid bundle.
func Create(dir string, env Env, fill func(stage string) error) (b *Bundle, err error) {
	if _, absent := os.Lstat(dir); absent != nil {
		defer func() { _ = safefs.RemoveDir(filepath.Dir(dir), filepath.Base(dir)) }() // if it is still empty
	}
	var stage string
	err = os.MkdirAll(dir, 0o755)
	if err == nil {
		stage, err = os.MkdirTemp(dir, ".harness-new-")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; name a folder that can be written", err)
	}
	defer func() { _ = safefs.RemoveTree(stage) }()
	if err := fill(stage); err != nil {
		return nil, err
	}
	b = newBundle(stage, ".", dir, ownFormat{}, env)
	if err := b.read(b.scan()); err != nil {
		return nil, err
	}
	if err := moveInto(dir, stage); err != nil {
		return nil, err
	}
	return Folder(dir, env)
}

// moveInto refuses a folder that has any part of a bundle, which would mix with the new one.
func moveInto(dir, stage string) error {
	present, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range present {
		if isBundlePath(strings.ToLower(entry.Name())) {
			return fmt.Errorf("%s exists, and is never overwritten; name a new folder",
				filepath.Join(dir, entry.Name()))
		}
	}
	staged, err := os.ReadDir(stage)
	for i := 0; err == nil && i < len(staged); i++ {
		err = safefs.Rename(filepath.Join(stage, staged[i].Name()), filepath.Join(dir, staged[i].Name()))
	}
	return err
}

// NameFor returns a valid name for the bundle in dir.
func NameFor(dir string) string {
	name := Slug(filepath.Base(dir))
	if name == "" || isReservedName(name) {
		return "team"
	}
	return name
}

// Slug makes text into a name for a hook or a bundle, with room for a suffix. It may be empty.
func Slug(text string) string {
	const longest = 48
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isASCIIAlphanumeric(r) })
	name := strings.Join(words, "-")
	return strings.TrimSuffix(name[:min(len(name), longest)], "-")
}
