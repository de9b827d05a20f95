//go:build frontends && linux

package rig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
)

type omp struct{}

func (omp) setUp(m *Machine) {
	m.Root = m.Path("~/.omp/agent")
	m.program = []string{module(m.t, "@oven/bun-linux-*/bin/bun"), module(m.t, "@oh-my-pi/pi-coding-agent/dist/cli.js")}
	m.Write("~/.omp/agent/models.yml", mockProvider(m))
}

// mockProvider declares the scripted model to oh-my-pi or pi.
func mockProvider(m *Machine) string {
	return toJSON(object{"providers": object{"mock": object{
		"baseUrl": m.model.url + "/v1", "apiKey": "dummy", "api": "openai-completions",
		"models": []object{{"id": "m1", "contextWindow": contextWindow}},
	}}})
}

func (omp) shell(command string) Call { return Call{"bash", object{"command": command}} }

func (omp) write(path, content string) Call {
	return Call{"write", object{"path": path, "content": content}}
}

func (omp) skill(name string) Call { return Call{"read", object{"path": "skill://" + name}} }

func (omp) subagent(agent string) Call {
	task := object{"name": "Helper", "agent": cmp.Or(agent, "task"), "task": SubagentTask}
	return Call{"task", object{"context": "None.", "tasks": []object{task}}}
}

func (omp) unattended(*Machine) []string { return []string{"-p", "--model", "mock/m1", prompt} }

func (omp) attend(m *Machine) user {
	m.t.Helper()
	cmd := m.command(m.programWith("--mode", "rpc", "--model", "mock/m1"))
	stdin, err := cmd.StdinPipe()
	m.must(err)
	r := &rpc{stdin: stdin}
	cmd.Stdout, cmd.Stderr = r, r
	r.proc = m.spawn(cmd)
	m.must(r.send(object{"type": "prompt", "message": prompt}))
	return r
}

// rpc is a client of the RPC mode of oh-my-pi and pi, where dialogs and notices are JSON lines.
type rpc struct {
	stdin io.Writer
	proc  *process

	mu      sync.Mutex
	partial []byte
	seen    []string
	dialogs []rpcEvent // open, oldest first
}

type rpcEvent struct {
	Type, ID, Method, Title string
	Options                 []string
	Message                 any // a notice's text, or a message of the conversation
}

func (e rpcEvent) String() string {
	return strings.Join(append([]string{e.Title, text(e.Message)}, e.Options...), "\n")
}

// Write takes the program's output.
func (r *rpc) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.partial = append(r.partial, data...)
	for {
		line, rest, whole := bytes.Cut(r.partial, []byte("\n"))
		if !whole {
			return len(data), nil
		}
		r.receive(line)
		r.partial = rest
	}
}

// receive keeps what a client would show. Tool results are left out: they are the model's.
func (r *rpc) receive(line []byte) {
	var e rpcEvent
	if json.Unmarshal(line, &e) != nil {
		r.seen = append(r.seen, string(line))
		return
	}
	message, _ := e.Message.(object)
	switch {
	case e.Type == "extension_ui_request":
		r.seen = append(r.seen, e.String())
		if slices.Contains([]string{"select", "input", "confirm"}, e.Method) {
			r.dialogs = append(r.dialogs, e)
		}
	case e.Type == "message_end" && (message["role"] == "assistant" || message["display"] == true):
		r.seen = append(r.seen, text(message["content"]))
	}
}

func (r *rpc) send(message object) error {
	_, err := fmt.Fprintln(r.stdin, toJSON(message))
	return err
}

func (r *rpc) enter(line string, done func() bool) error {
	message := object{"type": "prompt", "message": line}
	if line == "/new" { // a command of the terminal interface alone
		message = object{"type": "new_session"}
	}
	if err := r.send(message); err != nil {
		return err
	}
	return r.proc.until(done)
}

func (r *rpc) process() *process { return r.proc }

func (r *rpc) shown() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.seen, "\n")
}

func (r *rpc) dialog() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.dialogs) == 0 {
		return ""
	}
	return r.dialogs[0].String()
}

func (r *rpc) approve() error { return r.decide(true, "Approve", "Allow") }
func (r *rpc) deny() error    { return r.decide(false, "Deny") }

// decide answers a confirmation with yes, or picks the first option that starts with one of words.
func (r *rpc) decide(yes bool, words ...string) error {
	d := r.take()
	if d.Method == "confirm" {
		return r.respond(d, "confirmed", yes)
	}
	for _, option := range d.Options {
		if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(option, word) }) {
			return r.respond(d, "value", option)
		}
	}
	return fmt.Errorf("none of the options %q starts with one of %q", d.Options, words)
}

func (r *rpc) answer(text string) error {
	d := r.take()
	if d.Method == "input" {
		return r.respond(d, "value", text)
	}
	matches := slices.DeleteFunc(slices.Clone(d.Options), func(option string) bool {
		return !strings.Contains(option, text)
	})
	if len(matches) != 1 {
		return fmt.Errorf("%d of the options %q match", len(matches), d.Options)
	}
	return r.respond(d, "value", matches[0])
}

func (r *rpc) take() rpcEvent {
	r.mu.Lock()
	defer r.mu.Unlock()
	d := r.dialogs[0]
	r.dialogs = r.dialogs[1:]
	return d
}

func (r *rpc) respond(d rpcEvent, key string, value any) error {
	return r.send(object{"type": "extension_ui_response", "id": d.ID, key: value})
}
