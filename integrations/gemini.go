package integrations

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"onrecord/internal/disk"
)

// Gemini is Gemini CLI.
var Gemini = Integration{
	Name:    "gemini",
	Title:   "Gemini CLI",
	Markers: Markers{Sure: [][]string{{"GEMINI_CLI"}, {"GEMINI_CLI_IN_SHELL"}}},
	Home:    Home{Default: ".gemini", Env: "GEMINI_CLI_HOME", Below: ".gemini"},
	Wiring:  geminiWiring,
	Protocol: Protocol{
		Events: map[string]Kind{
			"SessionStart": Began, "BeforeAgent": Prompted, "BeforeTool": BeforeTool, "AfterTool": AfterTool,
			"AfterAgent": TurnEnded, "SessionEnd": Ended,
		},
		Parse: func(p gjson.Result, _ Env, _ string) Event {
			e := snakeEvent(p, geminiTools)
			e.Tool.Anonymous = true
			if p.Get("source").Str == "resume" {
				e.Transcript = "" // a stub, which is deleted later
			}
			return e
		},
		Answer:         geminiAnswer,
		ModelHearsLate: true,
		// "gemini hooks migrate" copies Claude Code's entries.
		Borrowed: func(p gjson.Result, env Env) bool {
			id := env("GEMINI_SESSION_ID")
			return id != "" && id == p.Get("session_id").Str
		},
	},
	Layout: Layout{
		Main:      []Place{{"tmp/*/chats", "session-*-{id8}.jsonl"}},
		Subagents: []Place{{"tmp/*/chats", "{id}/*.jsonl"}},
		Folder:    geminiFolder,
		Project:   geminiProject,
		Header: func(line gjson.Result) (Header, bool) {
			if line.Get("kind").Str == "subagent" {
				return Header{Subagent: true}, true
			}
			id := line.Get("sessionId").Str
			return Header{Session: id}, id != ""
		},
		Restore: geminiRestore,
	},
	Format:    geminiEntries,
	CoAuthors: []string{"gemini-cli@", "gemini-code-assist[bot]@", "<gemini@google.com>"},
	Resume:    []string{"gemini", "--resume", "{id}"},
}

var geminiTools = tools{shell: []string{"run_shell_command"}, edit: []string{"write_file", "replace"}}

func geminiAnswer(_ string, r Reply) []any {
	answer := object{}.with("systemMessage", r.User)
	if r.Model != "" {
		answer["hookSpecificOutput"] = object{"additionalContext": r.Model}
	}
	if r.Deny != "" {
		answer.with("decision", "deny").with("reason", r.Deny)
	}
	return []any{answer}
}

// geminiFolder looks the folder up: its name depends on what the home has seen before.
func geminiFolder(home, dir string) string {
	for _, slug := range disk.Names(filepath.Join(home, "tmp"), "") {
		if store := filepath.Join(home, "tmp", slug, "chats"); disk.SameSpelling(geminiProject(store), dir) {
			return store
		}
	}
	return ""
}

func geminiProject(store string) string {
	folder := filepath.Dir(store)
	if root, err := disk.Read(filepath.Join(folder, ".project_root")); err == nil {
		return strings.TrimSpace(string(root))
	}
	registry, _ := disk.Read(filepath.Join(folder, "..", "..", "projects.json"))
	for dir, slug := range gjson.GetBytes(registry, "projects").ForEach {
		if slug.Str == filepath.Base(folder) {
			return dir.Str
		}
	}
	return ""
}

// geminiRestore makes a folder for a project that the home has not seen. Gemini CLI finds it by its marker.
func geminiRestore(home, dir, _, _ string) (string, error) {
	if store := geminiFolder(home, dir); store != "" {
		return store, nil
	}
	folder := filepath.Join(home, "tmp", "project-"+disk.Key(dir))
	return filepath.Join(folder, "chats"), disk.Write(filepath.Join(folder, ".project_root"), []byte(dir))
}

// geminiEntries keeps in memo whether it is among the copies of old messages that
// compression writes between a header update and a patch.
func geminiEntries(line gjson.Result, memo *string) []Entry {
	id, content := line.Get("id").Str, line.Get("content")
	switch line.Get("type").Str {
	case "user":
		if *memo == "" {
			return []Entry{{Kind: Prompt, ID: id, Text: geminiTyped(content)}}
		}
	case "gemini":
		if *memo == "" || !content.IsArray() {
			*memo = ""
			return append([]Entry{{Kind: Answer, ID: id, Text: texts(content)}}, geminiWork(line, id)...)
		}
	case "":
		if line.Get("$set.sessionId").Exists() {
			*memo = "copies"
		} else if line.Get("$patch").Exists() {
			*memo = ""
		}
	}
	return nil
}

func geminiTyped(content gjson.Result) string {
	var typed []string
	for _, part := range content.Array() {
		text := part.Str + part.Get("text").Str
		if text != "" && !hasAnyPrefix(text, "<session_context>", "<hook_context>", "I ran the following shell command:") {
			typed = append(typed, text)
		}
	}
	return strings.Join(typed, "\n")
}

func geminiWork(line gjson.Result, id string) (entries []Entry) {
	for _, call := range line.Get("toolCalls").Array() {
		callID := call.Get("id").Str
		entries = append(entries, geminiTools.call(callID, call.Get("name").Str, call.Get("args")))
		if result := call.Get("result"); result.IsArray() {
			entries = append(entries, Entry{Kind: Result, ID: callID, Time: timestamp(call), Text: result.Raw})
		}
	}
	if u := line.Get("tokens"); u.IsObject() {
		cached := u.Get("cached").Int()
		entries = append(entries, Entry{Kind: Usage, ID: id, Model: line.Get("model").Str, Tokens: Tokens{
			Input:     u.Get("input").Int() - cached + u.Get("tool").Int(),
			CacheRead: cached,
			Output:    u.Get("output").Int() + u.Get("thoughts").Int(),
		}})
	}
	return entries
}
