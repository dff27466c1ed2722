package query

import (
	"fmt"
	"slices"
	"strings"

	"onrecord/internal/agent"
)

// Why explains some lines of a file.
type Why struct {
	File    string   `json:"file"`
	Reasons []Reason `json:"reasons" jsonschema:"one for each step or person's commit that wrote some of the lines, by first line"`
}

// A Reason is how some lines came to be. All of its text is untrusted.
type Reason struct {
	Lines []Line `json:"lines"`
	Writer
	Commit   *Commit   `json:"commit,omitempty" jsonschema:"where they were written; absent if they are not committed"`
	Person   string    `json:"person,omitempty" jsonschema:"whoever ran the session, or else git's author"`
	Problems []Problem `json:"problems,omitempty" jsonschema:"what the record lacks"`

	Model  string `json:"model,omitempty"`
	Asked  []Step `json:"asked,omitempty" jsonschema:"the prompt of the turn, and what the person added before the step"`
	Said   string `json:"said,omitempty" jsonschema:"the agent's last words before the step, or else its first after it"`
	Step   *Step  `json:"step,omitempty" jsonschema:"the call that wrote them; absent if the record lacks it"`
	Edit   string `json:"edit,omitempty" jsonschema:"the part of that call's diff, or of its command, around the first of them"`
	Checks []Step `json:"checks,omitempty" jsonschema:"the tests, linters and builds that ran after it, up to the end of the commit's turn"`
}

var whyLimits = Limits{Text: 4000, Output: 1000, Diff: 4000}

// Why explains the lines of a file from one number to another, as they are in the worktree.
func (r *Reader) Why(file string, from, to int) (Why, error) {
	blamed, err := r.Blame(file, fmt.Sprintf("%d,%d", from, to))
	if err != nil {
		return Why{}, err
	}
	why := Why{File: file, Reasons: reasons(blamed)}
	for i := range why.Reasons {
		reason := &why.Reasons[i]
		if err := r.explain(reason); err != nil {
			reason.Problems = append(reason.Problems, reason.Commit.problem(ProblemKind(Damaged), err.Error()))
		}
	}
	return why, r.ctx.Err()
}

// reasons groups lines by their writer and commit.
func reasons(blamed Blamed) (all []Reason) {
	for _, line := range blamed.Lines {
		same := func(r Reason) bool { return r.Writer == line.Writer && r.Lines[0].Source.Commit == line.Source.Commit }
		i := slices.IndexFunc(all, same)
		if i < 0 {
			i = len(all)
			all = append(all, Reason{Writer: line.Writer})
		}
		all[i].Lines = append(all[i].Lines, line)
		if commit, committed := blamed.Commits[line.Source.Commit]; committed {
			all[i].Commit = &commit
		}
	}
	return all
}

// explain adds what the record has of a reason.
func (r *Reader) explain(reason *Reason) error {
	if reason.Commit == nil {
		return nil
	}
	reason.Person = reason.Commit.authorName
	if reason.By == ByUnknown {
		reason.Problems = reason.Commit.gaps()
	}
	line := reason.Lines[0]
	origin, err := r.Origin(reason.Writer, line.Source.Path, Limits{})
	if err != nil || origin.Conversation == nil {
		return err
	}
	after := origin.Conversation.Steps[origin.Index+1:]
	for _, summary := range reason.Commit.Readable() {
		if summary.ID != reason.Checkpoint || summary.ID == origin.Conversation.ID {
			continue
		}
		own, err := r.remembered(summary.Checkpoint.ID, summary.Checkpoint, Limits{})
		if err != nil {
			return err
		}
		after = slices.Concat(after, own.Steps)
		if summary.Checkpoint.Overtaken() { // the origin's conversation goes on past the commit's turn
			made := stepsBefore(after, summary.Time)
			after = after[:made+len(restOfTurn(after[made:]))]
		}
	}
	reason.tell(origin, after)
	return nil
}

// gaps says why the record of a commit cannot name the writer of all its lines.
func (c Commit) gaps() (problems []Problem) {
	for _, s := range c.Checkpoints {
		if !s.Readable() {
			problems = append(problems, c.problemOf(s))
		}
	}
	if problem, fails := c.auditProblem(); fails && problems == nil {
		problems = append(problems, problem)
	}
	return problems
}

// tell fills in the story of a call, given the steps after it.
func (reason *Reason) tell(origin Origin, after []Step) {
	step := origin.Step()
	reason.Model = origin.Conversation.Model
	if origin.Conversation.Person != "" {
		reason.Person = origin.Conversation.Person
	}
	reason.Asked = limited(origin.Turn(), Step.FromPerson)
	reason.Said = start(saidWith(step, origin.Turn(), after), whyLimits.Text)
	reason.Step = &limited([]Step{step}, func(Step) bool { return true })[0]
	reason.Edit = editAround(step, reason.Lines)
	reason.Checks = limited(after, func(s Step) bool { return s.Check != nil })
}

// limited returns short copies of the wanted steps.
func limited(steps []Step, wanted func(Step) bool) (kept []Step) {
	for _, step := range steps {
		if wanted(step) {
			step.Edits = slices.Clone(step.Edits)
			kept = append(kept, step)
		}
	}
	whyLimits.apply(kept)
	return kept
}

// saidWith returns the last reply of the turn before a call, or else the first after it. A subagent speaks only for its own.
func saidWith(call Step, before, after []Step) string {
	speaks := func(s Step) bool { return s.Kind == agent.Answer && s.Subagent == call.Subagent }
	for _, step := range slices.Backward(before) {
		if speaks(step) {
			return step.Text
		}
	}
	for _, step := range after {
		if step.StartsTurn() {
			break
		}
		if speaks(step) {
			return step.Text
		}
	}
	return ""
}

// The size of an edit's excerpt, and how much of it comes before the line.
const (
	editLines       = 7
	editLinesBefore = 3
)

// editAround returns a few lines of a call's diff or command, around the first of lines that it has.
func editAround(call Step, lines []Line) string {
	text := call.Text
	for i, edit := range call.Edits {
		if i == 0 || edit.Path == lines[0].Source.Path {
			text = edit.Diff
		}
	}
	all := strings.Split(strings.TrimRight(text, "\n"), "\n")
	if call.Edits != nil && len(all) > 1 {
		all = all[1:] // the first hunk's header
	}
	first := max(0, min(placeOf(lines, all)-editLinesBefore, len(all)-editLines))
	var shown []string
	for _, line := range all[first:min(len(all), first+editLines)] {
		shown = append(shown, start(line, lineLength))
	}
	return strings.Join(shown, "\n")
}

// placeOf returns where the first of lines is among those of a diff or command. Of look-alikes, such as a lone brace,
// it takes the one that most of the others follow, and then the one whose position is nearest to the line's number.
func placeOf(lines []Line, among []string) int {
	holds := func(at int, line Line) bool {
		return at < len(among) && strings.TrimSpace(strings.TrimPrefix(among[at], "+")) == strings.TrimSpace(line.Text)
	}
	distance := func(at int) int { return max(at+1-lines[0].Source.Number, lines[0].Source.Number-at-1) }
	best, longest := 0, 0
	for at := range among {
		run := 0
		for run < min(len(lines), editLines) && holds(at+run, lines[run]) {
			run++
		}
		if run > longest || run > 0 && run == longest && distance(at) < distance(best) {
			best, longest = at, run
		}
	}
	return best
}

// Request returns the prompt of the turn that wrote the lines: whole if the checkpoint has it, or else its start.
func (reason Reason) Request() string {
	if len(reason.Asked) > 0 && reason.Asked[0].StartsTurn() {
		return reason.Asked[0].Text
	}
	return reason.Prompt
}
