package integrations

import (
	"path/filepath"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// OpenCode keeps its sessions in a database. Its payloads, its transcripts and the
// session id in its shell all come from onrecord's own plugin.
var OpenCode = Integration{
	Name:  "opencode",
	Title: "OpenCode",
	Markers: Markers{
		Sure:    [][]string{{"ONRECORD_OPENCODE_SESSION"}},
		Shared:  "OPENCODE",
		Session: []string{"ONRECORD_OPENCODE_SESSION"},
	},
	Home:   Home{Default: ".local/share/opencode", Env: "XDG_DATA_HOME", Below: "opencode"},
	Wiring: opencodeWiring,
	Protocol: Protocol{
		Events: map[string]Kind{
			"session.opened": Began, "chat.message": Prompted, "tool.execute.before": BeforeTool,
			"tool.execute.after": AfterTool, "session.idle": TurnEnded, "subagent.idle": SubagentEnded, "dispose": Ended,
		},
		Parse: func(p gjson.Result, _ Env, _ string) Event {
			e := snakeEvent(p, opencodeTools)
			if e.Subagent != "" && e.Name == "session.idle" {
				e.Name = "subagent.idle"
			}
			return e
		},
		Answer:         pluginAnswer,
		ModelHearsLate: true,
	},
	Layout: Layout{
		Main:      []Place{{opencodeStore, "{id}.jsonl"}},
		Subagents: []Place{{opencodeStore, "{id}/*.jsonl"}},
		Header: func(line gjson.Result) (Header, bool) {
			h := Header{Session: line.Get("root").Str, Subagent: line.Get("session.parentID").Str != "", Dir: line.Get("session.directory").Str}
			return h, h.Session != ""
		},
		Restore: func(home, _, _, _ string) (string, error) { return filepath.Join(home, opencodeStore), nil },
		Anchors: []string{"session.directory"},
		Export:  opencodeExport,
		Import:  opencodeImport,
	},
	Format: opencodeEntries,
	Resume: []string{"opencode", "--session", "{id}"},
}

const opencodeStore = "onrecord"

var opencodeTools = tools{shell: []string{"bash"}, edit: []string{"write", "edit", "apply_patch"}}

// opencodeEntries keeps in memo when the session began: a fork starts with copies of older messages.
func opencodeEntries(line gjson.Result, memo *string) (entries []Entry) {
	info := line.Get("info")
	if !info.IsObject() {
		if created := line.Get("session.time.created"); created.Exists() {
			*memo = created.String()
		}
		return nil
	}
	if began, _ := strconv.ParseInt(*memo, 10, 64); info.Get("time.created").Int() < began {
		return nil
	}
	fromUser := info.Get("role").Str == "user"
	for _, part := range line.Get("parts").Array() {
		text := Entry{Kind: Answer, ID: part.Get("id").Str, Text: part.Get("text").Str}
		switch kind := part.Get("type").Str; {
		case kind == "tool":
			entries = append(entries, opencodeCall(part)...)
		case kind != "text" || part.Get("synthetic").Bool():
		case fromUser:
			text.Kind = Prompt
			entries = append(entries, text)
		case !info.Get("summary").Bool(): // written for compaction
			entries = append(entries, text)
		}
	}
	if u := info.Get("tokens"); u.IsObject() {
		entries = append(entries, Entry{Kind: Usage, ID: info.Get("id").Str, Model: info.Get("modelID").Str, Tokens: Tokens{
			Input: u.Get("input").Int(), CacheRead: u.Get("cache.read").Int(), CacheWrite: u.Get("cache.write").Int(),
			Output: u.Get("output").Int() + u.Get("reasoning").Int(),
		}})
	}
	return entries
}

func opencodeCall(part gjson.Result) []Entry {
	id, state := part.Get("callID").Str, part.Get("state")
	call := opencodeTools.call(id, part.Get("tool").Str, state.Get("input"))
	ended := state.Get("time.end").Int()
	if ended == 0 {
		return []Entry{call}
	}
	// The call keeps its message's time, since time.start can be later than the command's start.
	return []Entry{call, {Kind: Result, ID: id, Time: time.UnixMilli(ended).UTC(), Text: state.Get("{output,error}").Raw}}
}
