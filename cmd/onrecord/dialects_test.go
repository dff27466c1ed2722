package main

import (
	"cmp"
	"path/filepath"

	"onrecord/integrations"
	"onrecord/internal/disk"
)

// dialect is what sets one fake agent apart. The real-agent suite checks the same ground on the real ones.
type dialect struct {
	projectFiles        []string
	userFile            string
	events              [6]string
	shellTool, editTool string

	hookEnv, shellEnv func(*fakeAgent) []string
	payload           func(*fakeAgent, obj) obj
	file, spawn       func(*fakeAgent) string

	header     func(*fakeAgent) []obj
	promptLine func(a *fakeAgent, text string) obj
	replyLines func(a *fakeAgent, text string) []obj
	callLines  func(a *fakeAgent, command string) []obj
	resultLine func(a *fakeAgent, command, output string) obj
}

var dialects = map[string]dialect{
	"claude": claudeDialect, "codex": codexDialect, "copilot": copilotDialect, "gemini": geminiDialect, "pi": piDialect,
}

func noEnv(*fakeAgent) []string { return nil }

func textParts(text string) []obj { return []obj{{"type": "text", "text": text}} }

func claudeEnv(a *fakeAgent) []string {
	return []string{"CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1", "CLAUDE_CODE_SESSION_ID=" + a.id}
}

func claudeLine(a *fakeAgent, role string, message obj) obj {
	line := obj{"type": role, "message": message, "uuid": newID(), "cwd": a.dir, "sessionId": a.id}
	if a.child != "" {
		line["agentId"] = a.child
	}
	return line
}

var claudeDialect = dialect{
	projectFiles: []string{".claude/settings.json", ".claude/settings.local.json"},
	userFile:     "settings.json",
	events:       [6]string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"},
	shellTool:    "Bash",
	editTool:     "Write",
	hookEnv:      func(a *fakeAgent) []string { return append(claudeEnv(a), "CLAUDE_PROJECT_DIR="+a.dir) },
	shellEnv:     claudeEnv,
	file: func(a *fakeAgent) string {
		return filepath.Join(integrations.Claude.Layout.Folder(a.home, a.dir), a.id+".jsonl")
	},
	spawn: func(a *fakeAgent) string {
		return filepath.Join(filepath.Dir(a.transcript), a.id, "subagents", "agent-"+a.child+".jsonl")
	},
	header:     func(a *fakeAgent) []obj { return []obj{{"type": "api-request-route", "sessionId": a.id}} },
	promptLine: func(a *fakeAgent, text string) obj { return claudeLine(a, "user", obj{"content": text}) },
	replyLines: func(a *fakeAgent, text string) []obj {
		usage := obj{"input_tokens": 100, "output_tokens": 20}
		return []obj{claudeLine(a, "assistant", obj{"id": newID(), "model": "scripted", "content": textParts(text), "usage": usage})}
	},
	callLines: func(a *fakeAgent, command string) []obj {
		use := obj{"type": "tool_use", "id": a.callID, "name": "Bash", "input": obj{"command": command}}
		return []obj{claudeLine(a, "assistant", obj{"id": newID(), "model": "scripted", "content": []obj{use}})}
	},
	resultLine: func(a *fakeAgent, _, output string) obj {
		return claudeLine(a, "user", obj{"content": []obj{{"type": "tool_result", "tool_use_id": a.callID, "content": output}}})
	},
}

func codexItem(item obj) obj {
	return obj{"type": "event_msg", "payload": obj{"type": "item_completed", "item": item}}
}

func codexFile(a *fakeAgent) string {
	return filepath.Join(a.home, "sessions/2027/01/02/rollout-2027-01-02T17-00-59-"+cmp.Or(a.child, a.id)+".jsonl")
}

var codexDialect = dialect{
	projectFiles: []string{".codex/hooks.json"},
	userFile:     "hooks.json",
	events:       claudeDialect.events,
	shellTool:    "Bash",
	editTool:     "apply_patch",
	hookEnv:      noEnv,
	shellEnv: func(a *fakeAgent) []string {
		return []string{"CODEX_CI=1", "CODEX_SESSION_ID=" + a.id, "CODEX_THREAD_ID=" + cmp.Or(a.child, a.id)}
	},
	file: codexFile,
	spawn: func(a *fakeAgent) string {
		a.log(codexItem(obj{"type": "SubAgentActivity", "id": newID(), "kind": "started", "agent_thread_id": a.child}))
		return codexFile(a)
	},
	header: func(a *fakeAgent) []obj {
		meta := obj{"session_id": a.id, "id": cmp.Or(a.child, a.id), "cwd": a.dir}
		if a.child != "" {
			meta["parent_thread_id"] = a.id
		}
		return []obj{{"type": "session_meta", "payload": meta}}
	},
	promptLine: func(_ *fakeAgent, text string) obj {
		return codexItem(obj{"type": "UserMessage", "id": newID(), "content": textParts(text)})
	},
	replyLines: func(_ *fakeAgent, text string) []obj {
		usage := obj{"response_id": newID(), "model": "scripted", "usage": obj{"input_tokens": 100, "output_tokens": 20}}
		return []obj{codexItem(obj{"type": "AgentMessage", "id": newID(), "content": textParts(text)}), {"type": "token_usage_record", "payload": usage}}
	},
	callLines: func(_ *fakeAgent, command string) []obj {
		return []obj{{"type": "response_item", "payload": obj{"type": "custom_tool_call", "input": command}}}
	},
	resultLine: func(a *fakeAgent, command, output string) obj {
		return codexItem(obj{"type": "CommandExecution", "id": a.callID, "command": []string{"bash", "-lc", command}, "aggregated_output": output})
	},
}

func copilotLine(a *fakeAgent, kind string, data obj) obj {
	return obj{"type": kind, "data": data, "id": newID(), "agentId": a.child}
}

var copilotDialect = dialect{
	projectFiles: []string{".github/hooks/onrecord.json", ".github/copilot/settings.local.json"},
	userFile:     "hooks/onrecord.json",
	events:       [6]string{"sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "agentStop", "sessionEnd"},
	shellTool:    "bash",
	editTool:     "create",
	hookEnv:      func(a *fakeAgent) []string { return []string{"COPILOT_CLI=1", "COPILOT_PROJECT_DIR=" + a.dir} },
	shellEnv: func(a *fakeAgent) []string {
		id := a.id
		if a.child != "" {
			id = newID()
		}
		return []string{"COPILOT_CLI=1", "COPILOT_AGENT_SESSION_ID=" + id,
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.bareRepository", "GIT_CONFIG_VALUE_0=explicit"}
	},
	payload: func(a *fakeAgent, p obj) obj {
		camel := obj{"sessionId": a.id, "cwd": a.dir, "toolName": p["tool_name"], "toolArgs": p["tool_input"]}
		if a.child != "" {
			camel["sessionId"], camel["agentId"], camel["parentAgentId"] = a.child, a.child, a.id
		}
		return camel
	},
	file: func(a *fakeAgent) string { return filepath.Join(a.home, "session-state", a.id, "events.jsonl") },
	header: func(a *fakeAgent) []obj {
		return []obj{copilotLine(a, "session.start", obj{"sessionId": a.id, "context": obj{"cwd": a.dir}})}
	},
	promptLine: func(a *fakeAgent, text string) obj { return copilotLine(a, "user.message", obj{"content": text}) },
	replyLines: func(a *fakeAgent, text string) []obj {
		usage := obj{"model": "scripted", "inputTokens": 100, "outputTokens": 20}
		return []obj{copilotLine(a, "session.usage_record", obj{"usage": usage}), copilotLine(a, "assistant.message", obj{"content": text})}
	},
	callLines: func(a *fakeAgent, command string) []obj {
		return []obj{copilotLine(a, "tool.execution_start", obj{"toolCallId": a.callID, "toolName": "bash", "arguments": obj{"command": command}})}
	},
	resultLine: func(a *fakeAgent, _, output string) obj {
		return copilotLine(a, "tool.execution_complete", obj{"toolCallId": a.callID, "result": obj{"content": output}})
	},
}

func geminiCall(a *fakeAgent, command string, result any) obj {
	call := obj{"id": a.callID, "name": "run_shell_command", "args": obj{"command": command}, "result": result}
	return obj{"id": a.callID, "type": "gemini", "content": "", "toolCalls": []obj{call}}
}

var geminiDialect = dialect{
	projectFiles: []string{".gemini/settings.json"},
	userFile:     "settings.json",
	events:       [6]string{"SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd"},
	shellTool:    "run_shell_command",
	editTool:     "write_file",
	hookEnv: func(a *fakeAgent) []string {
		return []string{"GEMINI_SESSION_ID=" + a.id, "CLAUDE_PROJECT_DIR=" + a.dir}
	},
	shellEnv: func(*fakeAgent) []string {
		return []string{"GEMINI_CLI=1", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=core.hooksPath", "GIT_CONFIG_VALUE_0="}
	},
	file: func(a *fakeAgent) string {
		folder := filepath.Join(a.home, "tmp", "slug-"+disk.Key(a.dir))
		a.check(disk.Write(filepath.Join(folder, ".project_root"), []byte(a.dir)))
		return filepath.Join(folder, "chats", "session-2027-01-02T17-07-"+a.id[:8]+".jsonl")
	},
	spawn: func(a *fakeAgent) string { return filepath.Join(filepath.Dir(a.transcript), a.id, a.child+".jsonl") },
	header: func(a *fakeAgent) []obj {
		if a.child != "" {
			return []obj{{"sessionId": a.child, "kind": "subagent"}}
		}
		return []obj{{"sessionId": a.id, "kind": "main"}}
	},
	promptLine: func(_ *fakeAgent, text string) obj {
		return obj{"id": newID(), "type": "user", "content": textParts(text)}
	},
	replyLines: func(_ *fakeAgent, text string) []obj {
		return []obj{{"id": newID(), "type": "gemini", "content": text, "model": "scripted", "tokens": obj{"input": 100, "output": 20}}}
	},
	callLines: func(a *fakeAgent, command string) []obj { return []obj{geminiCall(a, command, nil)} },
	resultLine: func(a *fakeAgent, command, output string) obj {
		return geminiCall(a, command, []obj{{"functionResponse": obj{"response": obj{"output": output}}}})
	},
}

func piLine(message obj) obj { return obj{"type": "message", "id": newID()[:8], "message": message} }

var piDialect = dialect{
	projectFiles: []string{".pi/extensions/onrecord.ts"},
	userFile:     "extensions/onrecord.ts",
	events:       [6]string{"session_start", "before_agent_start", "tool_call", "tool_result", "agent_settled", "session_shutdown"},
	shellTool:    "bash",
	editTool:     "write",
	hookEnv:      func(*fakeAgent) []string { return []string{"PI_CODING_AGENT=true"} },
	shellEnv:     func(a *fakeAgent) []string { return []string{"PI_CODING_AGENT=true", "PI_SESSION_ID=" + a.id} },
	file: func(a *fakeAgent) string {
		store := cmp.Or(lookup(a.env, "PI_CODING_AGENT_SESSION_DIR"), integrations.Pi.Layout.Folder(a.home, a.dir))
		return filepath.Join(store, "2027-01-02T17-01-19-877Z_"+a.id+".jsonl")
	},
	header:     func(a *fakeAgent) []obj { return []obj{{"type": "session", "version": 3, "id": a.id, "cwd": a.dir}} },
	promptLine: func(_ *fakeAgent, text string) obj { return piLine(obj{"role": "user", "content": textParts(text)}) },
	replyLines: func(_ *fakeAgent, text string) []obj {
		return []obj{piLine(obj{"role": "assistant", "content": textParts(text), "model": "scripted", "usage": obj{"input": 100, "output": 20}})}
	},
	callLines: func(a *fakeAgent, command string) []obj {
		call := obj{"type": "toolCall", "id": a.callID, "name": "bash", "arguments": obj{"command": command}}
		return []obj{piLine(obj{"role": "assistant", "content": []obj{call}})}
	},
	resultLine: func(a *fakeAgent, _, output string) obj {
		return piLine(obj{"role": "toolResult", "toolCallId": a.callID, "content": textParts(output)})
	},
}
