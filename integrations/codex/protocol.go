package codex

import (
	"github.com/tidwall/gjson"

	"onrecord/integrations/claude"
	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

var protocol = agent.Protocol{
	EventNames: &agent.EventNames{
		agent.Began:         {"SessionStart"},
		agent.Prompted:      {"UserPromptSubmit"},
		agent.BeforeTool:    {"PreToolUse"},
		agent.AfterTool:     {"PostToolUse"},
		agent.SubagentEnded: {"SubagentStop"},
		agent.TurnEnded:     {"Stop"},
		agent.Ended:         {"SessionEnd"},
	},
	Parse:  parseEvent,
	Encode: claude.EncodeReply,
}

// tools has the names that hooks are told. The transcript has items of its own for them.
var tools = kit.Tools{
	Shells:  []kit.Shell{{Name: "Bash", Command: "command"}},
	Editors: []kit.Editor{{Name: "apply_patch", Patch: "command"}},
	MCP:     claude.IsMCP,
}

func parseEvent(payload gjson.Result, _ agent.Env, dir string) agent.Event {
	e := claude.Fields.Parse(payload, &tools)
	e.Start = dir // cwd is the command's, and may be another repository
	// Any command may yield. Its after-hook then comes only if the model asks after it until it ends.
	e.Tool.Background = e.Tool.Command != "" && e.Name == "PreToolUse"
	if e.Subagent != "" && e.Name != "SubagentStop" {
		e.SubagentTranscript = e.Transcript
		e.Transcript = ""
	}
	return e
}
