// Package rewrite carries checkpoints and misses from commits to their rewritten copies, as far as those hold their work.
package rewrite

import (
	"errors"
	"slices"

	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
	"onrecord/internal/miss"
)

// A Pair says that commit New was made from commit Old. Their content decides which checkpoints New inherits.
type Pair struct {
	Old, New string
	Guess    bool // git did not say so
}

// Into pairs each of olds with one new commit.
func Into(commit string, olds ...string) (pairs []Pair) {
	for _, old := range olds {
		pairs = append(pairs, Pair{Old: old, New: commit})
	}
	return pairs
}

// Follow links each new commit to those checkpoints of its old ones that its message does not name.
func Follow(repo *gitrepo.Repo, pairs []Pair) error {
	if len(pairs) == 0 {
		return nil
	}
	commits, ids, err := checkpointsOf(repo, pairs)
	if err != nil {
		return err
	}
	misses := miss.Open(repo)
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(pair Pair) bool {
		lost := slices.ContainsFunc(ids[pair.Old], func(id checkpoint.ID) bool { return !slices.Contains(ids[pair.New], id) })
		missed := slices.ContainsFunc(misses, func(m miss.Miss) bool { return slices.Contains(m.Commits(), pair.Old) })
		return !lost && !missed
	})
	if len(pairs) == 0 {
		return nil
	}
	c, err := readContent(repo, pairs, commits, ids)
	if err != nil {
		return err
	}
	return errors.Join(checkpoint.Mark(repo, c.links(pairs)...), followMisses(repo, misses, pairs, c))
}

// checkpointsOf returns the commits of pairs and their checkpoints, by hash.
func checkpointsOf(repo *gitrepo.Repo, pairs []Pair) (map[string]gitrepo.Commit, map[string][]checkpoint.ID, error) {
	var hashes []string
	for _, pair := range pairs {
		hashes = append(hashes, pair.Old, pair.New)
	}
	patterns := []string{checkpoint.LinkRefs}
	if len(pairs) == 1 {
		patterns = []string{checkpoint.LinkRefs + pairs[0].Old, checkpoint.LinkRefs + pairs[0].New}
	}
	index, indexErr := checkpoint.ReadIndex(repo, patterns...)
	named, err := repo.Named(hashes...)
	commits, ids := map[string]gitrepo.Commit{}, map[string][]checkpoint.ID{}
	for _, commit := range named {
		commits[commit.Hash] = commit
		ids[commit.Hash] = index.Of(commit)
	}
	return commits, ids, errors.Join(indexErr, err)
}

func followMisses(repo *gitrepo.Repo, misses []miss.Miss, pairs []Pair, c *content) (err error) {
	for _, m := range misses {
		known := len(m.Became)
		for _, pair := range pairs {
			commits := m.Commits()
			if slices.Contains(commits, pair.Old) && !slices.Contains(commits, pair.New) && c.shares(pair) {
				m.Became = append(m.Became, pair.New)
			}
		}
		if len(m.Became) > known {
			err = errors.Join(err, miss.Note(repo, m))
		}
	}
	return err
}
