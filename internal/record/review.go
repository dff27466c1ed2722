package record

import (
	"errors"
	"maps"
	"slices"
	"time"

	"onrecord/installer"
	"onrecord/installer/githook/oldgit"
	"onrecord/internal/agent"
	"onrecord/internal/call"
	"onrecord/internal/gitrepo"
	"onrecord/internal/journal"
	"onrecord/internal/rewrite"
	"onrecord/internal/shell"
)

// A review deals, from the agent's side, with the commits made during a call that git's hooks did not see.
type review struct {
	*event
	call    call.Call
	effects *shell.Effects // nil unless the event is the call's end
}

// run returns how far each worktree has been reviewed.
func (r review) run(sites []*site) map[string]gitrepo.Mark {
	for _, root := range slices.Sorted(maps.Keys(r.call.Marks)) {
		if s := r.siteAt(root); s != nil && !slices.Contains(sites, s) {
			sites = append(sites, s)
		}
	}
	marks := map[string]gitrepo.Mark{}
	for _, s := range sites {
		if r.call.Background() || r.effects != nil && r.goesOn(*r.effects) {
			marks[s.Repo.Root] = s.Repo.Mark()
		}
		moves := slices.DeleteFunc(r.moves(s), s.seen)
		if len(moves) > 0 {
			r.reviewMoves(s, moves)
		}
		r.reviewArrivals(s, moves)
	}
	return marks
}

// moves returns how a worktree's HEAD moved during the call.
func (r review) moves(s *site) []gitrepo.Move {
	c := r.call
	mark, watched := c.Marks[s.Repo.Root]
	if !watched && c.Commits == nil || s.Repo.Bare {
		return nil
	}
	if s.Repo.KeepsReflog() || !c.Authors() || c.Plumbs {
		return s.Repo.MovesSince(mark, c.Started)
	}
	head, err := s.Repo.LastMove()
	if err != nil || head.Time.Unix() < c.Started.Unix() {
		return nil
	}
	return []gitrepo.Move{head}
}

func (r review) reviewMoves(s *site, moves []gitrepo.Move) {
	defer s.lockCommits()()
	var err error
	for _, move := range slices.DeleteFunc(slices.Clone(moves), s.seen) {
		var pairs []rewrite.Pair
		if !s.seenUnmarked(move) {
			pairs = r.rewrites(s, move)
		}
		dealtWith := pairs != nil
		if move.Resolved() {
			r.tell(s.finishReplayed(move), false)
		}
		if move.Authored() {
			dealtWith = r.finishOwn(s, move)
		}
		err = errors.Join(err, rewrite.Follow(s.Repo, pairs))
		if dealtWith {
			s.markSeen(move.New)
		}
	}
	s.note(journal.FollowRewrite, err)
}

func (r review) rewrites(s *site, move gitrepo.Move) []rewrite.Pair {
	switch {
	case move.Picked():
		return rewrite.Picked(s.Repo, move)
	case move.Step("finish"):
		return rewrite.Rebased(s.Repo, move)
	case move.Step("amend"):
		return rewrite.Into(move.New, move.Old)
	case move.Action == "commit" && r.call.Squashes != nil:
		return rewrite.Squashed(s.Repo, move, r.call.Squashes)
	}
	return nil
}

// finishOwn finishes a commit, unless the call has nothing to do with it or another session's call explains it better.
func (r review) finishOwn(s *site, move gitrepo.Move) bool {
	subject := move.Subject
	if move.Merged() {
		subject = ""
	}
	e := r.evidence(s, move, subject)
	by := e.maker()
	if by == notThisCall {
		return false
	}
	best := []call.Call{r.call}
	if !e.printed {
		best = r.bestCalls(s, move, subject)
	}
	if !slices.ContainsFunc(best, func(c call.Call) bool { return c.Key() == r.call.Key() }) {
		return false
	}
	who := r.committerAt(s)
	switch {
	case by == thePerson:
		who = committer{}
	case by == perhapsTheCall || len(best) > 1:
		who = committer{suspects: suspectsOf(best)}
	case r.call.Warning != "":
		who.advice = ""
	}
	r.tell(s.finish(move, who, handover{}), r.Kind == agent.AfterTool)
	return true
}

func (r review) evidence(s *site, move gitrepo.Move, subject string) evidence {
	c := r.call
	e := evidence{
		fit: c.Fit(s.Repo.Root, subject), holds: c.Holds(subject), speaks: c.Speaks,
		served: c.Served, background: c.Background(), ended: r.effects != nil, unmarked: s.seenUnmarked(move),
	}
	if e.ended {
		e.printed = announces(r.payload, move.New)
		e.speaks = e.speaks || !c.Served && r.effects.MayCommit(subject)
	}
	if e.maker() == thePerson {
		e.bypassed = bypassesHooks(s.Repo, c)
	}
	return e
}

// bypassesHooks reports whether git's hooks would miss a commit of the call's. An agent that keeps
// its session's id from its commands may also turn hook files off for them, which is all that an old git has.
func bypassesHooks(repo *gitrepo.Repo, c call.Call) bool {
	if installer.GitHooksMissing(repo) {
		return true
	}
	if !c.Anonymous || c.Served {
		return false
	}
	files, err := oldgit.Find(repo)
	return err != nil || files.Needed()
}

// bestCalls returns a call of each session that explains a commit as well as any.
func (r review) bestCalls(s *site, move gitrepo.Move, subject string) []call.Call {
	calls := slices.Concat(call.All(s.Repo, ""), call.Background(s.Repo, ""), []call.Call{r.call})
	return call.Best(calls, func(c call.Call) call.Fit {
		fit := c.Fit(s.Repo.Root, subject)
		if fit != call.None && c.Holds(subject) {
			fit = call.SameWords
		}
		stale := c.Started.Unix() > move.Time.Unix() || time.Since(c.Started) > s.Settings.LiveWindow
		aside := c.Background() && fit != call.SameWords
		if c.Key() != r.call.Key() && (stale || aside) {
			return call.None
		}
		return fit
	})
}
