//go:build realagents

package realagents

import (
	"fmt"
	"maps"
	"path/filepath"
	"testing"
)

// Only an agent from withServerAndBackground can play these.
const (
	serverStep stepKind = -1 - iota
	backgroundStep
)

// server has an MCP server run a script.
func server(script string) Step { return Step{kind: serverStep, text: script} }

// background starts a command and does not wait for it.
func background(command string) Step { return Step{kind: backgroundStep, text: command} }

// A manner is how an agent works outside the shell calls that it waits for.
type manner struct {
	// register adds the server "scripts", which is node with that script, and returns any arguments that it takes.
	register   func(w *world, home, script string) []string
	serverTool string
	background object // what a shell call's arguments gain; nil if the command has to leave by itself
}

func registerIn(file string, options object) func(*world, string, string) []string {
	return func(w *world, home, script string) []string {
		entry := object{"command": "node", "args": []string{script}}
		maps.Copy(entry, options)
		w.setJSON(filepath.Join(home, file), "mcpServers.scripts", entry)
		return nil
	}
}

var manners = map[*agent]manner{
	claude: {
		register: func(_ *world, _, script string) []string {
			entry := object{"command": "node", "args": []string{script}, "alwaysLoad": true}
			config := object{"mcpServers": object{"scripts": entry}}
			return []string{"--mcp-config=" + toJSON(config), "--allowedTools=mcp__scripts__run"}
		},
		serverTool: "mcp__scripts__run", background: object{"run_in_background": true},
	},
	codex: {register: func(_ *world, _, script string) []string {
		const entry = `mcp_servers.scripts={command="node", args=[%q], default_tools_approval_mode="approve", required=true}`
		return []string{"-c", fmt.Sprintf(entry, script)}
	}},
	copilot: {
		register:   registerIn("mcp-config.json", object{"type": "local", "tools": []string{"*"}}),
		serverTool: "scripts-run", background: object{"mode": "async"},
	},
	gemini: {
		register:   registerIn("settings.json", object{"trust": true}),
		serverTool: "mcp_scripts_run", background: object{"is_background": true},
	},
	pi:       {register: registerIn("mcp.json", object{"exposure": "direct"}), serverTool: "mcp__scripts__run"},
	opencode: {register: registerLikeOpenCode("opencode"), serverTool: "scripts_run"},
	kilo:     {register: registerLikeOpenCode("kilo"), serverTool: "scripts_run"},
	droid: {
		register:   registerIn("mcp.json", object{"type": "stdio"}),
		serverTool: "scripts___run", background: object{"fireAndForget": true},
	},
	qwen: {
		register:   registerIn("settings.json", object{"trust": true}),
		serverTool: "mcp__scripts__run", background: object{"is_background": true},
	},
}

func registerLikeOpenCode(name string) func(*world, string, string) []string {
	return func(w *world, _, script string) []string {
		entry := object{"type": "local", "command": []string{"node", script}}
		w.setJSON(filepath.Join(w.home, ".config", name, name+".json"), "mcp.scripts", entry)
		return nil
	}
}

// withServerAndBackground returns the agent, able to play those steps too.
func withServerAndBackground(t *testing.T, a *agent) *agent {
	m, known := manners[a]
	if !known {
		t.Skip("the harness cannot give this agent a server yet")
	}
	able := *a
	able.launch = func(w *world, home, modelURL string) (argv, env []string) {
		script, err := filepath.Abs("testdata/server.mjs")
		w.check(err)
		argv, env = a.launch(w, home, modelURL)
		return append(argv, m.register(w, home, script)...), env
	}
	able.tool = func(s Step) toolCall {
		switch s.kind {
		case serverStep:
			return m.serverCall(a, s.text)
		case backgroundStep:
			return m.backgroundCall(a, s.text)
		}
		return a.tool(s)
	}
	return &able
}

func (m manner) serverCall(a *agent, script string) toolCall {
	args := object{"script": script}
	if a == codex {
		const call = "text((await tools.mcp__scripts__run(%s)).content[0].text);"
		return toolCall{"exec", object{"script": fmt.Sprintf(call, toJSON(args))}}
	}
	return toolCall{m.serverTool, args}
}

func (m manner) backgroundCall(a *agent, command string) toolCall {
	if a == codex { // it yields, and the model never asks again
		args := toJSON(object{"cmd": command, "yield_time_ms": 250})
		return toolCall{"exec", object{"script": fmt.Sprintf("text((await tools.exec_command(%s)).output);", args)}}
	}
	if a == kilo { // its shell tool ends whatever a command leaves running
		return toolCall{"background_process", object{"action": "start", "command": command}}
	}
	if m.background == nil {
		return a.tool(shell("(" + command + ") >/dev/null 2>&1 &"))
	}
	call := a.tool(shell(command))
	maps.Copy(call.args, m.background)
	return call
}
