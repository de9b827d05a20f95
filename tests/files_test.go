package tests

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

// inputFile is a file of the user's that an install reads.
type inputFile struct {
	path, frontend string
	// sample is a plain file of its kind, indented by two spaces.
	sample string
	forms  []form
}

// form is one way to write a file.
type form struct {
	name, text string
	// refusal is part of the message, if the install must stop.
	refusal string
	// means is the user's values as they must stand after the install, if not as in text.
	means string
}

func (f inputFile) each(t *testing.T, name string, test func(w world)) {
	t.Run(filepath.Base(f.path)+"/"+name, func(t *testing.T) {
		t.Parallel()
		test(newWorld(t))
	})
}

func TestFormsOfFiles(t *testing.T) {
	t.Parallel()
	for _, f := range inputFiles() {
		for _, form := range slices.Concat(commonForms(f), f.forms) {
			f.each(t, form.name, func(w world) {
				w.write(f.path, form.text)
				if form.refusal != "" {
					w.refuses(f, form.refusal)
				} else {
					w.roundTrip(f, form)
				}
			})
		}
	}
}

func TestPlacesOfFiles(t *testing.T) {
	t.Parallel()
	const target = "dotfiles/real"
	link := func(w world, from, to string) {
		w.check(os.MkdirAll(filepath.Dir(w.path(from)), 0o755))
		rel, err := filepath.Rel(filepath.Dir(from), to)
		w.check(err)
		w.check(os.Symlink(rel, w.path(from)))
	}
	chmod := func(w world, path string, mode os.FileMode) { w.check(os.Chmod(w.path(path), mode)) }
	places := []struct {
		name, refusal string
		// writing is set if only a file that harness writes is refused.
		writing bool
		// arrange starts with the sample at target, and nothing at path.
		arrange func(w world, path string)
	}{
		{"mode 0600", "", false, func(w world, path string) { w.write(path, w.read(target)); chmod(w, path, 0o600) }},
		{"symlink", "", false, func(w world, path string) { link(w, path, target); chmod(w, target, 0o640) }},
		{"chain of symlinks", "", false, func(w world, path string) { link(w, path, "a/b/hop"); link(w, "a/b/hop", target) }},
		{"dangling symlink", "is a dangling symlink", false, func(w world, path string) { link(w, path, "gone") }},
		{"loop of symlinks", "cannot be followed", false, func(w world, path string) { link(w, path, "hop"); link(w, "hop", path) }},
		{"read-only", "is read-only", true, func(w world, path string) { w.write(path, w.read(target)); chmod(w, path, 0o444) }},
		{"read-only target", "real is read-only", true, func(w world, path string) { link(w, path, target); chmod(w, target, 0o444) }},
		{"target in a read-only folder", "dotfiles is read-only", true, func(w world, path string) { link(w, path, target); chmod(w, "dotfiles", 0o555) }},
		{"folder", "is a folder, not a file", false, func(w world, path string) { w.write(path+"/inside", "mine") }},
		{"FIFO", "is a FIFO, not a file", false, func(w world, path string) {
			w.check(os.MkdirAll(filepath.Dir(w.path(path)), 0o755))
			w.check(syscall.Mkfifo(w.path(path), 0o644))
		}},
	}
	for _, f := range inputFiles() {
		for _, place := range places {
			f.each(t, place.name, func(w world) {
				w.write(target, f.sample)
				defer chmod(w, "dotfiles", 0o755)
				place.arrange(w, f.path)
				if place.refusal == "" || place.writing && f.path == configFile {
					w.roundTrip(f, form{text: f.sample})
				} else {
					w.refuses(f, place.refusal)
				}
			})
		}
	}
}

func TestAwkwardHomes(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"Jo Doe", "o'brien", "a$HOME$(b)", "józef 山田", "a\"b\\c`d`"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.home = w.path(name)
			for _, f := range inputFiles() {
				w.write(f.path, f.sample)
			}
			before := w.tree()
			w.must("install", "--apply")
			// doctor's test calls go through each registration.
			if got := w.must("doctor"); !strings.Contains(got, "expected deny, got deny") {
				t.Fatalf("doctor sent no call:\n%s", got)
			}
			w.must("uninstall", "--apply")
			w.wantTree("after the uninstall", before)
		})
	}
}

// untouched checks that nothing in the home is written while act runs.
func (w world) untouched(what string, act func()) {
	w.t.Helper()
	before, err := snapshot(w.home, true)
	w.check(err)
	act()
	after, err := snapshot(w.home, true)
	w.check(err)
	if diff := cmp.Diff(before, after); diff != "" {
		w.t.Fatalf("%s wrote (-before +after):\n%s", what, diff)
	}
}

func (w world) refuses(f inputFile, cause string) {
	w.untouched("a refused install", func() {
		r := w.run("install", "--apply", "--frontend", f.frontend)
		if r.status != 2 || !strings.Contains(r.stderr, cause) || !strings.Contains(r.stderr, w.path(f.path)) {
			w.t.Fatalf("exit %d, want 2 with the path and %q:\n%s", r.status, cause, r.stderr)
		}
	})
}

func (w world) roundTrip(f inputFile, form form) {
	before := w.tree()
	was, err := os.Stat(w.path(f.path))
	w.check(err)
	install := func() { w.must("install", "--apply", "--frontend", f.frontend) }
	install()
	now, err := os.Stat(w.path(f.path))
	if w.check(err); now.Mode() != was.Mode() {
		w.t.Fatalf("the mode went from %v to %v", was.Mode(), now.Mode())
	}
	if f.path == configFile {
		w.wantConfigObeyed(form)
	} else {
		w.wantMerged(f, form)
	}
	w.untouched("status or a second install", func() {
		w.must("status", "--frontend", f.frontend)
		install()
	})
	w.must("uninstall", "--apply")
	w.wantTree("after the uninstall", before)
}

// wantConfigObeyed checks the hook that the configs with any content turn off.
func (w world) wantConfigObeyed(form form) {
	off := strings.Contains(form.text, "false")
	if settings := w.read(claudeSettings); strings.Contains(settings, "git add -A") == off {
		w.t.Fatalf("no-blind-stage is off: %v, but the settings are:\n%s", off, settings)
	}
}

func (w world) wantMerged(f inputFile, form form) {
	merged, means := w.read(f.path), form.means
	if means == "" {
		means = form.text
	}
	if !strings.Contains(merged, "rm -rf /") || !holds(w.values(f, merged), w.values(f, means)) {
		w.t.Fatalf("want our rules and the values of\n%s\nin\n%s", means, merged)
	}
	if !isSubsequence(form.text, merged) && form.means == "" {
		w.t.Fatalf("more than an insertion changed\n%s\ninto\n%s", form.text, merged)
	}
	if isCRLF(form.text) && !isCRLF(merged) {
		w.t.Fatalf("the line ends are now mixed: %q", merged)
	}
}

// values parses a settings file without harness's editor.
func (w world) values(f inputFile, text string) (values map[string]any) {
	data := []byte(strings.TrimPrefix(text, "\ufeff"))
	if f.frontend == "omp" {
		w.check(yaml.Unmarshal(data, &values))
		return values
	}
	if strings.TrimSpace(string(data)) == "" {
		return nil
	}
	if f.frontend == "opencode" {
		var err error
		data, err = hujson.Standardize(append(data, '\n'))
		w.check(err)
	}
	dec := json.NewDecoder(strings.NewReader(string(data)))
	dec.UseNumber()
	w.check(dec.Decode(&values))
	return values
}

// holds reports whether whole has every key and item of part.
func holds(whole, part any) bool {
	switch part := part.(type) {
	case map[string]any:
		object, ok := whole.(map[string]any)
		return ok && !slices.ContainsFunc(slices.Collect(maps.Keys(part)), func(key string) bool { return !holds(object[key], part[key]) })
	case []any:
		list, ok := whole.([]any)
		return ok && !slices.ContainsFunc(part, func(item any) bool {
			return !slices.ContainsFunc(list, func(other any) bool { return holds(other, item) })
		})
	}
	return reflect.DeepEqual(whole, part)
}

func isSubsequence(part, whole string) bool {
	for i := range len(whole) {
		if part != "" && part[0] == whole[i] {
			part = part[1:]
		}
	}
	return part == ""
}

func isCRLF(text string) bool {
	return strings.Contains(text, "\n") && strings.Count(text, "\n") == strings.Count(text, "\r\n")
}

// In OpenCode the last rule that matches wins, so the order is the meaning.
func TestShorthandsOfOpenCodeStayTheDefault(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`{"permission":"allow"}`:        `{"permission":{"*":"allow","bash":{"git add`,
		`{"permission":{"bash":"ask"}}`: `{"permission":{"bash":{"*":"ask","git add`,
		`{"permission":"deny"}`:         `{"permission":"deny"}`,
	} {
		w := newWorld(t)
		w.write(openCodeConfig, text)
		w.must("install", "--apply")
		if got := w.read(openCodeConfig); !strings.HasPrefix(got, want) {
			t.Errorf("%s became %s", text, got)
		}
	}
}
