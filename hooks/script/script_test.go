package script

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/protocol/wire"
)

// run runs a shell script, which lacks the execute bit, as the hook h.
func run(t *testing.T, e hooks.Event, h hooks.Hook, body string) hooks.Answer {
	t.Helper()
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "h.sh"), []byte("#!/bin/sh\n"+body), 0o644); err != nil {
		t.Fatal(err)
	}
	h.Name, h.Run, h.Dir = "h", "h.sh", "team"
	d := hooks.Dispatcher{Table: &hooks.Table{Frontend: "f"}, Host: &hooks.Host{Home: "/", Root: root, Getenv: os.Getenv}, Script: Run}
	return d.Run(t.Context(), &e, h)
}

func says(json string) string { return "cat <<'END'\n" + json + "\nEND\n" }

func specific(event, fields string) string {
	return says(`{"hookSpecificOutput":{"hookEventName":"` + event + `",` + fields + `}}`)
}

func decided(d hooks.Decision, reason string) []hooks.Verdict {
	return []hooks.Verdict{{Hook: "h", Decision: d, Reason: reason}}
}

func TestAnswers(t *testing.T) {
	const pre, dialog, none = hooks.PreToolUse, hooks.PermissionRequest, "the hook gave no reason"
	type answer = hooks.Answer
	for name, c := range map[string]struct {
		event, body string
		want        answer
	}{
		"silence":         {pre, "", answer{}},
		"empty object":    {pre, says("{}"), answer{}},
		"exit 2":          {pre, "echo no >&2; exit 2", answer{Verdicts: decided(hooks.Deny, "no")}},
		"mute exit 2":     {hooks.Stop, "echo '{oops'; exit 2", answer{Verdicts: decided(hooks.Deny, none)}},
		"deny and exit 1": {pre, specific(pre, `"permissionDecision":"deny","permissionDecisionReason":"no"`) + "exit 1", answer{Verdicts: decided(hooks.Deny, "no")}},
		"allow and exit 2": {pre, specific(pre, `"permissionDecision":"allow"`) + "exit 2",
			answer{Verdicts: append(decided(hooks.Allow, none), decided(hooks.Deny, none)...)}},
		"ask with a null": {pre, specific(pre, `"permissionDecision":"ask","updatedInput":null`), answer{Verdicts: decided(hooks.Ask, none)}},
		"defer":           {pre, specific(pre, `"permissionDecision":"defer"`), answer{Verdicts: decided(hooks.Defer, none)}},
		"rewrite": {pre, specific(pre, `"updatedInput":{"a":null},"additionalContext":"c"`),
			answer{Input: hooks.Object{"a": []byte("null")}, Context: "c"}},
		"block":             {hooks.Stop, says("\ufeff" + `{"decision":"block","reason":"go on"}`), answer{Verdicts: decided(hooks.Deny, "go on")}},
		"approve":           {pre, says(`{"decision":"approve","reason":"ok"}`), answer{Verdicts: decided(hooks.Allow, "ok")}},
		"approve a stop":    {hooks.Stop, says(`{"decision":"approve"}`), answer{}},
		"halt":              {pre, says(`{"continue":false,"stopReason":"enough"}`), answer{Halt: "enough"}},
		"no halt":           {pre, says(`{"continue":true,"stopReason":"x","async":true}`), answer{}},
		"further fields":    {pre, says(`{"systemMessage":"m","suppressOutput":true}`), answer{Message: "m", Extra: hooks.Object{"suppressOutput": []byte("true")}}},
		"event's own field": {"PermissionDenied", specific("PermissionDenied", `"retry":true`), answer{Specific: hooks.Object{"retry": []byte("true")}}},
		"plain context":     {hooks.SessionStart, says("{braces} lead"), answer{Context: "{braces} lead"}},
		"plain output":      {"PreCompact", says("keep it"), answer{Plain: "keep it"}},
		"flood":             {hooks.UserPromptSubmit, "yes | tr -d '\\n' | head -c 3000000", answer{Context: strings.Repeat("y", wire.MaxContext) + "... (the rest is cut off)"}},
		"dialog approved": {dialog, specific(dialog, `"decision":{"behavior":"allow","updatedInput":{"a":1}}`), answer{
			Verdicts: decided(hooks.Allow, none), Input: hooks.Object{"a": []byte("1")}, Specific: hooks.Object{"decision": []byte(`{"behavior":"allow"}`)}}},
		"dialog refused": {dialog, specific(dialog, `"decision":{"behavior":"deny","message":"no","interrupt":true}`), answer{
			Verdicts: decided(hooks.Deny, "no"), Specific: hooks.Object{"decision": []byte(`{"behavior":"deny","interrupt":true}`)}}},
		"worktree":        {hooks.WorktreeCreate, "echo /a b", answer{Output: "/a b"}},
		"failed worktree": {hooks.WorktreeRemove, "echo busy >&2; exit 1", answer{Verdicts: decided(hooks.Deny, "exit status 1: busy")}},
	} {
		got := run(t, hooks.Event{Name: c.event}, hooks.Hook{}, c.body)
		if diff := cmp.Diff(c.want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s: %.2000s", name, diff)
		}
	}
}

func TestAFailureIsShownOrMeetsItsPolicy(t *testing.T) {
	const pre = hooks.PreToolUse
	for cause, body := range map[string]string{
		"exit status 1: oops":     "echo oops >&2; exit 1",
		"exit status 127":         "no-such-program",
		"signal: killed":          "kill -9 $$",
		"not one JSON object":     says(`{"decision":"approve"} more`),
		"text before its JSON":    says("debug\n" + `{"decision":"block"}`),
		"longer than":             "printf '{'; yes | head -c 3000000",
		"use allow, ask, defer":   specific(pre, `"permissionDecision":"block"`),
		`use "block" or`:          says(`{"decision":"deny"}`),
		"at the top level":        says(`{"permissionDecision":"deny"}`),
		`make it "PreToolUse"`:    specific("Stop", `"permissionDecision":"allow"`),
		"is not an object":        specific(pre, `"updatedInput":"ls"`),
		"is not true or false":    says(`{"decision":"approve","suppressOutput":"yes"}`),
		"Message is not a string": says(`{"systemMessage":1}`),
	} {
		open := run(t, hooks.Event{Name: pre}, hooks.Hook{}, body)
		if open.Decision() != hooks.Pass || len(open.Extra) > 0 || !strings.HasPrefix(open.Message, "h: the hook failed: ") || !strings.Contains(open.Message, cause) {
			t.Errorf("%s: got %+v", cause, open)
		}
		closed := run(t, hooks.Event{Name: pre}, hooks.Hook{OnFailure: hooks.Deny}, body)
		if closed.Decision() != hooks.Deny || !strings.Contains(closed.Reason(), cause) {
			t.Errorf("%s, failing closed: got %+v", cause, closed)
		}
	}
}

func TestARefusalInAFaultyAnswerStands(t *testing.T) {
	got := run(t, hooks.Event{Name: hooks.PreToolUse}, hooks.Hook{}, says(`{"hookSpecificOutput":{"permissionDecision":"deny"}}`))
	if got.Decision() != hooks.Deny || !strings.Contains(got.Message, "hookEventName") {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyAToolCallIsAskedAbout(t *testing.T) {
	got := run(t, hooks.Event{Name: hooks.Stop, Unattended: "no dialogs"}, hooks.Hook{OnFailure: hooks.Ask}, "exit 1")
	if got.Decision() != hooks.Pass || got.Message == "" {
		t.Errorf("got %+v", got)
	}
}

func TestAScriptThatHangsFails(t *testing.T) {
	got := run(t, hooks.Event{Name: hooks.Stop}, hooks.Hook{Timeout: 0.1}, "sleep 600")
	if !strings.Contains(got.Message, "ran out of time") {
		t.Errorf("got %+v", got)
	}
}

func TestWhatAScriptIsGiven(t *testing.T) {
	cwd, start := t.TempDir(), t.TempDir()
	t.Setenv("CLAUDE_PROJECT_DIR", start)
	t.Setenv("CLAUDE_ENV_FILE", "vars")
	const body = `echo "$(pwd -P)|$CLAUDE_PROJECT_DIR|$CLAUDE_ENV_FILE|$CLAUDE_CODE_SESSION_ID|${HARNESS_BUNDLE##*/}|$HARNESS_FRONTEND|$1"`
	for name, c := range map[string]struct {
		cwd          string
		raw          []byte
		dir, project string
		file         string
	}{
		"in the protocol's frontend": {cwd, []byte("{}"), cwd, start, "vars"},
		"in another, started by it":  {cwd, nil, cwd, cwd, ""},
		"in a deleted directory":     {cwd + "/gone", []byte("{}"), start, start, "vars"},
	} {
		e := hooks.Event{Name: hooks.SessionStart, Session: "s", Cwd: c.cwd, Raw: c.raw}
		got := run(t, e, hooks.Hook{Args: []string{"${CLAUDE_PROJECT_DIR}/a $(b)"}}, body).Context
		dir, _ := filepath.EvalSymlinks(c.dir)
		if want := strings.Join([]string{dir, c.project, c.file, "s", "team", "f", c.project + "/a $(b)"}, "|"); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestAShellHookSeesEveryCommandAsBash(t *testing.T) {
	e := hooks.Event{Name: hooks.PreToolUse, Tool: "Monitor", Command: "ls"}
	for matcher, tool := range map[string]string{"Bash": "Bash", "^Bash$": "Bash", "*": "Monitor", "Monitor": "Monitor"} {
		if got := run(t, e, hooks.Hook{Matcher: matcher}, "cat >&2; exit 2").Reason(); !strings.Contains(got, `"tool_name":"`+tool+`"`) {
			t.Errorf("%s: got %s", matcher, got)
		}
	}
}
