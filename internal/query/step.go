package query

import (
	"strings"
	"time"
	"unicode/utf8"

	"onrecord/internal/agent"
)

// Step is one thing that happened in a conversation. Paths in the repository are relative to its root.
type Step struct {
	Kind     agent.EntryKind `json:"kind" jsonschema:"a prompt is anything that the person said"`
	Time     time.Time       `json:"time,omitzero"`
	Tool     string          `json:"tool,omitempty"`
	Text     string          `json:"text" jsonschema:"what was said, or what a call works on"`
	Subagent bool            `json:"subagent,omitempty"`

	Via  agent.Via  `json:"via,omitempty" jsonschema:"how a prompt came during a turn; absent if it began one"`
	Mark agent.Mark `json:"mark,omitempty" jsonschema:"a command is one that the person ran, and a plan one that they approved"`

	ID         string        `json:"id,omitempty" jsonschema:"the agent's id for a call"`
	Shell      bool          `json:"shell,omitempty" jsonschema:"the text is a shell command"`
	Routine    bool          `json:"routine,omitempty" jsonschema:"the call only reads, or keeps the agent's notes"`
	Outcome    agent.Outcome `json:"outcome,omitempty" jsonschema:"absent if the record has no result"`
	Unfinished bool          `json:"unfinished,omitempty" jsonschema:"the command went on in the background"`
	Ended      time.Time     `json:"ended,omitzero"`
	Output     string        `json:"output,omitempty"`
	Edits      []FileEdit    `json:"edits,omitempty" jsonschema:"what the call did to files, or tried to do"`
	Check      *Check        `json:"check,omitempty" jsonschema:"set if the command tests, lints or builds"`

	Cut       bool `json:"cut,omitempty" jsonschema:"a limit left out the end of the text"`
	OutputCut bool `json:"output_cut,omitempty" jsonschema:"a limit left out the start of the output"`
}

// Changed reports whether the step is an edit that took effect, as far as the record shows.
func (s Step) Changed() bool {
	return s.Edits != nil && s.Outcome != agent.Failed && s.Outcome != agent.Refused
}

// Failed reports whether the call failed, or a check in it did without failing the call.
func (s Step) Failed() bool {
	return s.Outcome == agent.Failed || s.Check != nil && s.Check.Result == CheckFailed
}

// FromPerson reports whether the step is something that the person said. A subagent's prompts come from the agent.
func (s Step) FromPerson() bool { return s.Kind == agent.Prompt && !s.Subagent }

// StartsTurn reports whether the step is the person's prompt for a new turn.
func (s Step) StartsTurn() bool { return s.FromPerson() && s.Via == "" }

// Limits bound the size of a conversation. Zero stands for no bound.
type Limits struct {
	Text   int // characters at the start of a step's text
	Output int // characters at the end of its output
	Diff   int // characters at the start of each of its diffs
}

// apply cuts the steps in place. What it keeps is copied, so that it does not hold the rest in memory.
func (l Limits) apply(steps []Step) {
	for i := range steps {
		step := &steps[i]
		step.Tool = strings.Clone(step.Tool)
		step.ID = strings.Clone(step.ID)
		step.Text, step.Cut = limit(step.Text, l.Text, start)
		step.Output, step.OutputCut = limit(step.Output, l.Output, end)
		for j := range step.Edits {
			edit := &step.Edits[j]
			edit.Diff, edit.Cut = limit(edit.Diff, l.Diff, start)
		}
	}
}

func limit(text string, n int, keep func(string, int) string) (kept string, cut bool) {
	if n <= 0 {
		return text, false
	}
	kept = strings.Clone(keep(text, n))
	return kept, len(kept) < len(text)
}

// start returns the first n characters of text.
func start(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for offset := range text {
		if n == 0 {
			return text[:offset]
		}
		n--
	}
	return text
}

// end returns the last n characters of text.
func end(text string, n int) string {
	return text[len(start(text, max(0, utf8.RuneCountInString(text)-n))):]
}
