package rewrite

import (
	"context"
	"maps"
	"slices"
	"time"

	"onrecord/internal/attribution"
	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
)

// content is what the commits of some pairs change, and what their checkpoints say of that.
type content struct {
	diffs        map[string][]*attribution.Diff // by commit
	ids          map[string][]checkpoint.ID     // by commit
	descriptions map[checkpoint.ID]*attribution.Description
	written      map[checkpoint.ID]time.Time
}

func readContent(
	repo *gitrepo.Repo, pairs []Pair, commits map[string]gitrepo.Commit, ids map[string][]checkpoint.ID,
) (*content, error) {
	c := &content{diffs: map[string][]*attribution.Diff{}, ids: ids}
	var comparisons []gitrepo.Comparison
	var wanted []checkpoint.ID
	for _, pair := range pairs {
		for _, hash := range []string{pair.Old, pair.New} {
			_, listed := c.diffs[hash]
			if commit, exists := commits[hash]; exists && !listed {
				c.diffs[hash] = nil
				comparisons = append(comparisons, gitrepo.Comparison{Commit: hash, Base: commit.Parent()})
				wanted = append(wanted, ids[hash]...)
			}
		}
	}
	err := repo.Patches(context.Background(), comparisons, nil, func(patch gitrepo.Patch) {
		c.diffs[patch.Commit] = append(c.diffs[patch.Commit], attribution.NewDiff(patch))
	})
	if err != nil {
		return nil, err
	}
	return c, c.readDescriptions(repo, wanted)
}

// readDescriptions leaves out those that are absent or cannot be read: their commits' own changes stand in.
func (c *content) readDescriptions(repo *gitrepo.Repo, ids []checkpoint.ID) error {
	c.descriptions = map[checkpoint.ID]*attribution.Description{}
	c.written = map[checkpoint.ID]time.Time{}
	checkpoints, err := checkpoint.Read(repo, ids)
	blobs := repo.Blobs()
	defer blobs.Close()
	for id, k := range checkpoints {
		if description, _ := k.Observed(blobs); description != nil && !description.Unwatched {
			c.descriptions[id] = description
			c.written[id] = k.Own.Time
		}
	}
	return err
}

// held returns those of ids whose work a commit holds. Where two describe a line, it is the later one's.
func (c *content) held(commit string, ids []checkpoint.ID) map[checkpoint.ID]bool {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id checkpoint.ID) bool { return c.descriptions[id] == nil })
	slices.SortStableFunc(ids, func(a, b checkpoint.ID) int { return c.written[a].Compare(c.written[b]) })
	ids = slices.Compact(ids)
	var descriptions []*attribution.Description
	for _, id := range ids {
		descriptions = append(descriptions, c.descriptions[id])
	}
	verdict := attribution.Attribute(attribution.Commit{Diffs: c.diffs[commit]}, descriptions...)
	held := map[checkpoint.ID]bool{}
	for _, id := range ids {
		held[id] = verdict.Holds[c.descriptions[id]] != nil
	}
	return held
}

// shares reports whether the new commit of a pair has any of the old one's changes, whoever made them.
func (c *content) shares(pair Pair) bool {
	if len(c.diffs[pair.Old]) == 0 {
		return !pair.Guess
	}
	whole := attribution.Whole(c.diffs[pair.Old])
	return attribution.Attribute(attribution.Commit{Diffs: c.diffs[pair.New]}, whole).Holds[whole] != nil
}

// links returns the refs that the new commits of pairs are owed.
func (c *content) links(pairs []Pair) (refs []string) {
	byNew := map[string][]Pair{}
	for _, pair := range pairs {
		byNew[pair.New] = append(byNew[pair.New], pair)
	}
	for _, commit := range slices.Sorted(maps.Keys(byNew)) {
		for _, id := range c.inherited(commit, byNew[commit]) {
			if !slices.Contains(c.ids[commit], id) {
				refs = append(refs, checkpoint.LinkRef(commit, id))
			}
		}
	}
	return refs
}

// inherited returns the checkpoints of a commit that was made from the old ones of pairs.
func (c *content) inherited(commit string, pairs []Pair) []checkpoint.ID {
	kept := slices.Clone(c.ids[commit])
	candidates := slices.Clone(kept)
	for _, pair := range pairs {
		candidates = append(candidates, c.ids[pair.Old]...)
	}
	heldNow := c.held(commit, candidates)
	var overwritten []checkpoint.ID
	for _, pair := range pairs {
		heldBefore := c.held(pair.Old, c.ids[pair.Old])
		for _, id := range c.ids[pair.Old] {
			// A checkpoint may describe no work, as when its session only ran the commit. It follows any of the commit's changes.
			switch {
			case heldNow[id], !heldBefore[id] && c.shares(pair):
				kept = append(kept, id)
			case !pair.Guess:
				overwritten = append(overwritten, id)
			}
		}
	}
	// Work that its own session went on to replace is still part of how the commit came about.
	for _, id := range overwritten {
		if slices.ContainsFunc(kept, func(other checkpoint.ID) bool { return other.Session() == id.Session() }) {
			kept = append(kept, id)
		}
	}
	return kept
}
