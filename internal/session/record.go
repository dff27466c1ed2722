package session

import (
	"errors"
	"slices"
	"time"

	"onrecord/integrations"
	"onrecord/internal/checkpoint"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/miss"
	"onrecord/internal/settings"
)

// Tail is the rest of a turn that made a commit, which is still to be stored.
type Tail struct {
	Record   int       `json:"record" jsonschema:"the record written for the commit"`
	Commit   string    `json:"commit"`
	Time     time.Time `json:"time"`
	TurnOver bool      `json:"turn_over,omitempty"`
	Prompted bool      `json:"prompted,omitempty" jsonschema:"a later prompt has been seen"`
	Patterns []string  `json:"patterns,omitempty" jsonschema:"redact.patterns in the commit's worktree"`
}

const (
	maxUnconfirmed = 64
	// An agent that has been silent for this long has written all that it is going to.
	flushTime    = time.Minute
	tailLifetime = 24 * time.Hour
)

// A Recorder stores the sessions of a repository.
type Recorder struct {
	Repo     *gitrepo.Repo
	Settings settings.Settings
}

func (r Recorder) writer(s *State) (*checkpoint.Writer, error) {
	if r.Settings.Err != nil {
		return nil, r.Settings.Err
	}
	w := &checkpoint.Writer{Repo: r.Repo, Source: &s.Source, Ledger: &s.Ledger, Patterns: r.Settings.Patterns}
	if s.Tail != nil {
		w.Patterns = slices.Compact(slices.Sorted(slices.Values(slices.Concat(w.Patterns, s.Tail.Patterns))))
	}
	err := w.Open()
	if errors.Is(err, checkpoint.ErrForgotten) {
		s.Forgotten = true
	}
	return w, err
}

// Checkpoint writes a record for a commit of files. If until is set, it ends there.
func (r Recorder) Checkpoint(s *State, files []string, until time.Time) (checkpoint.ID, error) {
	w, err := r.writer(s)
	if err != nil {
		return checkpoint.ID{}, err
	}
	if err := r.appendLate(w, s, until); err != nil {
		return checkpoint.ID{}, err
	}
	draft := checkpoint.Draft{Time: time.Now(), Files: files}
	if !until.IsZero() {
		draft.Time = until
		if draft.Cut, err = w.CutBefore(func(e integrations.Entry) bool { return e.Time.After(until) }); err != nil {
			return checkpoint.ID{}, err
		}
	}
	if err := w.Append(draft); err != nil {
		return checkpoint.ID{}, err
	}
	s.Unconfirmed = append(s.Unconfirmed[max(0, len(s.Unconfirmed)-maxUnconfirmed):], s.Ledger.Count)
	return checkpoint.ID{Chain: s.Ledger.Chain, Number: s.Ledger.Count}, nil
}

// Confirm notes that the commit for which a checkpoint was written has been made.
// It is false if the checkpoint is an older commit's.
func (r Recorder) Confirm(s *State, id checkpoint.ID, commit string, made time.Time) bool {
	i := slices.Index(s.Unconfirmed, id.Number)
	if id.Chain != s.Ledger.Chain || i < 0 {
		return false
	}
	s.Unconfirmed = slices.Delete(s.Unconfirmed, i, i+1)
	if id.Number > s.Ledger.Settled {
		s.Ledger.Settled = id.Number
		s.Tail = &Tail{Record: id.Number, Commit: commit, Time: made.UTC(), Patterns: r.Settings.Patterns}
	}
	return true
}

// Link gives a commit that has been made a checkpoint, without a trailer.
func (r Recorder) Link(s *State, commit string, files []string, until time.Time) (checkpoint.ID, error) {
	id, err := r.Checkpoint(s, files, until)
	if err == nil {
		err = checkpoint.Mark(r.Repo, checkpoint.LinkRef(commit, id))
	}
	if err != nil {
		return id, err
	}
	if until.IsZero() {
		until = time.Now()
	}
	r.Confirm(s, id, commit, until)
	return id, nil
}

func (t *Tail) startsNextTurn(e integrations.Entry) bool {
	written := e.Time
	if written.Nanosecond() == 0 { // whole seconds: it may have been late in that second
		written = written.Add(time.Second)
	}
	return e.Kind == integrations.Prompt && !e.Subagent && written.After(t.Time)
}

// EndTurn stores the rest of a turn that made a commit.
func (r Recorder) EndTurn(s *State) error {
	if s.Tail == nil || s.Tail.TurnOver || s.Tail.Prompted {
		return r.StoreTail(s)
	}
	s.Tail.TurnOver = true
	w, err := r.writer(s)
	if err != nil {
		return err
	}
	return r.appendTail(w, s, checkpoint.Cut{}) // any prompt in it came while the turn ran
}

// StoreTail stores what the agent has written late of a turn that made a commit.
func (r Recorder) StoreTail(s *State) error {
	if s.Tail == nil || !s.Recording() {
		return nil
	}
	if silent := time.Since(s.Active(r.Repo)); silent > tailLifetime || !s.Ended.IsZero() && silent > flushTime {
		defer func() { s.Tail = nil }()
	}
	w, err := r.writer(s)
	if err != nil {
		return err
	}
	cut, err := w.CutBefore(s.Tail.startsNextTurn)
	if err != nil {
		return err
	}
	if !cut.Reached() && !s.Tail.Prompted {
		cut = checkpoint.Cut{}
	}
	return r.appendTail(w, s, cut)
}

// appendLate gives the previous commit what is its own, before a new checkpoint takes the rest.
func (r Recorder) appendLate(w *checkpoint.Writer, s *State, until time.Time) error {
	t := s.Tail
	if t == nil {
		return nil
	}
	if t.TurnOver || t.Prompted || s.Origin != Hooked {
		cut, err := w.CutBefore(t.startsNextTurn)
		if err != nil {
			return err
		}
		if cut.Reached() && (until.IsZero() || cut.At().Before(until)) {
			return r.appendTail(w, s, cut)
		}
	}
	return r.appendLagging(w, s)
}

// appendLagging gives the turn's previous commit the steps that led to it, if they were written only afterwards.
func (r Recorder) appendLagging(w *checkpoint.Writer, s *State) error {
	tail, lagged := s.Tail, false
	cut, err := w.CutBefore(func(e integrations.Entry) bool {
		later := e.Kind != integrations.Result && (e.Time.IsZero() || e.Time.After(tail.Time))
		lagged = lagged || !later && (e.Kind == integrations.Prompt || e.Kind == integrations.Call)
		return later
	})
	if err != nil || !lagged {
		return err
	}
	err = r.appendTail(w, s, cut.SubagentsAt(tail.Time))
	s.Tail = tail // the new commit may yet be abandoned
	return err
}

func (r Recorder) appendTail(w *checkpoint.Writer, s *State, cut checkpoint.Cut) error {
	count := s.Ledger.Count
	if err := w.Append(checkpoint.Draft{Time: time.Now(), Extends: s.Tail.Record, Since: s.Tail.Time, Cut: cut}); err != nil {
		return err
	}
	if s.Ledger.Count > count {
		s.Ledger.Settled = s.Ledger.Count
		// A transcript can be written after the session's last hook has reported it missing.
		if m, open := miss.Of(r.Repo, s.Tail.Commit); open && m.Cause != "" && m.Suspects[0].Session == s.Session {
			_ = miss.Close(r.Repo, m.Commit) // if it stays, recover closes it
		}
	}
	if cut.Reached() {
		s.Tail = nil
	}
	return nil
}

// CatchUp stores the tails that no hook is going to: those written after a session's last event.
func (r Recorder) CatchUp() (err error) {
	if !r.Settings.Enabled && !r.Settings.Absent {
		return nil
	}
	for _, key := range disk.Names(r.Repo.State("tails"), "") {
		err = errors.Join(err, Update(r.Repo, key, func(s *State) error {
			if s.Tail != nil && !s.Tail.TurnOver && s.Origin == Hooked && Live(r.Repo, key, r.Settings.LiveWindow) {
				return nil // its turn may make another commit
			}
			return r.StoreTail(s)
		}))
	}
	return err
}
