package integrations

import (
	"cmp"
	"path/filepath"
	"runtime"
)

const (
	geminiSettings = ".gemini/settings.json"
	geminiHookName = "onrecord"
)

var geminiWiring = Wiring{
	Project: geminiSettings, User: "settings.json",
	Signs: []string{".gemini", "GEMINI.md"},
	Hooks: []Hook{
		geminiHook("SessionStart", ""),
		geminiHook("BeforeAgent", ""),
		geminiHook("BeforeTool", "^("+anyOf(geminiTools.shell)+")$"),
		geminiHook("AfterTool", "^("+anyOf(geminiTools.shell, geminiTools.edit)+")$"),
		geminiHook("AfterAgent", ""),
		geminiHook("SessionEnd", ""),
	},
	Gates: geminiGates,
}

// geminiHook's command has no dollar sign, which Gemini would expand when it loads the file.
func geminiHook(event, matcher string) Hook {
	return Hook{event, matcher, Handler{Name: geminiHookName, Type: "command", Command: inEither("onrecord hook gemini"), Timeout: 30_000}}
}

func geminiGates(s Site) (gates []Gate) {
	system, user := cmp.Or(s.Env("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), geminiSystemSettings()), s.inHome("settings.json")
	levels := []string{system, s.inRoot(geminiSettings), user}
	if on, file := setting("hooksConfig.enabled", levels...); on.Exists() && !on.Bool() {
		gates = append(gates, shut("remove that key", "hooksConfig.enabled is false in %s", file))
	}
	for _, file := range levels {
		if readJSON(file).Get(`hooksConfig.disabled.#(=="` + geminiHookName + `")`).Exists() {
			gates = append(gates, shut("take it off the list", "hooksConfig.disabled lists onrecord in %s", file))
		}
	}
	asks, _ := setting("security.folderTrust.enabled", system, user)
	switch verdict := s.Env("GEMINI_CLI_TRUST_WORKSPACE"); {
	case verdict == "false":
		return append(gates, shut("unset it", "GEMINI_CLI_TRUST_WORKSPACE=false makes every folder untrusted, so no hook runs"))
	case s.Env("GEMINI_RESTRICTED_MODE") == "true":
		return append(gates, switchedOff(s.Env, "GEMINI_RESTRICTED_MODE")...)
	case verdict == "true", asks.Exists() && !asks.Bool():
		return gates
	}
	return append(gates, geminiTrust(s)...)
}

// geminiTrust applies the longest rule that covers the worktree.
func geminiTrust(s Site) []Gate {
	file := cmp.Or(s.Env("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), s.inHome("trustedFolders.json"))
	var longest, verdict string
	for path, rule := range readJSON(file).ForEach {
		folder := path.Str
		if rule.Str == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		if covers(folder, s.Root) && len(path.Str) > len(longest) {
			longest, verdict = path.Str, rule.Str
		}
	}
	switch verdict {
	case "":
		return []Gate{{Text: "this folder is not trusted yet, and hooks run only in trusted folders", Fix: "start gemini here and trust the folder"}}
	case "DO_NOT_TRUST":
		return []Gate{shut("start gemini here and change that with /permissions", "this folder is marked as not trusted in %s, so no hook runs", file)}
	}
	return nil
}

func geminiSystemSettings() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/GeminiCli/settings.json"
	case "windows":
		return `C:\ProgramData\gemini-cli\settings.json`
	}
	return "/etc/gemini-cli/settings.json"
}
