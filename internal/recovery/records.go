package recovery

import (
	"maps"
	"slices"
	"time"

	"onrecord/internal/attribution"
	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
)

// A record is a checkpoint that is stored, or is going to be.
type record struct {
	session string // its key
	id      checkpoint.ID
	stored  *checkpoint.Checkpoint // nil for one that is planned
	time    time.Time
	files   []string
	lines   *attribution.Description // nil if its transcript has to tell
	deeds   []attribution.Deed
	loaded  bool

	commits []int // those of the graph that have it
	age     int   // how many others it has been compared with
}

// records are the checkpoints that a commit may turn out to hold.
type records struct {
	index  *checkpoint.Index
	blobs  *gitrepo.Blobs
	ours   func(chain string) bool
	byID   map[checkpoint.ID]*record // those that are whole
	byPath map[string][]*record
}

func readRecords(repo *gitrepo.Repo, blobs *gitrepo.Blobs) (*records, error) {
	index, err := checkpoint.ReadIndex(repo)
	if err != nil {
		return nil, err
	}
	chains, err := index.Chains(slices.Collect(maps.Keys(index.Tips))...)
	if err != nil {
		return nil, err
	}
	var all []*checkpoint.Checkpoint
	var tips []string
	for _, name := range slices.Sorted(maps.Keys(chains)) {
		for n := 1; n <= chains[name].Len(); n++ {
			if k, err := chains[name].Checkpoint(n); err == nil && k.Own.Extends == 0 {
				all = append(all, k)
				tips = append(tips, k.Tip())
			}
		}
	}
	files, err := blobs.Inventory(tips)
	if err != nil {
		return nil, err
	}
	rs := &records{
		index: index, blobs: blobs, ours: checkpoint.Ours(repo),
		byID: map[checkpoint.ID]*record{}, byPath: map[string][]*record{},
	}
	for _, k := range all {
		if k.Verify(files) == nil {
			rs.byID[k.ID] = &record{session: k.ID.Session(), id: k.ID, stored: k, time: k.Own.Time, files: k.Own.Files}
			rs.add(rs.byID[k.ID])
		}
	}
	return rs, nil
}

func (rs *records) add(r *record) {
	for _, file := range r.files {
		rs.byPath[file] = append(rs.byPath[file], r)
	}
}

// of sorts a commit's checkpoints. Lost are those that this clone wrote and can no longer read.
// Elsewhere are those that it has not fetched, or was told to forget.
func (rs *records) of(commit gitrepo.Commit) (whole []*record, lost, elsewhere []checkpoint.ID) {
	for _, id := range rs.index.Of(commit) {
		switch {
		case rs.byID[id] != nil:
			whole = append(whole, rs.byID[id])
		case rs.ours(id.Chain) && !rs.index.Forgotten[id.Chain]:
			lost = append(lost, id)
		default:
			elsewhere = append(elsewhere, id)
		}
	}
	return whole, lost, elsewhere
}

// describe returns what a record says of a commit. One that cannot be read says nothing.
func (rs *records) describe(r *record, commit attribution.Commit) *attribution.Description {
	if r.stored != nil && !r.loaded {
		r.loaded = true
		r.lines, _ = r.stored.Observed(rs.blobs)
		if r.lines == nil || r.lines.Unwatched {
			r.lines = nil
			r.deeds, _ = (&checkpoint.Replayer{Blobs: rs.blobs}).Deeds(r.stored)
		}
	}
	if r.lines != nil {
		return r.lines
	}
	return attribution.Describe(r.deeds, commit, time.Time{})
}

// verdict returns what some records say of a commit.
func (rs *records) verdict(commit attribution.Commit, of []*record) attribution.Verdict {
	var descriptions []*attribution.Description
	for _, r := range slices.SortedStableFunc(slices.Values(of), byTime) {
		descriptions = append(descriptions, rs.describe(r, commit))
	}
	return attribution.Attribute(commit, descriptions...)
}

func byTime(a, b *record) int { return a.time.Compare(b.time) }

// candidates returns, oldest first, the earlier records of a commit's files that are not in its history yet. It ages them.
func (rs *records) candidates(c *visit) (all []*record) {
	seen := map[*record]bool{}
	for _, diff := range c.changes.Diffs {
		for _, r := range rs.byPath[diff.Path] {
			if seen[r] || r.age >= attribution.MaxAge || r.time.Unix() > c.Time.Unix()+1 {
				continue
			}
			seen[r] = true
			r.age++
			if !c.has(r) && !slices.ContainsFunc(r.commits, c.related) {
				all = append(all, r)
			}
		}
	}
	slices.SortStableFunc(all, byTime)
	return all
}

// recognise returns the records of other commits whose work a commit holds, as a squash or a rebased copy does.
func (rs *records) recognise(c *visit) (held []*record) {
	candidates := rs.candidates(c)
	if candidates == nil {
		return nil
	}
	descriptions := make([]*attribution.Description, len(candidates))
	for i, r := range candidates {
		descriptions[i] = rs.describe(r, c.changes)
	}
	for _, d := range attribution.Recognise(c.changes, rs.verdict(c.changes, c.records), descriptions...) {
		held = append(held, candidates[slices.Index(descriptions, d)])
	}
	return held
}

// includes reports whether other is the record, or that of a commit which was abandoned just before it.
func (r *record) includes(other *record) bool {
	if r.stored == nil || other.stored == nil {
		return r == other
	}
	return slices.Contains(r.stored.Records, other.stored.Own)
}
