package droid

import (
	"bufio"
	"cmp"
	"os"

	"github.com/tidwall/gjson"

	"onrecord/integrations/claude"
	"onrecord/internal/agent"
)

var protocol = agent.Protocol{
	EventNames: &agent.EventNames{
		agent.Began:      {"SessionStart"},
		agent.Prompted:   {"UserPromptSubmit"},
		agent.BeforeTool: {"PreToolUse"},
		agent.AfterTool:  {"PostToolUse"},
		agent.TurnEnded:  {"Stop"},
		agent.Ended:      {"SessionEnd"},
	},
	Parse:          parseEvent,
	Encode:         claude.EncodeReply,
	ModelHearsLate: true,
	SkipsPrompts:   true, // in "droid exec"
	Borrowed:       borrowed,
}

// borrowed is for entries that were copied from Claude Code's settings. Droid repeats a payload in its hook's environment.
func borrowed(payload gjson.Result, env agent.Env) bool {
	return env("DROID_PROJECT_DIR") != "" && env("session_id") != "" && env("session_id") == payload.Get("session_id").Str
}

func parseEvent(payload gjson.Result, env agent.Env, _ string) agent.Event {
	e := claude.Fields.Parse(payload, &tools)
	e.Start = cmp.Or(env("FACTORY_PROJECT_DIR"), e.Start)
	e.EnvFile = payload.Get("CLAUDE_ENV_FILE").Str
	e.Tool.Anonymous = e.Tool.Anonymous || env("ONRECORD_DROID_SESSION") == ""
	// A subagent is a session of its own, which only its transcript ties to the caller.
	if h, _ := header(firstLine(e.Transcript)); h.Subagent {
		e.Subagent = e.Session
		e.SubagentTranscript = e.Transcript
		e.Session = h.Session
		e.Transcript = ""
	}
	return e
}

func firstLine(path string) gjson.Result {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return gjson.Result{}
	}
	file, err := os.Open(path)
	if err != nil {
		return gjson.Result{}
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewScanner(file)
	lines.Scan()
	return gjson.Parse(lines.Text())
}
