package recovery

import (
	"errors"
	"fmt"
	"slices"

	"onrecord/internal/checkpoint"
	"onrecord/internal/guard"
	"onrecord/internal/miss"
	"onrecord/internal/session"
)

// store carries out the plan. What fails moves to Left.
func (result *Result) store(r session.Recorder, o Options) {
	failures := make([]error, len(result.Sessions))
	o.inParallel("saving sessions", len(result.Sessions), func(i int) { failures[i] = result.Sessions[i].store(r) })
	for i, saved := range result.Sessions {
		who := miss.Who([]miss.Suspect{{Agent: saved.Agent, Session: saved.Session}})
		for _, c := range saved.Commits {
			if c.Checkpoint == "" {
				result.Left = append(result.Left, Left{c.Commit, c.Subject, who, fmt.Sprint(failures[i])})
			}
		}
		saved.Commits = slices.DeleteFunc(saved.Commits, func(c Linked) bool { return c.Checkpoint == "" })
	}
	result.Sessions = slices.DeleteFunc(result.Sessions, func(saved *Saved) bool { return len(saved.Commits) == 0 })
}

func (saved *Saved) store(r session.Recorder) (err error) {
	if slices.ContainsFunc(saved.Commits, func(c Linked) bool { return !c.shared }) {
		err = session.Update(r.Repo, saved.key(), func(state *session.State) error { return saved.write(r, state) })
	}
	return errors.Join(err, saved.mark(r))
}

// write stores the session's new checkpoints, and has it recorded from now on.
func (saved *Saved) write(r session.Recorder, state *session.State) error {
	if state.Forgotten {
		return checkpoint.ErrForgotten
	}
	if !state.Recording() {
		*state = session.New(r.Repo, saved.found.Source, session.Recovered, saved.Start)
	}
	state.Source = saved.found.Source
	restored := slices.ContainsFunc(saved.Commits, func(c Linked) bool { return c.lost.Chain == state.Bookmark.Chain }) &&
		state.Bookmark.Restore(r.Repo)
	for _, c := range saved.Commits {
		switch {
		case c.shared:
		case restored && c.lost.Chain == state.Bookmark.Chain:
			c.record.id = c.lost
		default:
			id, err := r.Link(state, c.Commit, c.record.work(), c.record.time)
			if err != nil {
				return err
			}
			c.record.id = id
		}
	}
	guard.Rearm(r.Repo)
	return r.StoreTail(state)
}

func (r *record) work() checkpoint.Work {
	if r.lines == nil {
		return checkpoint.Work{}
	}
	return checkpoint.Work{Files: r.files, Lines: r.lines.Encode}
}

// mark links the commits that share a checkpoint, and closes the misses of all that have one.
func (saved *Saved) mark(r session.Recorder) error {
	var refs []string
	var stored []*Linked
	for i, c := range saved.Commits {
		if c.record.id.Chain == "" {
			continue
		}
		stored = append(stored, &saved.Commits[i])
		for _, hash := range c.copies {
			refs = append(refs, checkpoint.LinkRef(hash, c.record.id))
		}
		if c.shared {
			refs = append(refs, checkpoint.LinkRef(c.Commit, c.record.id))
		}
	}
	if err := checkpoint.Mark(r.Repo, refs...); err != nil {
		return err
	}
	for _, c := range stored {
		c.Checkpoint = c.record.id.String()
		_ = miss.Close(r.Repo, c.Commit) // if it stays, the next run closes it
	}
	return nil
}
