package pi

import (
	"github.com/tidwall/gjson"

	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

var protocol = agent.Protocol{
	EventNames: &agent.EventNames{
		agent.Began:      {"session_start"},
		agent.Prompted:   {"before_agent_start"},
		agent.BeforeTool: {"tool_call"},
		agent.AfterTool:  {"tool_result"},
		agent.TurnEnded:  {"agent_settled"},
		agent.Ended:      {"session_shutdown"},
	},
	Parse:  parseEvent,
	Encode: kit.EncodeForPlugin,
}

func parseEvent(payload gjson.Result, _ agent.Env, _ string) agent.Event {
	e := kit.PluginFields.Parse(payload, &tools)
	if payload.Get("tool_name").Str == "subagent" { // another Pi, with an id of its own and no transcript
		e.Tool.Anonymous = true
		e.Tool.Delegates = true
	}
	e.Tool.Failed = e.Tool.Files != nil && payload.Get("is_error").Bool()
	return e
}
