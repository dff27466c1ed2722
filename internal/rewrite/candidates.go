package rewrite

import (
	"maps"
	"slices"
	"strings"

	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
	"onrecord/internal/miss"
)

// Git tells no hook about the rewrites here. The reflog only narrows down where a commit's work may have come from.

const (
	movesAfterReset = 32 // one commit may be split into many
	maxFolded       = "--max-count=1000"
	maxRebaseMoves  = 10_000
)

func guesses(into string, olds []gitrepo.Commit) (pairs []Pair) {
	for _, old := range olds {
		pairs = append(pairs, Pair{Old: old.Hash, New: into, Guess: true})
	}
	return pairs
}

// Undone returns the commits that resets have lately taken off the branch, and whose work move may commit again.
func Undone(repo *gitrepo.Repo, move gitrepo.Move) []Pair {
	moves := repo.Moves(movesAfterReset)
	var tips []string
	for _, earlier := range slices.Backward(moves[:slices.Index(moves, move)+1]) {
		if earlier.Action == "reset" && earlier.Old != earlier.New && earlier.Old != "" {
			tips = append(tips, earlier.Old)
		}
		if earlier.Step("finish") { // the resets before that were dealt with when the rebase ended
			break
		}
	}
	if tips == nil {
		return nil
	}
	undone, _ := repo.Commits(append(tips, "^"+move.New), "--ignore-missing", maxFolded)
	return guesses(move.New, undone)
}

// copies reports whether two commits differ, but agree in what a rebase or cherry-pick keeps: author, author time and subject.
func copies(a, b gitrepo.Commit) bool {
	return a.Hash != b.Hash && a.Authorship() == b.Authorship() && a.Subject() == b.Subject()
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
			pairs = append(pairs, Pair{Old: commit.Hash, New: move.New})
		}
	}
	return pairs
}

// Squashed returns the commits of revisions, which git merge --squash may have put into move.
func Squashed(repo *gitrepo.Repo, move gitrepo.Move, revisions []string) []Pair {
	commits, _ := repo.Commits(append(slices.Clone(revisions), "^"+move.Old), "--ignore-missing", maxFolded)
	return guesses(move.New, commits)
}

// Rebased pairs the commits of the rebase that finish ended.
func Rebased(repo *gitrepo.Repo, finish gitrepo.Move) (pairs []Pair) {
	steps := rebaseSteps(repo, finish)
	if steps == nil {
		return nil
	}
	before := steps[0].Old
	if branch, ok := strings.CutPrefix(finish.Subject, "returning to "); ok { // HEAD may have been on another
		if was, err := repo.Commit(branch + "@{1}"); err == nil {
			before = was.Hash
		}
	}
	olds, _ := repo.Commits([]string{before, "^" + finish.New})
	news, _ := repo.Commits([]string{finish.New, "^" + before, "^" + steps[0].New})
	for _, old := range olds {
		if i := slices.IndexFunc(news, func(commit gitrepo.Commit) bool { return copies(old, commit) }); i >= 0 {
			pairs = append(pairs, Pair{Old: old.Hash, New: news[i].Hash})
			continue
		}
		for _, step := range steps {
			kept := slices.ContainsFunc(news, func(commit gitrepo.Commit) bool { return commit.Hash == step.New })
			if kept && step.Step("reword", "squash", "fixup", "amend", "continue") {
				pairs = append(pairs, Pair{Old: old.Hash, New: step.New, Guess: true})
			}
		}
	}
	return pairs
}

// rebaseSteps returns a rebase's moves, from its start.
func rebaseSteps(repo *gitrepo.Repo, finish gitrepo.Move) []gitrepo.Move {
	moves := repo.Moves(maxRebaseMoves)
	moves = moves[:slices.Index(moves, finish)+1]
	for i, move := range slices.Backward(moves) {
		if move.Step("start") && move.Old != "" {
			return moves[i:]
		}
	}
	return nil
}
