package qwen

import (
	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

const (
	settingsFile = ".qwen/settings.json"
	hookName     = "onrecord"
	watchedTools = "^(run_shell_command|monitor|write_file|edit|notebook_edit|mcp__.*)$"
)

var wiring = agent.Wiring{
	Project: settingsFile, User: "settings.json",
	Signs: []string{".qwen", "QWEN.md"},
	Hooks: []agent.Hook{
		hook("SessionStart", ""),
		hook("UserPromptSubmit", ""),
		hook("PreToolUse", watchedTools),
		hook("PostToolUse", watchedTools),
		hook("PostToolUseFailure", watchedTools),
		hook("SubagentStop", ""),
		hook("Stop", ""),
		hook("SessionEnd", ""),
	},
	Gates: gates,
}

func hook(event, matcher string) agent.Hook {
	return agent.Hook{Event: event, Matcher: matcher, Handler: agent.Handler{
		Name: hookName, Type: "command", Command: kit.QuietlyInEither("onrecord hook qwen"), Timeout: 30,
	}}
}
