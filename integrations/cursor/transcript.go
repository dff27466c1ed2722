package cursor

import (
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"onrecord/integrations/kit"
	"onrecord/internal/agent"
)

// parseLine gives no results, model or tokens, and no ids: the transcript has none.
func parseLine(line gjson.Result, _ *string) (entries []agent.Entry) {
	content := line.Get("message.content")
	switch line.Get("role").Str {
	case "user":
		text := kit.Texts(content)
		return []agent.Entry{{Kind: agent.Prompt, Text: typed(text), Time: sent(text)}}
	case "assistant":
		for _, block := range content.Array() {
			if block.Get("type").Str == "tool_use" {
				entries = append(entries, tools.Call("", block.Get("name").Str, block.Get("input")))
			} else {
				entries = append(entries, agent.Entry{Kind: agent.Answer, Text: block.Get("text").Str})
			}
		}
	}
	return entries
}

// typed takes a prompt out of the context that Cursor wraps around it.
func typed(text string) string {
	_, rest, _ := strings.Cut(text, "<user_query>")
	if query, _, closed := strings.CutLast(rest, "</user_query>"); closed {
		return strings.TrimSpace(query)
	}
	return text
}

// sent reads the minute of a prompt, as in "<timestamp>Sunday, Nov 15, 2026, 4:42 PM (UTC+5:30)</timestamp>".
func sent(text string) time.Time {
	context, _, _ := strings.Cut(text, "<user_query>")
	_, stamp, _ := strings.Cut(context, "<timestamp>")
	stamp, _, _ = strings.Cut(stamp, ")</timestamp>")
	clock, zone, _ := strings.Cut(stamp, " (UTC")
	local, err := time.Parse("Monday, Jan 2, 2006, 3:04 PM", clock)
	if err != nil {
		return time.Time{}
	}
	hours, minutes, _ := strings.Cut(zone, ":")
	h, _ := strconv.Atoi(hours)
	m, _ := strconv.Atoi(minutes)
	if strings.HasPrefix(zone, "-") {
		m = -m
	}
	return local.Add(-time.Duration(h*60+m) * time.Minute)
}
