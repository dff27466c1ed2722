package session

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"onrecord/internal/miss"
	"onrecord/internal/record/turn"
)

const maxBehind = 8

// Tail is the rest of a turn that made a commit, which is still to be stored.
type Tail struct {
	Record   int           `json:"record" jsonschema:"the record written for the commit"`
	Commit   string        `json:"commit"`
	Time     time.Time     `json:"time"`
	Turn     turn.Turn     `json:"turn,omitzero"`
	Progress turn.Progress `json:"progress,omitempty" jsonschema:"set while the stored lines have not reached the commit"`
	CallOver bool          `json:"call_over,omitempty" jsonschema:"the call that made the commit has ended"`
	ToCommit bool          `json:"to_commit,omitempty" jsonschema:"the rest of the turn belongs to a later commit"`

	// Release 1 wrote these, and upgradeTails reads them.
	TurnOver bool     `json:"turn_over,omitempty"`
	Prompted bool     `json:"prompted,omitempty"`
	Lagging  bool     `json:"lagging,omitempty"`
	Patterns []string `json:"patterns,omitempty"`
}

// upgradeTails converts the tails of release 1, which did not note where a turn ended.
func (s *State) upgradeTails() {
	for _, t := range s.tails() {
		s.KeepPatterns(t.Patterns)
		if t.TurnOver || t.Prompted {
			t.Turn.Phase = turn.Abandoned
		}
		if t.Lagging {
			t.Progress = turn.Pending
			t.ToCommit = t != s.Tail
		}
		*t = Tail{
			Record: t.Record, Commit: t.Commit, Time: t.Time,
			Turn: t.Turn, Progress: t.Progress, CallOver: t.CallOver, ToCommit: t.ToCommit,
		}
	}
}

// tails returns the pending tails, oldest first.
func (s *State) tails() (all []*Tail) {
	for i := range s.Behind {
		all = append(all, &s.Behind[i])
	}
	if s.Tail != nil {
		all = append(all, s.Tail)
	}
	return all
}

// pushTail makes t the latest tail. The one before waits only for what the transcript still owes it.
func (s *State) pushTail(t Tail) {
	if previous := s.Tail; previous != nil {
		previous.ToCommit = !previous.Turn.Phase.Over() || previous.Progress == turn.AfterTurn && t.Progress == turn.AfterTurn
		if !previous.ToCommit || previous.Progress == turn.Pending {
			s.Behind = append(latest(s.Behind, maxBehind), *previous)
		}
	}
	s.Tail = &t
}

// dropFinished removes the tails of those records.
func (s *State) dropFinished(records []int) {
	s.Behind = slices.DeleteFunc(s.Behind, func(t Tail) bool { return slices.Contains(records, t.Record) })
	if s.Tail != nil && slices.Contains(records, s.Tail.Record) {
		s.Tail = nil
	}
}

func (s *State) dropTails() {
	s.Tail = nil
	s.Behind = nil
}

// EndTurn stores the rest of a turn that made a commit. When the session has ended too, an absent transcript is an error.
func (r Recorder) EndTurn(s *State) error {
	if s.Tail == nil || s.Ended.IsZero() {
		return r.StoreTail(s)
	}
	// An agent that buffers its writes may not have made the file yet.
	const patience, step = time.Second, 20 * time.Millisecond
	unwritten := func() bool { return len(s.Bookmark.Cursors) == 0 && len(s.Listed()) == 0 }
	for waited := time.Duration(0); waited < patience && unwritten(); waited += step {
		time.Sleep(step)
	}
	absent := unwritten()
	err := r.StoreTail(s)
	if err == nil && absent {
		return ErrUnwritten
	}
	return err
}

// StoreTail stores what the agent has written late of the turns that made a commit. What fails stays pending.
func (r Recorder) StoreTail(s *State) error {
	if len(s.tails()) == 0 || !s.Recording() {
		return nil
	}
	expired := turn.Expired(time.Now(), s.Active(r.Repo), !s.Ended.IsZero())
	return r.store(s, func(st *store) error {
		if err := st.appendTails(st.appendTail); err != nil || !expired {
			return err
		}
		for _, t := range s.tails() {
			if err := st.reportLoss(t); err != nil {
				return err
			}
		}
		s.dropTails()
		return nil
	})
}

// reportLoss notes a miss for a tail that is being given up, if its turn is known to be missing.
func (st *store) reportLoss(t *Tail) error {
	cause := st.missing(t.Turn)
	_, noted := miss.Of(st.Repo, t.Commit)
	recorded := len(st.state.Bookmark.Cursors) > 0 && t.Progress != turn.Pending && t.Turn.End == nil
	if cause == nil || noted || recorded {
		return nil
	}
	s := st.state
	redactor, err := st.Redactor(s)
	if err != nil {
		return err
	}
	commit, _ := st.Repo.Commit(t.Commit) // it may have been collected
	return miss.Note(st.Repo, miss.Miss{
		Commit: t.Commit, Subject: redactor.Text(commit.Subject()), Worktree: s.Worktree, Time: t.Time,
		Suspects: []miss.Suspect{{Agent: s.Agent, Session: s.Session, Home: s.Home}},
		Cause:    fmt.Sprint("the end of its turn is missing: ", cause),
	})
}

// CatchUp stores the tails that no hook is going to: those written after a session's last event.
func (r Recorder) CatchUp() (err error) {
	if !r.Settings.Recording.On {
		return nil
	}
	for _, key := range r.Repo.State().Tails().Names() {
		err = errors.Join(err, Update(r.Repo, key, func(s *State) error {
			watched := s.Origin == Hooked && Live(r.Repo, key, r.Settings.LiveWindow)
			if watched && s.Tail != nil && s.Tail.Turn.Phase == turn.Running {
				return nil // its turn may make another commit
			}
			return r.StoreTail(s)
		}))
	}
	return err
}
