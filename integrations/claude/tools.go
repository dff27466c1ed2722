package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

var tools = kit.Tools{
	Shells: []kit.Shell{
		{Name: "Bash", Command: "command", Background: inBackground},
		{Name: "PowerShell", Command: "command", Background: inBackground},
		{Name: "Monitor", Command: "command", Background: func(gjson.Result) bool { return true }},
	},
	Editors: []kit.Editor{
		{Name: "Write", File: "file_path", Content: "content"},
		{Name: "Edit", File: "file_path", Old: "old_string", New: "new_string", All: "replace_all"},
		{Name: "MultiEdit", File: "file_path", List: "edits", Old: "old_string", New: "new_string", All: "replace_all"},
		{Name: "NotebookEdit", File: "notebook_path", New: "new_source"},
	},
	MCP:      IsMCP,
	Subjects: []string{"file_path", "pattern", "path", "url", "query", "description", "prompt"},
}

// IsMCP recognises Claude Code's names for MCP tools, which some other agents copy.
func IsMCP(name string) bool { return strings.HasPrefix(name, "mcp__") }

func inBackground(input gjson.Result) bool { return input.Get("run_in_background").Bool() }

// editsMade reads what an edit tool says that it did. It is nil for the responses of other tools.
func editsMade(response gjson.Result) []agent.Edit {
	file := rare(response, "filePath").Str
	if file == "" {
		return notebookEdits(response)
	}
	if edits := wholeFileEdits(file, response); edits != nil {
		return edits
	}
	var edits []agent.Edit
	for _, hunk := range response.Get("structuredPatch").Array() {
		var lines []string
		for _, line := range hunk.Get("lines").Array() {
			lines = append(lines, line.Str)
		}
		edits = append(edits, kit.Hunk(file, lines))
	}
	return edits
}

// wholeFileEdits is nil unless the response gives the file's content before and after.
// That is better than its patch, in which leading tabs have become spaces.
func wholeFileEdits(file string, response gjson.Result) []agent.Edit {
	kind := response.Get("type").Str
	if kind == "create" {
		return kit.Rewrite(file, "", response.Get("content").Str)
	}
	before := response.Get("originalFile").Str
	if before == "" { // also when it was left out for its size
		return nil
	}
	if kind == "update" {
		return kit.Rewrite(file, before, response.Get("content").Str)
	}
	replaced, replacing := response.Get("oldString").Str, response.Get("newString").Str
	// Deleting text can take the line end after it too, which only the patch shows.
	if replaced == "" || replacing == "" || !strings.Contains(before, replaced) {
		return nil
	}
	if response.Get("replaceAll").Bool() {
		return kit.Rewrite(file, before, strings.ReplaceAll(before, replaced, replacing))
	}
	return kit.Rewrite(file, before, strings.Replace(before, replaced, replacing, 1))
}

func notebookEdits(response gjson.Result) []agent.Edit {
	file := rare(response, "notebook_path").Str
	if file == "" {
		return nil
	}
	before, after := response.Get("original_file").Str, response.Get("updated_file").Str
	if before == "" || after == "" {
		return nil
	}
	return kit.Rewrite(file, before, after)
}
