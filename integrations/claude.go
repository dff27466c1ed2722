package integrations

import (
	"cmp"
	"path/filepath"
	"strconv"
	"unicode"
	"unicode/utf16"

	"github.com/tidwall/gjson"
)

// Claude is Claude Code.
var Claude = Integration{
	Name:  "claude",
	Title: "Claude Code",
	Markers: Markers{
		Sure:    [][]string{{"CLAUDE_CODE_CHILD_SESSION"}},
		Shared:  "CLAUDECODE",
		Session: []string{"CLAUDE_CODE_SESSION_ID"},
	},
	Home:   Home{Default: ".claude", Env: "CLAUDE_CONFIG_DIR"},
	Wiring: claudeWiring,
	Protocol: Protocol{
		Events: map[string]Kind{
			"SessionStart": Began, "UserPromptSubmit": Prompted, "PreToolUse": BeforeTool, "PostToolUse": AfterTool,
			"PostToolUseFailure": AfterTool, "SubagentStop": SubagentEnded, "Stop": TurnEnded, "SessionEnd": Ended,
		},
		Parse: func(p gjson.Result, env Env, _ string) Event {
			e := snakeEvent(p, claudeTools)
			e.Start = cmp.Or(env("CLAUDE_PROJECT_DIR"), e.Start) // cwd follows the shell's cd
			return e
		},
		Answer: hookSpecificAnswer,
	},
	Layout: Layout{
		Main:      []Place{{"projects/*", "{id}.jsonl"}},
		Subagents: []Place{{"projects/*", "{id}/subagents/agent-*.jsonl"}},
		Folder:    claudeFolder,
		Header: func(line gjson.Result) (Header, bool) {
			h := Header{Session: line.Get("sessionId").Str, Dir: line.Get("cwd").Str, Subagent: line.Get("agentId").Exists()}
			return h, h.Session != "" && h.Dir != ""
		},
	},
	Format:    claudeEntries,
	CoAuthors: []string{"<noreply@anthropic.com>"},
	Resume:    []string{"claude", "--resume", "{id}"},
}

var claudeTools = tools{shell: []string{"Bash", "PowerShell"}, edit: []string{"Write", "Edit", "NotebookEdit"}}

func claudeFolder(home, dir string) string {
	const longest = 200
	var name []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = hash*31 + int32(unit)
		if r := rune(unit); r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	if len(name) > longest {
		name = strconv.AppendInt(append(name[:longest], '-'), max(int64(hash), -int64(hash)), 36)
	}
	return filepath.Join(home, "projects", string(name))
}

func claudeEntries(line gjson.Result, _ *string) (entries []Entry) {
	switch line.Get("type").Str {
	case "user":
		content := line.Get("message.content")
		for _, block := range content.Array() {
			if block.Get("type").Str == "tool_result" {
				entries = append(entries, Entry{Kind: Result, ID: block.Get("tool_use_id").Str, Text: block.Raw})
			}
		}
		if entries == nil && claudeTyped(line, texts(content)) {
			entries = append(entries, Entry{Kind: Prompt, ID: line.Get("uuid").Str, Text: texts(content)})
		}
	case "assistant":
		message := line.Get("message")
		spender := line.Get("requestSessionId").Str
		copied := spender != "" && spender != line.Get("sessionId").Str // by a fork
		for _, block := range message.Get("content").Array() {
			switch block.Get("type").Str {
			case "text":
				entries = append(entries, Entry{Kind: Answer, Text: block.Get("text").Str})
			case "tool_use":
				call := claudeTools.call(block.Get("id").Str, block.Get("name").Str, block.Get("input"))
				call.Dir, call.Inherited = line.Get("cwd").Str, copied
				entries = append(entries, call)
			}
		}
		if copied {
			return entries
		}
		u := message.Get("usage")
		entries = append(entries, Entry{Kind: Usage, ID: message.Get("id").Str, Model: message.Get("model").Str, Tokens: Tokens{
			Input: u.Get("input_tokens").Int(), CacheRead: u.Get("cache_read_input_tokens").Int(),
			CacheWrite: u.Get("cache_creation_input_tokens").Int(), Output: u.Get("output_tokens").Int(),
		}})
	}
	return entries
}

// claudeTyped tells a person's prompt from the other things that Claude Code writes as the user.
func claudeTyped(line gjson.Result, text string) bool {
	return !line.Get("isMeta").Bool() && !line.Get("isCompactSummary").Bool() && line.Get("promptSource").Str != "system" &&
		!hasAnyPrefix(text, "<command-", "<local-command-", "<bash-input>", "<bash-stdout>", "<task-notification>", "[Request interrupted by user")
}
