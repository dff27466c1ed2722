package opencode

import (
	"github.com/tidwall/gjson"

	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

var protocol = agent.Protocol{
	EventNames: &agent.EventNames{
		agent.Began:         {"session.opened"},
		agent.Prompted:      {"chat.message"},
		agent.BeforeTool:    {"tool.execute.before"},
		agent.AfterTool:     {"tool.execute.after"},
		agent.TurnEnded:     {"session.idle"},
		agent.SubagentEnded: {"subagent.idle"},
		agent.Ended:         {"dispose"},
	},
	Parse:          parseEvent,
	Encode:         kit.EncodeForPlugin,
	ModelHearsLate: true,
	HearsRecording: true, // the plugin copies no other sessions
}

func parseEvent(payload gjson.Result, _ agent.Env, _ string) agent.Event {
	e := kit.PluginFields.Parse(payload, &tools)
	if payload.Get("tool_name").Str == backgroundTool { // it does not ask the plugin for its environment
		e.Tool.Anonymous = true
	}
	if e.Subagent != "" && e.Name == "session.idle" {
		e.Name = "subagent.idle"
	}
	return e
}
