package bridge_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/adapters/frontend"
	at "github.com/hookharness/harness/adapters/internal/adaptertest"
	"github.com/hookharness/harness/adapters/omp"
	"github.com/hookharness/harness/adapters/opencode"
	"github.com/hookharness/harness/adapters/pi"
	"github.com/hookharness/harness/hooks"
)

func each(t *testing.T, test func(*testing.T, adapters.Frontend)) {
	for _, f := range []adapters.Frontend{omp.Frontend{}, opencode.Frontend{}, pi.Frontend{}} {
		t.Run(f.Facts().Name, func(t *testing.T) { test(t, f) })
	}
}

func TestSampleIsTheInverseOfDecode(t *testing.T) {
	each(t, func(t *testing.T, f adapters.Frontend) {
		for _, name := range f.Facts().Events {
			e := &hooks.Event{Name: name, Session: "s", Cwd: "/r"}
			if strings.Contains(name, "Tool") || name == hooks.PermissionRequest {
				e.Tool, e.Input = "Bash", hooks.Object{"command": []byte(`"ls"`)}
			}
			data, ok := f.Sample(e)
			got := f.Decode(data, at.Env("/h", nil))
			if !ok || got.Err != nil || got.Name != name || got.Session != "s" || got.Cwd != "/r" || got.Command != e.Input.String("command") {
				t.Errorf("%s came back as %+v", data, got)
			}
		}
		if _, ok := f.Sample(&hooks.Event{Name: hooks.WorktreeCreate}); ok {
			t.Error("got a sample of an event that the frontend lacks")
		}
	})
}

func TestAdapterIsTheSameOnEveryMachine(t *testing.T) {
	each(t, func(t *testing.T, f adapters.Frontend) {
		a, _ := at.Install(t, f, at.Request(t, f, at.Site(t, f, nil), "{}"))
		b, _ := at.Install(t, f, at.Request(t, f, at.Site(t, f, nil), "{}"))
		if !bytes.Equal(a.Files[0].Data, b.Files[0].Data) {
			t.Error("the adapters of two homes differ")
		}
	})
}

func TestProbeNeedsARuntime(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	each(t, func(t *testing.T, f adapters.Frontend) {
		if _, err := f.Probe(at.Request(t, f, at.Site(t, f, nil), "{}"), "ls", t.TempDir()); !errors.Is(err, frontend.ErrNoRuntime) {
			t.Errorf("got %v", err)
		}
	})
}

// The binary is a script here, so that the adapter meets answers and faults of every kind.
func TestAdapterCarriesOutTheAnswer(t *testing.T) {
	each(t, func(t *testing.T, f adapters.Frontend) {
		says := func(d hooks.Decision) string {
			e := &hooks.Event{Name: hooks.PreToolUse, Tool: "Bash", Command: "ls"}
			return "echo '" + string(f.Encode(e, hooks.Answer{Verdicts: []hooks.Verdict{{Hook: "guard", Decision: d, Reason: "why"}}}).Stdout) + "'"
		}
		for _, c := range []struct {
			name, script, text string
			block, fails       bool
			want               hooks.Decision
		}{
			{name: "pass", script: says(hooks.Pass)},
			{name: "ask", script: says(hooks.Ask), want: hooks.Ask, text: "guard: why"},
			{name: "deny", script: says(hooks.Deny), want: hooks.Deny, text: "guard: why"},
			{name: "missing", fails: true, text: "is missing"},
			{name: "missing and blocking", block: true, fails: true, want: hooks.Deny, text: "harness install --apply"},
			{name: "crash", script: "echo oops >&2; exit 1", fails: true, text: "oops"},
			{name: "nonsense", script: "echo null", fails: true, text: "not an object"},
		} {
			t.Run(c.name, func(t *testing.T) {
				req := at.Request(t, f, at.Site(t, f, nil), "{}")
				req.Table.Block, req.Remedy = c.block, req.Remedy+" --target '$& \"\u2028`'"
				at.Install(t, f, req)
				if c.script != "" {
					at.Write(t, req.Root, map[string]string{req.Layout.Binary(): "#!/bin/sh\n" + c.script})
				}
				got, text, err := probe(t, f, req)
				if err != nil {
					text = err.Error()
				}
				if got != c.want || (err != nil) != c.fails || !strings.Contains(text, c.text) {
					t.Errorf("got %v, %q, %v", got, text, err)
				}
			})
		}
	})
}

func TestAdapterPassesOnceItsFileIsGone(t *testing.T) {
	each(t, func(t *testing.T, f adapters.Frontend) {
		req := at.Request(t, f, at.Site(t, f, nil), "{}")
		req.Table.Block = true
		out, _ := at.Install(t, f, req)
		path := filepath.Join(req.Root, out.Files[0].Path)
		at.Write(t, req.Root, map[string]string{
			out.Files[0].Path: string(out.Files[0].Data) + `(await import("node:fs")).unlinkSync(process.env.GONE);`,
		})

		got, reason, err := probe(t, f, req, "GONE="+path)

		if _, statErr := os.Stat(path); got != hooks.Pass || err != nil || statErr == nil {
			t.Errorf("got %v, %q, %v; the file is gone: %v", got, reason, err, statErr != nil)
		}
	})
}

func probe(t *testing.T, f adapters.Frontend, req frontend.Request, variables ...string) (hooks.Decision, string, error) {
	p, err := f.Probe(req, "ls", t.TempDir())
	if errors.Is(err, frontend.ErrNoRuntime) {
		t.Skip(err)
	}
	at.Must(t, err)
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(p.Argv[0], p.Argv[1:]...)
	cmd.Dir, cmd.Env = req.Home, append([]string{"HOME=" + req.Home, "PATH=" + os.Getenv("PATH")}, variables...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(p.Stdin), &stdout, &stderr
	_ = cmd.Run() // Read judges the status
	return p.Read(frontend.Reply{Stdout: stdout.Bytes(), Stderr: stderr.Bytes(), Status: cmd.ProcessState.ExitCode()})
}
