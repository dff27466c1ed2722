package claude

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

// messageEntries tells what the person said or did from the other things that Claude Code writes as the user.
func messageEntries(line, content gjson.Result) []agent.Entry {
	id, text := line.Get("uuid").Str, withoutInjections(kit.Texts(content))
	switch {
	case strings.HasPrefix(text, "<task-notification>"):
		return taskEnd(text)
	case line.Get("isCompactSummary").Bool() || !fromPerson(line):
		return nil
	case strings.HasPrefix(text, "[Request interrupted by user"):
		return []agent.Entry{kit.Marker(id, agent.Interruption, "")}
	case strings.HasPrefix(text, "<bash-"):
		output := strings.TrimSpace(kit.Tagged(text, "bash-stdout") + "\n" + kit.Tagged(text, "bash-stderr"))
		return []agent.Entry{kit.OwnCommand(id, kit.Tagged(text, "bash-input"), output, "")}
	case isBuiltIn(text) && kit.Tagged(text, "command-args") != "":
		return []agent.Entry{kit.OwnCommand(id, slashCommand(text), "", "")}
	}
	return append([]agent.Entry{{Kind: agent.Prompt, ID: id, Text: typed(text)}}, kit.Images(content)...)
}

func fromPerson(message gjson.Result) bool {
	origin := message.Get("origin.kind").Str
	automatic := slices.Contains([]string{"task-notification", "coordinator", "peer", "auto-continuation"}, origin)
	return !automatic && !message.Get("isMeta").Bool() && message.Get("promptSource").Str != "system"
}

// typed returns a message as the person typed it, or nothing if it is not for the model or not theirs.
func typed(text string) string {
	switch {
	case isBuiltIn(text):
		return ""
	case strings.HasPrefix(text, "<command-"):
		return slashCommand(text)
	case kit.HasAnyPrefix(text,
		"<local-command-", "<task-notification>", "<teammate-message", "<bash-", "Caveat: The messages below were generated",
		"Stop hook feedback:", "SubagentStop hook feedback:", "Operation stopped by hook"):
		return ""
	}
	return text
}

// withoutInjections removes what an editor or a hook puts before or after the person's words.
func withoutInjections(text string) string {
	for {
		text = strings.TrimSpace(text)
		name := kit.Before(strings.TrimPrefix(text, "<"), ">")
		if rest, closed := cutElement(text, name); closed && isInjection(name) {
			text = rest
			continue
		}
		name = strings.TrimSuffix(text[strings.LastIndex(text, "</")+1:], ">")
		name = strings.TrimPrefix(name, "/")
		start := strings.LastIndex(text, "<"+name+">")
		if start < 0 || !isInjection(name) {
			return text
		}
		text = text[:start]
	}
}

// cutElement returns what follows the element that text begins with.
func cutElement(text, name string) (rest string, closed bool) {
	if !strings.HasPrefix(text, "<") {
		return "", false
	}
	_, rest, closed = strings.Cut(text, "</"+name+">")
	return rest, closed
}

func isInjection(element string) bool {
	return strings.HasPrefix(element, "ide_") || element == "system-reminder" || strings.HasSuffix(element, "-hook")
}

// isBuiltIn tells Claude Code's own commands, which start no turn, from custom commands and skills.
func isBuiltIn(text string) bool {
	if !strings.HasPrefix(text, "<command-name>") || setsGoal(text) {
		return false
	}
	common := []string{"/clear", "/compact", "/exit", "/model", "/login", "/cost", "/status", "/config", "/resume", "/help"}
	return strings.Contains(text, "</command-name>\n    ") || slices.Contains(common, kit.Tagged(text, "command-name"))
}

// setsGoal knows the command of its own whose argument is a task. A single word, such as clear, is none.
func setsGoal(text string) bool {
	return kit.Tagged(text, "command-name") == "/goal" && len(strings.Fields(kit.Tagged(text, "command-args"))) > 1
}

func slashCommand(text string) string {
	name := strings.TrimPrefix(kit.Tagged(text, "command-name"), "/")
	if name == "" {
		return ""
	}
	return strings.TrimSpace("/" + name + " " + kit.Tagged(text, "command-args"))
}

// attachmentEntries reads a message that reaches the model in the middle of a turn.
func attachmentEntries(attachment gjson.Result) []agent.Entry {
	if attachment.Get("type").Str != "queued_command" {
		return nil
	}
	prompt := attachment.Get("prompt")
	text := withoutInjections(kit.Texts(prompt))
	if strings.HasPrefix(text, "<task-notification>") {
		return taskEnd(text)
	}
	if !fromPerson(attachment) || attachment.Get("commandMode").Str == "task-notification" {
		return nil
	}
	return append([]agent.Entry{kit.Remark("", agent.Queued, typed(text))}, kit.Images(prompt)...)
}

// queueEntries reads a message as it is typed. Older versions have no other record of one that joins a turn.
func queueEntries(line gjson.Result) []agent.Entry {
	text := typed(withoutInjections(kit.Texts(line.Get("content"))))
	if !fromPerson(line) {
		return nil
	}
	if word := kit.Before(text, " "); strings.LastIndex(word, "/") == 0 {
		return nil // a command, which never joins a turn and gets a line of its own
	}
	switch line.Get("operation").Str {
	case "enqueue":
		return []agent.Entry{kit.Remark("", agent.Waiting, text)}
	case "popAll": // back into the input box
		return []agent.Entry{kit.Remark("", agent.Withdrawn, text)}
	}
	return nil
}

// taskEnd reads the notice that a call in the background is over.
func taskEnd(notice string) []agent.Entry {
	status := kit.Tagged(notice, "status")
	if status == "" {
		return nil
	}
	end := kit.Marker(kit.Tagged(notice, "tool-use-id"), agent.CallEnd, "")
	end.Output = kit.Tagged(notice, "summary")
	end.Outcome = kit.FailedIf(status != "completed")
	return []agent.Entry{end}
}
