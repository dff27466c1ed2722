package claude

import (
	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

// The settings files of a project, which some other agents read too.
const (
	ProjectSettings = ".claude/settings.json"
	LocalSettings   = ".claude/settings.local.json"
)

const watchedTools = "^(Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|mcp__.*)$"

var home = agent.Home{Default: ".claude", Env: "CLAUDE_CONFIG_DIR"}

var wiring = agent.Wiring{
	Project: ProjectSettings, Local: LocalSettings, User: "settings.json",
	Skills: ".claude", SkillsHome: &home,
	LocalFromMain: true,
	Signs:         []string{".claude", "CLAUDE.md"},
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

// hook has to suit PowerShell too: Claude Code falls back on it, and Copilot CLI runs these entries in it.
func hook(event, matcher string) agent.Hook {
	return agent.Hook{Event: event, Matcher: matcher, Handler: agent.Handler{
		Type: "command", Command: kit.InEither("onrecord hook claude"), Timeout: 30,
	}}
}
