package copilot_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hookharness/harness/adapters/copilot"
	"github.com/hookharness/harness/adapters/frontend"
	"github.com/hookharness/harness/adapters/internal/adaptertest"
	"github.com/hookharness/harness/adapters/transcript"
	"github.com/hookharness/harness/hooks"
)

var f copilot.Frontend

func toolEvent(tool, input string) []byte {
	return []byte(`{"hook_event_name":"PreToolUse","cwd":"/app","tool_name":"` + tool + `","tool_input":` + input + `}`)
}

func TestRecordedEvents(t *testing.T) {
	const app = "/home/user/work/app"
	adaptertest.Recorded(t, f, map[string]string{
		"Notification-permission_prompt": "Notification",
		"PermissionRequest-bash":         "PermissionCheck",
		"PostToolUse-Bash":               `PostToolUse Bash "touch marker" in ` + app,
		"PostToolUse-Edit":               "PostToolUse Edit write:" + app + "/a.txt",
		"PostToolUseFailure-Read":        "PostToolUseFailure Read read:" + app + "/none.txt",
		"PreToolUse-Agent":               "PreToolUse Agent",
		"PreToolUse-Bash":                `PreToolUse Bash "touch marker" in ` + app,
		"PreToolUse-Bash-bad-args":       "PreToolUse Bash error: command is not a string",
		"PreToolUse-Bash-subagent":       `PreToolUse Bash "touch child" in ` + app,
		"PreToolUse-Edit":                "PreToolUse Edit write:" + app + "/a.txt",
		"PreToolUse-Edit-apply_patch":    "PreToolUse Edit write:" + app + "/c.txt",
		"PreToolUse-Glob":                "PreToolUse Glob",
		"PreToolUse-Grep":                "PreToolUse Grep read:" + app,
		"PreToolUse-Read":                "PreToolUse Read read:" + app + "/a.txt",
		"PreToolUse-Write":               "PreToolUse Write write:" + app + "/a.txt",
		"PreToolUse-Write-relative":      "PreToolUse Write write:" + app + "/rel.txt",
		"PreToolUse-mcp":                 "PreToolUse mcp__srv__put_note",
		"SessionEnd":                     "SessionEnd",
		"SessionStart":                   "SessionStart startup",
		"Stop":                           "Stop",
		"Stop-subagent":                  "SubagentTurnEnd",
		"SubagentStart":                  "SubagentStart",
		"SubagentStop":                   "SubagentStop",
		"UserPromptSubmit":               "UserPromptSubmit go",
		"UserPromptSubmit-subagent":      "SubagentPrompt Create the file child",
	})
}

func FuzzDecode(fuzz *testing.F) { adaptertest.FuzzDecode(fuzz, f) }

func TestCallsHaveTheProtocolsNamesAndGoBack(t *testing.T) {
	site := adaptertest.Site(t, f, nil)
	adaptertest.Write(t, site.Root, map[string]string{"mcp-config.json": `{"mcpServers": {"my-db": {}}}`})
	for _, c := range []struct{ tool, input, want string }{
		{"Write", `{"path":"a","file_text":"x"}`, `Write {"content":"x","file_path":"/app/a"}`},
		{"Edit", `{"path":"a","old_str":"x","new_str":"y"}`, `Edit {"file_path":"/app/a","new_string":"y","old_string":"x"}`},
		{"Edit", `{"command":"view","path":"a"}`, `Read {"command":"view","file_path":"/app/a"}`},
		{
			"Edit", `"*** Delete File: a\n*** Delete File: b"`,
			`Edit {"file_path":"/app/a","file_paths":["/app/a","/app/b"],"patch":"*** Delete File: a\n*** Delete File: b"}`,
		},
		{"Grep", `{"paths":["a"]}`, `Grep {"path":"a"}`},
		{"Grep", `{"paths":["a","b"]}`, `Grep {"paths":["a","b"]}`},
		{"Agent", `{"agent_type":"task"}`, `Agent {"subagent_type":"task"}`},
		{"skill", `{"skill":"a"}`, `Skill {"skill":"a"}`},
		{"read_bash", `{}`, `read_bash {}`},
		{"my-db-drop-table", `{}`, `mcp__my-db__drop-table {}`},
		{"other-drop-table", `{}`, `mcp__other__drop-table {}`},
		{"github-mcp-server-get_me", `{}`, `mcp__github-mcp-server__get_me {}`},
	} {
		data := toolEvent(c.tool, c.input)
		for _, source := range []string{"as sent", "as sampled"} {
			e := f.Decode(data, site.Env)
			if got := e.Tool + " " + string(hooks.Marshal(e.Input)); got != c.want || e.Err != nil || e.Raw != nil {
				t.Errorf("%s %s %s: got %s (%v), want %s", c.tool, c.input, source, got, e.Err, c.want)
			}
			data, _ = f.Sample(e)
		}
	}
}

func TestEncode(t *testing.T) {
	verdicts := func(decisions ...hooks.Decision) (a hooks.Answer) {
		for _, d := range decisions {
			a.Add(hooks.Verdict{Hook: "h", Decision: d, Reason: "why"})
		}
		return a
	}
	rewrite := func(key, value string) hooks.Answer { return hooks.Answer{Input: hooks.Object{key: []byte(value)}} }
	for _, c := range []struct {
		event  string
		answer hooks.Answer
		// want is the start of the reply.
		want string
	}{
		{hooks.PreToolUse, hooks.Answer{}, ""},
		{hooks.PreToolUse, verdicts(hooks.Allow), ""},
		{hooks.PreToolUse, verdicts(hooks.Deny), `{"permissionDecision":"deny","permissionDecisionReason":"h: why"}`},
		{hooks.PreToolUse, verdicts(hooks.Defer, hooks.Ask), `{"permissionDecision":"ask"`},
		{
			hooks.PreToolUse, hooks.Answer{Halt: "end"},
			`{"message":"end","type":"progress"}` + "\n" + `{"permissionDecision":"deny"`,
		},
		{hooks.PreToolUse, rewrite("new_string", `"y"`), `{"modifiedArgs":{"new_str":"y"}}`},
		{hooks.PreToolUse, rewrite("replace_all", "true"), `{"permissionDecision":"deny"`},
		{hooks.PostToolUse, verdicts(hooks.Deny), `{"additionalContext":"h: why"}`},
		{hooks.UserPromptSubmit, verdicts(hooks.Deny), `{"decision":"block","reason":"h: why"}`},
		{hooks.Stop, hooks.Answer{Context: "more"}, `{"decision":"block","reason":"Stop hook feedback:\nmore"}`},
		{hooks.SessionStart, verdicts(hooks.Deny), `{"message":"h: why","type":"progress"}`},
	} {
		reply := f.Encode(&hooks.Event{Name: c.event, Tool: "Edit"}, c.answer)
		got := string(reply.Stdout)
		if reply.Status != 0 || !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s %+v: status %d and %s, want %s", c.event, c.answer, reply.Status, got, c.want)
		}
	}
}

func TestBorrows(t *testing.T) {
	own, err := os.ReadFile("testdata/PreToolUse-Bash.json")
	adaptertest.Must(t, err)
	inCopilot := adaptertest.Env("/home/user", map[string]string{"COPILOT_CLI": "1", "CLAUDECODE": "1"})
	if !f.Borrows(own, inCopilot) || !f.Borrows(own[:len(own)-9], inCopilot) {
		t.Error("Copilot CLI's own event is not recognised")
	}
	if f.Borrows(own, adaptertest.Env("/home/user", nil)) {
		t.Error("an event outside Copilot CLI is taken for its own")
	}
	if f.Borrows(toolEvent("mcp__a__b", `{"timestamp":"now"}`), inCopilot) {
		t.Error("Claude Code in Copilot's shell is taken for Copilot CLI")
	}
}

func TestIsControl(t *testing.T) {
	for path, want := range map[string]bool{
		"/home/user/.copilot":                            true,
		"/home/user/.copilot/config.json":                true,
		"/home/user/.copilot/harness-hooks/hooks.json":   true,
		"/home/user/.copilot/session-state/1/plan.md":    false,
		"/app/.github/hooks/a.json":                      true,
		"/app/.GitHub/copilot/settings.local.json":       true,
		"/app/.github/copilot-instructions.md":           true,
		"/app/.github":                                   false,
		"/app/.github/workflows/ci.yml":                  false,
		"/app/.github/ISSUE_TEMPLATE/config.json":        false,
		"/app/copilot/api/manifest.yml":                  false,
		"/etc/github-copilot/policy.d/organisation.json": true,
	} {
		if got := f.IsControl(adaptertest.Env("/home/user", nil), path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestTranscripts(t *testing.T) {
	const start = `{"type":"session.start","timestamp":"2020-01-02T00:00:00Z",` +
		`"data":{"sessionId":"a","context":{"cwd":"/app"}}}` + "\n"
	const rest = `{"type":"user.message","data":{"content":"go"}}
{"type":"tool.execution_start","data":{"toolName":"create","arguments":{"path":"x"}}}
{"type":"user.message","data":{"content":"a task","source":"agent-a"}}
`
	site := adaptertest.Site(t, f, nil)
	adaptertest.Write(t, site.Root, map[string]string{
		"session-state/a/events.jsonl": start + rest, "session-state/unprompted/events.jsonl": start,
	})

	if got := f.SessionsSince(site, time.Time{}); len(got) != 1 || got[0].ID != "a" || got[0].Dir != "/app" {
		t.Errorf("the sessions are %+v", got)
	}
	e := f.Decode([]byte(`{"hook_event_name":"PreToolUse","session_id":"child","parent_agent_id":"a"}`), site.Env)
	if got := transcript.LastRequest(e.Transcript, site.Env); got != "go" {
		t.Errorf("the last request is %q", got)
	}
	var calls []string
	for line := range transcript.Read(strings.NewReader(start+rest), frontend.Session{Env: site.Env}) {
		for _, call := range line.Calls {
			calls = append(calls, line.Frontend+" "+adaptertest.Summary(call))
		}
	}
	if got := strings.Join(calls, ", "); got != "copilot PreToolUse Write write:/app/x" {
		t.Errorf("the calls are %s", got)
	}
	for _, kind := range []string{"user", "assistant", "session", "message", "response_item"} {
		if _, claimed := f.Recall(hooks.Object{"type": hooks.Marshal(kind)}, &frontend.Session{}); claimed {
			t.Errorf("another frontend's line of the type %s is claimed", kind)
		}
	}
}
