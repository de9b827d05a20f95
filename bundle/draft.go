package bundle

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/hookharness/harness/bundle/internal/remote"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/settings/tomlfile"
	"github.com/hookharness/harness/stamp"
	"github.com/hookharness/harness/stamp/safefs"
)

// draft holds a config and its lock file while they are being edited. Nothing is written before save.
type draft struct {
	env    Env
	git    *remote.Client
	config *settings.Config
	subs   []*subscribed
	// tables has the config's next text.
	tables tomlfile.Array
	lock   *lock
	// found has the bytes of both files as they were read, by path.
	found map[string][]byte
}

func newDraft(config stamp.Source, env Env) (*draft, error) {
	data, err := readOptional(config.Path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	d := &draft{
		env: env, git: remote.NewClient(env.cacheDir()),
		tables: tomlfile.Array{Name: "bundle", Data: data}, found: map[string][]byte{config.Path: data},
	}
	d.config, err = settings.Parse(config.Path, data, config.Optional)
	if err != nil {
		return nil, err
	}
	d.found[lockPath(d.config)], err = readOptional(lockPath(d.config))
	if err != nil {
		return nil, fmt.Errorf("cannot read the lock file: %w", err)
	}
	d.lock, err = readLock(d.config)
	if err != nil {
		return nil, err
	}
	d.subs = subscriptions(d.config, env)
	return d, nil
}

// readOptional returns nil for a file that does not exist.
func readOptional(path string) ([]byte, error) {
	if _, err := safefs.Target(path); err != nil {
		return nil, err
	}
	data, err := safefs.ReadFile(path, tomlfile.MaxSize)
	if safefs.Absent(err) {
		return nil, nil
	}
	return data, err
}

// exclusively runs a change while no other harness process changes the same config. It takes an flock
// on the config's folder, or the nearest parent that exists, so no file is left behind.
func exclusively(config stamp.Source, change func() error) error {
	dir := filepath.Dir(config.Path)
	for !isFolder(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	_ = unix.Flock(int(f.Fd()), unix.LOCK_EX) // where there are no locks, save still notices a race
	if deeper := filepath.Dir(config.Path); deeper != dir && isFolder(deeper) {
		return exclusively(config, change) // it was made while we waited
	}
	return change()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// save writes whichever file has changed. The lock file is written first, since a pin that no config
// names does no harm.
func (d *draft) save() error {
	pins, err := d.lock.encode()
	if err != nil {
		return err
	}
	if len(d.lock.Pins) == 0 && d.found[d.lock.path] == nil {
		pins = nil
	}
	var commits []func() error
	for _, f := range []File{{Path: d.lock.path, Data: pins}, {Path: d.config.Source.Path, Data: d.tables.Data}} {
		if bytes.Equal(f.Data, d.found[f.Path]) {
			continue
		}
		target, mode, err := d.checkWritable(f.Path)
		if err != nil {
			return err
		}
		commits = append(commits, func() error { return safefs.WriteText(target, f.Data, mode) })
	}
	if len(commits) > 0 {
		err = os.MkdirAll(filepath.Dir(d.config.Source.Path), 0o755)
	}
	for _, commit := range commits {
		if err == nil {
			err = commit()
		}
	}
	return err
}

// checkWritable returns the file behind a path's links, and the mode to keep.
func (d *draft) checkWritable(path string) (target string, mode fs.FileMode, err error) {
	if now, err := readOptional(path); err != nil || !bytes.Equal(now, d.found[path]) {
		return "", 0, fmt.Errorf("%s %w; run the command again", path, stamp.ErrChanged)
	}
	target, err = safefs.Target(path)
	if err != nil {
		return "", 0, err
	}
	mode = safefs.Masked(0o644)
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o222 == 0 {
		return "", 0, fmt.Errorf("%s is read-only; make it writable", target)
	}
	return target, mode, safefs.Writable(filepath.Dir(target))
}
