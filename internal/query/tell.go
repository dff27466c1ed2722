package query

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/shell"
)

// A teller turns entries into steps.
type teller struct {
	harmless []string // the agent's tools that change nothing
	places   places
	steps    []Step
	calls    map[string]pendingCall // by id
	early    map[string]agent.Entry // results that were written before their calls, by id
	waiting  []int                  // the latest steps that were typed while the agent worked
}

const maxWaiting = 16

type pendingCall struct {
	step  int
	entry agent.Entry
}

// tell joins each call with its result, and gives each thing that the person said once.
func tell(entries []agent.Entry, harmless []string, places places) []Step {
	t := teller{harmless: harmless, places: places, calls: map[string]pendingCall{}, early: map[string]agent.Entry{}}
	for _, e := range entries {
		e.Time = printable(e.Time)
		switch e.Kind {
		case agent.Prompt, agent.Remark:
			t.addSaid(e)
		case agent.Answer:
			t.steps = append(t.steps, stepOf(e))
		case agent.Call:
			t.addCall(e)
		case agent.Result:
			t.addResult(e)
		case agent.Marker:
			t.addMark(e)
		}
	}
	for i := range t.steps {
		t.finish(&t.steps[i])
	}
	return slices.DeleteFunc(t.steps, func(s Step) bool { return s.Via == agent.Withdrawn })
}

// printable returns the zero time for one that JSON cannot hold, which would keep a whole result from being printed.
func printable(t time.Time) time.Time {
	if _, err := t.MarshalText(); err != nil {
		return time.Time{}
	}
	return t
}

func stepOf(e agent.Entry) Step {
	return Step{Kind: e.Kind, Time: e.Time, Tool: e.Tool, Text: e.Text, Subagent: e.Subagent, Via: e.Via, Mark: e.Mark}
}

// addSaid moves messages that were waiting to where they were delivered, which may be as the lines of one.
func (t *teller) addSaid(e agent.Entry) {
	if e.Via == agent.Waiting {
		t.waiting = append(t.waiting[max(0, len(t.waiting)-maxWaiting):], len(t.steps))
	} else if !e.Subagent {
		rest := "\n" + strings.TrimSpace(e.Text) + "\n"
		for _, i := range t.waiting {
			before, after, found := strings.Cut(rest, "\n"+t.steps[i].Text+"\n")
			if found && t.steps[i].Via == agent.Waiting {
				t.steps[i].Via = agent.Withdrawn
				rest = before + "\n" + after
			}
		}
	}
	step := stepOf(e)
	step.Kind = agent.Prompt
	t.steps = append(t.steps, step)
}

func (t *teller) addCall(e agent.Entry) {
	step := stepOf(e)
	step.ID = e.ID
	step.Shell = e.Shell
	step.Routine = !e.Edit && slices.Contains(t.harmless, e.Tool)
	step.Edits = t.places.fileEdits(e.Edits, e.Dir)
	t.calls[e.ID] = pendingCall{len(t.steps), e}
	t.steps = append(t.steps, step)
	if result, found := t.early[e.ID]; found {
		t.addResult(result)
	}
}

func (t *teller) addResult(e agent.Entry) {
	call, found := t.calls[e.ID]
	if !found {
		t.early[e.ID] = e
		return
	}
	step := &t.steps[call.step]
	step.Outcome = e.Outcome
	step.Unfinished = e.Unfinished
	step.Ended = e.Time
	// A long command's output comes in parts, and then perhaps once more as a whole.
	if strings.HasPrefix(e.Text, step.Output) {
		step.Output = e.Text
	} else {
		step.Output += e.Text
	}
	if e.Edits != nil {
		step.Edits = t.places.fileEdits(e.Edits, call.entry.Dir)
	}
}

func (t *teller) addMark(e agent.Entry) {
	if e.Mark == agent.CallEnd {
		t.addResult(agent.Entry{ID: e.ID, Time: e.Time, Text: "\n" + e.Output, Outcome: e.Outcome})
		return
	}
	if call, found := t.calls[e.ID]; found && e.Mark == agent.Plan {
		e.Text = cmp.Or(e.Text, call.entry.Text)
	}
	if e.Mark == agent.OwnCommand && e.Text == "" {
		if last := len(t.steps) - 1; last >= 0 && t.steps[last].Mark == agent.OwnCommand {
			t.steps[last].Output = e.Output
			t.steps[last].Outcome = e.Outcome
		}
		return
	}
	step := stepOf(e)
	step.Shell = e.Mark == agent.OwnCommand
	step.Output = e.Output
	step.Outcome = e.Outcome
	t.steps = append(t.steps, step)
}

// finish fills in what depends on all of a step's entries.
func (t *teller) finish(step *Step) {
	if step.Via == agent.Waiting {
		step.Via = agent.Queued
	}
	if step.Kind != agent.Call && !step.Shell {
		return
	}
	step.Text = cmp.Or(t.places.shorten(step.Text), "(no arguments)")
	step.Output = t.places.shorten(step.Output)
	if step.Shell {
		purpose := shell.PurposeOf(step.Text)
		step.Routine = purpose.OnlyReads && step.Kind == agent.Call
		step.Check = checkOf(purpose, *step)
	} else if step.Edits != nil {
		step.Text = strings.Join(pathsOf(step.Edits), " ")
	}
}

// Some transcripts keep whole seconds, and git always does.
const clockSlack = time.Second

// withCommit marks where a commit that was made at that time falls.
func withCommit(steps []Step, made time.Time) []Step {
	if len(steps) == 0 {
		return nil
	}
	return slices.Insert(steps, stepsBefore(steps, made), Step{Kind: agent.Marker, Mark: agent.Commit, Time: printable(made)})
}

// stepsBefore counts the steps up to the command that made the commit, or else up to its time.
func stepsBefore(steps []Step, made time.Time) int {
	for _, slack := range []time.Duration{0, clockSlack} {
		for i, step := range slices.Backward(steps) {
			if step.Shell && step.during(made, slack) && shell.Parse(step.Text, "/").Commits != nil {
				return i + 1
			}
		}
	}
	if i := slices.IndexFunc(steps, func(s Step) bool { return s.Time.After(made) }); i >= 0 {
		return i
	}
	return len(steps)
}

// during reports whether a call may have been running at t.
func (s Step) during(t time.Time, slack time.Duration) bool {
	if s.Outcome == agent.Refused || s.Time.After(t.Add(min(slack, clockSlack))) {
		return false
	}
	return s.Ended.IsZero() || s.Unfinished || !s.Ended.Add(slack).Before(t)
}
