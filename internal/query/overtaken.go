package query

import (
	"slices"

	"onrecord/internal/attribution"
	"onrecord/internal/checkpoint"
)

// A commit can be recovered after a later one of its session was stored. Its turn is then in that one's checkpoint.

// A turnPlace is where a turn lies in a conversation's steps.
type turnPlace struct {
	conversation *Conversation // nil if the turn was not found
	start, end   int
}

// turnOf returns the turn in which an overtaken checkpoint's commit was made, or else the last before it.
// Any other checkpoint has none.
func (r *Reader) turnOf(k *checkpoint.Checkpoint, limits Limits) (turnPlace, error) {
	if !k.Overtaken() {
		return turnPlace{}, nil
	}
	for earlier := k.Previous(); earlier != nil; earlier = earlier.Previous() {
		if earlier.Overtaken() {
			continue
		}
		conversation, err := r.remembered(earlier.ID, earlier, limits)
		if err != nil {
			return turnPlace{}, err
		}
		steps := conversation.Steps
		made := stepsBefore(steps, k.Own.Time)
		for start, step := range slices.Backward(steps[:made]) {
			if step.StartsTurn() {
				return turnPlace{conversation, start, made + len(restOfTurn(steps[made:]))}, nil
			}
		}
	}
	return turnPlace{}, nil
}

// restOfTurn returns the steps before the next prompt.
func restOfTurn(steps []Step) []Step {
	if next := slices.IndexFunc(steps, Step.StartsTurn); next >= 0 {
		return steps[:next]
	}
	return steps
}

// promptOf returns the prompt of an overtaken checkpoint's turn. Its record has the session's latest instead.
func (r *Reader) promptOf(k *checkpoint.Checkpoint) string {
	if r.isPartial() {
		return k.Own.Headline
	}
	turn, _ := r.turnOf(k, stepLimits) // whoever reads the conversation gets the error
	if turn.conversation == nil {
		return k.Own.Headline
	}
	return attribution.PromptStart(turn.conversation.Steps[turn.start].Text)
}
