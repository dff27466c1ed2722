// Package rewrite carries checkpoints and misses from commits to their rewritten copies.
package rewrite

import (
	"errors"
	"slices"

	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
	"onrecord/internal/miss"
)

// A Pair says that the work of commit Old is in commit New.
type Pair struct{ Old, New string }

// Into pairs each of olds with one new commit.
func Into(commit string, olds ...string) (pairs []Pair) {
	for _, old := range olds {
		pairs = append(pairs, Pair{old, commit})
	}
	return pairs
}

// Follow links each new commit to the checkpoints of its old ones that its message does not name.
func Follow(repo *gitrepo.Repo, pairs []Pair) error {
	if len(pairs) == 0 {
		return nil
	}
	var hashes, patterns []string
	for _, pair := range pairs {
		hashes, patterns = append(hashes, pair.Old, pair.New), append(patterns, checkpoint.LinkRefs+pair.Old)
	}
	if len(patterns) > 1 {
		patterns = []string{checkpoint.LinkRefs}
	}
	index, indexErr := checkpoint.ReadIndex(repo, patterns...)
	commits, err := repo.Named(hashes...)
	ids := map[string][]checkpoint.ID{}
	for _, commit := range commits {
		ids[commit.Hash] = index.Of(commit)
	}
	var links []string
	for _, pair := range pairs {
		for _, id := range ids[pair.Old] {
			if !slices.Contains(ids[pair.New], id) {
				links, ids[pair.New] = append(links, checkpoint.LinkRef(pair.New, id)), append(ids[pair.New], id)
			}
		}
	}
	return errors.Join(indexErr, err, checkpoint.Mark(repo, links...), followMisses(repo, pairs))
}

func followMisses(repo *gitrepo.Repo, pairs []Pair) (err error) {
	for _, m := range miss.Open(repo) {
		known := len(m.Became)
		for _, pair := range pairs {
			if commits := m.Commits(); slices.Contains(commits, pair.Old) && !slices.Contains(commits, pair.New) {
				m.Became = append(m.Became, pair.New)
			}
		}
		if len(m.Became) > known {
			err = errors.Join(err, miss.Note(repo, m))
		}
	}
	return err
}
