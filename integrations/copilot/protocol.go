package copilot

import (
	"cmp"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"onrecord/integrations/claude"
	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

var protocol = agent.Protocol{
	// The names with a capital are those that it uses when it runs Claude Code's hooks.
	EventNames: &agent.EventNames{
		agent.Began:         {"sessionStart", "SessionStart"},
		agent.Prompted:      {"userPromptSubmitted", "UserPromptSubmit"},
		agent.BeforeTool:    {"preToolUse", "PreToolUse"},
		agent.AfterTool:     {"postToolUse", "postToolUseFailure", "PostToolUse", "PostToolUseFailure"},
		agent.SubagentEnded: {"subagentStop", "SubagentStop"},
		agent.TurnEnded:     {"agentStop", "Stop"},
		agent.Ended:         {"sessionEnd", "SessionEnd"},
	},
	Parse:    parseEvent,
	Encode:   encodeReply,
	Borrowed: borrowed,
	Fits:     fits,
}

var fields = kit.Fields{
	Session: "sessionId", Dir: "cwd", Subagent: "agentId", Prompt: "prompt",
	Transcript: "transcriptPath", Tool: "toolName", Input: "toolArgs",
}

// borrowed goes by the environment where no transcript is named, since VS Code's agent sends the same fields.
func borrowed(payload gjson.Result, env agent.Env) bool {
	own := env("COPILOT_CLI") != ""
	if transcript := payload.Get("transcript_path").Str; transcript != "" {
		own = filepath.Base(transcript) == "events.jsonl"
	}
	return own && payload.Get("timestamp").Exists() && payload.Get("hook_event_name").Exists()
}

// fits is needed because VS Code's agent runs Copilot CLI's hooks. Unlike Copilot CLI, it names the event.
func fits(_ agent.Event, payload gjson.Result, env agent.Env) bool {
	return kit.First(payload, "hookEventName", "hook_event_name") == "" || borrowed(payload, env)
}

func parseEvent(payload gjson.Result, env agent.Env, _ string) agent.Event {
	e := fields.Parse(payload, &tools)
	if e.Session == "" {
		e = claude.Fields.Parse(payload, &tools)
	}
	// In a subagent the payload's id is the subagent's, and its shell gets yet another.
	e.Session = cmp.Or(kit.First(payload, "parentAgentId", "parent_agent_id"), e.Session)
	e.Tool.Anonymous = e.Tool.Anonymous || e.Subagent != ""
	e.Tool.Failed = e.Tool.Files != nil && payload.Get("error").Exists()
	if e.Tool.Command != "" && stillRunning(payload.Get("toolResult.textResultForLlm").Str) {
		e.Tool.Background = true
	}
	if e.Transcript == "" && filepath.IsLocal(e.Session) {
		e.Transcript = filepath.Join(home.Active(env, e.Start), "session-state", e.Session, "events.jsonl")
	}
	if strings.HasPrefix(e.Prompt, "<system_notification>") {
		e.Prompt = ""
	}
	return e
}

// stillRunning recognises the output of a command that the agent has stopped waiting for.
func stillRunning(output string) bool {
	_, notice, _ := strings.CutLast(output, "<command with shellId: ")
	return strings.Contains(notice, " is still running after ")
}

func encodeReply(event string, r agent.Reply) (documents []any) {
	if r.User != "" {
		documents = append(documents, kit.Object{"type": "progress", "message": r.User})
	}
	if event != "" && unicode.IsUpper(rune(event[0])) { // it came through Claude Code's hooks
		return append(documents, claude.EncodeReply(event, agent.Reply{Model: r.Model, Deny: r.Deny})...)
	}
	answer := kit.Object{}.With("additionalContext", r.Model)
	if r.Deny != "" {
		answer.With("permissionDecision", "deny").With("permissionDecisionReason", r.Deny)
	}
	return append(documents, answer)
}
