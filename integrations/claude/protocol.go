package claude

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

// EventNames are Claude Code's, which some other agents copy.
var EventNames = agent.EventNames{
	agent.Began:         {"SessionStart"},
	agent.Prompted:      {"UserPromptSubmit"},
	agent.BeforeTool:    {"PreToolUse"},
	agent.AfterTool:     {"PostToolUse", "PostToolUseFailure"},
	agent.SubagentEnded: {"SubagentStop"},
	agent.TurnEnded:     {"Stop"},
	agent.Ended:         {"SessionEnd"},
}

var protocol = agent.Protocol{
	EventNames: &EventNames,
	Parse:      parseEvent,
	Encode:     EncodeReply,
	Fits:       fits,
}

// fits is needed because many other programs run Claude Code's hooks, with payloads much like its own.
func fits(e agent.Event, _ gjson.Result, env agent.Env) bool {
	return e.TranscriptFits() || e.Session != "" && e.Session == env("CLAUDE_CODE_SESSION_ID")
}

// Fields are the members of Claude Code's payloads, which some other agents copy.
var Fields = kit.Fields{
	Event: "hook_event_name", Session: "session_id", Dir: "cwd", Subagent: "agent_id", Prompt: "prompt",
	Transcript: "transcript_path", CallID: "tool_use_id", Tool: "tool_name", Input: "tool_input",
}

func parseEvent(payload gjson.Result, env agent.Env, _ string) agent.Event {
	e := Fields.Parse(payload, &tools)
	e.Start = cmp.Or(env("CLAUDE_PROJECT_DIR"), e.Start) // cwd follows the shell's cd
	if strings.HasPrefix(e.Prompt, "<task-notification>") {
		e.Prompt = ""
	}
	// A command is also sent to the background when it times out, or by the user.
	if e.Tool.Command != "" && payload.Get("tool_response.backgroundTaskId").Str != "" {
		e.Tool.Background = true
	}
	if e.Tool.Files == nil {
		return e
	}
	e.Tool.Failed = e.Name == "PostToolUseFailure"
	if made := editsMade(payload.Get("tool_response")); made != nil {
		e.Tool.Edits = made
	}
	return e
}

// EncodeReply renders a reply in Claude Code's format, which some other agents copy.
func EncodeReply(event string, r agent.Reply) []any {
	answer := kit.Object{}.With("systemMessage", r.User)
	specific := kit.Object{"hookEventName": event}.With("additionalContext", r.Model)
	if r.Deny != "" {
		specific.With("permissionDecision", "deny").With("permissionDecisionReason", r.Deny)
	}
	if len(specific) > 1 {
		answer["hookSpecificOutput"] = specific
	}
	return []any{answer}
}
