package cursor

import (
	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

const watchedTools = "Shell|Write|StrReplace|Delete|MCP:.*"

var wiring = agent.Wiring{
	Project: ".cursor/hooks.json", User: "hooks.json",
	Signs: []string{".cursor", ".cursorrules"},
	Hooks: []agent.Hook{
		hook("sessionStart", ""),
		hook("beforeSubmitPrompt", ""),
		hook("preToolUse", watchedTools),
		hook("postToolUse", watchedTools),
		hook("postToolUseFailure", watchedTools),
		hook("subagentStop", ""),
		hook("stop", ""),
		hook("sessionEnd", ""),
	},
	Flat:  true,
	Blank: `{"version": 1}`,
	Gates: gates,
}

func hook(event, matcher string) agent.Hook {
	return agent.Hook{Event: event, Matcher: matcher, Handler: agent.Handler{
		Type: "command", Command: kit.QuietlyInEither("onrecord hook cursor"), Timeout: 30,
	}}
}

func gates(s agent.Site) []agent.Gate {
	gates := []agent.Gate{{
		Text: "onrecord's support is built from its documentation, and has not been run against it",
		Fix:  "trust the workspace, and after its first commit check 'onrecord checkpoint show'",
	}}
	for _, file := range s.Files() {
		if !kit.ReadJSON(file).Get("version").Exists() {
			gates = append(gates, kit.Shut(`add "version": 1 to it`, "%s has no version, which the agent requires", file))
		}
	}
	return gates
}
