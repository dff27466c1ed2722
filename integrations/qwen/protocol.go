package qwen

import (
	"cmp"

	"github.com/tidwall/gjson"

	"onrecord/integrations/claude"
	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

var protocol = agent.Protocol{
	EventNames: &claude.EventNames,
	Parse:      parseEvent,
	Encode:     claude.EncodeReply,
	Borrowed:   borrowed,
}

// tool_call_id is the id in the transcript. tool_use_id is made up for the hooks.
var fields = kit.Fields{
	Event: "hook_event_name", Session: "session_id", Dir: "cwd", Subagent: "agent_id", Prompt: "submitted_prompt",
	Transcript: "transcript_path", CallID: "tool_call_id", Tool: "tool_name", Input: "tool_input",
}

// borrowed is for entries that were copied from Claude Code's or Gemini CLI's settings.
func borrowed(payload gjson.Result, env agent.Env) bool {
	id := env(sessionVariable)
	return id != "" && id == payload.Get("session_id").Str
}

func parseEvent(payload gjson.Result, env agent.Env, _ string) agent.Event {
	e := fields.Parse(payload, &tools)
	e.Start = cmp.Or(env("QWEN_PROJECT_DIR"), e.Start)
	if e.Tool.Files == nil {
		return e
	}
	e.Tool.Failed = e.Name == "PostToolUseFailure"
	if made := editsMade(payload.Get("tool_response.returnDisplay")); made != nil {
		e.Tool.Edits = made
	}
	return e
}
