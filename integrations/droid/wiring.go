package droid

import (
	"path"
	"path/filepath"

	"onrecord/integrations/kit"
	"onrecord/internal/agent"
	"onrecord/internal/disk"
)

const (
	hooksFile    = "hooks.json"
	settingsFile = "settings.json"
	watchedTools = "^(Execute|Create|Edit|MultiEdit|ApplyPatch|.+___.+)$"
)

var wiring = agent.Wiring{
	Project: ".factory/" + hooksFile, User: hooksFile,
	SkillsHome: &agent.Home{Default: ".agents", Env: "FACTORY_HOME_OVERRIDE", Below: ".agents"},
	Signs:      []string{".factory"},
	Hooks: []agent.Hook{
		hook("SessionStart", ""),
		hook("UserPromptSubmit", ""),
		hook("PreToolUse", watchedTools),
		hook("PostToolUse", watchedTools),
		hook("Stop", ""),
		hook("SessionEnd", ""),
	},
	TopLevel: hooksFile,
	Instead:  fileInUse,
	Gates:    gates,
}

func hook(event, matcher string) agent.Hook {
	return agent.Hook{Event: event, Matcher: matcher, Handler: agent.Handler{
		Type: "command", Command: kit.QuietlyInEither("onrecord hook droid"), Timeout: 30,
	}}
}

// fileInUse keeps to an older place for hooks, since a new hooks.json would take the place of what is there.
func fileInUse(dir, name string) string {
	older, settings := path.Join(path.Dir(name), "hooks", hooksFile), path.Join(path.Dir(name), settingsFile)
	for _, file := range []string{name, older} {
		if !disk.ModTime(filepath.Join(dir, file)).IsZero() {
			return file
		}
	}
	for _, entries := range kit.ReadJSON(filepath.Join(dir, settings)).Get("hooks").ForEach {
		if entries.Get("#").Int() > 0 {
			return settings
		}
	}
	return name
}

func gates(s agent.Site) []agent.Gate {
	for _, dir := range []string{s.InRoot(".factory"), s.Home} {
		off, file := kit.Setting("hooksDisabled", filepath.Join(dir, hooksFile), filepath.Join(dir, "hooks", hooksFile))
		if !off.Exists() {
			off, file = kit.Setting("hooks.hooksDisabled", filepath.Join(dir, settingsFile))
		}
		if off.Bool() {
			return []agent.Gate{kit.Shut("remove that key", "hooksDisabled is set in %s", file)}
		}
		if off.Exists() {
			break
		}
	}
	return nil
}
