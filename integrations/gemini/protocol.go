package gemini

import (
	"strings"

	"github.com/tidwall/gjson"

	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

var protocol = agent.Protocol{
	EventNames: &agent.EventNames{
		agent.Began:      {"SessionStart"},
		agent.Prompted:   {"BeforeAgent"},
		agent.BeforeTool: {"BeforeTool"},
		agent.AfterTool:  {"AfterTool"},
		agent.TurnEnded:  {"AfterAgent"},
		agent.Ended:      {"SessionEnd"},
	},
	Parse:          parseEvent,
	Encode:         encodeReply,
	ModelHearsLate: true,
	Borrowed:       borrowed,
}

var fields = kit.Fields{
	Event: "hook_event_name", Session: "session_id", Dir: "cwd", Prompt: "prompt",
	Transcript: "transcript_path", Tool: "tool_name", Input: "tool_input",
}

// borrowed is needed because "gemini hooks migrate" copies Claude Code's entries.
func borrowed(payload gjson.Result, env agent.Env) bool {
	id := env("GEMINI_SESSION_ID")
	return id != "" && id == payload.Get("session_id").Str
}

func parseEvent(payload gjson.Result, _ agent.Env, _ string) agent.Event {
	e := fields.Parse(payload, &tools)
	e.Tool.Anonymous = true
	// The user can also send a command there, with Ctrl+B.
	if e.Tool.Command != "" && strings.HasPrefix(payload.Get("tool_response.returnDisplay").Str, "Command moved to background") {
		e.Tool.Background = true
	}
	if payload.Get("source").Str == "resume" {
		e.Transcript = "" // a stub, which is deleted later
	}
	if strings.HasPrefix(e.Prompt, "<hook_context>") { // what a hook told the model at the start
		_, e.Prompt, _ = strings.Cut(e.Prompt, "</hook_context>\n\n")
	}
	if e.Tool.Files == nil {
		return e
	}
	e.Tool.Failed = payload.Get("tool_response.error").IsObject()
	if made := editsMade(payload.Get("tool_response.returnDisplay")); made != nil {
		e.Tool.Edits = made
	}
	return e
}

func encodeReply(_ string, r agent.Reply) []any {
	answer := kit.Object{}.With("systemMessage", r.User)
	if r.Model != "" {
		answer["hookSpecificOutput"] = kit.Object{"additionalContext": r.Model}
	}
	if r.Deny != "" {
		answer.With("decision", "deny").With("reason", r.Deny)
	}
	return []any{answer}
}
