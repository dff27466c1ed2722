package record

import (
	"errors"
	"slices"
	"strings"
	"time"

	"onrecord/internal/attribution/observe"
	"onrecord/internal/call"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/journal"
	"onrecord/internal/rewrite"
	"onrecord/internal/state"
)

// Clients such as jj and git commit-tree run no hooks, and the reflog says little of what they did.
// Their commits are found by comparing the branches with where they were last seen.

// tips is where a worktree's HEAD and the branches were.
type tips struct {
	disk.Format
	Operation string   `json:"operation,omitempty"` // jj's latest at the time
	Commits   []string `json:"commits"`
	Gone      []string `json:"gone,omitempty"` // commits that left the branches lately, and may come back changed
}

// FormatVersion makes it a disk.Document.
func (*tips) FormatVersion() int { return state.TipsVersion }

const (
	maxFinished = 32 // of the commits that arrive at once, the newest
	maxPrinted  = 8
	// A call that moves branches is left this long to find its own commits.
	longestPlumbing = time.Minute
)

// FollowClients links the commits that jj has made or rewritten in a worktree since onrecord last looked.
func FollowClients(repo *gitrepo.Repo) {
	if repo.JujutsuOperation() == "" {
		return
	}
	if s := siteOf(repo); s != nil {
		s.followClients()
	}
}

// followClients returns the warning, if one is due.
func (s *site) followClients() string {
	if !s.jujutsuMoved() || s.beingPlumbed() {
		return ""
	}
	return s.compareTips(nil, nil)
}

func (s *site) lastTips() (last tips, known bool) {
	err := s.Repo.State().Tips().Load(s.Repo.WorktreeKey(), &last)
	return last, err == nil
}

func (s *site) jujutsuMoved() bool {
	operation := s.Repo.JujutsuOperation()
	if operation == "" {
		return false
	}
	last, _ := s.lastTips()
	return last.Operation != operation
}

func (s *site) beingPlumbed() bool {
	return slices.ContainsFunc(call.All(s.Repo, ""), func(c call.Call) bool {
		return c.Plumbs && time.Since(c.Started) < longestPlumbing
	})
}

// beforeCall keeps what happened before a call from being taken for its doing.
func (s *site) beforeCall(plumbs bool) (warning string) {
	switch {
	case s.Repo.Bare || !plumbs:
		return s.followClients()
	case s.beingPlumbed():
		return ""
	case s.Repo.JujutsuOperation() != "":
		return s.compareTips(nil, nil)
	}
	commits, err := s.Repo.Tips()
	s.note(journal.TrackCall, errors.Join(err, s.saveTips(tips{Commits: commits})))
	return ""
}

func (s *site) saveTips(t tips) error { return s.Repo.State().Tips().Save(s.Repo.WorktreeKey(), &t) }

// reviewArrivals deals with the commits that a client without hooks made during the call, in which HEAD made those moves.
func (r review) reviewArrivals(s *site, moves []gitrepo.Move) {
	plumbed := r.call.Plumbs && !r.call.Background() && !s.Repo.Bare
	colocated := s.Repo.JujutsuOperation() != ""
	switch {
	case plumbed && !colocated:
		r.tell(s.compareTips(&r, r.printedHashes()), false)
	case plumbed, colocated && s.jujutsuMoved() && !s.beingPlumbed():
		r.tell(s.compareTips(&r, nil), false)
	case !colocated:
		for _, move := range slices.DeleteFunc(moves, func(m gitrepo.Move) bool { return !m.Foreign() || m.Old == "" }) {
			unlock := s.lockCommits()
			arrivals, err := rewrite.Arrived(s.Repo, rewrite.Tips{Before: []string{move.Old}, After: []string{move.New}})
			r.tell(s.finishArrivals(arrivals, err, &r), false)
			unlock()
		}
	}
}

// printedHashes returns the hashes in the call's output. git commit-tree's may get to a branch only in a later call.
func (r review) printedHashes() (hashes []string) {
	if r.effects == nil {
		return nil
	}
	text := strings.ReplaceAll(r.payload, `\n`, " ")
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return !strings.ContainsRune("0123456789abcdef", c) }) {
		if gitrepo.IsHash(word) && len(hashes) < maxPrinted {
			hashes = append(hashes, word)
		}
	}
	return hashes
}

// compareTips deals with the commits that are new on the branches, or among others. during is the call under review, if any.
func (s *site) compareTips(during *review, others []string) (warning string) {
	defer s.lockCommits()()
	now := tips{Operation: s.Repo.JujutsuOperation()}
	var err error
	now.Commits, err = s.Repo.Tips()
	if err != nil {
		s.note(journal.FollowRewrite, err)
		return ""
	}
	if last, known := s.lastTips(); known {
		moved := rewrite.Tips{Before: last.Commits, After: slices.Concat(now.Commits, others), Gone: last.Gone}
		moved.Copying = during != nil && during.call.Plumbs
		arrivals, err := rewrite.Arrived(s.Repo, moved)
		warning = s.finishArrivals(arrivals, err, during)
		now.Gone = arrivals.Gone
	}
	s.note(journal.TrackCall, s.saveTips(now))
	return warning
}

// finishArrivals links new commits to the call that made them, to the sessions whose lines they hold,
// and as their originals were.
func (s *site) finishArrivals(arrivals rewrite.Arrivals, err error, during *review) (warning string) {
	for _, commit := range arrivals.New[max(0, len(arrivals.New)-maxFinished):] {
		warning += s.finishArrival(commit, during)
	}
	if err != nil || arrivals.Pairs != nil {
		s.note(journal.FollowRewrite, errors.Join(err, rewrite.Follow(s.Repo, arrivals.Pairs)))
	}
	return warning
}

func (s *site) finishArrival(commit rewrite.Arrival, during *review) (warning string) {
	move := gitrepo.Move{Old: commit.Parent(), New: commit.Hash, Time: commit.Time, Subject: commit.Subject()}
	if len(commit.Parents) > 1 {
		move.Action = mergeAction
	}
	if s.seen(move) {
		return ""
	}
	finished := false
	if during != nil && !commit.Copy && commit.Time.Unix() >= during.call.Started.Unix() {
		finished = during.finishOwn(s, move)
	}
	if finished {
		s.markSeen(move.New)
	} else if commit.Local && observe.Pending(s.Repo) {
		return s.finish(move, committer{}, handover{})
	}
	return ""
}
