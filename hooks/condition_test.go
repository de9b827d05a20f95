package hooks

import (
	"testing"

	"github.com/hookharness/harness/hooks/shell"
)

func meets(rule string, e Event) bool {
	d := Dispatcher{Host: &Host{Home: "/home", Getenv: func(string) string { return "" }}}
	e.Cwd = "/home/project"
	return len(d.newCall(&e).matching([]Hook{{On: []string{e.Name}, If: rule}})) == 1
}

func TestConditionOnCommands(t *testing.T) {
	for _, c := range []struct {
		rule          string
		takes, leaves []string
	}{
		{
			"Bash(git log:*)",
			[]string{
				"git log", "git  'log' -1", "cd x && git log | cat", "X=1 git log > f", "timeout 5 git log",
				"echo $(git log)", "ls | xargs git log", "X=git; $X log", "git $WHAT", "$PROGRAM", "git log; echo 'open",
			},
			[]string{
				"git logx", "git -C . log", "/usr/bin/git log", "sh -c 'git log'", "echo git log", "git add $X", "X=1",
			},
		},
		{"Bash(git log *)", []string{"git log", "git log -1"}, []string{"git logx"}},
		{"Bash(git log*)", []string{"git log", "git logx"}, []string{"git lo"}},
		{"Bash(git log)", []string{"git log", "git log > f"}, []string{"git log -1"}},
		{"Bash(git * -1)", []string{"git log -1"}, []string{"git log"}},
		{"Bash(timeout *)", []string{"timeout 5 ls"}, []string{"ls"}},
		{"Bash(ls ~/*)", []string{"ls ~/a"}, []string{"ls /a", "ls logs/$X"}},
		{`Bash(ls \*)`, []string{"ls *"}, []string{"ls a"}},
		{"Bash()", []string{"ls"}, nil},
		{"Bash|Write", nil, []string{"ls"}},
	} {
		for want, commands := range map[bool][]string{true: c.takes, false: c.leaves} {
			for _, command := range commands {
				if meets(c.rule, Event{Name: PreToolUse, Tool: "Bash", Command: command}) != want {
					t.Errorf("%s on %q: want %v", c.rule, command, want)
				}
			}
		}
	}
}

func TestConditionOnFiles(t *testing.T) {
	const top, near, deep = "/home/project/a.ts", "/home/project/src/b.ts", "/home/project/src/deep/c.ts"
	const library, outside = "/home/project/lib/src/d.js", "/home/out/e.ts"
	for rule, takes := range map[string]map[string]bool{
		"Write(*.ts)":         {top: true, near: true, deep: true, outside: true},
		"Write(//**/*.ts)":    {top: true, near: true, deep: true, outside: true},
		"Write(src)":          {near: true, deep: true, library: true},
		"Write(src/)":         {near: true, deep: true, library: true},
		"Write(src/**)":       {near: true, deep: true},
		"Write(/src/**)":      {near: true, deep: true},
		"Write(./src/*.ts)":   {near: true},
		"Write(~/out/*)":      {outside: true},
		"Write(deep/**)":      nil,
		"Write(**/*.{ts,js})": nil,
		"Edit(*.ts)":          nil,
	} {
		for _, path := range []string{top, near, deep, library, outside} {
			e := Event{Name: PostToolUse, Tool: "Write", Files: []FileOp{{Path: "/other"}, {Path: path}}}
			if meets(rule, e) != takes[path] {
				t.Errorf("%s on %s: want %v", rule, path, takes[path])
			}
		}
	}
}

func TestConditionOnOtherTools(t *testing.T) {
	input := Object{}
	input.Set("url", "https://Docs.example.com:8/x")
	input.Set("subagent_type", "Explore")
	input.Set("file_path", "a.md")
	for _, c := range []struct {
		rule, tool string
		want       bool
	}{
		{"Read", "Read", true},
		{"Rea*", "Read", false},
		{"Read(./*.md)", "Read", true},
		{"mcp__db", "mcp__db__query", true},
		{"mcp__db", "mcp__dbx__query", false},
		{"mcp__db__*", "mcp__db__query", true},
		{"mcp__db__query", "mcp__db__query__all", false},
		{"WebFetch(domain:*.example.com)", "WebFetch", true},
		{"WebFetch(domain:example.com)", "WebFetch", false},
		{"Task(Explore)", "Agent", true},
		{"Agent(Plan)", "Agent", false},
	} {
		if meets(c.rule, Event{Name: PreToolUse, Tool: c.tool, Input: input}) != c.want {
			t.Errorf("%s on %s: want %v", c.rule, c.tool, c.want)
		}
	}
	if meets("Bash", Event{Name: Stop}) {
		t.Error("a rule matched an event without a tool")
	}
}

func TestACommandIsParsedOnlyForAPatternOfItsTool(t *testing.T) {
	e := &Event{Name: PreToolUse, Tool: "Bash", Command: "ls"}
	call := Call{Event: e, script: func() *shell.Script {
		t.Error("the command was parsed")
		return &shell.Script{}
	}}
	on := []string{PreToolUse}
	rows := []Hook{{On: on, If: "Bash"}, {On: on, If: "Edit(*.go)"}, {On: on, Matcher: "Edit", If: "Bash(ls)"}}
	if got := call.matching(rows); len(got) != 1 {
		t.Errorf("%d hooks match, want the first alone", len(got))
	}
}
