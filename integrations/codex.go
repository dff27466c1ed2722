package integrations

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Codex is Codex CLI.
var Codex = Integration{
	Name:  "codex",
	Title: "Codex",
	Markers: Markers{
		// The thread id alone is the user's own !command.
		Sure:    [][]string{{"CODEX_THREAD_ID", "CODEX_TOOL_CALL_ID"}, {"CODEX_THREAD_ID", "CODEX_CI"}},
		Session: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
	},
	Home:   Home{Default: ".codex", Env: "CODEX_HOME"},
	Wiring: codexWiring,
	Protocol: Protocol{
		Events: map[string]Kind{
			"SessionStart": Began, "UserPromptSubmit": Prompted, "PreToolUse": BeforeTool, "PostToolUse": AfterTool,
			"SubagentStop": SubagentEnded, "Stop": TurnEnded, "SessionEnd": Ended,
		},
		Parse: func(p gjson.Result, _ Env, dir string) Event {
			e := snakeEvent(p, tools{shell: []string{"Bash"}, edit: []string{"apply_patch"}})
			e.Start = dir // cwd is the command's, and may be another repository
			if e.Subagent != "" && e.Name != "SubagentStop" {
				e.Transcript, e.SubagentTranscript = "", e.Transcript
			}
			return e
		},
		Answer: hookSpecificAnswer,
	},
	Layout: Layout{
		// A second file, with a suffix after the id, continues a session whose prompt was edited.
		Main:      codexPlaces("{id}", "{id}_*"),
		Subagents: codexPlaces("{child}"),
		Header: func(line gjson.Result) (Header, bool) {
			meta := line.Get("payload")
			return Header{
				Session:  first(meta, "session_id", "id"),
				Subagent: meta.Get("parent_thread_id").Str != "",
				Dir:      meta.Get("cwd").Str,

				Continues: meta.Get("history_base").IsObject(),
			}, line.Get("type").Str == "session_meta"
		},
		Restore: func(home, _, _, name string) (string, error) {
			date, _, _ := strings.Cut(strings.TrimPrefix(name, "rollout-"), "T")
			day, err := time.Parse(time.DateOnly, date)
			return filepath.Join(home, "sessions", day.Format("2006/01/02")), err
		},
	},
	Format:    codexEntries,
	CoAuthors: []string{"<noreply@openai.com>", "<codex@openai.com>"},
	Resume:    []string{"codex", "-C", ".", "resume", "{id}"}, // else it works in the recorded folder
}

func codexPlaces(ids ...string) (places []Place) {
	for _, id := range ids {
		for _, extension := range []string{".jsonl", ".jsonl.zst"} {
			name := "rollout-*-" + id + extension
			places = append(places, Place{"sessions", "*/*/*/" + name}, Place{"archived_sessions", name})
		}
	}
	return places
}

// codexEntries keeps in memo the ordinal at which a subagent's own history starts,
// and after a space the time of the model's latest tool call.
func codexEntries(line gjson.Result, memo *string) []Entry {
	ordinal, called, _ := strings.Cut(*memo, " ")
	if start, _ := strconv.ParseInt(ordinal, 10, 64); line.Get("ordinal").Int() < start {
		return nil
	}
	switch line.Get("type").Str {
	case "session_meta":
		*memo = line.Get("payload.subagent_history_start_ordinal").String()
	case "response_item":
		if kind := line.Get("payload.type").Str; kind == "custom_tool_call" || kind == "function_call" {
			*memo = ordinal + " " + line.Get("timestamp").Str
		}
	case "turn_context":
		return []Entry{{Kind: Usage, Model: line.Get("payload.model").Str}}
	case "token_usage_record":
		record := line.Get("payload")
		u := record.Get("usage")
		read, written := u.Get("cached_input_tokens").Int(), u.Get("cache_write_input_tokens").Int()
		return []Entry{{Kind: Usage, ID: record.Get("response_id").Str, Model: record.Get("model").Str, Tokens: Tokens{
			Input: u.Get("input_tokens").Int() - read - written, CacheRead: read, CacheWrite: written, Output: u.Get("output_tokens").Int(),
		}}}
	case "event_msg":
		if event := line.Get("payload"); event.Get("type").Str == "item_completed" {
			return codexItem(event, called)
		}
	}
	return nil
}

func codexItem(event gjson.Result, called string) []Entry {
	item := event.Get("item")
	id := item.Get("id").Str
	switch item.Get("type").Str {
	case "UserMessage":
		return []Entry{{Kind: Prompt, ID: id, Text: texts(item.Get("content"))}}
	case "AgentMessage":
		return []Entry{{Kind: Answer, ID: id, Text: texts(item.Get("content"))}}
	case "FileChange":
		var files []string
		for file := range item.Get("changes").ForEach {
			files = append(files, file.Str)
		}
		return []Entry{{Kind: Call, ID: id, Tool: "apply_patch", Text: strings.Join(files, " "), Edit: true}}
	case "CommandExecution":
		argv := item.Get("command").Array()
		if len(argv) == 0 || item.Get("source").Str == "user_shell" {
			return nil
		}
		call := Entry{Kind: Call, ID: id, Tool: "shell", Text: argv[len(argv)-1].Str, Shell: true}
		if started := event.Get("started_at_ms").Int(); started > 0 {
			call.Time = time.UnixMilli(started).UTC()
		}
		// A quick command is stamped as started only once it is over.
		if t, err := time.Parse(time.RFC3339Nano, called); err == nil && t.Before(call.Time) {
			call.Time = t.UTC()
		}
		if cwd, err := url.Parse(item.Get("cwd").Str); err == nil {
			call.Dir = cwd.Path
		}
		return []Entry{call, {Kind: Result, ID: id, Text: item.Raw}}
	case "SubAgentActivity":
		entries := []Entry{{Kind: Child, ID: item.Get("agent_thread_id").Str}}
		if item.Get("kind").Str == "started" {
			entries = append(entries, Entry{Kind: Call, ID: id, Tool: "spawn_agent", Text: item.Get("agent_path").Str})
		}
		return entries
	case "McpToolCall", "WebSearch":
		return []Entry{{Kind: Call, ID: id, Tool: cmp.Or(item.Get("tool").Str, "web_search"), Text: first(item, "server", "query")}}
	}
	return nil
}
