package query

import (
	"path"
	"slices"
	"strings"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/checkpoint"
)

// An Origin is the call that wrote a line.
type Origin struct {
	// Conversation has the call. For the later part of a split commit it is an earlier checkpoint's than the line's.
	// It is nil if the record has no such call. Origins share it, so it must not be changed.
	Conversation *Conversation
	Index        int // in its Steps, and in those of any other reading of that checkpoint
}

// Step returns the call.
func (o Origin) Step() Step { return o.Conversation.Steps[o.Index] }

// Turn returns the steps of the call's turn that precede it, from the prompt on if the checkpoint has that.
func (o Origin) Turn() []Step {
	before := o.Conversation.Steps[:o.Index]
	for i, step := range slices.Backward(before) {
		if step.StartsTurn() {
			return before[i:]
		}
	}
	return before
}

type originKey struct {
	checkpoint string
	limits     Limits
}

// Origin joins the writer of a line in file to its step. It reads each conversation once.
func (r *Reader) Origin(w Writer, file string, limits Limits) (Origin, error) {
	id, ok := checkpoint.ParseID(w.Checkpoint)
	if !ok {
		return Origin{}, nil
	}
	var candidates []*Conversation
	conversation, err := r.remembered(id, nil, limits)
	for err == nil && conversation.Readable() {
		if i := slices.IndexFunc(conversation.Steps, func(s Step) bool { return w.Call != "" && s.ID == w.Call }); i >= 0 {
			return Origin{conversation, i}, nil
		}
		candidates = append(candidates, conversation)
		k := conversation.Checkpoint.Previous()
		if k == nil || k.Latest().Add(hookDelay).Before(w.Written) && !k.Latest().IsZero() {
			break
		}
		conversation, err = r.remembered(k.ID, k, limits)
	}
	return originAt(candidates, w.Written, file), err
}

// remembered returns a checkpoint's conversation. k is nil if the checkpoint has yet to be looked up.
func (r *Reader) remembered(id checkpoint.ID, k *checkpoint.Checkpoint, limits Limits) (*Conversation, error) {
	key := originKey{id.String(), limits}
	if known := r.origins[key]; known != nil {
		return known, nil
	}
	var summary Summary
	if k != nil {
		summary = r.summaryOf(k)
	} else {
		summaries, err := r.summaries(id)
		if err != nil {
			return nil, err
		}
		summary = summaries[0]
	}
	conversation, err := r.conversation(summary, limits)
	if err != nil {
		return nil, err
	}
	r.origins[key] = &conversation
	return &conversation, nil
}

// A hook may run this long after the time that the transcript gives its call's end.
const hookDelay = 5 * time.Second

// originAt serves where a hook's id for a call is missing or not the transcript's. Among conversations, the newest first,
// it finds the last call at that time which edits the file, or else names it, or else could write it.
func originAt(conversations []*Conversation, written time.Time, file string) Origin {
	tests := []func(Step) bool{
		func(s Step) bool { return s.Changed() && slices.Contains(pathsOf(s.Edits), file) },
		func(s Step) bool { return s.Edits == nil && strings.Contains(s.Text, path.Base(file)) },
		func(Step) bool { return true },
	}
	for _, fits := range tests {
		for _, slack := range []time.Duration{0, clockSlack, hookDelay} {
			origin := lastCall(conversations, func(s Step) bool { return s.during(written, slack) && fits(s) })
			if origin.Conversation != nil {
				return origin
			}
		}
	}
	return Origin{}
}

func lastCall(conversations []*Conversation, wanted func(Step) bool) Origin {
	for _, conversation := range conversations {
		for i, step := range slices.Backward(conversation.Steps) {
			if step.Kind == agent.Call && !step.Routine && wanted(step) {
				return Origin{conversation, i}
			}
		}
	}
	return Origin{}
}
