package rewrite

import (
	"maps"
	"slices"
	"strings"
	"time"

	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
	"onrecord/internal/miss"
)

// The rewrites here are those that git tells no hook about.

const (
	movesAfterReset = 8 // one commit may be split into several
	maxFolded       = "-n100"
	maxRebaseMoves  = 10_000
)

// Undone finds the commits that a recent reset took off the branch, and whose work move commits again.
func Undone(repo *gitrepo.Repo, move gitrepo.Move) []Pair {
	moves := repo.Moves(movesAfterReset)
	moves = moves[:slices.Index(moves, move)+1]
	for len(moves) > 0 && moves[len(moves)-1].Action == "commit" {
		moves = moves[:len(moves)-1]
	}
	if len(moves) == 0 {
		return nil
	}
	reset := moves[len(moves)-1]
	if reset.Action != "reset" || reset.Old == reset.New || reset.Old == "" || move.Time.Sub(reset.Time) > 24*time.Hour {
		return nil
	}
	undone, _ := repo.Commits([]string{reset.Old, "^" + reset.New}, maxFolded)
	if len(undone) == 0 {
		return nil
	}
	committed, _ := repo.Changes(move.Old, move.New)
	differing, _ := repo.Changes(reset.Old, move.New)
	// These files are committed just as the undone commits left them.
	same := slices.DeleteFunc(gitrepo.Paths(committed), func(path string) bool { return touches(differing, path) })
	return folded(repo, undone, same, move.New)
}

// folded pairs into with those of commits that change any of paths.
func folded(repo *gitrepo.Repo, commits []gitrepo.Commit, paths []string, into string) (pairs []Pair) {
	for _, commit := range commits {
		if len(paths) > 0 && overlap(repo, commit.Hash, paths) {
			pairs = append(pairs, Pair{commit.Hash, into})
		}
	}
	return pairs
}

func touches(changes []gitrepo.Change, path string) bool {
	return slices.ContainsFunc(changes, func(c gitrepo.Change) bool { return c.Path == path })
}

func overlap(repo *gitrepo.Repo, commit string, paths []string) bool {
	changes, _ := repo.Changes("", commit)
	return slices.ContainsFunc(paths, func(path string) bool { return touches(changes, path) })
}

// copies reports whether two commits have what a replay keeps.
func copies(a, b gitrepo.Commit) bool {
	return a.Hash != b.Hash && a.Author == b.Author && a.AuthorTime.Equal(b.AuthorTime) && a.Subject() == b.Subject()
}

// Picked finds the source of a cherry-pick among the commits that have no trailer to carry over.
func Picked(repo *gitrepo.Repo, move gitrepo.Move) (pairs []Pair) {
	index, _ := checkpoint.ReadIndex(repo, checkpoint.LinkRefs)
	hashes := slices.Collect(maps.Keys(index.Links))
	for _, m := range miss.Open(repo) {
		hashes = append(hashes, m.Commits()...)
	}
	commits, _ := repo.Named(append([]string{move.New}, hashes...)...)
	for _, commit := range commits {
		if copies(commit, commits[0]) {
			pairs = append(pairs, Pair{commit.Hash, move.New})
		}
	}
	return pairs
}

// Squashed finds the commits of revisions whose files move commits, after git merge --squash.
func Squashed(repo *gitrepo.Repo, move gitrepo.Move, revisions []string) []Pair {
	commits, _ := repo.Commits(append(slices.Clone(revisions), "^"+move.Old), "--ignore-missing", maxFolded)
	changes, _ := repo.Changes(move.Old, move.New)
	return folded(repo, commits, gitrepo.Paths(changes), move.New)
}

// Rebased pairs the commits of the rebase that finish ended.
func Rebased(repo *gitrepo.Repo, finish gitrepo.Move) (pairs []Pair) {
	moves := repo.Moves(maxRebaseMoves)
	moves = moves[:slices.Index(moves, finish)+1]
	start := len(moves) - 1
	for start >= 0 && !moves[start].Step("start") {
		start--
	}
	if start < 0 || moves[start].Old == "" {
		return nil
	}
	before := moves[start].Old
	if branch, ok := strings.CutPrefix(finish.Subject, "returning to "); ok { // HEAD may have been on another
		if was, err := repo.Commit(branch + "@{1}"); err == nil {
			before = was.Hash
		}
	}
	olds, _ := repo.Commits([]string{before, "^" + finish.New})
	news, _ := repo.Commits([]string{finish.New, "^" + before})
	changed := slices.DeleteFunc(slices.Clone(news), func(commit gitrepo.Commit) bool {
		return !slices.ContainsFunc(moves[start:], func(m gitrepo.Move) bool { return m.New == commit.Hash && m.Step("reword", "squash", "fixup", "amend") })
	})
	for _, old := range olds {
		into := slices.DeleteFunc(slices.Clone(news), func(commit gitrepo.Commit) bool { return !copies(old, commit) })
		if len(into) == 0 && len(changed) > 0 { // reworded or folded: it is in the one changed commit that has its files
			changes, _ := repo.Changes("", old.Hash)
			into = slices.DeleteFunc(slices.Clone(changed), func(commit gitrepo.Commit) bool { return !overlap(repo, commit.Hash, gitrepo.Paths(changes)) })
		}
		if len(into) == 1 {
			pairs = append(pairs, Pair{old.Hash, into[0].Hash})
		}
	}
	return pairs
}
