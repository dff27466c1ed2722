package record

import (
	"errors"
	"os"
	"slices"
	"strings"

	"onrecord/installer"
	"onrecord/internal/gitrepo"
	"onrecord/internal/journal"
	"onrecord/internal/rewrite"
	"onrecord/internal/share"
	"onrecord/internal/ui"
)

// Git has a method for each of git's hooks.
type Git struct{ *site }

// ForGitHook is for the repository whose hook this process is. It is false if that is not recorded.
func ForGitHook() (Git, bool) {
	repo, err := gitrepo.OfGitHook()
	if err != nil {
		return Git{}, false
	}
	s := siteOf(repo)
	return Git{s}, s != nil
}

// AfterCommit is for post-commit and, with merge set, post-merge.
func (g Git) AfterCommit(merge bool) (warning string) {
	journal.Fired(g.Repo, journal.GitSide)
	g.RememberPatterns()
	move, err := g.Repo.LastMove()
	if err != nil {
		g.note(journal.LinkCommit, err)
		return ""
	}
	if merge && !move.Merged() {
		return ""
	}
	mark := g.markSeen
	h := g.handover()
	g.dropHandover()
	replayed := h.Picked != "" || g.Repo.Rebasing() && (!move.Authored() || !g.Repo.KeepsReflog())
	switch {
	case move.Resolved():
		warning = g.finishReplayed(move)
	case replayed:
	default:
		subject := move.Subject
		if merge {
			subject = ""
		}
		who := g.identify(subject)
		warning = g.finish(move, who, h)
		if who.suspects == nil && !ui.IsTerminal(os.Stderr) {
			mark = g.markUnmarked
		}
	}
	mark(move.New)
	if h.Picked != "" {
		h.Squashed = []string{h.Picked}
	}
	g.follow(rewrite.Into(move.New, h.Squashed...))
	return warning
}

// AfterRewrite is for post-rewrite, with its input.
func (g Git) AfterRewrite(list string) {
	var pairs []rewrite.Pair
	for line := range strings.Lines(list) {
		if f := strings.Fields(line); len(f) >= 2 && gitrepo.IsHash(f[0]) && gitrepo.IsHash(f[1]) {
			pairs = append(pairs, rewrite.Pair{Old: f[0], New: f[1]})
		}
	}
	// Git pairs a commit that was skipped with whichever one HEAD was at.
	onto := g.Repo.RebaseOnto()
	pairs = slices.DeleteFunc(pairs, func(pair rewrite.Pair) bool { return pair.New == onto })
	g.follow(pairs)
	for _, pair := range pairs {
		g.markSeen(pair.New)
	}
}

func (g Git) follow(pairs []rewrite.Pair) {
	if len(pairs) > 0 {
		g.note(journal.FollowRewrite, rewrite.Follow(g.Repo, pairs))
	}
}

// BeforePush is for pre-push, with its first argument and its input. It returns what to tell the user.
func (g Git) BeforePush(remote, updates string) (notice string) {
	g.followClients() // a failure is a miss, which the notice has
	if g.Settings.PushRemote != "" {
		g.note(journal.HealHooks, installer.HealGit(g.Repo, g.Settings))
		if err := share.BeforePush(g.Repo, updates); err != nil {
			g.note(journal.SendRecords, err)
		}
	}
	return share.MissNotice(g.Repo, remote, updates)
}

// AfterTransaction is for reference-transaction, with its input. It returns what to tell the user.
func (g Git) AfterTransaction(updates string) string { return share.AfterPush(g.Recorder, updates) }

// Watch is for a hook file that has seen a change around it.
func (g Git) Watch() {
	missedPush, err := installer.WatchGit(g.Repo, g.Settings)
	if missedPush {
		err = errors.Join(err, share.BeforePush(g.Repo, ""))
	}
	g.note(journal.HealHooks, err)
}
