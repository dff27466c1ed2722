package cursor

import (
	"cmp"
	"path/filepath"

	"github.com/tidwall/gjson"

	"onrecord/integrations/kit"
	"onrecord/internal/agent"
	"onrecord/internal/disk"
)

var protocol = agent.Protocol{
	EventNames: &agent.EventNames{
		agent.Began:         {"sessionStart"},
		agent.Prompted:      {"beforeSubmitPrompt"},
		agent.BeforeTool:    {"preToolUse"},
		agent.AfterTool:     {"postToolUse", "postToolUseFailure"},
		agent.SubagentEnded: {"subagentStop"},
		agent.TurnEnded:     {"stop"},
		agent.Ended:         {"sessionEnd"},
	},
	Parse:          parseEvent,
	Encode:         encodeReply,
	ModelHearsLate: true,
	Borrowed:       borrowed,
}

// The transcript is not among them: null there only says that Cursor does not tell where it is.
var fields = kit.Fields{
	Event: "hook_event_name", Session: "conversation_id", Dir: "cwd", Subagent: "subagent_id", Prompt: "prompt",
	CallID: "tool_use_id", Tool: "tool_name", Input: "tool_input",
}

// borrowed is needed because Cursor also runs Claude Code's hooks, with its own payloads.
func borrowed(payload gjson.Result, _ agent.Env) bool { return payload.Get("cursor_version").Exists() }

func parseEvent(payload gjson.Result, env agent.Env, dir string) agent.Event {
	e := fields.Parse(payload, &tools)
	e.Session = cmp.Or(payload.Get("parent_conversation_id").Str, e.Session, payload.Get("session_id").Str)
	e.Start = workspace(payload, dir)
	e.Transcript = payload.Get("transcript_path").Str
	if parent := parentOf(e.Transcript); parent != "" {
		e.Subagent = cmp.Or(e.Subagent, e.Session)
		e.SubagentTranscript = e.Transcript
		e.Session = parent
		e.Transcript = ""
	}
	if e.Transcript == "" && filepath.IsLocal(e.Session) {
		e.Transcript = transcriptOf(folder(home.Active(env, e.Start), e.Start), e.Session)
	}
	e.Tool.Anonymous = true // older versions give commands no id, and a subagent's have its own
	e.Tool.Failed = e.Tool.Files != nil && e.Name == "postToolUseFailure"
	return e
}

// workspace returns the root whose hook this is, which is where a project's hooks run, or else the first.
func workspace(payload gjson.Result, dir string) string {
	for _, root := range payload.Get("workspace_roots").Array() {
		if disk.SameSpelling(kit.FromURLPath(root.Str), dir) {
			return dir
		}
	}
	return cmp.Or(kit.FromURLPath(payload.Get("workspace_roots.0").Str), dir)
}

func transcriptOf(store, id string) string {
	if flat := filepath.Join(store, id+".jsonl"); !disk.ModTime(flat).IsZero() {
		return flat
	}
	return filepath.Join(store, id, id+".jsonl")
}

func encodeReply(_ string, r agent.Reply) []any {
	answer := kit.Object{}.With("user_message", r.User).With("additional_context", r.Model)
	if r.Deny != "" {
		answer.With("permission", "deny").With("agent_message", r.Deny)
	}
	return []any{answer}
}
