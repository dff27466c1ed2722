package opencode

import (
	"strings"

	"github.com/tidwall/gjson"

	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

// Only Kilo has it.
const backgroundTool = "background_process"

var tools = kit.Tools{
	Shells: []kit.Shell{
		{Name: "bash", Command: "command", Dir: "workdir"},
		{Name: backgroundTool, Command: "command", Dir: "workdir", Background: startsProcess},
	},
	Editors: []kit.Editor{
		{Name: "write", File: "filePath", Content: "content"},
		{Name: "edit", File: "filePath", Old: "oldString", New: "newString", All: "replaceAll"},
		{Name: "multiedit", File: "filePath", List: "edits", Old: "oldString", New: "newString", All: "replaceAll"},
		{Name: "apply_patch", Patch: "patchText"},
	},
	MCP:      isMCP,
	Subjects: []string{"filePath", "pattern", "path", "url", "query", "questions.0.question", "description", "prompt"},
}

func startsProcess(input gjson.Result) bool { return input.Get("action").Str == "start" }

// isMCP recognises SERVER_TOOL. A project's own tools can be named alike, and may do as much.
func isMCP(name string) bool {
	return strings.Contains(name, "_") && name != "apply_patch" && name != "plan_enter" && name != "plan_exit"
}

// editsMade reads a finished call's metadata. It is nil where that tells no more than the input.
func editsMade(call agent.Entry, metadata gjson.Result) []agent.Edit {
	if len(call.Edits) != 1 {
		return nil
	}
	edit := call.Edits[0]
	if edit.Whole && metadata.Get("exists").Type == gjson.False {
		return kit.Rewrite(edit.Path, "", edit.New)
	}
	// The edit tool also replaces text that only resembles what it was given.
	return kit.DiffEdits(edit.Path, metadata.Get("filediff.patch").Str)
}
