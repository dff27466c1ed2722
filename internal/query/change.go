package query

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"onrecord/internal/attribution"
	"onrecord/internal/gitrepo"
)

// A change is one commit, and what it does to some or all of its files.
type change struct {
	gitrepo.Commit
	record  Commit
	files   []*fileChange  // those that differ from every parent
	partial bool           // it may change more files than those
	merged  map[string]int // in a merge, the files that it takes as they are from a later parent, and which one
	size    int            // the number of paths that differ from the first parent
}

// A fileChange is what a commit does to one file.
type fileChange struct {
	gitrepo.Patch                     // against the first parent
	patches       []gitrepo.Patch     // against each
	diffs         []*attribution.Diff // of those
	added         []addedLine         // the lines that no parent has, in order
	swaps         []attribution.Swap
	rest          *Writer // of the lines that the record does not name
}

// An addedLine is a line that git shows as new.
type addedLine struct {
	number, at int // in the file, and in the first diff
	writer     *Writer
	from       Place // where it was before, if it was only moved or reformatted
}

// open reports whether the line may yet turn out to have been moved.
func (l addedLine) open() bool { return !l.writer.observed && !l.moved() }

func (l addedLine) moved() bool { return l.from.Number > 0 }

// within returns the added lines that a span covers.
func (f *fileChange) within(s span) []addedLine {
	index := func(number int) int {
		return sort.Search(len(f.added), func(i int) bool { return f.added[i].number >= number })
	}
	return f.added[index(s.first):index(s.end())]
}

// addedAt returns the line at that index of the first diff. It has no writer if some parent has it too.
func (f *fileChange) addedAt(at int) addedLine {
	if lines := f.within(span{first: f.diffs[0].NewNumber(at), count: 1}); len(lines) > 0 {
		return lines[0]
	}
	return addedLine{}
}

func earlierPath(patch gitrepo.Patch) string { return cmp.Or(patch.From, patch.Path) }

// newChange keeps the files that differ from every parent.
func (t *tracer) newChange(commit gitrepo.Commit, byParent [][]gitrepo.Patch) *change {
	c := &change{Commit: commit, record: t.records[commit.Hash], size: len(byParent[0])}
	later := map[string][]gitrepo.Patch{}
	for _, patch := range slices.Concat(byParent[1:]...) {
		later[patch.Path] = append(later[patch.Path], patch)
	}
	for _, patch := range byParent[0] {
		if patch.From != "" {
			c.size++
		}
		if patches := append([]gitrepo.Patch{patch}, later[patch.Path]...); len(patches) == len(byParent) {
			c.files = append(c.files, t.newFileChange(patches))
		}
	}
	return c
}

func (t *tracer) newFileChange(patches []gitrepo.Patch) *fileChange {
	f := &fileChange{Patch: patches[0], patches: patches}
	after := t.takeKeys(patches)
	for _, patch := range patches {
		if after == nil {
			patch.Hunks = nil
		}
		if cap(t.spare) > 2*len(after) { // or a short file would hold on to it
			t.spare = nil
		}
		diff, before := attribution.Excerpt(patch, after, t.spare)
		t.spare = nil
		f.diffs = append(f.diffs, diff)
		if after != nil && patch.Old != "" && !patch.Binary {
			t.keys[patch.Old] = before
		}
	}
	t.spare = after
	f.added = f.ownLines()
	f.diffs[0].Opaque = f.Binary || f.InLFS()
	return f
}

// ownLines returns the lines that no parent has.
func (f *fileChange) ownLines() []addedLine {
	own := []span{wholeFile()}
	for _, patch := range f.patches[1:] {
		_, own = split(own, patch)
	}
	diff := f.diffs[0]
	lines := make([]addedLine, 0, len(f.Lines))
	for at, added := range diff.Added {
		for len(own) > 0 && own[0].end() <= diff.NewNumber(at) {
			own = own[1:]
		}
		if added && len(own) > 0 && own[0].first <= diff.NewNumber(at) {
			lines = append(lines, addedLine{number: diff.NewNumber(at), at: at})
		}
	}
	return lines
}

// No file that git compares by lines comes near this.
const maxFile = 1 << 30

// takeKeys returns the lines of the file that patches lead to, or nil if they have no use for them.
// Going back through history, each version follows from the one after it, so that few are read.
func (t *tracer) takeKeys(patches []gitrepo.Patch) []attribution.Key {
	patch := patches[0]
	keys, known := t.keys[patch.New]
	delete(t.keys, patch.New)
	if known || !slices.ContainsFunc(patches, func(p gitrepo.Patch) bool { return p.Hunks != nil }) {
		return keys
	}
	if patch.Old != "" && patch.New != "" || patch.Binary {
		text, err := t.readFile(cmp.Or(patch.New, patch.Old))
		if err != nil {
			t.fail(err)
			return nil
		}
		return attribution.TextKeys(string(text))
	}
	var text strings.Builder
	for _, line := range patch.Lines {
		if line.Op == '+' {
			text.WriteString(line.Text + "\n")
		}
	}
	return attribution.TextKeys(text.String())
}

// findCarried finds the added lines that were in the same file before, in another place or form.
func (c *change) findCarried(f *fileChange) {
	for i, diff := range f.diffs {
		if slices.Contains(diff.Removed, true) && slices.ContainsFunc(f.added, addedLine.open) {
			f.carry(diff, diff.Carried(), diff, Place{Commit: c.Parents[i], Path: earlierPath(f.patches[i])})
		}
	}
}

// carry takes origins, for the lines of diff in those of source. Short lines alone prove no move, unless there is nothing else.
func (f *fileChange) carry(diff *attribution.Diff, origins []attribution.Origin, source *attribution.Diff, file Place) {
	found := map[int]int{} // by index in added, the earlier number
	telling := false
	for i, line := range f.added {
		at := diff.Index(line.number)
		if line.open() && at < len(origins) && origins[at].Found() {
			found[i] = source.OldNumber(origins[at].Index)
			telling = telling || !diff.After[at].Short()
		}
	}
	if !telling && len(found) < len(f.added) {
		return
	}
	for i, number := range found {
		f.added[i].from = Place{file.Commit, file.Path, number}
	}
}

const (
	// In a commit of more files than this, only a new file's lines are looked for, and only in the deleted ones.
	maxFilesSearched = 50
	// A file's lines are looked for in so many others.
	maxSources = 8
)

// mayMove reports whether lines are looked for that went from one file to another in a commit of that size.
func mayMove(from, to gitrepo.Patch, size int) bool {
	if from.Old == "" || from.Path == to.Path {
		return false
	}
	return size <= maxFilesSearched || from.New == "" && to.Old == ""
}

// findMoved finds the added lines of files that the commit removes from its other files.
func (c *change) findMoved(files []*fileChange) {
	if len(c.Parents) != 1 || len(c.files) < 2 {
		return
	}
	losers := map[attribution.Key][]*fileChange{}
	for _, f := range c.files {
		for i, key := range f.diffs[0].Before {
			if f.diffs[0].Removed[i] && !key.Short() && len(losers[key]) < maxFilesSearched {
				losers[key] = append(losers[key], f)
			}
		}
	}
	for _, f := range files {
		for _, source := range c.sources(f, losers) {
			to, from := f.diffs[0], source.diffs[0]
			f.carry(to, to.CarriedFrom(from), from, Place{Commit: c.Parent(), Path: earlierPath(source.Patch)})
		}
	}
}

// sources returns the files that lose the most of f's open lines.
func (c *change) sources(f *fileChange, losers map[attribution.Key][]*fileChange) (sources []*fileChange) {
	shared := map[*fileChange]int{}
	for _, line := range f.added {
		for _, source := range losers[f.diffs[0].After[line.at]] {
			if !line.open() || !mayMove(source.Patch, f.Patch, c.size) {
				continue
			}
			if shared[source] == 0 {
				sources = append(sources, source)
			}
			shared[source]++
		}
	}
	slices.SortStableFunc(sources, func(a, b *fileChange) int { return shared[b] - shared[a] })
	return sources[:min(len(sources), maxSources)]
}
