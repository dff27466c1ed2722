package codex

import (
	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

const hookCall = "onrecord hook codex"

// write_stdin fires no hooks of its own. The command that it feeds gets its after-hook when it is seen to end.
const watchedTools = "^(Bash|apply_patch|mcp__.*)$"

var wiring = agent.Wiring{
	Project: ".codex/hooks.json", User: "hooks.json",
	ProjectFromMain: true,
	Signs:           []string{".codex"},
	Hooks: []agent.Hook{
		hook("SessionStart", "", 30),
		hook("UserPromptSubmit", "", 30),
		hook("PreToolUse", watchedTools, 30),
		hook("PostToolUse", watchedTools, 30),
		hook("SubagentStop", "", 30),
		hook("Stop", "", 30),
		hook("SessionEnd", "", 3), // the most that Codex allows
	},
	Gates:    gates,
	OnChange: "a hook that is new, changed or moved runs only once approved: start codex and review it with /hooks",
}

func hook(event, matcher string, timeout int) agent.Hook {
	return agent.Hook{Event: event, Matcher: matcher, Handler: agent.Handler{
		Type: "command", Command: kit.InShell(hookCall), CommandWindows: kit.InPowerShell(hookCall), Timeout: timeout,
	}}
}
