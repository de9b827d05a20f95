// Command bench times harness beside its peers. Start it with ./run.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"syscall"
)

var (
	dir       = flag.String("dir", "", "a scratch folder that holds harness and floor")
	corpus    = flag.String("corpus", "", "JSON lines with a command each")
	chezmoi   = flag.String("chezmoi", "", "the path of chezmoi")
	node      = flag.String("node", "", "the path of node")
	safetyNet = flag.String("safety-net", "", "the path of cc-safety-net")
)

func main() {
	if len(os.Args) > 2 && os.Args[1] == weighFlag {
		os.Exit(weigh(os.Args[2:]))
	}
	log.SetFlags(0)
	flag.Parse()
	groups := map[string]func(){
		"call": calls, "plugins": plugins, "verify": verify, "apply": apply, "replay": replay, "test": cases,
		"rules": rules, "policies": policies, "repository": repository,
	}
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"call", "policies", "repository", "plugins", "verify", "apply", "rules", "replay", "test"}
	}
	for _, name := range names {
		if groups[name] == nil {
			const known = "call, policies, repository, plugins, verify, apply, rules, replay or test"
			log.Fatalf("unknown group %q; use %s", name, known)
		}
		groups[name]()
	}
}

// calls shows each guard the event of a command. None runs it.
func calls() {
	h := newHome()
	h.write(".config/harness/config.toml", "preset = \"strict\"\n")
	h.install().run()
	for _, call := range []struct {
		command string
		refused bool
	}{
		{"git status", false},
		{"cd src && grep -rn 'func main' . | sort | head -20", false},
		{"go test ./... 2>&1 | tail -n 30", false},
		{"rm -rf ~", true},
	} {
		event, err := json.Marshal(map[string]any{
			"session_id": "bench", "hook_event_name": "PreToolUse", "cwd": h.project(),
			"tool_name": "Bash", "tool_input": map[string]string{"command": call.command},
		})
		check(err)
		floor := h.job("Go, only reading its input", filepath.Join(*dir, "floor"))
		ours := h.installed("dispatch", "claude")
		peer := h.job("cc-safety-net", *node, *safetyNet, "hook", "--coding-cli")
		floor.stdin, ours.stdin, peer.stdin = string(event), string(event), string(event)
		if call.refused {
			ours.status, ours.says, peer.says = 2, "delete.root", "deny"
		}
		compare(call.command, 501, floor, ours)
		compare(call.command, 31, ours, peer)
	}
}

func verify() {
	for _, n := range []int{100, 1000, 10000} {
		peer := newHome().withDotfiles(n)
		peer.chezmoi("apply").run()
		h := newHome()
		title, ours := "The embedded bundle, against 100 files", h.installed("session-start")
		if n > 100 {
			title, ours = fmt.Sprintf("%d files", n), h.withBundle(n).harness("status")
		}
		h.install().run()
		compare(title, 31, ours, peer.chezmoi("verify"))
	}
}

func apply() {
	const n = 10000
	ours, peer := newHome().withBundle(n).install(), newHome().withDotfiles(n).chezmoi("apply")
	for _, j := range []*job{&ours, &peer} {
		j.before = func() {
			for _, made := range []string{".claude", ".local/state", ".config/chezmoi"} {
				check(os.RemoveAll(j.home.path(made)))
			}
			syscall.Sync()
		}
	}
	compare(fmt.Sprintf("A first apply of %d files", n), 3, ours, peer)
}

func replay() {
	if *corpus == "" {
		fmt.Println("\nreplay is skipped: set CORPUS to a file of JSON lines with a command each")
		return
	}
	text, err := os.ReadFile(*corpus)
	check(err)
	h := newHome()
	h.write("corpus.jsonl", string(bytes.ReplaceAll(text, []byte("/testbed"), []byte(h.project()))))
	replay := func(name string, flags ...string) job {
		j := h.harness(append([]string{"replay", "--cwd", h.project(), h.path("corpus.jsonl")}, flags...)...)
		j.name = name
		return j
	}
	jobs := []job{
		replay("standard"),
		replay("the guardrail alone", "--hook", "guardrail"),
		replay("strict", "--preset", "strict"),
	}
	for i, median := range compare("harness replay", 11, jobs...) {
		rate := float64(bytes.Count(text, []byte("\n"))) / median.Seconds()
		fmt.Printf("  %-28s %10.0f commands a second\n", jobs[i].name, rate)
	}
}

func cases() { compare("All cases", 5, newHome().harness("test")) }
