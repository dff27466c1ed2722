package cli

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/query"
	"onrecord/internal/ui"
)

// printShown prints each conversation under its header.
func (c *call) printShown(shown query.Shown, full bool) {
	separator := ""
	shortened := false
	someReadable := slices.ContainsFunc(shown.Checkpoints, query.Conversation.Readable)
	for _, k := range shown.Checkpoints {
		if k.State == query.Forgotten && someReadable { // or else that is the command's error
			c.Printf("%s was forgotten\n", c.Paint(ui.Yellow, "checkpoint "+k.ID))
		}
		if !k.Readable() {
			continue
		}
		c.Printf("%s%s\n", separator, c.Paint(ui.Yellow, "checkpoint "+k.ID))
		separator = "\n"
		c.printHeader(k, full)
		story := story{call: c, full: full, commit: ui.Short(k.Commit)}
		story.printConversation(k)
		shortened = shortened || story.shortened
	}
	if shortened {
		c.Printf("\n%s\n", c.Paint(ui.Dim, "--full shows what is folded, with diffs and outputs."))
	}
}

func (c *call) printHeader(k query.Conversation, full bool) {
	const fewFiles = 12
	if k.Commit != "" {
		c.field("Commit", ui.Short(k.Commit)+" "+k.Subject)
	}
	c.field("Person", k.Person)
	c.field("Agent", integrations.Title(k.Agent)+", session "+ui.Line(k.Session))
	if place, count := k.Checkpoint.Place(); count > 1 {
		c.field("Part", fmt.Sprintf("%d of %d in that session", place, count))
	}
	c.field("Model", k.Model)
	c.field("Date", k.Time.Local().Format("Mon 2 Jan 2006 15:04 -0700"))
	c.field("Tokens", tokens(k.Tokens))
	files := k.Files
	if !full && len(files) > fewFiles {
		files = append(slices.Clone(files[:fewFiles]), fmt.Sprintf("and %d more", len(files)-fewFiles))
	}
	c.field("Files", strings.Join(files, ", "))
	if k.Headline != k.Prompt {
		c.field("Asked", ui.Line(k.Headline))
	}
	steps := k.Steps
	if k.Earlier != nil && k.Checkpoint.Overtaken() {
		steps = k.Earlier[len(k.Earlier)-1].Steps
	}
	c.field("Check", c.fit(lastCheck(steps), fieldColumn))
}

// lastCheck describes the last test before the commit, or else the last check of another kind.
func lastCheck(steps []query.Step) string {
	var last *query.Check
	edited := false
	for _, step := range steps {
		if step.Mark == agent.Commit {
			break
		}
		edited = edited || step.Changed() && !path.IsAbs(step.Edits[0].Path)
		if step.Check != nil && (last == nil || step.Check.IsTest() || !last.IsTest()) {
			last = step.Check
			edited = false
		}
	}
	switch {
	case last == nil:
		return ""
	case edited:
		return verdict(last) + ", with edits after it: " + last.Command
	}
	return verdict(last) + ": " + last.Command
}

func verdict(check *query.Check) string {
	if check.Result == query.CheckUnknown {
		return "result unknown"
	}
	return string(check.Result)
}

func (s *story) printConversation(k query.Conversation) {
	if k.Unread {
		s.Printf("\n%s\n", s.Paint(ui.Red, "onrecord understands none of this transcript; the agent's format may have changed."))
		s.Printf("It is stored whole: --transcript prints it, and a newer onrecord may read it.\n")
		return
	}
	for _, earlier := range k.Earlier {
		s.rule("written earlier, in checkpoint " + earlier.Checkpoint)
		s.print(earlier.Steps)
	}
	if k.Earlier != nil && k.Checkpoint.Overtaken() {
		return
	}
	if k.Earlier != nil {
		s.rule("this checkpoint")
	}
	steps := k.Steps
	if len(steps) == 0 {
		s.printStillOn(k)
		s.Printf("\n(the agent has not written this part of its transcript)\n")
		return
	}
	first := slices.IndexFunc(steps, func(s query.Step) bool { return s.Kind != agent.Marker })
	if first < 0 || !steps[first].StartsTurn() {
		s.printStillOn(k)
	}
	s.print(steps)
}

// printStillOn prints the prompt of a turn that began before the checkpoint.
func (s *story) printStillOn(k query.Conversation) {
	prompt := k.Checkpoint.PromptBefore()
	if !slices.ContainsFunc(k.Steps, query.Step.StartsTurn) {
		prompt = k.Prompt // which also knows one that was stored late
	}
	if prompt != "" {
		s.print([]query.Step{{Kind: agent.Prompt, Text: "(still on) " + prompt}})
	}
}

func tokens(t agent.Tokens) string {
	return fmt.Sprintf("%s in, %s out; cache %s read, %s written",
		ui.Number(t.Input), ui.Number(t.Output), ui.Number(t.CacheRead), ui.Number(t.CacheWrite))
}
