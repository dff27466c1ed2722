package query

import (
	"slices"
	"strings"

	"onrecord/internal/agent"
	"onrecord/internal/attribution"
)

// requests returns what people said, oldest first. From before the range it has only the prompts that wrote its lines.
func (v *Review) requests(inRange func(Summary) bool) []Request {
	wrote := map[StepRef]int{}
	for file, line := range v.addedLines() {
		if line.Step != nil && file.Apart == "" {
			wrote[*line.Step]++
		}
	}
	var all []*Request
	turns := map[string]*Request{} // the one under way, by session
	for i, conversation := range v.Conversations {
		said := conversation.requests(i, turns, wrote)
		all = append(all, said...)
	}
	asked := []Request{}
	for _, request := range all {
		if request.Step == nil && request.Lines == 0 && slices.ContainsFunc(all, request.isStartOf) {
			continue
		}
		if request.Lines > 0 || request.Step == nil || inRange(v.Conversations[request.Step.Conversation].Summary) {
			asked = append(asked, *request)
		}
	}
	slices.SortStableFunc(asked, func(a, b Request) int { return a.Time.Compare(b.Time) })
	return asked
}

// requests returns those of the review's conversation at index. It adds each step's lines to its turn, and keeps turns current.
func (c Conversation) requests(index int, turns map[string]*Request, wrote map[StepRef]int) (said []*Request) {
	if len(c.Steps) == 0 && c.Prompt != "" {
		return []*Request{{Text: c.Prompt, Time: c.Time, Agent: c.Agent, Person: c.Person}}
	}
	for i, step := range c.Steps {
		ref := StepRef{index, i}
		if step.FromPerson() && strings.TrimSpace(step.Text) != "" {
			request := &Request{Text: step.Text, Time: step.Time, Via: step.Via, Agent: c.Agent, Person: c.Person, Step: &ref}
			said = append(said, request)
			if step.StartsTurn() {
				turns[c.Session] = request
			}
		}
		if turns[c.Session] == nil && step.Kind == agent.Call && c.Checkpoint.PromptBefore() != "" {
			turns[c.Session] = &Request{Text: c.Checkpoint.PromptBefore(), Time: step.Time, Agent: c.Agent, Person: c.Person}
			said = append(said, turns[c.Session])
		}
		if turn := turns[c.Session]; turn != nil {
			turn.Lines += wrote[ref]
		}
	}
	return said
}

// isStartOf reports whether a request, known only from a record's summary, is one that a conversation has whole.
func (r *Request) isStartOf(whole *Request) bool {
	return whole.Step != nil && whole.Agent == r.Agent && attribution.PromptStart(whole.Text) == r.Text
}
