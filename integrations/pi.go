package integrations

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Pi is the Pi coding agent. Its payloads are written by onrecord's own extension.
var Pi = Integration{
	Name:  "pi",
	Title: "Pi",
	// PI_CODING_AGENT without a session id is the user's own !command.
	Markers: Markers{Sure: [][]string{{"PI_SESSION_ID"}}, Session: []string{"PI_SESSION_ID"}},
	Home:    Home{Default: ".pi/agent", Env: "PI_CODING_AGENT_DIR", Tilde: true},
	Wiring:  piWiring,
	Protocol: Protocol{
		Events: map[string]Kind{
			"session_start": Began, "before_agent_start": Prompted, "tool_call": BeforeTool, "tool_result": AfterTool,
			"agent_settled": TurnEnded, "session_shutdown": Ended,
		},
		Parse: func(p gjson.Result, _ Env, _ string) Event {
			e := snakeEvent(p, piTools)
			// A subagent is another Pi with an id of its own and no transcript.
			e.Tool.Anonymous = p.Get("tool_name").Str == "subagent"
			e.Tool.Delegates = e.Tool.Anonymous
			return e
		},
		Answer: pluginAnswer,
	},
	Layout: Layout{
		Main: []Place{{"sessions/*", "*Z_{id}.jsonl"}},
		Folder: func(home, dir string) string {
			name := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimLeft(dir, `/\`))
			return filepath.Join(home, "sessions", "--"+name+"--")
		},
		Elsewhere: "PI_CODING_AGENT_SESSION_DIR",
		Header: func(line gjson.Result) (Header, bool) {
			return Header{Session: line.Get("id").Str, Dir: line.Get("cwd").Str}, line.Get("type").Str == "session"
		},
		Anchors: []string{"cwd"},
	},
	Format: piEntries,
	Resume: []string{"pi", "--session", "{id}"},
}

var piTools = tools{shell: []string{"bash", "powershell"}, edit: []string{"write", "edit"}}

// pluginAnswer is the reply format of onrecord's own extensions.
func pluginAnswer(_ string, r Reply) []any {
	return []any{object{}.with("warn", r.Model).with("notify", r.User).with("deny", r.Deny)}
}

// piEntries keeps in memo when the session was forked: earlier entries are another session's.
func piEntries(line gjson.Result, memo *string) []Entry {
	if line.Get("type").Str == "session" && line.Get("parentSession").Exists() {
		*memo = line.Get("timestamp").Str
	}
	if forked, err := time.Parse(time.RFC3339Nano, *memo); err == nil && timestamp(line).Before(forked) {
		return nil
	}
	id := line.Get("id").Str
	if line.Get("type").Str != "message" {
		return piUsage(id, line)
	}
	return piMessage(id, line.Get("message"), true)
}

func piMessage(id string, message gjson.Result, top bool) (entries []Entry) {
	content := message.Get("content")
	switch message.Get("role").Str {
	case "user":
		entries = append(entries, Entry{Kind: Prompt, ID: id, Text: texts(content)})
	case "assistant":
		entries = append(entries, Entry{Kind: Answer, ID: id, Text: texts(content)})
		for _, part := range content.Array() {
			if part.Get("type").Str == "toolCall" {
				entries = append(entries, piTools.call(part.Get("id").Str, part.Get("name").Str, part.Get("arguments")))
			}
		}
	case "toolResult":
		for _, call := range message.Get("nestedCalls.calls").Array() {
			entries = append(entries, piTools.call(call.Get("id").Str, call.Get("name").Str, call.Get("arguments")))
		}
		if top {
			entries = append(entries, piSubagents(message)...)
		}
		entries = append(entries, Entry{Kind: Result, ID: message.Get("toolCallId").Str, Text: content.Raw})
	}
	return append(entries, piUsage(id, message)...)
}

// piSubagents reads the messages that subagents leave in their parent's tool result.
// Their summed usage, beside the messages, would count them twice.
func piSubagents(result gjson.Result) (entries []Entry) {
	for _, run := range result.Get("details.results").Array() {
		for _, message := range run.Get("messages").Array() {
			for _, entry := range piMessage("", message, false) {
				entry.Subagent = true
				if written := message.Get("timestamp").Int(); written > 0 {
					entry.Time = time.UnixMilli(written).UTC()
				}
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

func piUsage(id string, holder gjson.Result) []Entry {
	u := holder.Get("usage")
	if !u.IsObject() {
		return nil
	}
	return []Entry{{Kind: Usage, ID: id, Model: cmp.Or(holder.Get("model").Str, holder.Get("modelId").Str), Tokens: Tokens{
		Input: u.Get("input").Int(), CacheRead: u.Get("cacheRead").Int(), CacheWrite: u.Get("cacheWrite").Int(), Output: u.Get("output").Int(),
	}}}
}
