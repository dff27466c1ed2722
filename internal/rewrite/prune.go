package rewrite

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
)

// Prune removes what is kept about commits that are gone: their link refs, and the notes on their unexplained lines.
func Prune(repo *gitrepo.Repo) error {
	index, err := checkpoint.ReadIndex(repo, checkpoint.LinkRefs)
	if err != nil {
		return err
	}
	dead, err := DeadLinks(repo, index.Links)
	if err != nil {
		return err
	}
	return errors.Join(checkpoint.Unmark(repo, slices.Sorted(maps.Keys(dead))...), pruneUnexplained(repo))
}

// DeadLinks returns the refs of those links whose commits no ref and no reflog reaches.
// A commit that git does not have may be one that is not fetched yet, unless this clone wrote its checkpoint.
func DeadLinks(repo *gitrepo.Repo, links map[string][]checkpoint.ID) (map[string]bool, error) {
	commits, err := repo.Named(slices.Collect(maps.Keys(links))...)
	if err != nil {
		return nil, err
	}
	present := map[string]time.Time{}
	for _, commit := range commits {
		present[commit.Hash] = commit.Time
	}
	gone, err := unreached(repo, present, func(c gitrepo.Commit) string { return c.Hash })
	if err != nil {
		return nil, err
	}
	ours := checkpoint.Ours(repo)
	dead := map[string]bool{}
	for hash, ids := range links {
		_, here := present[hash]
		_, unreachable := gone[hash]
		for _, id := range ids {
			if unreachable || !here && ours(id.Chain) {
				dead[checkpoint.LinkRef(hash, id)] = true
			}
		}
	}
	return dead, nil
}

func pruneUnexplained(repo *gitrepo.Repo) error {
	folder := repo.State().Unexplained()
	noted := map[string]time.Time{}
	for _, name := range folder.Names() {
		noted[name] = folder.ModTime(name).Add(-24 * time.Hour)
	}
	gone, err := unreached(repo, noted, gitrepo.Commit.Authorship)
	for name := range gone {
		err = errors.Join(err, folder.Remove(name))
	}
	return err
}

// unreached returns the keys that keyOf gives for no reachable commit. Each key maps to about the time of its commit.
// History is read back to the earliest of those times, and in full only if that leaves a key unfound.
func unreached(repo *gitrepo.Repo, keys map[string]time.Time, keyOf func(gitrepo.Commit) string) (map[string]time.Time, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	left := maps.Clone(keys)
	earliest := slices.MinFunc(slices.Collect(maps.Values(keys)), time.Time.Compare)
	for _, since := range []int64{max(0, earliest.Unix()), 0} {
		out, err := repo.Git("rev-list", "--no-commit-header", "--format=%H %at %ae", fmt.Sprintf("--max-age=%d", since),
			"--exclude="+checkpoint.Refs+"*", "--all", "--reflog")
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(out) {
			delete(left, keyOf(parseAuthorship(line)))
		}
		if len(left) == 0 {
			break
		}
	}
	return left, nil
}

func parseAuthorship(line string) gitrepo.Commit {
	hash, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
	digits, author, _ := strings.Cut(rest, " ")
	seconds, _ := strconv.ParseInt(digits, 10, 64)
	return gitrepo.Commit{Hash: hash, Author: author, AuthorTime: time.Unix(seconds, 0)}
}
