package integrations

import (
	"slices"

	"github.com/tidwall/gjson"

	"onrecord/internal/disk"
)

var copilotWiring = Wiring{
	Project: ".github/hooks/onrecord.json", User: "hooks/onrecord.json",
	Signs: []string{".github/hooks", ".github/copilot", ".github/copilot-instructions.md"},
	Hooks: []Hook{
		copilotHook("sessionStart", ""),
		copilotHook("userPromptSubmitted", ""),
		copilotHook("preToolUse", "bash|powershell"),
		copilotHook("postToolUse", "bash|powershell|create|edit|apply_patch"),
		copilotHook("subagentStop", ""),
		copilotHook("agentStop", ""),
		copilotHook("sessionEnd", ""),
	},
	Flat:  true,
	Blank: `{"version": 1}`,
	Gates: copilotGates,
}

func copilotHook(event, matcher string) Hook {
	call := "onrecord hook copilot " + event // its payloads do not name the event
	return Hook{event, matcher, Handler{Type: "command", Bash: inShell(call), PowerShell: inPowerShell(call), TimeoutSec: 30}}
}

func copilotGates(s Site) []Gate {
	gates := strictJSON(s.files())
	for _, file := range s.files() {
		if version := readJSON(file).Get("version"); version.Exists() && version.Raw != "1" {
			gates = append(gates, shut("set it to 1", "%s has version %s, so the agent drops it", file, version.Raw))
		}
	}
	trusted := s.Env("COPILOT_ALLOW_ALL") == "true" || s.Env("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS") == "true" ||
		slices.ContainsFunc(readJSON(s.inHome("config.json")).Get("trustedFolders").Array(), func(folder gjson.Result) bool {
			return covers(folder.Str, s.Root) || disk.Same(folder.Str, s.Main)
		})
	if !trusted && s.needsProject() {
		gates = append(gates, Gate{
			Text: "this folder is not saved as trusted, so 'copilot -p' skips project hooks",
			Fix:  "start copilot here and have it remember the folder",
		})
	}
	repository := []string{".github/copilot/settings.local.json", ".github/copilot/settings.json", claudeLocal, claudeProject}
	switches := s.files()
	for _, name := range repository {
		switches = append(switches, s.inRoot(name))
	}
	for _, file := range switches {
		if readJSON(file).Get("disableAllHooks").Bool() {
			gates = append(gates, shut("remove that key", "disableAllHooks is set in %s", file))
		}
	}
	if disabled, file := setting("disabledHooks", s.inHome("settings.json")); len(disabled.Array()) > 0 {
		gates = append(gates, Gate{Text: "disabledHooks in " + file + " switches some hooks off", Fix: "check that onrecord's are not among them"})
	}
	return gates
}
