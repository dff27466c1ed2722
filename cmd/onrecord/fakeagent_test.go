package main

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"onrecord/integrations"
	"onrecord/internal/disk"
)

type obj = map[string]any

const (
	evStart = iota
	evPrompt
	evBefore
	evAfter
	evStop
	evEnd
)

// fakeAgent behaves towards hooks, git and its transcript as a real agent does.
type fakeAgent struct {
	dialect
	fatalf                          func(string, ...any)
	name, id, dir, home, transcript string
	env                             []string

	child     string // the subagent at work
	callID    string
	lagging   bool
	held      bytes.Buffer
	replies   bytes.Buffer
	cpu, wall time.Duration // of all the processes it has run
}

func newID() string {
	b := make([]byte, 16)
	_, _ = rand.Read(b)
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func lookup(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// newFakeAgent starts a session in dir. FAKE_SESSION_ID in env chooses its id.
func newFakeAgent(fatalf func(string, ...any), name, dir string, env []string) *fakeAgent {
	a := &fakeAgent{dialect: dialects[name], fatalf: fatalf, name: name, dir: disk.Real(dir), env: env}
	a.id = cmp.Or(lookup(env, "FAKE_SESSION_ID"), newID())
	home := integrations.Named(name).Home
	a.home = filepath.Join(lookup(env, "HOME"), home.Default)
	if moved := lookup(env, home.Env); moved != "" {
		a.home = filepath.Join(moved, home.Below)
	}
	a.transcript = a.file(a)
	return a
}

func (a *fakeAgent) check(err error) {
	if err != nil {
		a.fatalf("%v", err)
	}
}

func (a *fakeAgent) exec(command, input string, env []string) (string, error) {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env, cmd.Stdin = a.dir, slices.Concat(a.env, env), strings.NewReader(input)
	started := time.Now()
	out, err := cmd.CombinedOutput()
	if a.wall += time.Since(started); cmd.ProcessState != nil {
		a.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	return string(out), err
}

// hooks returns the commands installed for an event, in the start folder and the home.
func (a *fakeAgent) hooks(event, tool string) (commands []string) {
	files := []string{filepath.Join(a.home, a.userFile)}
	for _, file := range a.projectFiles {
		files = append(files, filepath.Join(a.dir, file))
	}
	for _, file := range files {
		text, err := disk.Read(file)
		if err == nil && strings.HasSuffix(file, ".ts") {
			commands = append(commands, "onrecord hook "+a.name+" 2>/dev/null || true")
		}
		text, _ = hujson.Standardize(text)
		for _, group := range gjson.GetBytes(text, "hooks."+event).Array() {
			if matcher := group.Get("matcher").Str; tool != "" && matcher != "" && !regexp.MustCompile("^(?:"+matcher+")$").MatchString(tool) {
				continue
			}
			for _, hook := range append(group.Get("hooks").Array(), group) {
				if command := cmp.Or(hook.Get("bash").Str, hook.Get("command").Str); command != "" {
					commands = append(commands, command)
				}
			}
		}
	}
	return commands
}

// fire runs an event's hooks. Any that fails would stop some real agent, so it stops the test.
func (a *fakeAgent) fire(event int, fields obj) {
	payload := obj{"session_id": a.id, "transcript_path": a.transcript, "cwd": a.dir, "hook_event_name": a.events[event]}
	maps.Copy(payload, fields)
	tool, _ := payload["tool_name"].(string)
	if a.payload != nil {
		payload = a.payload(a, payload)
	}
	input, err := json.Marshal(payload)
	a.check(err)
	for _, command := range a.hooks(a.events[event], tool) {
		out, err := a.exec(command, string(input), a.hookEnv(a))
		a.replies.WriteString(out)
		if err != nil {
			a.fatalf("hook %q: %v\n%s", command, err, out)
		}
	}
}

func (a *fakeAgent) log(lines ...obj) {
	if _, err := os.Stat(a.transcript); err != nil && a.held.Len() == 0 {
		lines = append(a.header(a), lines...)
	}
	for _, line := range lines {
		line["timestamp"] = time.Now().UTC().Format(time.RFC3339Nano)
		encoder := json.NewEncoder(&a.held)
		encoder.SetEscapeHTML(false)
		a.check(encoder.Encode(line))
	}
	if !a.lagging {
		a.flush()
	}
}

func (a *fakeAgent) flush() {
	a.lagging = false
	a.check(os.MkdirAll(filepath.Dir(a.transcript), 0o700))
	file, err := os.OpenFile(a.transcript, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	a.check(err)
	_, err = a.held.WriteTo(file)
	a.check(cmp.Or(err, file.Close()))
}

func (a *fakeAgent) prompt(text string) {
	a.fire(evPrompt, obj{"prompt": text})
	a.log(a.promptLine(a, text))
}

// say writes a reply that costs 100 input and 20 output tokens.
func (a *fakeAgent) say(text string) { a.log(a.replyLines(a, text)...) }

func (a *fakeAgent) stop(text string) {
	a.say(cmp.Or(text, "Done."))
	a.fire(evStop, nil)
}

func (a *fakeAgent) call(tool string, input obj) obj {
	fields := obj{"tool_name": tool, "tool_input": input}
	if a.name != "gemini" {
		fields["tool_use_id"] = a.callID
	}
	if a.child != "" && a.name != "gemini" {
		fields["agent_id"] = a.child
	}
	return fields
}

func (a *fakeAgent) begin(command string) {
	a.callID = "call_" + newID()
	a.log(a.callLines(a, command)...)
	a.fire(evBefore, a.call(a.shellTool, obj{"command": command}))
}

func (a *fakeAgent) run(command string) (string, error) { return a.exec(command, "", a.shellEnv(a)) }

func (a *fakeAgent) finish(command, output string) {
	a.fire(evAfter, a.call(a.shellTool, obj{"command": command}))
	a.log(a.resultLine(a, command, output))
}

func (a *fakeAgent) shell(command string) (string, error) {
	a.begin(command)
	output, err := a.run(command)
	a.finish(command, output)
	return output, err
}

func (a *fakeAgent) subagent(command string) (string, error) {
	main := a.transcript
	a.child = newID()
	defer func() { a.child, a.transcript = "", main }()
	if a.spawn != nil {
		a.transcript = a.spawn(a)
	}
	a.log(a.promptLine(a, "Subagent task"))
	a.say("Subagent at work.")
	child := a.transcript
	if a.name != "codex" { // the others' payloads name the parent's file
		a.transcript = main
	}
	a.callID = "call_" + newID()
	a.fire(evBefore, a.call(a.shellTool, obj{"command": command}))
	output, err := a.run(command)
	a.fire(evAfter, a.call(a.shellTool, obj{"command": command}))
	a.transcript = child
	a.log(append(a.callLines(a, command), a.resultLine(a, command, output))...)
	return output, err
}

func (a *fakeAgent) write(name, text string) {
	path := disk.Resolve(a.dir, name)
	a.callID = "call_" + newID()
	input := obj{"file_path": path}
	if a.editTool == "apply_patch" {
		input = obj{"command": "*** Begin Patch\n*** Add File: " + name + "\n*** End Patch"}
	}
	a.fire(evBefore, a.call(a.editTool, input))
	a.check(os.MkdirAll(filepath.Dir(path), 0o755))
	a.check(os.WriteFile(path, []byte(text), 0o644))
	a.fire(evAfter, a.call(a.editTool, input))
}
