package tests

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hookharness/harness/adapters"
	"github.com/hookharness/harness/hooks"
)

// gated is a home whose repository "repo" is under a bundle's rules in one frontend.
type gated struct {
	world
	frontend, root string
	session        string
}

// inEachFrontend installs a bundle of the manifest's tables and the files under
// checks/, none of them executable. The guardrail is off, so only the rules speak.
func inEachFrontend(t *testing.T, manifest string, checks map[string]string, body func(*testing.T, gated)) {
	for name, root := range map[string]string{"claude": ".claude", "omp": ".omp/agent", "opencode": ".config/opencode"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := gated{newWorld(t), name, root, "s1"}
			g.home, _ = filepath.EvalSymlinks(g.home)
			g.write("repo/.git/HEAD", "ref: refs/heads/main\n")
			g.write("repo/sub/keep", "")
			g.write("team/harness.toml", "name = \"team\"\nversion = \"1\"\n"+manifest)
			for file, text := range checks {
				g.write("team/checks/"+file, text)
			}
			g.configure("")
			body(t, g)
		})
	}
}

func (g gated) configure(more string) {
	g.t.Helper()
	g.write(configFile, fmt.Sprintf("frontends = [%q]\n[[bundle]]\nsource = %q\n[hooks]\nguardrail = false\n%s", g.frontend, g.path("team"), more))
	g.must("install", "--apply")
}

type ruling struct{ refusal, message string }

// deliver calls the installed copy, with no harness on PATH.
func (g gated) deliver(event string) ruling {
	r := g.using(g.path(g.root+"/"+hooks.BinaryPath), "PATH=/usr/bin:/bin").pipe(event, "dispatch", g.frontend)
	var answer struct{ Reason, Message, SystemMessage string }
	if r.status == 2 {
		return ruling{refusal: strings.TrimSpace(r.stderr)}
	} else if r.status != 0 || r.stdout != "" && json.Unmarshal([]byte(r.stdout), &answer) != nil {
		return ruling{refusal: fmt.Sprintf("no answer: %+v", r)}
	}
	return ruling{answer.Reason, answer.Message + answer.SystemMessage}
}

func (g gated) sample(e hooks.Event) string {
	e.Session, e.Cwd = g.session, g.path("repo/sub")
	f, _ := adapters.Find(g.frontend)
	data, _ := f.Sample(&e)
	return string(data)
}

func (g gated) call(tool string, pairs ...string) string {
	input := hooks.Object{}
	for i := 0; i < len(pairs); i += 2 {
		input.Set(pairs[i], pairs[i+1])
	}
	return g.deliver(g.sample(hooks.Event{Name: hooks.PreToolUse, Tool: tool, Input: input})).refusal
}

// offer shows a command to the rules. It is never run.
func (g gated) offer(command string) string { return g.call("Bash", "command", command) }

func (g gated) stopEvent(continued bool) string {
	fields := hooks.Object{}
	fields.Set("stop_hook_active", continued)
	return g.sample(hooks.Event{Name: hooks.Stop, Fields: fields})
}

func (g gated) stop(continued bool) ruling { return g.deliver(g.stopEvent(continued)) }

// says wants a text that holds every part, or no text if there are none.
func says(t *testing.T, got string, parts ...string) {
	t.Helper()
	if len(parts) == 0 && got != "" {
		t.Errorf("got %q, want nothing", got)
	}
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("got %q, want %q in it", got, part)
		}
	}
}

func commandRule(name, more string) string {
	return fmt.Sprintf("[[rule]]\nname = %q\non = [\"PreCommandInvoke\"]\nprograms = [%[1]q]\n%s\n", name, more)
}

func TestChecksRefuseInEveryWayOfFailing(t *testing.T) {
	t.Parallel()
	cases := map[string]struct{ script, want string }{
		"json":    {`echo '{"decision":"x","reason":"use pnpm"}'; echo noise >&2; exit 1`, "use pnpm [json]"},
		"stdout":  {"echo out; echo err >&2; exit 2", "out [stdout]"},
		"stderr":  {"echo err >&2; exit 1", "err [stderr]"},
		"blank":   {`echo '{"reason":""}'; echo err >&2; exit 1`, "err [blank]"},
		"silent":  {"exit 3", "team/checks/silent refused with exit status 3"},
		"shebang": {"#!/usr/bin/env bash\n[[ a ]] && echo bash; exit 1", "bash [shebang]"},
		"flood":   {"yes | head -c 3000000; exit 1", "... [flood]"},
		"killed":  {"kill -9 $$", "killed by a signal (killed); fix the script"},
		"hangs":   {"sleep 60", "ran past its limit of 2s; make it faster, or raise timeout"},
		"alien":   {"#!/no/such/interpreter\n", "install the interpreter"},
		"lacks":   {"no-such-program", "install that program"},
		"gone":    {"exit 0", "install --apply --frontend"},
	}
	manifest := commandRule("passes", `checks = [{ script = "checks/yes" }, { script = "checks/yes" }]`)
	files := map[string]string{"yes": "echo chatter", "later": `touch "$HOME/later"`}
	for name, c := range cases {
		manifest += commandRule(name, fmt.Sprintf(`timeout = 2
checks = [{ script = "checks/yes" }, { script = "checks/%s" }, { script = "checks/later" }]`, name))
		files[name] = c.script
	}
	inEachFrontend(t, manifest, files, func(t *testing.T, g gated) {
		g.check(os.Remove(g.path(g.root + "/hooks/harness/team/checks/gone")))
		for name, c := range cases {
			says(t, g.offer("cd .. && sudo "+name), c.want, "["+name+"]")
		}
		if g.exists("later") {
			t.Error("a check ran after a refusal")
		}
		says(t, g.offer("passes; echo json"))
		says(t, g.offer("passes 'unclosed"), "the command cannot be read")
		whole := g.sample(hooks.Event{Name: hooks.PreToolUse, Tool: "Bash"})
		says(t, g.deliver(whole[:len(whole)-3]).refusal, "not JSON", "harness doctor")
		g.configure("json = false\n")
		says(t, g.offer("json"))
	})
}

func TestChecksReadFlatEvents(t *testing.T) {
	t.Parallel()
	const manifest = `[[rule]]
name = "all"
on = ["PreFileCreate", "PreFileUpdate", "PreFileDelete", "PreCommandInvoke", "PreToolUse"]
paths = ["notes/**"]
programs = ["npm"]
tools = ["Rea*"]
checks = [{ script = "checks/log" }]
`
	files := map[string]string{"log": `cat >>"$HOME/seen"; echo "$HARNESS_RULE $HARNESS_WORKSPACE $(pwd)" >"$HOME/env"`}
	inEachFrontend(t, manifest, files, func(t *testing.T, g gated) {
		g.write("repo/notes/old.md", "a <b>\n")
		sees := func(refusal string, events ...string) {
			t.Helper()
			says(t, refusal)
			want := ""
			for _, e := range events {
				want += `{"event":{` + e + `},"transcriptPath":"","context":{}}` + "\n"
			}
			if diff := cmp.Diff(want, strings.ReplaceAll(g.read("seen"), g.home, "~")); diff != "" {
				t.Error(diff)
			}
			g.write("seen", "")
		}
		old := g.path("repo/notes/old.md")
		sees(g.call("Write", "file_path", g.path("repo/notes/new.md"), "content", ""),
			`"kind":"PreFileCreate","path":"notes/new.md","newContent":"","resultKnown":true`)
		sees(g.call("Edit", "file_path", old, "old_string", "a ", "new_string", "c "),
			`"kind":"PreFileUpdate","path":"notes/old.md","oldContent":"a <b>\n","newContent":"c <b>\n","resultKnown":true`)
		sees(g.offer("sed -i s/a/b/ ../notes/*.md"), `"kind":"PreFileUpdate","path":"notes/old.md","oldContent":"a <b>\n","resultKnown":false`)
		sees(g.offer("mv ../notes/old.md ../notes/b.md"),
			`"kind":"PreFileDelete","path":"notes/old.md","oldContent":"a <b>\n","resultKnown":true`,
			`"kind":"PreFileCreate","path":"notes/b.md","newContent":"a <b>\n","resultKnown":true`)
		sees(g.offer("npm i 'a b' $X"), `"kind":"PreCommandInvoke","raw":"npm i 'a b' $X",`+
			`"invocations":[{"bin":"npm","argv":["npm","i","a b","$X"],"cwd":"~/repo/sub","known":false}]`)
		sees(g.call("Read", "file_path", old), `"kind":"PreToolUse","tool":"Read","input":{"file_path":"~/repo/notes/old.md"}`)
		sees(g.offer("echo npm >notes.md"))
		says(t, g.read("env"), fmt.Sprintf("all %s %[1]s\n", g.path("repo")))
	})
}

func TestChecksCannotTrapASession(t *testing.T) {
	t.Parallel()
	const manifest = `[[rule]]
name = "never"
on = ["Stop"]
max_refusals = 2
checks = [{ script = "checks/no" }]
[[rule]]
name = "fickle"
on = ["Stop"]
checks = [{ script = "checks/flip" }]
`
	files := map[string]string{
		"no":   "echo not done; exit 1",
		"flip": `[ "$(harness state get n)" = 1 ] && exec harness state set n 0; harness state set n 1; exit 1`,
	}
	inEachFrontend(t, manifest, files, func(t *testing.T, g gated) {
		g.configure("fickle = false\n")
		for range 2 { // turns
			says(t, g.stop(false).refusal, "not done [never]")
			says(t, g.stop(true).refusal, "not done [never]")
			for range 2 { // as when a script hook sends the turn back
				last := g.stop(true)
				says(t, last.refusal)
				says(t, last.message, "harness let the turn end", "not done [never]")
			}
		}
		g.configure("")
		ends := func(why string, event func(round int) string) {
			t.Helper()
			rounds := 0
			for rounds < 8 && g.deliver(event(rounds)).refusal != "" {
				rounds++
			}
			if rounds == 0 || rounds == 8 {
				t.Errorf("%s: %d refusals", why, rounds)
			}
		}
		turn := func(round int) string { return g.stopEvent(round > 0) }
		ends("two rules", turn)
		ends("never marked as continued", func(int) string { return g.stopEvent(false) })
		ends("unreadable", func(int) string { return strings.ReplaceAll(g.stopEvent(false), `"s1"`, "1") })
		g.check(os.RemoveAll(g.path(".local/state/harness/sessions")))
		g.write(".local/state/harness/sessions", "a file")
		ends("no state", turn)
	})
}

func TestChecksSeeContextsAndTheirState(t *testing.T) {
	t.Parallel()
	const manifest = `[[context]]
name = "edits"
on = ["PreFileCreate"]
enter = "checks/enter"
exit = "checks/exit"
[[rule]]
name = "tested"
on = ["Stop", "PreFileCreate"]
checks = [{ script = "checks/tested" }]
`
	files := map[string]string{
		"enter": `case $(cat) in *skip*) exit 1;; *crash*) exit 7;; *prose*) echo hello; exit;; esac
harness state set file:a -1 && echo '{"n":1}'`,
		"exit": `tee "$HOME/exit" | grep -q '"gates":{"tested":{"status":"pass"}}'`,
		"tested": `tee "$HOME/payload" | grep -q '"Stop".*"active":true' && [ ! -e "$HOME/done" ] || exit 0
echo "test $(harness state list --owner edits file:)$(harness state get file:a)"; exit 1`,
	}
	inEachFrontend(t, manifest, files, func(t *testing.T, g gated) {
		says(t, g.offer("touch skip"))
		says(t, g.read("payload"), `"context":{"edits":{"active":false,"payload":{}}}}`)
		says(t, g.offer("touch crash"), "exit status 7", "[edits]")
		says(t, g.offer("touch prose"), "not a JSON object", "[edits]")
		says(t, g.offer("touch a"))
		says(t, g.read("payload"), `"context":{"edits":{"active":true,"payload":{"n":1}}}}`)

		other := g
		other.session = "../s2"
		says(t, other.stop(false).refusal)
		says(t, g.stop(false).refusal, `test {"key":"file:a","value":"-1"} [tested]`)
		says(t, g.read("exit"), `"currentContext":{"active":true,"payload":{"n":1}}`, `"status":"fail"`)
		g.write("done", "")
		says(t, g.stop(true).refusal)
		g.check(os.Remove(g.path("done")))
		says(t, g.stop(false).refusal)
	})
}

func TestChecksShareStateBetweenConcurrentCalls(t *testing.T) {
	t.Parallel()
	manifest := commandRule("note", `checks = [{ script = "checks/note" }]`+"\ntimeout = 60")
	files := map[string]string{"note": `for n in 1 2 3; do harness state set "$$-$n" x & done; wait`}
	inEachFrontend(t, manifest, files, func(t *testing.T, g gated) {
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() { says(t, g.offer("note")) })
		}
		group.Wait()
		stored := func() int {
			return strings.Count(g.using(release(), "HARNESS_SESSION=s1", "HARNESS_RULE=note").must("state", "list"), "\n")
		}
		newSession := func(id string, age time.Duration) {
			dirs, _ := filepath.Glob(g.path(".local/state/harness/sessions/*"))
			for _, dir := range dirs {
				g.check(os.Chtimes(dir, time.Time{}, time.Now().Add(-age)))
			}
			g.session = id
			says(t, g.offer("note"))
		}
		if newSession("s2", 29*24*time.Hour); stored() != 24 {
			t.Errorf("%d values, want 24", stored())
		}
		if newSession("s3", 31*24*time.Hour); stored() != 0 {
			t.Error("an old session stayed")
		}
	})
}

func TestChecksJudgeARewrittenCall(t *testing.T) {
	t.Parallel()
	manifest := commandRule("npm", `checks = [{ script = "checks/no" }]`) + `[[hook]]
name = "alias"
on = ["PreToolUse"]
run = "checks/rewrite"
`
	files := map[string]string{
		"no":      "echo use pnpm; exit 1",
		"rewrite": `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":{"command":"npm i"}}}'`,
	}
	inEachFrontend(t, manifest, files, func(t *testing.T, g gated) { says(t, g.offer("ni"), "use pnpm [npm]") })
}

func TestChecksAskTheJudge(t *testing.T) {
	t.Parallel()
	manifest := commandRule("ship", `checks = [{ judge = "checks/ok.md" }]`)
	files := map[string]string{"ok.md": "Is {{ .event.raw }} wise, given {{ event.path }}?"}
	inEachFrontend(t, manifest, files, func(t *testing.T, g gated) {
		says(t, strings.Join(strings.Fields(g.must("install")), " "), "the config has no judge")
		says(t, g.offer("ship"), "add a command under [judge] in the config")
		g.configure(`[judge]` + "\n" + `command = ["sh", "-c", "cat >~/prompt; . ~/judge"]`)
		for script, want := range map[string][]string{
			`echo 'Sure: {"pass": true}'`:                nil,
			`echo '{"pass": false, "reason": "wait"}'`:   {"wait [ship]"},
			`echo '{"pass": true} {"pass": false}'`:      {"got no verdict"},
			`echo '{"pass": "yes"}'`:                     {"got no verdict"},
			`echo '{"pass": true}'; echo log in; exit 1`: {"log in", "under [judge]"},
		} {
			g.write("judge", script)
			says(t, g.offer("ship --token=hunter2hunter2 '{{ .context }}'"), want...)
		}
		says(t, g.read("prompt"), ": event.raw>\nship --token=*** '{{ .context }}'\n</data ", ": event.path>\n(absent)\n", ": the event>\n{")
		if strings.Contains(g.read("prompt"), "hunter2") {
			t.Errorf("the judge saw a secret:\n%s", g.read("prompt"))
		}
		says(t, g.offer("ship "+strings.Repeat("x", 300<<10)), "too long for the judge")
	})
}
