package record

import (
	"errors"
	"slices"
	"time"

	"onrecord/integrations"
	"onrecord/internal/attribution/observe"
	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
	"onrecord/internal/guard"
	"onrecord/internal/homes"
	"onrecord/internal/journal"
	"onrecord/internal/miss"
	"onrecord/internal/rewrite"
	"onrecord/internal/session"
)

const noSession = "no session is being recorded"

// finish deals with a commit that has been made, whichever hook sees it, and returns the warning for it.
// It confirms the checkpoints that were written beforehand, and links those that were not.
func (s *site) finish(move gitrepo.Move, who committer, h handover) (warning string) {
	owed, named, ok := h.outcome()
	var unexamined error
	if !ok {
		owed, unexamined = s.credit(who, s.made(move))
		named = s.namedBy(move, owed)
	}
	failed, cause := s.link(move, owed, named)
	unexamined = errors.Join(unexamined, observe.Spend(s.Repo, owed.Spent), s.keepUnexplained(move.New, owed))
	if unexamined != nil || len(owed.sessions) > 0 {
		s.note(journal.LinkCommit, unexamined)
	}
	if undone := rewrite.Undone(s.Repo, move); undone != nil {
		s.note(journal.FollowRewrite, rewrite.Follow(s.Repo, undone))
	}
	switch {
	case cause != nil:
		return s.reportFailure(move, failed, cause)
	case who.suspects != nil && s.Settings.Err != nil:
		return s.reportFailure(move, who.suspects, s.Settings.Err)
	}
	if warning := s.judge(move, who, owed); warning != "" || unexamined == nil {
		return warning
	}
	return guard.Unexamined(journal.Redacted(unexamined))
}

// finishReplayed links a commit that git replays to the sessions that wrote something new to resolve its conflict.
func (s *site) finishReplayed(move gitrepo.Move) (warning string) {
	return s.finish(move, committer{}, handover{})
}

// namedBy returns the checkpoints in a commit's message, if any session is owed one.
func (s *site) namedBy(move gitrepo.Move, owed credit) []checkpoint.ID {
	if len(owed.sessions) == 0 {
		return nil
	}
	commit, _ := s.Repo.Commit(move.New) // without its message, it is linked by ref
	return checkpoint.InMessage(commit.Message)
}

// link ties a commit to each session that is owed it, and returns those for which that failed.
func (s *site) link(move gitrepo.Move, owed credit, named []checkpoint.ID) (failed []miss.Suspect, cause error) {
	for _, key := range owed.sessions {
		err := s.update(key, func(state *session.State) error { return s.linkOne(state, move.New, named, owed.work(key)) })
		if err != nil {
			state := session.Load(s.Repo, key)
			failed = append(failed, suspectOf(&state))
			cause = err
			continue
		}
		_ = s.Repo.State().Unwatched().Remove(key) // if it stays, the transcript is only read needlessly
	}
	return failed, cause
}

func (s *site) linkOne(state *session.State, commit string, named []checkpoint.ID, work checkpoint.Work) error {
	for _, id := range named {
		confirmed := s.Confirm(state, id, commit, time.Now())
		if confirmed {
			return nil
		}
	}
	if state.Tail != nil && state.Tail.Commit == commit { // a hook that was killed got this far
		return nil
	}
	_, err := s.Link(state, commit, work, time.Time{})
	return err
}

// judge notes a miss if the committer's session is not recorded, and returns the warning if one is due.
func (s *site) judge(move gitrepo.Move, who committer, owed credit) (warning string) {
	verdict := guard.Judge(s.facts(who))
	if verdict == guard.Recorded && who.state.Origin == session.Recovered {
		s.note(journal.KeepSession, session.Touch(s.Repo, who.state.Key())) // it has no hooks to do so
	}
	if !verdict.Unrecorded() || s.explains(owed, who) {
		return ""
	}
	if err := s.noteMiss(move, who.suspects, ""); err != nil { // then this is all that the user will hear of it
		return guard.Warning(who.suspects) + guard.Unnoted(journal.Redacted(err))
	}
	if verdict != guard.Warn {
		return ""
	}
	guard.NoteWarned(s.Repo)
	return guard.Warning(who.suspects) + who.advice
}

// explains reports whether a committer with no id is probably a live session that the commit is linked to anyway,
// as when a person commits its work through the agent's own shell escape.
func (s *site) explains(owed credit, who committer) bool {
	if len(who.suspects) != 1 {
		return false
	}
	suspect := who.suspects[0]
	return slices.ContainsFunc(owed.sessions, func(key string) bool {
		state := session.Load(s.Repo, key)
		same := state.Agent == suspect.Agent && (suspect.Session == "" || suspect.Session == state.Session)
		return same && session.Live(s.Repo, key, s.Settings.LiveWindow)
	})
}

func (s *site) reportFailure(move gitrepo.Move, suspects []miss.Suspect, cause error) string {
	text := journal.Redacted(cause)
	err := s.noteMiss(move, suspects, text)
	return guard.Failure(suspects, text, err == nil)
}

func (s *site) noteMiss(move gitrepo.Move, suspects []miss.Suspect, cause string) error {
	for _, suspect := range suspects {
		if integration := integrations.Named(suspect.Agent); integration != nil {
			_ = homes.Remember(integration, s.Repo, s.Repo.Root) // a sandbox forbids it
		}
	}
	m := miss.Miss{Commit: move.New, Worktree: s.Repo.Root, Time: time.Now().UTC(), Suspects: suspects, Cause: cause}
	if redactor, err := s.Redactor(&session.State{}); err == nil { // else the subject is left out
		m.Subject = redactor.Text(move.Subject)
	}
	err := miss.Note(s.Repo, m)
	s.note(journal.NoteMiss, err)
	return err
}
