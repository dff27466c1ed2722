package codex

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

// legacyEvent reads the events that a paginated thread has as items.
func (n *notes) legacyEvent(event gjson.Result) []agent.Entry {
	id := event.Get("call_id").Str
	switch event.Get("type").Str {
	case "user_message":
		n.mode = legacy
		entries := []agent.Entry{{Kind: agent.Prompt, Text: typed(event.Get("message").Str)}}
		for range event.Get("images.#").Int() {
			entries = append(entries, kit.Marker("", agent.Image, ""))
		}
		for _, file := range kit.Strings(event.Get("local_images")) {
			entries = append(entries, kit.Marker("", agent.Image, file))
		}
		return entries
	case "agent_message":
		return []agent.Entry{{Kind: agent.Answer, Text: event.Get("message").Str}}
	case "patch_apply_end":
		return patchEntries(id, event)
	case "exec_command_end":
		return []agent.Entry{commandResult(id, event)}
	case "mcp_tool_call_end":
		return []agent.Entry{mcpResult(id, event.Get("result.Ok"), event.Get("result.Err").Str)}
	case "context_compacted":
		return []agent.Entry{kit.Marker("", agent.Compaction, "")}
	case "sub_agent_activity":
		return []agent.Entry{{Kind: agent.Child, ID: event.Get("agent_thread_id").Str}}
	case "collab_agent_spawn_end":
		return []agent.Entry{{Kind: agent.Child, ID: event.Get("new_thread_id").Str}}
	}
	return nil
}

// legacyCall reads a call as the model made it.
func (n *notes) legacyCall(item gjson.Result) []agent.Entry {
	input := gjson.Parse(item.Get("arguments").Str)
	call := agent.Entry{Kind: agent.Call, ID: item.Get("call_id").Str, Tool: item.Get("name").Str}
	switch call.Tool {
	case "":
		return nil
	case "exec_command", "shell_command", "shell", "container.exec":
		call = shellCall(call.ID, cmp.Or(input.Get("cmd").Str, script(input.Get("command"))), input.Get("workdir").Str)
	case "apply_patch":
		call = patchCall(call.ID, kit.PatchEdits(cmp.Or(item.Get("input").Str, input.Get("input").Str)))
	case "exec":
		return scriptCall(call.ID, item.Get("input").Str)
	case "write_stdin":
		started := n.linked(processKey(input.Get("session_id").String()))
		n.link(call.ID, started)
		call.Text = input.Get("chars").Str
		if call.Text == "" {
			return nil // it only waits for more of a command's output
		}
	default:
		call.Text = cmp.Or(subject(input), item.Get("input").Str)
	}
	return []agent.Entry{call}
}

var scriptCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bcmd"?\s*:\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`)")
})

// scriptCall reads the JavaScript in which newer models call their tools. A legacy thread has no other record of its commands.
func scriptCall(id, source string) []agent.Entry {
	var commands []string
	for _, match := range scriptCommand().FindAllStringSubmatch(source, -1) {
		literal := match[1]
		if literal[0] == '"' {
			commands = append(commands, gjson.Parse(literal).Str)
		} else {
			commands = append(commands, strings.NewReplacer(`\n`, "\n", `\'`, "'", `\\`, `\`).Replace(literal[1:len(literal)-1]))
		}
	}
	switch {
	case commands != nil && strings.Contains(source, "exec_command"):
		return []agent.Entry{shellCall(id, strings.Join(commands, "\n"), "")}
	case strings.Contains(source, "apply_patch"):
		return nil // an event of its own follows
	}
	return []agent.Entry{{Kind: agent.Call, ID: id, Tool: "exec", Text: source}}
}

// legacyResult reads what the model was told of a call. More of a command's output goes to the call that started it.
func (n *notes) legacyResult(id, told string) []agent.Entry {
	result := agent.Entry{Kind: agent.Result, ID: id, Text: told, Outcome: agent.Done}
	head, output, hasHead := strings.Cut(told, "\nOutput:\n")
	code := ""
	if hasHead {
		result.Text = strings.TrimPrefix(output, "\n")
		code = cmp.Or(field(head, "Process exited with code "), field(head, "Exit code: "))
	} else if wrapped := gjson.Get(told, "metadata.exit_code"); wrapped.Exists() {
		result.Text = gjson.Get(told, "output").Str
		code = wrapped.String()
	}
	process := field(head, "Process running with session ID ")
	switch {
	case hasHead && process != "":
		result.Unfinished = true
		result.Outcome = ""
	case code != "":
		result.Outcome = kit.FailedIf(code != "0")
	case hasHead && strings.HasPrefix(head, "Script completed"):
		result.Outcome = scriptOutcome(output)
	case !hasHead || strings.HasPrefix(head, "Script failed"):
		result.Outcome = errorOutcome(strings.TrimPrefix(result.Text, "Script error:\n"), hasHead)
	}
	return n.withStarted(result, process, hasHead)
}

// withStarted adds the result of the command that a call polled, if it did, and notes a process that goes on.
func (n *notes) withStarted(result agent.Entry, process string, fromProcess bool) []agent.Entry {
	started := n.linked(result.ID)
	if result.Unfinished {
		n.link(processKey(process), cmp.Or(started, result.ID))
	}
	if started == "" || !fromProcess {
		return []agent.Entry{result}
	}
	own := agent.Entry{Kind: agent.Result, ID: result.ID, Outcome: agent.Done}
	result.ID = started
	return []agent.Entry{own, result}
}

// field returns the rest of the last line of head that begins with label.
func field(head, label string) string {
	_, rest, _ := strings.CutLast("\n"+head, "\n"+label)
	return kit.Before(rest, "\n")
}

// scriptOutcome is empty unless the script printed its commands' exit codes.
func scriptOutcome(output string) agent.Outcome {
	const label = `"exit_code":`
	codes := strings.Count(output, label)
	if codes == 0 {
		return ""
	}
	return kit.FailedIf(strings.Count(output, label+"0") < codes)
}

// errorOutcome goes by the start of a message, such as "exec_command failed: ...".
func errorOutcome(message string, failed bool) agent.Outcome {
	if strings.HasPrefix(message, "{") || strings.HasPrefix(message, "[") {
		return kit.FailedIf(failed)
	}
	line := kit.Before(message, "\n")
	for _, sign := range []string{`Rejected(`, "rejected by user", "patch rejected", "blocked by PreToolUse"} {
		if strings.Contains(line, sign) {
			return agent.Refused
		}
	}
	named := strings.Contains(line, " failed: ") || strings.Contains(line, " failed for ")
	aborted := strings.HasPrefix(line, "aborted") || strings.Contains(line, "aborted by user")
	return kit.FailedIf(failed || named || aborted || kit.HasAnyPrefix(line, "failed ", "unsupported ", "execution error"))
}
