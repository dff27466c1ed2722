package integrations

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// Copilot is GitHub Copilot CLI.
var Copilot = Integration{
	Name:    "copilot",
	Title:   "Copilot CLI",
	Markers: Markers{Sure: [][]string{{"COPILOT_CLI"}}, Session: []string{"COPILOT_AGENT_SESSION_ID"}},
	Home:    copilotHome,
	Wiring:  copilotWiring,
	Protocol: Protocol{
		Events: map[string]Kind{
			"sessionStart": Began, "userPromptSubmitted": Prompted, "preToolUse": BeforeTool, "postToolUse": AfterTool,
			"subagentStop": SubagentEnded, "agentStop": TurnEnded, "sessionEnd": Ended,
			// Its names for them when it runs Claude Code's hooks.
			"SessionStart": Began, "UserPromptSubmit": Prompted, "PreToolUse": BeforeTool, "PostToolUse": AfterTool,
			"PostToolUseFailure": AfterTool, "SubagentStop": SubagentEnded, "Stop": TurnEnded, "SessionEnd": Ended,
		},
		Parse:  copilotEvent,
		Answer: copilotAnswer,
		Borrowed: func(p gjson.Result, _ Env) bool {
			transcript := p.Get("transcript_path").Str
			return (transcript == "" || filepath.Base(transcript) == "events.jsonl") && p.Get("timestamp").Exists() &&
				p.Get("hook_event_name").Exists()
		},
	},
	Layout: Layout{
		Main: []Place{{"session-state", "{id}/events.jsonl"}},
		Header: func(line gjson.Result) (Header, bool) {
			return Header{Session: line.Get("data.sessionId").Str, Dir: line.Get("data.context.cwd").Str}, line.Get("type").Str == "session.start"
		},
		Restore: func(home, _, id, _ string) (string, error) { return filepath.Join(home, "session-state", id), nil },
		Anchors: []string{"data.context.cwd", "data.context.gitRoot"},
	},
	Format:    copilotEntries,
	CoAuthors: []string{"+copilot@users.noreply.github.com>", "<copilot@github.com>"},
	Resume:    []string{"copilot", "--resume={id}"},
}

var (
	copilotHome  = Home{Default: ".copilot", Env: "COPILOT_HOME"}
	copilotTools = tools{shell: []string{"bash", "powershell", "Bash"}, edit: []string{"create", "edit", "apply_patch", "Write", "Edit"}}
)

func copilotEvent(p gjson.Result, env Env, _ string) Event {
	e := snakeEvent(p, copilotTools)
	if name := p.Get("toolName"); name.Exists() {
		e.Tool = copilotTools.use(name.Str, p.Get("toolArgs"))
	}
	e.Subagent = cmp.Or(e.Subagent, p.Get("agentId").Str)
	// In a subagent the payload's id is the subagent's, and its shell gets yet another.
	e.Session = cmp.Or(first(p, "parentAgentId", "parent_agent_id", "sessionId"), e.Session)
	e.Tool.Anonymous = e.Subagent != ""
	if e.Transcript = cmp.Or(e.Transcript, p.Get("transcriptPath").Str); e.Transcript == "" && filepath.IsLocal(e.Session) {
		e.Transcript = filepath.Join(copilotHome.Active(env, e.Start), "session-state", e.Session, "events.jsonl")
	}
	return e
}

func copilotAnswer(event string, r Reply) (documents []any) {
	if r.User != "" {
		documents = append(documents, object{"type": "progress", "message": r.User})
	}
	if borrowed := event != "" && event[:1] == strings.ToUpper(event[:1]); borrowed {
		return append(documents, hookSpecificAnswer(event, Reply{Model: r.Model, Deny: r.Deny})...)
	}
	answer := object{}.with("additionalContext", r.Model)
	if r.Deny != "" {
		answer.with("permissionDecision", "deny").with("permissionDecisionReason", r.Deny)
	}
	return append(documents, answer)
}

func copilotEntries(line gjson.Result, _ *string) []Entry {
	var entry Entry
	data := line.Get("data")
	switch line.Get("type").Str {
	case "user.message":
		entry = Entry{Kind: Prompt, Text: data.Get("content").Str}
	case "assistant.message":
		entry = Entry{Kind: Answer, Text: data.Get("content").Str}
	case "tool.execution_start":
		entry = copilotTools.call(data.Get("toolCallId").Str, data.Get("toolName").Str, data.Get("arguments"))
	case "tool.execution_complete":
		entry = Entry{Kind: Result, ID: data.Get("toolCallId").Str, Text: data.Get("result").Raw}
	case "session.usage_record":
		entry = copilotUsage(data.Get("usage"))
	case "session.compaction_complete":
		entry = copilotUsage(data.Get("compactionTokensUsed"))
	default:
		return nil
	}
	entry.ID, entry.Subagent = cmp.Or(entry.ID, line.Get("id").Str), line.Get("agentId").Str != ""
	return []Entry{entry}
}

func copilotUsage(u gjson.Result) Entry {
	read := u.Get("cacheReadTokens").Int()
	return Entry{Kind: Usage, Model: u.Get("model").Str, Tokens: Tokens{
		Input: u.Get("inputTokens").Int() - read, CacheRead: read, CacheWrite: u.Get("cacheWriteTokens").Int(), Output: u.Get("outputTokens").Int(),
	}}
}
