package query

import (
	"cmp"
	"maps"
	"slices"

	"onrecord/internal/gitrepo"
)

// traceFiles takes all the waiting lines to their writers, one file's history at a time.
func (t *tracer) traceFiles() {
	for len(t.waiting) > 0 && t.err == nil {
		// The newest comes first, since its history may pass the others.
		commit := slices.MaxFunc(slices.Collect(maps.Keys(t.waiting)), func(a, b string) int {
			return cmp.Or(t.reached[a].Compare(t.reached[b]), cmp.Compare(a, b))
		})
		t.traceFile(commit, slices.Min(slices.Collect(maps.Keys(t.waiting[commit]))))
	}
}

// A doubt is lines that a commit seems to have written, as long as its other files are not known.
type doubt struct {
	change *change
	file   *fileChange
	spans  []span
}

func (t *tracer) traceFile(tip, path string) {
	spans := t.take(tip, path)
	commits, earlier, err := t.repo.FileHistory(tip, path)
	t.fail(err)
	if t.err != nil || len(commits) == 0 {
		return
	}
	t.wait(commits[0].Hash, path, spans...)
	var doubts []doubt
	how := gitrepo.Comparing{Paths: []string{path}, AsText: true}
	t.fail(t.repo.Compare(commits, how, func(i int, byParent [][]gitrepo.Patch) bool {
		if i == 0 {
			t.prepare(commits) // meanwhile git goes on comparing
		}
		doubts = append(doubts, t.stepInFile(t.newChange(commits[i], byParent), path)...)
		t.skipAhead(commits[i], earlier[commits[i].Hash], path)
		t.Progress("reading commits", i+1, len(commits))
		return t.err == nil && t.anyWaiting(path)
	}))
	t.resolve(doubts)
}

// prepare reads at once the checkpoints of a file's commits, and the names that replaying their transcripts will need.
func (t *tracer) prepare(commits []gitrepo.Commit) {
	t.learn(commits)
	t.readNames(slices.DeleteFunc(slices.Clone(commits), func(c gitrepo.Commit) bool {
		return !slices.ContainsFunc(t.records[c.Hash].Readable(), func(s Summary) bool { return !s.Checkpoint.Own.Lines })
	})...)
}

// skipAhead takes a file's lines from a commit's parents to the commits that last changed it.
// If it is not clear which is on whose side, they stay for a history of their own.
func (t *tracer) skipAhead(commit gitrepo.Commit, earlier []string, path string) {
	for i, parent := range commit.Parents {
		t.reached[parent] = commit.Time
		if len(earlier) == len(commit.Parents) {
			t.wait(earlier[i], path, t.take(parent, path)...)
		}
	}
}

func (t *tracer) anyWaiting(path string) bool {
	for _, files := range t.waiting {
		if files[path] != nil {
			return true
		}
	}
	return false
}

func (t *tracer) stepInFile(c *change, path string) []doubt {
	if t.waiting[c.Hash][path] == nil {
		return nil
	}
	isNew := func(patch gitrepo.Patch) bool { return patch.Old == "" }
	if f := c.file(path); f != nil && slices.ContainsFunc(f.patches, isNew) {
		c = t.withOrigins(c, path)
	}
	c.partial = true
	t.explain(c)
	spans := t.take(c.Hash, path)
	f := c.file(path)
	if f == nil {
		return nil
	}
	spans = t.passBack(c, f, spans)
	// Lines that moved within the file have to go on now, while its history is being read.
	var doubtful []span
	for _, s := range spans {
		if len(c.Parents) != 1 || len(c.files) > 1 || !slices.ContainsFunc(f.within(s), addedLine.open) {
			t.conclude(c, f, []span{s})
			continue
		}
		for _, line := range f.within(s) {
			own := s.part(line.number, line.number+1)
			if line.open() {
				doubtful = append(doubtful, own)
			} else {
				t.conclude(c, f, []span{own})
			}
		}
	}
	if doubtful == nil {
		return nil
	}
	return []doubt{{c, f, doubtful}}
}

func (c *change) file(path string) *fileChange {
	if i := slices.IndexFunc(c.files, func(f *fileChange) bool { return f.Path == path }); i >= 0 {
		return c.files[i]
	}
	return nil
}

// readNames finds out which files commits change, where that is not known yet.
func (t *tracer) readNames(commits ...gitrepo.Commit) {
	commits = slices.DeleteFunc(slices.Clone(commits), func(c gitrepo.Commit) bool { return t.names[c.Hash] != nil })
	t.fail(t.repo.Compare(commits, gitrepo.Comparing{NamesOnly: true}, func(i int, byParent [][]gitrepo.Patch) bool {
		t.names[commits[i].Hash] = byParent
		return true
	}))
}

// namesOf returns what readNames has found to differ from a commit's first parent.
func (t *tracer) namesOf(commit string) []gitrepo.Patch {
	if t.names[commit] == nil {
		return nil
	}
	return t.names[commit][0]
}

// others returns the paths that a commit is known to leave changed, beyond c.files.
func (t *tracer) others(c *change) (paths []string) {
	for _, patch := range t.namesOf(c.Hash) {
		if c.partial && patch.New != "" && c.file(patch.Path) == nil {
			paths = append(paths, patch.Path)
		}
	}
	return paths
}

// withOrigins compares a commit that adds a file again, beside the files from which it may have come.
func (t *tracer) withOrigins(c *change, path string) *change {
	t.readNames(c.Commit)
	names := t.namesOf(c.Hash)
	if paths := earlierNames([]string{path}, t.names[c.Hash]); paths != nil {
		if len(c.Parents) == 1 && len(names) <= maxFilesSearched && !t.repo.Partial() {
			paths = patchPaths(names)
		}
		how := gitrepo.Comparing{Paths: append(paths, path)}
		t.fail(t.repo.Compare([]gitrepo.Commit{c.Commit}, how, func(_ int, byParent [][]gitrepo.Patch) bool {
			c = t.newChange(c.Commit, byParent)
			return true
		}))
	}
	c.size = len(names)
	return c
}

func patchPaths(patches []gitrepo.Patch) (paths []string) {
	for _, patch := range patches {
		paths = append(paths, patch.Path)
	}
	return paths
}

// resolve looks for doubtful lines in the other files of their commits, and settles them.
func (t *tracer) resolve(doubts []doubt) {
	var searched []doubt
	if !t.repo.Partial() { // it would download all those files
		t.readNames(doubted(doubts)...)
		searched = slices.DeleteFunc(slices.Clone(doubts), func(d doubt) bool {
			names := t.namesOf(d.change.Hash)
			return !slices.ContainsFunc(names, func(p gitrepo.Patch) bool { return mayMove(p, d.file.Patch, len(names)) })
		})
	}
	how := gitrepo.Comparing{Paths: t.sourcePaths(searched)}
	t.fail(t.repo.Compare(doubted(searched), how, func(i int, byParent [][]gitrepo.Patch) bool {
		d := searched[i]
		d.change.size = len(t.namesOf(d.change.Hash))
		for _, patch := range byParent[0] {
			if d.file.mayHaveLinesOf(patch) {
				d.change.files = append(d.change.files, t.newFileChange([]gitrepo.Patch{patch}))
			}
		}
		d.change.findMoved([]*fileChange{d.file})
		return true
	}))
	for _, d := range doubts {
		t.conclude(d.change, d.file, d.spans)
	}
}

// sourcePaths returns the files from which doubtful lines may have come, and those that a deleted one may have become.
func (t *tracer) sourcePaths(doubts []doubt) (paths []string) {
	for _, d := range doubts {
		names := t.namesOf(d.change.Hash)
		deletes := slices.ContainsFunc(names, func(p gitrepo.Patch) bool { return p.New == "" })
		for _, p := range names {
			if mayMove(p, d.file.Patch, len(names)) || deletes && (p.Old == "" || p.New == "") {
				paths = append(paths, p.Path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func doubted(doubts []doubt) (commits []gitrepo.Commit) {
	for _, d := range doubts {
		commits = append(commits, d.change.Commit)
	}
	return commits
}

// mayHaveLinesOf reports whether another file's patch removes any telling line that f adds.
func (f *fileChange) mayHaveLinesOf(other gitrepo.Patch) bool {
	return other.Path != f.Path && slices.ContainsFunc(other.Lines, func(line gitrepo.PatchLine) bool {
		return line.Op == '-' && f.diffs[0].AddsText(line.Text)
	})
}
