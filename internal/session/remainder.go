package session

import (
	"slices"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/checkpoint"
	"onrecord/internal/miss"
	"onrecord/internal/record/turn"
)

// A remainder is what a tail can take of the lines that are not stored yet.
type remainder struct {
	spans     []checkpoint.Span
	progress  turn.Progress
	steps     bool // it holds a prompt or a call
	laterWork bool
	main      turn.Cut // of the last main transcript that was read
}

// appendTails offers each tail the new lines, the oldest first, and drops those that are finished.
func (st *store) appendTails(appendOne func(*Tail) (finished bool, err error)) error {
	var finished []int
	defer func() { st.state.dropFinished(finished) }()
	tails := st.state.tails()
	for i, t := range tails {
		count := st.state.Bookmark.Count
		done, err := appendOne(t)
		if err != nil {
			return err
		}
		if done {
			finished = append(finished, t.Record)
		}
		if !t.ToCommit && st.state.Bookmark.Count > count {
			st.startAfterStored(tails[i+1:])
		}
	}
	return nil
}

// startAfterStored notes that the turns of these tails begin after the lines that an earlier turn has just taken.
func (st *store) startAfterStored(tails []*Tail) {
	start := turn.Position{}
	for _, f := range st.files {
		if !f.Subagent {
			start[f.Name()] = st.state.Bookmark.Cursors[f.Name()].Offset
		}
	}
	for _, t := range tails {
		if t.Progress == turn.Pending {
			t.Turn.Start = start
		}
	}
}

// appendTailsBeforeCommit gives earlier commits what is their own, before a new checkpoint takes the rest.
func (st *store) appendTailsBeforeCommit() error {
	return st.appendTails(func(t *Tail) (bool, error) {
		if t.ToCommit || t.Turn.Phase.Over() {
			return st.appendTail(t)
		}
		if t.Turn.Phase != turn.Running {
			// No hook has told whether the new commit is of the same turn, so the transcript has to.
			rest, err := st.remainder(t, false)
			if err != nil {
				return false, err
			}
			if rest.main.Reached {
				return st.appendTail(t)
			}
		}
		return false, st.appendSteps(t)
	})
}

// appendTail stores all that has been written of a tail, and reports whether there will be no more.
func (st *store) appendTail(t *Tail) (finished bool, err error) {
	if t.ToCommit {
		err := st.appendSteps(t)
		return t.Progress != turn.Pending, err
	}
	rest, err := st.remainder(t, false)
	if err == nil && rest.laterWork && t.Progress != turn.Passed {
		// Later work is not pushed, and must not hold back the steps that led to the commit.
		if err := st.appendSteps(t); err != nil {
			return false, err
		}
		rest, err = st.remainder(t, false)
	}
	if err != nil {
		return false, err
	}
	finished = rest.main.Reached || rest.main.Blocked && !t.Turn.Phase.Open()
	return finished, st.appendRemainder(t, rest)
}

// appendSteps stores the steps that led to a tail's commit, if they were written only afterwards.
func (st *store) appendSteps(t *Tail) error {
	if t.Progress == turn.Passed {
		return nil
	}
	rest, err := st.remainder(t, true)
	if err != nil {
		return err
	}
	if rest.steps {
		err = st.appendRemainder(t, rest)
	}
	if err == nil && t.ToCommit && rest.main.Reached {
		t.Progress = turn.Passed
	}
	return err
}

func (st *store) appendRemainder(t *Tail, rest remainder) error {
	if rest.spans == nil {
		return nil
	}
	s := st.state
	err := st.append(checkpoint.Draft{Time: time.Now(), Extends: t.Record, Spans: rest.spans, LaterWork: rest.laterWork})
	if err != nil {
		return err
	}
	t.Progress = rest.progress
	s.Bookmark.Settled = s.Bookmark.Count
	// A transcript can be written after the session's last hook has reported it missing.
	if m, open := miss.Of(st.Repo, t.Commit); open && m.Cause != "" && m.Suspects[0].Session == s.Session {
		_ = miss.Close(st.Repo, m.Commit) // if it stays, recover closes it
	}
	return nil
}

// remainder reads the new lines of each transcript. With toCommit it ends at the commit, and otherwise with the turn.
func (st *store) remainder(t *Tail, toCommit bool) (remainder, error) {
	rest := remainder{progress: t.Progress}
	var latest time.Time
	for queue := slices.Clone(st.files); len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		if !f.Subagent && (rest.main.Reached || rest.main.Blocked) {
			continue
		}
		cut, err := st.cutTail(t, f, turn.Bounds{ToCommit: toCommit, Progress: rest.progress}, latest)
		if err != nil {
			return rest, err
		}
		if !f.Subagent {
			rest.main = cut
		}
		// Once the hooks have listed the turn's subagents, only a call that was written late can add to them.
		if !f.Subagent && (t.Turn.End == nil || cut.Steps) {
			latest = later(latest, later(cut.Latest, st.state.Bookmark.Cursors[f.Name()].Reader.Latest))
		}
		if cut.End > 0 {
			rest.spans = append(rest.spans, checkpoint.Span{File: f, End: cut.End})
		}
		rest.progress = cut.Progress
		rest.steps = rest.steps || cut.Steps
		rest.laterWork = rest.laterWork || cut.LaterWork
		queue = append(queue, st.addChildren(cut.Children)...)
	}
	return rest, nil
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// cutTail says how much of one transcript a tail takes. A subagent that is new has to have begun by latest.
func (st *store) cutTail(t *Tail, f agent.File, bounds turn.Bounds, latest time.Time) (turn.Cut, error) {
	nothing := turn.Cut{Progress: bounds.Progress}
	name := f.Name()
	size := st.sizes[name]
	stored, known := st.state.Bookmark.Cursors[name]
	if known && stored.Offset == size {
		return nothing, nil
	}
	file, err := st.read(f)
	if err != nil {
		return nothing, err
	}
	defer file.Close()

	end, watched := t.Turn.End[name]
	bounds.End = end
	bounds.Strict = t.Turn.Phase == turn.Continued
	if bounds.ToCommit && t.Turn.Phase == turn.Running {
		bounds.End = size
	}
	switch {
	case file.rewritten && end == size:
		return turn.Cut{End: size, Progress: turn.Passed, LaterWork: true}, nil
	case file.rewritten: // no position in it means what it did
		nothing.Blocked = true
		return nothing, nil
	case known || watched:
	case f.Subagent && !file.beganBy(latest):
		return nothing, nil
	case !f.Subagent && len(st.state.Bookmark.Cursors) > 0: // the session goes on in another file
		nothing.Reached = true
		return nothing, nil
	}
	return file.cut(t.Turn.Start[name], file.cursor.Offset, size, bounds)
}

// beganBy reports whether a transcript's first entry is no later than a time by the agent's own clock.
func (r *reading) beganBy(limit time.Time) (began bool) {
	_ = r.scan(0, r.Size(), agent.Reader{}, func(line turn.Line) bool { // a failure leaves it out
		if len(line.Entries) == 0 {
			return true
		}
		began = !line.Entries[0].Time.After(limit)
		return false
	})
	return began
}
