package session

import (
	"errors"
	"os"
	"slices"
	"time"

	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/call"
	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
	"onrecord/internal/record/turn"
	"onrecord/internal/settings"
	"onrecord/internal/shell"
)

const maxUnconfirmed = 64

// The reasons for which a session has nothing to store.
var (
	ErrDeleted   = errors.New("its transcript is gone")
	ErrUnwritten = errors.New("the agent has written no transcript")
)

// A Recorder stores the sessions of a repository.
type Recorder struct {
	Repo     *gitrepo.Repo
	Settings settings.Settings
}

// Checkpoint writes a record for a commit. If until is set, the commit was made then, and the record ends there.
func (r Recorder) Checkpoint(s *State, work checkpoint.Work, until time.Time) (checkpoint.ID, error) {
	own := until.IsZero() && r.runsThisProcess(s)
	if own {
		r.keepSecrets(s)
	}
	err := r.store(s, func(st *store) error { return st.appendCheckpoint(work, until, own) })
	if err != nil {
		return checkpoint.ID{}, err
	}
	s.Unconfirmed = append(latest(s.Unconfirmed, maxUnconfirmed), s.Bookmark.Count)
	return checkpoint.ID{Chain: s.Bookmark.Chain, Number: s.Bookmark.Count}, nil
}

func latest[T any](all []T, count int) []T { return all[max(0, len(all)-count):] }

// runsThisProcess reports whether the session is the one that commits. Some agents' commands carry no id, or another.
func (r Recorder) runsThisProcess(s *State) bool {
	if slices.ContainsFunc(call.Serving(r.Repo, ""), func(c call.Call) bool { return c.Key() == s.Key() }) {
		return true
	}
	return slices.ContainsFunc(integrations.Sight(os.Getenv), func(seen agent.Sighting) bool {
		if !seen.Sure || seen.Agent.Name != s.Agent {
			return false
		}
		anonymous := func(c call.Call) bool { return c.Anonymous }
		return seen.Session == s.Session || seen.Session == "" || slices.ContainsFunc(call.All(r.Repo, s.Key()), anonymous)
	})
}

func (st *store) appendCheckpoint(work checkpoint.Work, until time.Time, own bool) error {
	s := st.state
	err := st.missing(s.Turn)
	if err != nil {
		mayYetWrite := own || time.Since(s.Active(st.Repo)) < turn.FlushTime
		if errors.Is(err, ErrDeleted) || !mayYetWrite {
			return err
		}
	}
	draft := checkpoint.Draft{Time: time.Now(), Work: work}
	end := func(f agent.File) (int64, error) { return st.sizes[f.Name()], nil }
	switch {
	case !until.IsZero():
		draft.Time = until
		end = func(f agent.File) (int64, error) { return st.endAt(f, until) }
	case !own && s.Turn.Phase == turn.Ended:
		end = st.endOfTurn
	}
	spans := func(files []agent.File) (spans []checkpoint.Span, err error) {
		for _, f := range files {
			offset, err := end(f)
			if err != nil {
				return nil, err
			}
			spans = append(spans, checkpoint.Span{File: f, End: offset})
		}
		return spans, nil
	}
	draft.Children = func(ids []string) ([]checkpoint.Span, error) { return spans(st.addChildren(ids)) }
	draft.Spans, err = spans(st.files)
	if err != nil {
		return err
	}
	for _, span := range draft.Spans { // no earlier tail may go further than this commit
		st.sizes[span.File.Name()] = span.End
	}
	known := len(st.files)
	if err := st.appendTailsBeforeCommit(); err != nil {
		return err
	}
	children, err := spans(st.files[known:]) // those that the tails named
	if err != nil {
		return err
	}
	draft.Spans = append(draft.Spans, children...)
	if err := st.inherit(&draft); err != nil {
		return err
	}
	return st.append(draft)
}

// missing returns why a turn cannot be stored, if there is no main transcript and some of the turn is not stored yet.
func (st *store) missing(t turn.Turn) error {
	if slices.ContainsFunc(st.files, func(f agent.File) bool { return !f.Subagent && st.sizes[f.Name()] > 0 }) {
		return nil
	}
	s := st.state
	name := agent.File{Path: s.Transcript}.Name()
	switch end := t.End[name]; {
	case end > 0 && s.Bookmark.Cursors[name].Offset >= end:
		return nil
	case len(s.Bookmark.Cursors) > 0 || s.Written:
		return ErrDeleted
	}
	return ErrUnwritten
}

// endAt returns the end of the last line with entries that was begun by until.
// The lines between that and the next prepare what comes next, and may quote it.
func (st *store) endAt(f agent.File, until time.Time) (end int64, err error) {
	file, err := st.read(f)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	called := false
	err = file.scan(file.cursor.Offset, st.sizes[f.Name()], file.cursor.Reader, func(line turn.Line) bool {
		if len(line.Entries) == 0 {
			return true
		}
		begun := line.Entries[0].Time
		nextTurn := called && line.Role == agent.Prompting // a coarse clock can give it the commit's own time
		if begun.After(until) || nextTurn && begun.Equal(until) {
			return false
		}
		called = called || slices.ContainsFunc(line.Entries, func(e agent.Entry) bool { return e.Kind == agent.Call })
		end = line.End
		return !slices.ContainsFunc(line.Entries, isUndatedCommit)
	})
	return end, err
}

// isUndatedCommit knows where to stop in a transcript that does not date its calls.
func isUndatedCommit(e agent.Entry) bool {
	return e.Shell && e.Time.IsZero() && shell.Parse(e.Text, ".").Commits != nil
}

// endOfTurn returns where the session's latest turn, which the hooks saw end, ends in a transcript.
func (st *store) endOfTurn(f agent.File) (int64, error) {
	t := st.state.Turn
	size := st.sizes[f.Name()]
	end, watched := t.End[f.Name()]
	if !watched || end == size {
		return size, nil
	}
	file, err := st.read(f)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if file.rewritten || end > size {
		return size, nil
	}
	end = max(end, file.cursor.Offset)
	cut, err := file.cut(t.Start[f.Name()], end, size, turn.Bounds{Progress: turn.AfterTurn})
	return max(end, cut.End), err
}

// Confirm notes that the commit for which a checkpoint was written has been made.
// It is false if the checkpoint is an older commit's.
func (r Recorder) Confirm(s *State, id checkpoint.ID, commit string, made time.Time) bool {
	return s.confirm(id, r.newTail(s, id, commit, made, r.runsThisProcess(s)))
}

// newTail returns the tail of a commit that has just been made, by the session itself if own is set.
func (r Recorder) newTail(s *State, id checkpoint.ID, commit string, made time.Time, own bool) Tail {
	t := Tail{Record: id.Number, Commit: commit, Time: made.UTC(), Turn: s.Turn}
	switch {
	case own && s.Turn.Phase.Over(): // no hook has told of the turn that made it
		t.Turn = turn.Turn{}
	case own:
		t.Progress = r.progress(s)
	case s.Turn.Phase.Over():
		t.Progress = turn.AfterTurn
	}
	return t
}

func (s *State) confirm(id checkpoint.ID, t Tail) bool {
	i := slices.Index(s.Unconfirmed, id.Number)
	if id.Chain != s.Bookmark.Chain || i < 0 {
		return false
	}
	s.Unconfirmed = slices.Delete(s.Unconfirmed, i, i+1)
	if id.Number > s.Bookmark.Settled {
		s.Bookmark.Settled = id.Number
		s.pushTail(t)
	}
	return true
}

// progress says whether the call that is making the session's commit is stored.
func (r Recorder) progress(s *State) turn.Progress {
	if s.Tail != nil && s.Tail.Progress == turn.Pending && !s.Tail.CallOver {
		return turn.Passed // the same call made the commit before, which is going to get it
	}
	unhooked := turn.Pending
	for _, cursor := range s.Bookmark.Cursors {
		for _, running := range cursor.Running {
			if running.Shell {
				return turn.Passed
			}
			unhooked = turn.Delegated
		}
	}
	if s.Turn.Phase != turn.Running {
		return unhooked
	}
	calls := call.All(r.Repo, s.Key())
	ownTranscripts := s.Integration().Layout.Subagents != nil
	switch {
	case len(calls) == 0: // such as a job in the background
		return turn.Passed
	case ownTranscripts && slices.ContainsFunc(calls, func(c call.Call) bool { return c.Subagent }):
		return turn.Delegated
	}
	return turn.Pending
}

// Link gives a commit that has been made a checkpoint, without a trailer.
func (r Recorder) Link(s *State, commit string, work checkpoint.Work, until time.Time) (checkpoint.ID, error) {
	main := agent.File{Path: s.Transcript}.Name()
	before := s.Bookmark.Cursors[main].Offset
	id, err := r.Checkpoint(s, work, until)
	if err != nil {
		return id, err
	}
	if err := checkpoint.Mark(r.Repo, checkpoint.LinkRef(commit, id)); err != nil {
		return id, err
	}
	if !until.IsZero() {
		s.confirm(id, Tail{Record: id.Number, Commit: commit, Time: until.UTC(), Turn: turn.Turn{Phase: turn.Recovered}})
		return id, nil
	}
	// The hook after a call may lack the agent's markers. If nothing new was written, that call is still to come.
	lagging := s.Turn.Phase == turn.Running && s.Bookmark.Cursors[main].Offset == before
	s.confirm(id, r.newTail(s, id, commit, time.Now(), lagging || r.runsThisProcess(s)))
	return id, nil
}
