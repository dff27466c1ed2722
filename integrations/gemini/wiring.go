package gemini

import (
	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

const (
	settingsFile = ".gemini/settings.json"
	watchedTools = "^(run_shell_command|write_file|replace|mcp_.*)$"
	hookName     = "onrecord"
)

var wiring = agent.Wiring{
	Project: settingsFile, User: "settings.json",
	SkillsHome: &agent.Home{Default: ".agents", Env: "GEMINI_CLI_HOME", Below: ".agents"},
	Signs:      []string{".gemini", "GEMINI.md"},
	Hooks: []agent.Hook{
		hook("SessionStart", ""),
		hook("BeforeAgent", ""),
		hook("BeforeTool", watchedTools),
		hook("AfterTool", watchedTools),
		hook("AfterAgent", ""),
		hook("SessionEnd", ""),
	},
	Gates: gates,
}

// hook's command has no dollar sign, which Gemini would expand when it loads the file.
func hook(event, matcher string) agent.Hook {
	return agent.Hook{Event: event, Matcher: matcher, Handler: agent.Handler{
		Name: hookName, Type: "command", Command: kit.QuietlyInEither("onrecord hook gemini"), Timeout: 30_000,
	}}
}
