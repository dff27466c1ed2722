package integrations

import (
	"path/filepath"
	"runtime"
	"slices"

	"github.com/tidwall/gjson"
)

const (
	claudeProject = ".claude/settings.json"
	claudeLocal   = ".claude/settings.local.json"
)

var claudeWiring = Wiring{
	Project: claudeProject, Local: claudeLocal, User: "settings.json",
	LocalFromMain: true,
	Signs:         []string{".claude", "CLAUDE.md"},
	Hooks: []Hook{
		claudeHook("SessionStart", ""),
		claudeHook("UserPromptSubmit", ""),
		claudeHook("PreToolUse", anyOf(claudeTools.shell)),
		claudeHook("PostToolUse", anyOf(claudeTools.shell, claudeTools.edit)),
		claudeHook("PostToolUseFailure", anyOf(claudeTools.shell)),
		claudeHook("SubagentStop", ""),
		claudeHook("Stop", ""),
		claudeHook("SessionEnd", ""),
	},
	Gates: claudeGates,
}

// claudeHook has to suit PowerShell too: Claude Code falls back on it, and Copilot CLI runs these entries in it.
func claudeHook(event, matcher string) Hook {
	return Hook{event, matcher, Handler{Type: "command", Command: inEither("onrecord hook claude"), Timeout: 30}}
}

func claudeGates(s Site) []Gate {
	gates := append(strictJSON(s.files()), switchedOff(s.Env, "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")...)
	for _, file := range s.files() {
		if key := claudeInvalid(readJSON(file)); key != "" {
			gates = append(gates, shut("correct that value", "%s has an invalid %s, so the agent drops the file's hooks", file, key))
		}
	}
	managed := claudeManaged()
	levels := append(slices.Clone(managed), s.inRoot(claudeLocal), filepath.Join(s.Main, claudeLocal), s.inRoot(claudeProject), s.inHome("settings.json"))
	if off, file := setting("disableAllHooks", levels...); off.Bool() {
		gates = append(gates, shut("remove that key", "disableAllHooks is set in %s", file))
	}
	if only, file := setting("allowManagedHooksOnly", managed...); only.Bool() {
		gates = append(gates, shut("ask your administrator to add onrecord's hooks there", "allowManagedHooksOnly is set in %s", file))
	}
	state := s.inHome(".claude.json")
	if s.Env("CLAUDE_CONFIG_DIR") == "" {
		state = filepath.Join(userHome(), ".claude.json")
	}
	projects := readJSON(state).Get("projects")
	trusted := func(dir string) bool { return member(projects, dir).Get("hasTrustDialogAccepted").Bool() }
	if !trusted(s.Root) && !trusted(s.Main) {
		gates = append(gates, Gate{
			Text: "this folder is not trusted yet, so an interactive session will ask before it runs hooks",
			Fix:  "answer yes when it asks",
		})
	}
	return gates
}

// claudeInvalid names a key for which Claude Code rejects a whole file. It knows only common slips.
func claudeInvalid(file gjson.Result) string {
	for key, valid := range map[string]func(gjson.Result) bool{
		"model":       func(v gjson.Result) bool { return v.Type == gjson.String },
		"permissions": gjson.Result.IsObject,
	} {
		if value := file.Get(key); value.Exists() && !valid(value) {
			return key
		}
	}
	for _, handler := range file.Get("hooks.PreToolUse.#.hooks|@flatten").Array() {
		if handler.Get("type").Str == "command" && !handler.Get("command").Exists() {
			return "PreToolUse entry, without a command"
		}
	}
	return ""
}

// claudeManaged lists an administrator's settings files, the strongest first.
func claudeManaged() []string {
	dir := "/etc/claude-code"
	switch runtime.GOOS {
	case "darwin":
		dir = "/Library/Application Support/ClaudeCode"
	case "windows":
		dir = `C:\Program Files\ClaudeCode`
	}
	files := glob(dir, "managed-settings.d/*.json")
	slices.Reverse(files)
	return append(files, filepath.Join(dir, "managed-settings.json"))
}
