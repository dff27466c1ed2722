package query

import (
	"cmp"
	"slices"

	"onrecord/internal/gitrepo"
)

func (within Range) revisions() string { return cmp.Or(within.Revisions, "HEAD") }

// topological lists a range's commits, each before its parents.
func (r *Reader) topological(within Range, options ...string) ([]gitrepo.Commit, error) {
	options = append(options, "--date-order")
	if within.Revisions == "" {
		options = append(options, "--ignore-missing") // there may be no commit yet
	}
	return r.repo.Commits([]string{within.revisions()}, options...)
}

// traceRange takes the waiting lines through commits, which are in topological order, with all their files.
// Lines that are older stay waiting.
func (t *tracer) traceRange(commits []gitrepo.Commit) {
	t.learn(commits)
	merges := t.readMerges(commits)
	compared := slices.Clone(commits)
	for i, commit := range commits {
		if len(commit.Parents) > 1 {
			compared[i].Parents = []string{commit.Hash} // it only keeps its turn
		}
	}
	t.fail(t.repo.Compare(compared, gitrepo.Comparing{}, func(i int, byParent [][]gitrepo.Patch) bool {
		m, isMerge := merges[commits[i].Hash]
		if isMerge {
			byParent = m.byParent
		}
		c := t.newChange(commits[i], byParent)
		c.merged = m.merged
		t.step(c)
		t.Progress("reading commits", i+1, len(commits))
		return t.err == nil && (t.visit != nil || len(t.waiting) > 0)
	}))
}

func (t *tracer) step(c *change) {
	t.explain(c)
	if t.visit != nil {
		t.visit(c)
	}
	spans := make([][]span, len(c.files))
	for i, f := range c.files {
		spans[i] = t.take(c.Hash, f.Path)
	}
	t.handOn(c)
	for i, f := range c.files {
		t.conclude(c, f, t.passBack(c, f, spans[i]))
	}
}

// A merge is what is read of one ahead of its turn.
type merge struct {
	merged   map[string]int
	paths    []string // those that differ from every parent, and any names that they may have had
	byParent [][]gitrepo.Patch
}

// Merges are compared so many at a time, each in the files that any of them needs.
const mergesAtOnce = 8

// readMerges compares only the files that a merge changes itself. The rest would repeat the work of whole branches.
func (t *tracer) readMerges(commits []gitrepo.Commit) map[string]merge {
	commits = slices.DeleteFunc(slices.Clone(commits), func(c gitrepo.Commit) bool { return len(c.Parents) < 2 })
	merges := map[string]merge{}
	var changing []gitrepo.Commit
	t.fail(t.repo.Compare(commits, gitrepo.Comparing{NamesOnly: true}, func(i int, byParent [][]gitrepo.Patch) bool {
		m := newMerge(byParent)
		merges[commits[i].Hash] = m
		if m.paths != nil {
			changing = append(changing, commits[i])
		}
		return true
	}))
	for chunk := range slices.Chunk(changing, mergesAtOnce) {
		var paths []string
		for _, commit := range chunk {
			paths = append(paths, merges[commit.Hash].paths...)
		}
		slices.Sort(paths)
		how := gitrepo.Comparing{Paths: slices.Compact(paths)}
		t.fail(t.repo.Compare(chunk, how, func(i int, byParent [][]gitrepo.Patch) bool {
			m := merges[chunk[i].Hash]
			own := setOf(m.paths)
			for parent, patches := range byParent {
				m.byParent[parent] = slices.DeleteFunc(patches, func(p gitrepo.Patch) bool { return !own[p.Path] })
			}
			return true
		}))
	}
	return merges
}

func newMerge(byParent [][]gitrepo.Patch) merge {
	m := merge{merged: map[string]int{}, byParent: make([][]gitrepo.Patch, len(byParent))}
	differs := map[string]int{} // from how many of the first parents
	for parent, patches := range byParent {
		for _, patch := range patches {
			if differs[patch.Path] == parent && patch.New != "" {
				differs[patch.Path]++
			}
		}
	}
	for path, parents := range differs {
		if parents == len(byParent) {
			m.paths = append(m.paths, path)
		} else {
			m.merged[path] = parents
		}
	}
	m.paths = append(m.paths, earlierNames(m.paths, byParent)...)
	return m
}

// earlierNames returns the files that are gone since each parent which lacks one of paths.
func earlierNames(paths []string, byParent [][]gitrepo.Patch) (names []string) {
	for _, patches := range byParent {
		if !slices.ContainsFunc(patches, func(p gitrepo.Patch) bool { return p.Old == "" && slices.Contains(paths, p.Path) }) {
			continue
		}
		for _, patch := range patches {
			if patch.New == "" {
				names = append(names, patch.Path)
			}
		}
	}
	return names
}
