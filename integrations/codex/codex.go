// Package codex is the integration of Codex CLI.
package codex

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

// Integration describes the agent.
var Integration = agent.Integration{
	Name:  "codex",
	Title: "Codex",
	Markers: agent.Markers{
		// The thread id alone is the user's own !command.
		Sure:    [][]string{{"CODEX_THREAD_ID", "CODEX_TOOL_CALL_ID"}, {"CODEX_THREAD_ID", "CODEX_CI"}},
		Session: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
	},
	Home:     agent.Home{Default: ".codex", Env: "CODEX_HOME"},
	Wiring:   wiring,
	Protocol: protocol,
	Layout: agent.Layout{
		Main: []agent.Place{
			{Store: "sessions", File: "*/*/*/rollout-*-{id}.jsonl"},
			{Store: "archived_sessions", File: "rollout-*-{id}.jsonl"},
			{Store: "sessions", File: "*/*/*/rollout-*-{id}.jsonl.zst"},
			{Store: "archived_sessions", File: "rollout-*-{id}.jsonl.zst"},
			// A second file, with a suffix after the id, continues a session whose prompt was edited.
			{Store: "sessions", File: "*/*/*/rollout-*-{id}_*.jsonl"},
			{Store: "archived_sessions", File: "rollout-*-{id}_*.jsonl"},
			{Store: "sessions", File: "*/*/*/rollout-*-{id}_*.jsonl.zst"},
			{Store: "archived_sessions", File: "rollout-*-{id}_*.jsonl.zst"},
		},
		Subagents: []agent.Place{
			{Store: "sessions", File: "*/*/*/rollout-*-{child}.jsonl"},
			{Store: "archived_sessions", File: "rollout-*-{child}.jsonl"},
			{Store: "sessions", File: "*/*/*/rollout-*-{child}.jsonl.zst"},
			{Store: "archived_sessions", File: "rollout-*-{child}.jsonl.zst"},
		},
		Header: header,
		Restore: func(home, _, _, name string) (string, error) {
			date, _, _ := strings.Cut(strings.TrimPrefix(name, "rollout-"), "T")
			day, err := time.Parse(time.DateOnly, date)
			return filepath.Join(home, "sessions", day.Format("2006/01/02")), err
		},
		Bases: &bases,
	},
	Turns: turns,

	ParseLine: parseLine,
	TimeField: "timestamp",

	CoAuthors: []string{"<noreply@openai.com>", "<codex@openai.com>"},
	Resume:    []string{"codex", "-C", ".", "resume", "{id}"}, // else it works in the recorded folder
	Start:     []string{"codex", "{prompt}"},
}

func header(line gjson.Result) (agent.Header, bool) {
	meta := line.Get("payload")
	h := agent.Header{
		Session:   kit.First(meta, "session_id", "id"),
		Subagent:  meta.Get("parent_thread_id").Str != "",
		Dir:       meta.Get("cwd").Str,
		Continues: meta.Get("history_base").IsObject(),
	}
	if !h.Subagent && meta.Get("source.subagent.thread_spawn").Exists() { // older versions say so only here
		h.Subagent = true
		h.Session = meta.Get("session_id").Str
	}
	return h, line.Get("type").Str == "session_meta"
}
