package claude

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

func parseLine(line gjson.Result, _ *string) []agent.Entry {
	switch line.Get("type").Str {
	case "user":
		return userEntries(line)
	case "assistant":
		return assistantEntries(line)
	case "attachment":
		return attachmentEntries(line.Get("attachment"))
	case "queue-operation":
		return queueEntries(line)
	case "system":
		if line.Get("subtype").Str == "compact_boundary" {
			return []agent.Entry{kit.Marker("", agent.Compaction, "")}
		}
	}
	return nil
}

// rare is Get for a member that is seldom there. A search for its name is many times quicker than parsing past the others.
func rare(object gjson.Result, name string) gjson.Result {
	if !strings.Contains(object.Raw, name) {
		return gjson.Result{}
	}
	return object.Get(name)
}

func userEntries(line gjson.Result) (entries []agent.Entry) {
	content := line.Get("message.content")
	var results []gjson.Result
	for _, block := range content.Array() {
		if block.Get("type").Str == "tool_result" {
			results = append(results, block)
		}
	}
	if results == nil {
		return messageEntries(line, content)
	}
	var response gjson.Result
	if len(results) == 1 {
		response = line.Get("toolUseResult")
	}
	for _, block := range results {
		result := resultEntry(block, response)
		entries = append(append(entries, result), decisions(result, response)...)
	}
	return entries
}

// resultEntry reads what the model was told, and the tool's own response if the line has it.
func resultEntry(block, response gjson.Result) agent.Entry {
	result := agent.Entry{Kind: agent.Result, ID: block.Get("tool_use_id").Str, Text: kit.Texts(block.Get("content"))}
	if rare(block, "is_error").Bool() {
		result.Text = cmp.Or(kit.Tagged(result.Text, "tool_use_error"), result.Text)
		result.Outcome = agent.Failed
		if isRefusal(result.Text) {
			result.Outcome = agent.Refused
		}
		return result
	}
	result.Outcome = agent.Done
	result.Edits = editsMade(response)
	if result.Edits == nil {
		result.Outcome = kit.FailedIf(rare(response, "interrupted").Bool())
		result.Unfinished = rare(response, "backgroundTaskId").Str != ""
	}
	return result
}

func isRefusal(text string) bool {
	return kit.HasAnyPrefix(text,
		"The user doesn't want to", "Permission to ", "Permission for this ", "Claude requested permissions", "PreToolUse:",
		"Hook PreToolUse:", "Blocked: ", "This command requires approval", "This Bash command contains multiple operations")
}

// decisions returns what a result tells of the person: a reason for refusing, answers, or a plan's approval.
func decisions(result agent.Entry, response gjson.Result) []agent.Entry {
	switch text := result.Text; {
	case result.Outcome == agent.Refused:
		reason := kit.Before(kit.After(text, "he user said:\n"), "\n\nNote: The user's next message")
		if strings.HasPrefix(reason, "The user wants to clarify") { // a button's text
			return nil
		}
		return []agent.Entry{kit.Remark("", agent.Refusal, reason)}
	case kit.HasAnyPrefix(text, "User has approved your plan", "User has approved the plan"):
		plan := cmp.Or(response.Get("plan").Str, strings.TrimSpace(kit.After(text, "## Approved Plan:")))
		return []agent.Entry{kit.Marker(result.ID, agent.Plan, plan)}
	case rare(response, "questions").IsArray():
		return answers(response)
	case strings.HasPrefix(text, "User has answered your questions: "):
		return []agent.Entry{kit.Remark("", agent.Response, kit.Before(kit.After(text, ": "), ". You can now continue"))}
	}
	return nil
}

func answers(response gjson.Result) (entries []agent.Entry) {
	notes := response.Get("annotations").Map()
	for question, answer := range response.Get("answers").ForEach {
		text := strings.Join(kit.Strings(answer), ", ")
		if note := notes[question.Str].Get("notes").Str; note != text {
			text += "\n" + note
		}
		entries = append(entries, kit.Remark("", agent.Response, text))
	}
	return append(entries, kit.Remark("", agent.Response, response.Get("response").Str))
}

func assistantEntries(line gjson.Result) (entries []agent.Entry) {
	message := line.Get("message")
	spender := rare(line, "requestSessionId").Str
	copied := spender != "" && spender != line.Get("sessionId").Str // by a fork
	for _, block := range message.Get("content").Array() {
		switch block.Get("type").Str {
		case "text":
			entries = append(entries, agent.Entry{Kind: agent.Answer, Text: block.Get("text").Str})
		case "tool_use":
			call := callEntry(block)
			call.Dir = line.Get("cwd").Str
			call.Inherited = copied
			entries = append(entries, call)
		}
	}
	if copied {
		return entries
	}
	u := message.Get("usage")
	tokens := agent.Tokens{
		Input: u.Get("input_tokens").Int(), CacheRead: u.Get("cache_read_input_tokens").Int(),
		CacheWrite: u.Get("cache_creation_input_tokens").Int(), Output: u.Get("output_tokens").Int(),
	}
	usage := agent.Entry{Kind: agent.Usage, ID: message.Get("id").Str, Model: message.Get("model").Str, Tokens: tokens}
	return append(entries, usage)
}

func callEntry(block gjson.Result) agent.Entry {
	input := block.Get("input")
	call := tools.Call(block.Get("id").Str, block.Get("name").Str, input)
	call.Text = cmp.Or(strings.TrimSpace(subject(call.Tool, input)), call.Text)
	return call
}

// subject is empty for a tool whose subject is simply one member of its input.
func subject(tool string, input gjson.Result) string {
	switch tool {
	case "Skill":
		return kit.First(input, "skill", "command") + " " + input.Get("args").Str
	case "ExitPlanMode":
		return kit.First(input, "plan", "planFilePath")
	case "AskUserQuestion":
		return strings.Join(kit.Strings(input.Get("questions.#.question")), "\n")
	case "TodoWrite":
		return strings.Join(kit.Strings(input.Get("todos.#.content")), "; ")
	case "TaskCreate":
		return input.Get("subject").Str
	case "TaskUpdate":
		return "task " + input.Get("taskId").String() + " " + input.Get("status").Str
	case "Workflow":
		return cmp.Or(kit.First(input, "name", "scriptPath"), kit.Before(kit.After(input.Get("script").Str, "name: '"), "'"))
	}
	return ""
}
