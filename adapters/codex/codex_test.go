package codex_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookharness/harness/adapters/codex"
	"github.com/hookharness/harness/adapters/internal/adaptertest"
	"github.com/hookharness/harness/hooks"
)

var f codex.Frontend

func TestRecordedEvents(t *testing.T) {
	adaptertest.Recorded(t, f, map[string]string{
		"SessionStart":                        "SessionStart startup",
		"UserPromptSubmit":                    "UserPromptSubmit go",
		"PermissionRequest-Bash":              `PermissionRequest Bash "touch m_prompt" in .`,
		"PreToolUse-Bash":                     `PreToolUse Bash "touch marker" in .`,
		"PreToolUse-Bash-ephemeral":           `PreToolUse Bash "touch m_x" in .`,
		"PreToolUse-Bash-workdir":             `PreToolUse Bash "pwd" in ./sub`,
		"PreToolUse-apply_patch":              "PreToolUse Write write:./a.txt",
		"PreToolUse-apply_patch-from-Bash":    "PreToolUse Write write:./c.txt",
		"PreToolUse-apply_patch-move-delete":  "PreToolUse Edit delete:./a.txt write:./sub/b.txt delete:./marker",
		"PreToolUse-collaborationspawn_agent": "PreToolUse Agent",
		"PreToolUse-mcp__srv__echo":           "PreToolUse mcp__srv__echo",
		"PreToolUse-view_image":               "PreToolUse view_image read:./x.png",
		"PostToolUse-Bash":                    `PostToolUse Bash "touch marker" in .`,
		"PostToolUse-mcp__srv__echo":          "PostToolUse mcp__srv__echo",
		"Stop":                                "Stop",
	})
}

func FuzzDecode(fuzz *testing.F) { adaptertest.FuzzDecode(fuzz, f) }

func decode(event string) *hooks.Event {
	return f.Decode([]byte(event), adaptertest.Env("/home/user", nil))
}

func says(decision hooks.Decision) []hooks.Verdict {
	return []hooks.Verdict{{Hook: "guard", Decision: decision, Reason: "why"}}
}

func TestAnswersAreOnesThatCodexObeys(t *testing.T) {
	const (
		shell  = `{"hook_event_name":"PreToolUse","cwd":"/app","tool_name":"Bash","tool_input":{"command":"a"}}`
		result = `{"hook_event_name":"PostToolUse","cwd":"/app","tool_name":"Bash","tool_input":{"command":"a"}}`
		prompt = `{"hook_event_name":"UserPromptSubmit","cwd":"/app"}`
		stop   = `{"hook_event_name":"Stop","cwd":"/app"}`
		again  = `{"hook_event_name":"Stop","cwd":"/app","stop_hook_active":true}`
	)
	rewrite := hooks.Object{"command": []byte(`"b"`)}
	for name, c := range map[string]struct {
		event  string
		answer hooks.Answer
		want   string
	}{
		"a refusal":        {shell, hooks.Answer{Verdicts: says(hooks.Deny)}, `"permissionDecision":"deny"`},
		"an ask":           {shell, hooks.Answer{Verdicts: says(hooks.Ask)}, `"permissionDecision":"deny"`},
		"a halt":           {shell, hooks.Answer{Halt: "enough"}, `"permissionDecision":"deny"`},
		"an allow":         {shell, hooks.Answer{Verdicts: says(hooks.Allow)}, ""},
		"a rewrite":        {shell, hooks.Answer{Input: rewrite}, `"allow","updatedInput":{"command":"b"}`},
		"an asked rewrite": {shell, hooks.Answer{Input: rewrite, Verdicts: says(hooks.Ask)}, `"deny"`},
		"an unfit rewrite": {shell, hooks.Answer{Input: hooks.Object{}}, "does not fit"},
		"a bad result":     {result, hooks.Answer{Verdicts: says(hooks.Deny)}, `"additionalContext":"guard: why"`},
		"a refused prompt": {prompt, hooks.Answer{Verdicts: says(hooks.Deny)}, `"decision":"block"`},
		"a refused stop":   {stop, hooks.Answer{Verdicts: says(hooks.Deny)}, `"decision":"block"`},
		"an uncounted one": {again, hooks.Answer{Verdicts: says(hooks.Deny)}, "the turn ends here"},
	} {
		reply := f.Encode(decode(c.event), c.answer)
		got := string(reply.Stdout)
		if reply.Status != 0 || !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: status %d and %s, want %s", name, reply.Status, got, c.want)
		}
	}
}

func TestRulesBecomePrefixRules(t *testing.T) {
	site := adaptertest.Site(t, f, nil)
	const proposal = `{"permissions": {
		"deny": ["Bash(git add -A *)", "Bash(a * b)"], "ask": ["Bash(make deploy)", "Bash(make pub*)"],
		"allow": ["Bash(ls *)"]}}`

	out, _ := adaptertest.Install(t, f, adaptertest.Request(t, f, site, proposal))

	rules, err := os.ReadFile(filepath.Join(site.Root, "rules/harness.rules"))
	adaptertest.Must(t, err)
	for _, want := range []string{`["git", "add", "-A"], decision="forbidden"`, `["make", "deploy"], decision="prompt"`} {
		if !strings.Contains(string(rules), want) {
			t.Errorf("the rules lack %s:\n%s", want, rules)
		}
	}
	if count := strings.Count(string(rules), "prefix_rule"); count != 3 {
		t.Errorf("there are %d rules:\n%s", count, rules)
	}
	adaptertest.HasNotes(t, out.ProposalNotes, []string{
		"leaves out deny Bash(a * b); drops the * from ask Bash(make pub*); lets any arguments follow ask Bash(make deploy)",
		"left out: allow Bash(ls *)",
	})
}
