package query

import (
	"cmp"
	"slices"
	"time"

	"onrecord/internal/attribution"
	"onrecord/internal/gitai"
	"onrecord/internal/gitrepo"
)

// A tracer takes lines back through history, as git blame does, until it comes to the commit that wrote them.
// Unlike git blame it has any number of files at once, and goes on past a commit that only moved or reformatted a line.
type tracer struct {
	*Reader
	// visit, if set, is given every commit with all its files' writers. Otherwise only what the lines need is worked out.
	visit func(*change)
	// arrive, if set, is told of each traced line at the commit that wrote it.
	arrive func(*change, *fileChange, *Writer)
	// readFile returns a version of a file, by its blob.
	readFile func(blob string) ([]byte, error)

	waiting map[string]files // lines, by the commit that they have come to
	commits map[string]gitrepo.Commit
	records map[string]Commit
	keys    map[string][]attribution.Key // by blob
	spare   []attribution.Key            // the memory of a version that is done with
	names   map[string][][]gitrepo.Patch // by commit, the files that differ from each parent
	notes   *gitai.Notes
	reached map[string]time.Time // for a commit at which lines wait, the time of the one that they came from
	err     error
}

// files is spans by path.
type files map[string][]span

func (r *Reader) newTracer() *tracer {
	return &tracer{
		Reader: r, waiting: map[string]files{}, commits: map[string]gitrepo.Commit{}, records: map[string]Commit{},
		keys: map[string][]attribution.Key{}, names: map[string][][]gitrepo.Patch{}, reached: map[string]time.Time{},
		readFile: func(blob string) ([]byte, error) { return r.blobs.Read(blob, maxFile) },
	}
}

func (t *tracer) fail(err error) { t.err = cmp.Or(t.err, err) }

func (t *tracer) failure() error { return cmp.Or(t.ctx.Err(), t.err) }

// learn looks up the checkpoints of commits.
func (t *tracer) learn(commits []gitrepo.Commit) {
	commits = slices.DeleteFunc(slices.Clone(commits), func(c gitrepo.Commit) bool { return t.commits[c.Hash].Hash != "" })
	if len(commits) == 0 {
		return
	}
	records, err := t.annotate(commits)
	t.fail(err)
	for i, record := range records {
		t.commits[record.Hash] = commits[i]
		t.records[record.Hash] = record
	}
}

// want asks for the writers of lines, which their Source places.
func (t *tracer) want(lines []Line) {
	for file, spans := range spansOf(lines) {
		t.wait(file.Commit, file.Path, spans...)
	}
}

// wait puts lines at a commit.
func (t *tracer) wait(commit, path string, spans ...span) {
	if len(spans) == 0 {
		return
	}
	if t.waiting[commit] == nil {
		t.waiting[commit] = files{}
	}
	if there := t.waiting[commit][path]; there != nil {
		spans = append(there, spans...)
	}
	t.waiting[commit][path] = spans
}

// take removes the lines of a file that are at a commit.
func (t *tracer) take(commit, path string) []span {
	spans := t.waiting[commit][path]
	delete(t.waiting[commit], path)
	if len(t.waiting[commit]) == 0 {
		delete(t.waiting, commit)
	}
	return spans
}

// handOn moves all the lines at a commit to its first parent, without looking at each file if it can.
func (t *tracer) handOn(c *change) {
	for path, parent := range c.merged {
		t.wait(c.Parents[parent], path, t.take(c.Hash, path)...)
	}
	many, few := t.waiting[c.Hash], t.waiting[c.Parent()]
	delete(t.waiting, c.Hash)
	if len(many) == 0 || c.Parent() == "" {
		return
	}
	if len(many) < len(few) {
		many, few = few, many
	}
	t.waiting[c.Parent()] = many
	for path, spans := range few {
		t.wait(c.Parent(), path, spans...)
	}
}

// explain finds the writers and origins of those of a commit's files that matter.
func (t *tracer) explain(c *change) {
	wanted := slices.DeleteFunc(slices.Clone(c.files), func(f *fileChange) bool {
		return t.visit == nil && !near(t.waiting[c.Hash][f.Path], f.Patch, attribution.Margin)
	})
	if len(wanted) == 0 {
		return
	}
	t.findWriters(c, wanted)
	for _, f := range wanted {
		c.findCarried(f)
	}
	c.findMoved(wanted)
}

// passBack gives the parents the lines of a file that they had, and returns those that git blames on the commit.
func (t *tracer) passBack(c *change, f *fileChange, spans []span) (added []span) {
	for i, patch := range f.patches {
		if patch.Old == patch.New {
			t.wait(c.Parents[i], earlierPath(patch), spans...)
			return nil
		}
	}
	for _, swap := range f.swaps {
		spans = t.undo(c, f, swap, spans)
	}
	if len(f.patches) == 1 && len(spans) > 0 {
		spans = t.creditAdrift(c, f, spans)
	}
	for i, patch := range f.patches {
		var kept []span
		kept, spans = split(spans, patch)
		if len(kept) > 0 {
			t.wait(c.Parents[i], earlierPath(patch), kept...)
		}
	}
	return spans
}

// conclude credits the lines that git blames on a commit, or sends them on to where they were before.
func (t *tracer) conclude(c *change, f *fileChange, spans []span) {
	for _, s := range spans {
		s.blame(c.Hash)
		if f.Binary && s.lines != nil {
			t.credit(c, f, s, f.rest)
		}
		for _, line := range f.within(s) {
			own := s.part(line.number, line.number+1)
			if line.moved() && !s.credited {
				t.wait(line.from.Commit, line.from.Path, own.at(line.from.Number))
			} else {
				t.credit(c, f, own, line.writer)
			}
		}
	}
}

// blame notes git's commit for lines that have none yet.
func (s span) blame(commit string) {
	for i := range s.lines {
		s.lines[i].Commit = cmp.Or(s.lines[i].Commit, commit)
	}
}

func (t *tracer) credit(c *change, f *fileChange, s span, writer *Writer) {
	if s.credited {
		return
	}
	for i := range s.lines {
		s.lines[i].Writer = *writer
		s.lines[i].Source = Place{c.Hash, f.Path, s.first + i}
	}
	if t.arrive != nil {
		t.arrive(c, f, writer)
	}
}

// finish names the authors of traced lines, and returns the commits that they refer to.
func (t *tracer) finish(lines []Line) (map[string]Commit, error) {
	records := map[string]Commit{}
	var commits []gitrepo.Commit
	for _, line := range lines {
		for _, hash := range []string{line.Commit, line.Source.Commit} {
			if _, seen := records[hash]; !seen && t.records[hash].Hash != "" {
				records[hash] = t.records[hash]
				commits = append(commits, t.commits[hash])
			}
		}
	}
	names := t.repo.AuthorNames(commits)
	for i, line := range lines {
		lines[i].By = cmp.Or(line.By, ByUnknown)
		if commit, found := t.commits[line.Commit]; found {
			lines[i].Author = names[commit.Ident()]
		}
	}
	return records, t.failure()
}
