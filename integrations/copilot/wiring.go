package copilot

import (
	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

// The event follows the call, since its payloads do not name it.
const hookCall = "onrecord hook copilot "

// An MCP tool is named SERVER-TOOL, and no built-in one has a hyphen.
const watchedTools = "bash|powershell|create|edit|apply_patch|.+-.+"

var wiring = agent.Wiring{
	Project: ".github/hooks/onrecord.json", User: "hooks/onrecord.json",
	SkillsHome: &agent.Home{Default: ".agents", Env: "COPILOT_HOME"}, // with that set it leaves ~/.agents unread
	Signs:      []string{".github/hooks", ".github/copilot", ".github/copilot-instructions.md"},
	Hooks: []agent.Hook{
		hook("sessionStart", ""),
		hook("userPromptSubmitted", ""),
		hook("preToolUse", watchedTools),
		hook("postToolUse", watchedTools),
		hook("postToolUseFailure", watchedTools),
		hook("subagentStop", ""),
		hook("agentStop", ""),
		hook("sessionEnd", ""),
	},
	Flat:  true,
	Blank: `{"version": 1}`,
	Gates: gates,
}

func hook(event, matcher string) agent.Hook {
	return agent.Hook{Event: event, Matcher: matcher, Handler: agent.Handler{
		Type: "command", Bash: kit.InShell(hookCall + event), PowerShell: kit.InPowerShell(hookCall + event), TimeoutSec: 30,
	}}
}
