// Package adaptertest holds what the tests of the adapters share.
package adaptertest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/stamp"
)

// Env returns an environment that has only the given variables.
func Env(home string, vars map[string]string) frontend.Env {
	getenv := func(name string) string { return vars[name] }
	return frontend.Env{Home: home, Cwd: filepath.Join(home, "project"), Getenv: getenv}
}

// Site returns the user's root in a new home.
func Site(t *testing.T, f adapters.Frontend, vars map[string]string) frontend.Site {
	env := Env(t.TempDir(), vars)
	return frontend.Site{Env: env, Root: f.Root(env), Layout: f.Facts().Layout}
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write makes executable files below dir, with their folders.
func Write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(text), 0o755))
	}
}

// Request asks for one hook on every event, and the given proposal.
func Request(t *testing.T, f adapters.Frontend, site frontend.Site, proposal string) frontend.Request {
	t.Helper()
	entries, err := settings.ParseProposal("proposal", []byte(proposal))
	Must(t, err)
	table := &hooks.Table{Hooks: []hooks.Hook{{Name: "hook", On: f.Facts().Events}}}
	return frontend.Request{Site: site, Table: table, Proposal: entries, Remedy: "harness install --apply"}
}

// Install writes a rendering and its stamp, and returns the rendering with the
// settings as one line of JSON, or "" if there is no such file.
func Install(t *testing.T, f adapters.Frontend, req frontend.Request) (frontend.Rendering, string) {
	t.Helper()
	out, err := f.Render(req)
	Must(t, err)
	for _, file := range out.Files {
		Write(t, req.Root, map[string]string{file.Path: string(file.Data)})
	}
	editor, _ := f.Editor(out.SettingsPath)
	old, _ := os.ReadFile(filepath.Join(req.Root, out.SettingsPath))
	had := stamp.Settings{Path: out.SettingsPath}
	if st, err := stamp.Read(req.Root); err == nil && st != nil {
		had = st.Settings[0]
	}
	result, err := editor.Merge(old, out.Entries, had)
	Must(t, err)
	if result.Data == nil {
		return out, ""
	}
	st, err := stamp.JSON(stamp.Stamp{
		Format: stamp.Format, Digest: stamp.Digest(nil), Files: []stamp.File{},
		Settings: []stamp.Settings{result.Record},
	})
	Must(t, err)
	Write(t, req.Root, map[string]string{out.SettingsPath: string(result.Data), stamp.Name: string(st)})
	doc, err := editor.Read(result.Data)
	Must(t, err)
	return out, string(doc)
}

// HasNotes checks that there is one note for each of wants, which holds it.
func HasNotes(t *testing.T, notes, wants []string) {
	t.Helper()
	ok := len(notes) == len(wants)
	for i := 0; ok && i < len(wants); i++ {
		ok = strings.Contains(notes[i], wants[i])
	}
	if !ok {
		t.Errorf("notes are %q, want ones with %q", notes, wants)
	}
}

// Codes joins the codes of some findings.
func Codes(findings []frontend.Finding) string {
	codes := make([]string, len(findings))
	for i, f := range findings {
		codes[i] = f.Code
	}
	return strings.Join(codes, " ")
}

// Summary puts what the guards read of an event on one line.
func Summary(e *hooks.Event) string {
	parts := []string{e.Name, e.Tool}
	if e.Command != "" {
		parts = append(parts, fmt.Sprintf("%q in %s", e.Command, e.Dir))
	}
	for _, op := range e.Files {
		parts = append(parts, string(op.Action)+":"+op.Path)
	}
	if e.UnseenEdit != "" {
		parts = append(parts, "unseen")
	}
	parts = append(parts, e.Code.Language, cmp.Or(e.Fields.String("source"), e.Fields.String("prompt")))
	if e.Err != nil {
		parts = append(parts, "error: "+e.Err.Error())
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.Join(parts, " "), "/home/user/project", ".")), " ")
}

// Recorded checks the summary of each payload in testdata.
func Recorded(t *testing.T, f adapters.Frontend, want map[string]string) {
	for name, data := range payloads(t) {
		if got := Summary(f.Decode(data, Env("/home/user", nil))); got != want[name] {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want[name])
		}
	}
}

func payloads(t testing.TB) map[string][]byte {
	paths, _ := filepath.Glob("testdata/*.json")
	if len(paths) == 0 {
		t.Fatal("no payloads in testdata")
	}
	all := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		Must(t, err)
		all[strings.TrimSuffix(filepath.Base(path), ".json")] = data
	}
	return all
}

// FuzzDecode holds Decode to its contract, starting from the payloads in testdata.
func FuzzDecode(fuzz *testing.F, f adapters.Frontend) {
	for _, data := range payloads(fuzz) {
		fuzz.Add(data)
		fuzz.Add(data[:len(data)/2])
	}
	fuzz.Fuzz(func(t *testing.T, data []byte) {
		e := f.Decode(data, Env("/home/user", nil))
		lacksDir := e.Command != "" && !filepath.IsAbs(e.Dir)
		if e.Name == "" || !filepath.IsAbs(e.Cwd) || lacksDir {
			t.Errorf("name %q, cwd %q, dir %q", e.Name, e.Cwd, e.Dir)
		}
		for _, op := range e.Files {
			if !filepath.IsAbs(op.Path) || op.Path != filepath.Clean(op.Path) {
				t.Errorf("the path %q is not absolute and clean", op.Path)
			}
		}
		reply := f.Encode(e, hooks.Answer{Verdicts: []hooks.Verdict{{Decision: hooks.Ask}}, Input: e.Input})
		// To say nothing leaves a dialog that is open already to the user.
		leavesDialog := e.Name == hooks.PermissionRequest && len(reply.Stdout) == 0
		if !json.Valid(e.JSON()) || !json.Valid(reply.Stdout) && !leavesDialog {
			t.Errorf("not JSON: the event %s or the reply %s", e.JSON(), reply.Stdout)
		}
	})
}
