package claude

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/protocol/wire"
	"github.com/hookharness/harness/settings"
	"github.com/hookharness/harness/stamp"
)

const (
	plainCommand = `"$HOME/.claude/hooks/harness/bin/harness" dispatch claude`
	awkward      = "it's a \"$x\" `y` \\n %s é*"
)

func request(home, root string) frontend.Request {
	return frontend.Request{
		Site:   frontend.Site{Env: envAt(home, home), Root: root},
		Remedy: "harness install --apply --target " + awkward,
		Table: &hooks.Table{Hooks: []hooks.Hook{
			{On: []string{hooks.PreToolUse, hooks.SessionStart}},
			{On: []string{hooks.PreToolUse}, Timeout: 20.5},
		}},
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, env []string, stdin []byte, argv ...string) frontend.Reply {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = env, bytes.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return frontend.Reply{Stdout: stdout.Bytes(), Stderr: stderr.Bytes(), Status: cmd.ProcessState.ExitCode()}
}

func fire(t *testing.T, req frontend.Request, event string) frontend.Reply {
	t.Helper()
	return run(t, []string{"HOME=" + req.Home}, nil, "/bin/sh", "-c", newHandler(req, event).Command)
}

func render(t *testing.T, req frontend.Request) frontend.Rendering {
	t.Helper()
	out, err := Frontend{}.Render(req)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestRoot(t *testing.T) {
	for value, want := range map[string]string{"": "/h/.claude", " ": "/h/.claude", "/c/": "/c", "~/c": "/h/c", "c": "/w/c"} {
		if got := (Frontend{}).Root(envAt("/h", "/w", "CLAUDE_CONFIG_DIR", value, "XDG_CONFIG_HOME", "/x")); got != want {
			t.Errorf("%q: got %s, want %s", value, got, want)
		}
	}
}

func TestRender(t *testing.T) {
	req := request("/h", "/h/.claude")
	req.Proposal, _ = settings.ParseProposal("p", []byte(`{"permissions":{"deny":["Bash(x)"]},"sandbox":{"enabled":true}}`))
	out := render(t, req)
	if len(out.Entries) != 5 || out.SettingsPath != "settings.json" || out.Notes != nil {
		t.Fatalf("got %+v", out)
	}
	want := stamp.Entry{
		Kind: stamp.Handler, Path: []string{"hooks", "PreToolUse"}, Noun: "hook", Label: "PreToolUse",
		Value: []byte(`{"type":"command","command":"\"$HOME/.claude/hooks/harness/bin/harness\" dispatch claude","timeout":26}`),
	}
	if diff := cmp.Diff(want, out.Entries[0]) + cmp.Diff(req.Proposal, out.Entries[3:]); diff != "" {
		t.Error(diff)
	}
	req.Repo = "/h"
	if got := render(t, req).SettingsPath; got != "settings.local.json" {
		t.Errorf("a project registers in %s", got)
	}
}

func TestSkillCommandsAreRegisteredOnlyForAHookThatJudgesThem(t *testing.T) {
	for matcher, want := range map[string]bool{"": true, "Bash": true, "PowerShell": true, "Edit|Write": false} {
		table := &hooks.Table{Hooks: []hooks.Hook{{On: []string{hooks.PreToolUse}, Matcher: matcher}}}
		if slices.Contains(registeredEvents(table), hooks.PreSkillShellCommand) != want {
			t.Errorf("with the matcher %q the events are %v", matcher, registeredEvents(table))
		}
	}
}

func TestRenderLeavesOutAProposalThatVoidsTheFile(t *testing.T) {
	req := request("/h", "/h/.claude")
	req.Proposal, _ = settings.ParseProposal("p", []byte(`{"sandbox":{"enabled":"yes"}}`))
	out := render(t, req)
	if len(out.Entries) != len(registeredEvents(req.Table)) || len(out.Notes) != 1 || !strings.Contains(out.Notes[0], "sandbox.enabled is not true or false") {
		t.Errorf("got %+v", out)
	}
}

func TestRenderRefusesARootThatJSONCannotName(t *testing.T) {
	if _, err := (Frontend{}).Render(request("/h", "/c\xff")); err == nil {
		t.Error("got no error")
	}
}

func TestCommandsRunInAwkwardPlaces(t *testing.T) {
	for _, root := range []string{awkward + "/.claude", awkward + "/" + awkward, awkward + "/..c", awkward + "2/new\nline"} {
		dir := t.TempDir()
		req := request(filepath.Join(dir, awkward), filepath.Join(dir, root))
		write(t, filepath.Join(req.Root, hooks.BinaryPath), "#!/bin/sh\necho \"$#: $*\"\n")
		for _, req.Table.Block = range []bool{false, true} {
			for _, event := range req.Table.Events() {
				command := newHandler(req, event).Command
				if got := fire(t, req, event); got.Status != 0 || string(got.Stdout) != "2: dispatch claude\n" {
					t.Errorf("%s: status %d: %s%s", command, got.Status, got.Stdout, got.Stderr)
				}
				if !isOurs(command) || strings.HasPrefix(command, `"$HOME/`) != strings.HasPrefix(root, awkward+"/") {
					t.Errorf("%s: not ours, or wrongly anchored", command)
				}
			}
		}
	}
}

func TestWhenTheBinaryCannotRun(t *testing.T) {
	for name, program := range map[string]string{"missing": "", "failing": "#!/bin/sh\nexit 1\n", "killed": "#!/bin/sh\nkill -9 $$\n"} {
		home := t.TempDir()
		req := request(home, filepath.Join(home, folder))
		if program != "" {
			write(t, filepath.Join(req.Root, hooks.BinaryPath), program)
		}
		got := fire(t, req, hooks.SessionStart)
		for _, key := range []string{"systemMessage", "hookSpecificOutput.additionalContext"} {
			value, _ := lookup(parsed(t, got.Stdout), key)
			if text, _ := value.(string); got.Status != 0 || !strings.Contains(text, req.Remedy) {
				t.Errorf("%s: status %d, %s is %q", name, got.Status, key, text)
			}
		}
		for _, req.Table.Block = range []bool{false, true} {
			refused := fire(t, req, hooks.PreToolUse).Status == wire.Refusal
			if native := newHandler(req, hooks.PreToolUse).OnFailure == "block"; refused != req.Table.Block || native != refused {
				t.Errorf("%s, block %v: refused %v, onFailure %v", name, req.Table.Block, refused, native)
			}
		}
	}
}

func TestProbeCallsTheRootsBinary(t *testing.T) {
	home := filepath.Join(t.TempDir(), awkward)
	req := request(home, filepath.Join(home, folder))
	write(t, filepath.Join(req.Root, hooks.BinaryPath), "#!/bin/sh\nread -r line; printf %s \"$line\" >&2; exit 2\n")
	probe, err := Frontend{}.Probe(req, "echo hi", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	decision, echoed, err := probe.Read(run(t, []string{"HOME=" + t.TempDir()}, probe.Stdin, probe.Argv...))
	if got := summary(decode([]byte(echoed))); err != nil || decision != hooks.Deny || got != `PreToolUse/Bash "echo hi" in `+home {
		t.Errorf("got %v, %s, %v", decision, got, err)
	}
	req.Table.Hooks = nil
	if _, err := (Frontend{}).Probe(req, "ls", ""); err == nil {
		t.Error("probed a handler that is not registered")
	}
}

func TestIsOurs(t *testing.T) {
	for command, want := range map[string]bool{
		plainCommand: true,
		`~/.claude/hooks/harness/bin/harness  dispatch 'claude'`: true,
		`'/a b'/hooks/harness/bin/harness dispatch claude`:       true,

		"echo " + plainCommand:                            false,
		"X=1 " + plainCommand:                             false,
		plainCommand + " | tee log":                       false,
		plainCommand + "; mine":                           false,
		plainCommand + " || mine":                         false,
		plainCommand + " 2>log":                           false,
		plainCommand + " '":                               false,
		"# " + plainCommand:                               false,
		"harness dispatch claude":                         false,
		"~/myhooks/harness/bin/harness dispatch claude":   false,
		"~/.claude/hooks/harness/bin/harness hook claude": false,
	} {
		if isOurs(command) != want {
			t.Errorf("%s: want %v", command, want)
		}
	}
}

func TestHandlersComeOutWithoutARecord(t *testing.T) {
	const theirs = "{\n  \"hooks\": {\n    \"PreToolUse\": [\n      {\"hooks\": [{\"type\": \"command\", \"command\": \"mine\"}]}\n    ]\n  }\n}\n"
	req := request("/h", "/h/.claude")
	req.Table.Block = true
	file, _ := Frontend{}.Editor(sharedFile)
	installed, err := file.Merge([]byte(theirs), render(t, req).Entries, stamp.Settings{})
	if err != nil || bytes.Count(installed.Data, []byte("dispatch claude")) != 3 || checkDocument(installed.Data) != nil {
		t.Fatalf("%v: %s", err, installed.Data)
	}
	if removed, err := file.Merge(installed.Data, nil, stamp.Settings{}); err != nil || string(removed.Data) != theirs {
		t.Errorf("%v: %s", err, removed.Data)
	}
	if _, ok := (Frontend{}).Editor("../settings.json"); ok {
		t.Error("got an editor for a file outside the root")
	}
}

func TestIsControl(t *testing.T) {
	env := envAt("/h", "/w", "CLAUDE_CONFIG_DIR", "/cfg")
	for want, paths := range map[bool][]string{
		true: {
			"/cfg", "/cfg/settings.json", "/cfg/" + hooks.BinaryPath, "/cfg/" + stamp.Name, "/h/.claude.json", "/h/.claude",
			"/w/.claude/settings.local.json", "/w/.Claude/Skills/s/SKILL.md", "/w/sub/CLAUDE.md", "/w/.mcp.json",
			"/w/.claude/worktrees/x/.claude/agents/a.md", managedDir() + "/managed-settings.json",
			"/w/.claude/workflows/a.js", "/w/.claude/routines/a.md", "/cfg/remote-settings.json",
		},
		false: {
			"/", "/cfg2/settings.json", "/cfg/plans/p.md", "/cfg/projects/p/memory/MEMORY.md", "/w/settings.json",
			"/w/hooks/a.go", "/w/.claude/worktrees/x/hooks/a.go", "/w/my.claude/hooks/a", "/w/NOT-CLAUDE.md",
			"/w/.github/workflows/a.yml", "/w/remote-settings.json",
		},
	} {
		for _, path := range paths {
			if (Frontend{}).IsControl(env, path) != want {
				t.Errorf("%s: want %v", path, want)
			}
		}
	}
}
