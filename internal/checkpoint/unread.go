package checkpoint

import (
	"slices"

	"github.com/tidwall/gjson"

	"onrecord/internal/agent"
	"onrecord/internal/gitrepo"
	"onrecord/internal/transcript"
)

// Unread reports whether the checkpoint's main transcript has content, and yet no prompt, reply or call is found in it.
func (k *Checkpoint) Unread(blobs *gitrepo.Blobs) bool {
	passages, err := k.Passages()
	if err != nil {
		return false
	}
	strange := 0
	for _, p := range slices.DeleteFunc(passages, func(p Passage) bool { return p.stream.Subagent }) {
		count, understood := p.strangeLines(blobs)
		if understood {
			return false
		}
		strange += count
	}
	// Between two commits of one command, an agent that is understood may write a few notes of its own.
	const header, fewNotes = 1, 3
	return strange > fewNotes || strange > header && k.Last().LastPrompt == ""
}

// strangeLines counts the lines that mean nothing to the integration, unless it understands a step there.
func (p Passage) strangeLines(blobs *gitrepo.Blobs) (count int, understood bool) {
	reader := p.stream.readerBefore(p.index)
	isStep := func(e agent.Entry) bool {
		return e.Kind == agent.Prompt || e.Kind == agent.Answer || e.Kind == agent.Call
	}
	for line := range transcript.Readable(transcript.Lines(p.stream.reader(blobs, p.stream.pieces[p.index:p.index+1]), 0)) {
		entries := reader.ReadAll(p.integration, string(line.Text))
		if slices.ContainsFunc(entries, isStep) {
			return 0, true
		}
		if len(entries) == 0 && !isKnown(p.integration, gjson.ParseBytes(line.Text)) {
			count++
		}
	}
	return count, false
}

// isKnown is true for a line that holds no step by design. One of the kind that holds the agent's work is not.
func isKnown(integration *agent.Integration, line gjson.Result) bool {
	if integration.Turns.Role == nil {
		return false
	}
	role := integration.Turns.Role(line)
	return role != agent.Unfamiliar && role != agent.Working
}
