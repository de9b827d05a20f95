package claude

import (
	"strings"
	"testing"

	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/hooks"
	"github.com/hookharness/harness/hooks/protocol/wire"
)

func verdict(d hooks.Decision) []hooks.Verdict {
	return []hooks.Verdict{{Hook: "g", Decision: d, Reason: "why"}}
}

func TestEncode(t *testing.T) {
	deny, ask, allow := verdict(hooks.Deny), verdict(hooks.Ask), verdict(hooks.Allow)
	input := hooks.Object{"command": []byte(`"a && b"`)}
	for _, c := range []struct {
		name, event string
		answer      hooks.Answer
		status      int
		stdout      string
	}{
		{"pass is silence", "PreToolUse", hooks.Answer{}, 0, ""},
		{"refusal", "PreToolUse", hooks.Answer{Verdicts: deny, Input: input}, 2, ""},
		{"refusal of a nameless event", "", hooks.Answer{Verdicts: deny}, 2, ""},
		{"refusal with a message", "PreToolUse", hooks.Answer{Verdicts: deny, Message: "m"}, 2,
			`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"g: why"},"systemMessage":"m"}`},
		{"ask", "PreToolUse", hooks.Answer{Verdicts: ask}, 0,
			`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"g: why\n` + wire.AskNote + `"}}`},
		{"new input approves nothing", "PreToolUse", hooks.Answer{Input: input}, 0,
			`{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":{"command":"a && b"}}}`},
		{"further fields without nulls", "PostToolUse", hooks.Answer{
			Extra:    hooks.Object{"continue": []byte("false"), "stopReason": []byte("null")},
			Specific: hooks.Object{"x": []byte("1"), "y": []byte("null"), "hookEventName": []byte(`"Wrong"`)},
		}, 0, `{"continue":false,"hookSpecificOutput":{"hookEventName":"PostToolUse","x":1}}`},
		{"warning", "SessionStart", hooks.Answer{Message: "m", Context: "c"}, 0,
			`{"hookSpecificOutput":{"additionalContext":"c","hookEventName":"SessionStart"},"systemMessage":"m"}`},
		{"a session cannot be refused", "SessionStart", hooks.Answer{Verdicts: deny}, 0, `{"systemMessage":"g: why"}`},
		{"refused stop", "Stop", hooks.Answer{Verdicts: deny}, 2, ""},
		{"refused prompt with a message", "UserPromptSubmit", hooks.Answer{Verdicts: deny, Message: "m"}, 0,
			`{"decision":"block","reason":"g: why","systemMessage":"m"}`},
		{"dialog left to the user", "PermissionRequest", hooks.Answer{Verdicts: ask}, 0, ""},
		{"dialog refused", "PermissionRequest", hooks.Answer{Verdicts: deny}, 0,
			`{"hookSpecificOutput":{"decision":{"behavior":"deny","message":"g: why"},"hookEventName":"PermissionRequest"}}`},
		{"dialog approved", "PermissionRequest", hooks.Answer{Verdicts: allow, Input: input}, 0,
			`{"hookSpecificOutput":{"decision":{"behavior":"allow","updatedInput":{"command":"a && b"}},"hookEventName":"PermissionRequest"}}`},
		{"halt", "PostToolUse", hooks.Answer{Halt: "enough"}, 0, `{"continue":false,"stopReason":"enough"}`},
		{"plain output", "PreCompact", hooks.Answer{Plain: "keep the plan"}, 0, "keep the plan"},
		{"plain output never spoils JSON", "Stop", hooks.Answer{Plain: "p", Message: "m"}, 0, `{"systemMessage":"m"}`},
		{"failure where no message shows", "SessionEnd", hooks.Answer{Verdicts: []hooks.Verdict{{Failed: true}}, Message: "g: why"}, 1, ""},
		{"approval that a guard overruled", "PermissionRequest", hooks.Answer{
			Verdicts: append(allow, ask...), Specific: hooks.Object{"decision": []byte(`{"behavior":"allow"}`)},
		}, 0, ""},
		{"new worktree", "WorktreeCreate", hooks.Answer{Output: "/a b\n", Message: "m"}, 0, "/a b"},
		{"refused worktree", "WorktreeCreate", hooks.Answer{Verdicts: deny, Output: "/a"}, 1, ""},
		{"refused removal", "WorktreeRemove", hooks.Answer{Verdicts: deny}, 1, ""},
	} {
		got := Frontend{}.Encode(&hooks.Event{Name: c.event}, c.answer)
		stderr := ""
		if c.status != 0 {
			stderr = "g: why\n"
		}
		if got.Status != c.status || strings.TrimSuffix(string(got.Stdout), "\n") != c.stdout || string(got.Stderr) != stderr {
			t.Errorf("%s: status %d, stdout %s, stderr %q", c.name, got.Status, got.Stdout, got.Stderr)
		}
	}
}

func TestAskKeepsEscapesOutOfTheDialog(t *testing.T) {
	answer := hooks.Answer{Verdicts: []hooks.Verdict{{Hook: "g", Decision: hooks.Ask, Reason: "a\x1b[2Kb"}}}
	_, reason, _ := readReply(Frontend{}.Encode(&hooks.Event{}, answer))
	if !strings.HasPrefix(reason, `g: a\x1b[2Kb`) {
		t.Errorf("got %q", reason)
	}
}

func TestProbeReadsEveryDecision(t *testing.T) {
	for want := hooks.Pass; want <= hooks.Deny; want++ {
		got, reason, err := readReply(Frontend{}.Encode(&hooks.Event{}, hooks.Answer{Verdicts: verdict(want)}))
		if got != want || err != nil || strings.HasPrefix(reason, "g: why") == (want == hooks.Pass) {
			t.Errorf("%v: got %v, %q, %v", want, got, reason, err)
		}
	}
}

func TestProbeRejectsWhatClaudeCodeWouldDrop(t *testing.T) {
	for _, reply := range []frontend.Reply{
		{Status: 127},
		{Stdout: []byte("noise {}")},
		{Stdout: []byte(`{"hookSpecificOutput":{"permissionDecision":"deny"}}`)},
		{Stdout: []byte(`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"no"}}`)},
	} {
		if _, _, err := readReply(reply); err == nil {
			t.Errorf("accepted status %d with %s", reply.Status, reply.Stdout)
		}
	}
}
