package query

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/checkpoint"
)

// State says whether a checkpoint can be read.
type State string

// The states.
const (
	Recorded  State = "recorded"
	Forgotten State = "forgotten"
	Absent    State = "absent"
	Damaged   State = "damaged"
)

// Summary describes one checkpoint.
type Summary struct {
	ID       string       `json:"id"`
	State    State        `json:"state"`
	Problem  string       `json:"problem,omitempty" jsonschema:"why it cannot be read"`
	Agent    string       `json:"agent,omitempty"`
	Session  string       `json:"session,omitempty"`
	Model    string       `json:"model,omitempty"`
	Time     time.Time    `json:"time,omitzero"`
	Prompt   string       `json:"prompt,omitempty" jsonschema:"the start of its first prompt"`
	Headline string       `json:"headline,omitempty" jsonschema:"the start of the prompt that caused most of the commit's lines"`
	Person   string       `json:"person,omitempty" jsonschema:"the git name of whoever ran the session"`
	Tokens   agent.Tokens `json:"tokens" jsonschema:"spent since the session's previous checkpoint"`
	Files    []string     `json:"files,omitempty"`

	Checkpoint *checkpoint.Checkpoint `json:"-"` // nil unless it is recorded
}

// Readable reports whether the checkpoint is recorded.
func (s Summary) Readable() bool { return s.State == Recorded }

// FollowsTail reports whether the number before the checkpoint's went to the end of a turn, and so is no checkpoint's.
func (s Summary) FollowsTail() bool {
	if !s.Readable() {
		return false
	}
	previous, err := s.Checkpoint.Chain.Record(s.Checkpoint.ID.Number - 1)
	return err == nil && previous.Extends > 0
}

// precedes reports whether other is a later checkpoint on the same ref.
func (s Summary) precedes(other Summary) bool {
	if !s.Readable() || !other.Readable() {
		return false
	}
	first, second := s.Checkpoint.ID, other.Checkpoint.ID
	return first.Chain == second.Chain && first.Number < second.Number
}

// Listing a few refs by name beats listing them all.
const fewRefs = 16

// A storedChain is what this clone has of a chain.
type storedChain struct {
	*checkpoint.Chain // nil if it has no ref
	forgotten         bool
}

// lookUp reads the chains of ids, where that has not been done yet.
func (r *Reader) lookUp(ids []checkpoint.ID) error {
	wanted := map[string]bool{}
	var patterns []string
	for _, id := range ids {
		if _, known := r.chains[id.Chain]; !known && !wanted[id.Chain] {
			wanted[id.Chain] = true
			patterns = append(patterns, checkpoint.SessionRefs+id.Chain, checkpoint.ForgottenRefs+id.Chain)
		}
	}
	if patterns == nil {
		return nil
	}
	if len(patterns) > fewRefs {
		patterns = []string{checkpoint.SessionRefs, checkpoint.ForgottenRefs}
	}
	index, err := checkpoint.ReadIndex(r.repo, patterns...)
	if err != nil {
		return err
	}
	chains, err := index.Chains(slices.Collect(maps.Keys(wanted))...)
	if err != nil {
		return err
	}
	for name := range wanted {
		r.chains[name] = storedChain{chains[name], index.Forgotten[name]}
	}
	return nil
}

// summaries looks up checkpoints by id, and keeps their order.
func (r *Reader) summaries(ids ...checkpoint.ID) ([]Summary, error) {
	if err := r.lookUp(ids); err != nil {
		return nil, err
	}
	summaries := make([]Summary, len(ids))
	for i, id := range ids {
		summaries[i] = r.summarise(id, r.chains[id.Chain])
		r.Progress("reading checkpoints", i+1, len(ids))
	}
	return summaries, r.ctx.Err()
}

// summarise describes one checkpoint of a chain.
func (r *Reader) summarise(id checkpoint.ID, chain storedChain) Summary {
	switch {
	case id.Number > chain.Len() && chain.forgotten:
		return Summary{ID: id.String(), State: Forgotten, Problem: "its session was forgotten"}
	case chain.Len() == 0 && (chain.Chain != nil || r.repo.RefIsBlank(checkpoint.SessionRefs+id.Chain)):
		return Summary{ID: id.String(), State: Damaged, Problem: "its ref, " + checkpoint.SessionRefs + id.Chain + ", is broken"}
	case id.Number > chain.Len():
		return Summary{ID: id.String(), State: Absent, Problem: "it is not in this clone"}
	}
	k, err := chain.Checkpoint(id.Number)
	if err != nil {
		return Summary{ID: id.String(), State: Damaged, Problem: err.Error()}
	}
	summary := r.summaryOf(k)
	if k.Empty() && !r.live(id.Session()) {
		return summary.damaged("it holds no transcript")
	}
	return summary
}

func (r *Reader) summaryOf(k *checkpoint.Checkpoint) Summary {
	if k.Outdated() && !r.isPartial() {
		k.Restate(r.blobs, r.Cache)
	}
	summary := Summary{
		ID: k.ID.String(), State: Recorded, Agent: k.Own.Agent, Session: k.Own.Session, Model: k.Last().Model, Person: k.Person(),
		Time: printable(k.Own.Time), Prompt: k.Prompt(), Tokens: k.Tokens(), Files: k.Own.Files, Checkpoint: k,
		Headline: cmp.Or(k.Own.Headline, k.Last().LastPrompt),
	}
	if k.Overtaken() {
		summary.Prompt = r.promptOf(k)
		summary.Headline = cmp.Or(k.Own.Headline, summary.Prompt)
	}
	return summary
}

func (r *Reader) live(key string) bool { return r.Live != nil && r.Live(key) }

func (s Summary) damaged(problem string) Summary {
	s.State = Damaged
	s.Problem = problem
	s.Checkpoint = nil
	return s
}

func oldestFirst(summaries []Summary) {
	slices.SortStableFunc(summaries, func(a, b Summary) int { return a.Time.Compare(b.Time) })
}
