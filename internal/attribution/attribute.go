package attribution

import (
	"slices"
)

// A Writer is who wrote a line. Its zero value is a person.
type Writer struct {
	Description *Description
	Step        *Step // nil if an agent was involved, but the description cannot tell how
}

// A Commit is the changes that descriptions are matched with.
type Commit struct {
	Diffs []*Diff
	// Others are the paths that it also changes, if Diffs has only some.
	Others []string
}

// Verdict is what descriptions say of a commit.
type Verdict struct {
	// Writers has, for each diff, the writer of each line of After. Only added lines have one.
	Writers map[*Diff][]Writer
	Swaps   map[*Diff][]Swap
	// Holds has the paths in which the commit holds some of each description's work.
	Holds map[*Description][]string
}

// A part is one description's part of one file.
type part struct {
	*File
	by *Description
}

// Attribute matches a commit with descriptions, the oldest first.
func Attribute(commit Commit, descriptions ...*Description) Verdict {
	parts := map[string][]part{}
	for _, d := range descriptions {
		for i := range d.Files {
			parts[d.Files[i].Path] = append(parts[d.Files[i].Path], part{&d.Files[i], d})
		}
	}
	strays := strayParts(commit, descriptions)
	v := Verdict{Writers: map[*Diff][]Writer{}, Swaps: map[*Diff][]Swap{}, Holds: map[*Description][]string{}}
	for _, diff := range commit.Diffs {
		own := parts[PathKey(diff.Path)]
		writers := findWriters(diff, own, strays)
		v.Swaps[diff] = diff.Reconcile(writers)
		markVague(diff, writers, own)
		v.Writers[diff] = writers
		for _, d := range holders(diff, writers, own) {
			v.Holds[d] = append(v.Holds[d], diff.Path)
		}
	}
	return v
}

// strayParts returns the parts for files that the commit does not have. They may have been renamed since.
func strayParts(commit Commit, descriptions []*Description) (strays []part) {
	present := map[string]bool{}
	for _, diff := range commit.Diffs {
		present[PathKey(diff.Path)] = diff.New != ""
	}
	for _, path := range commit.Others {
		present[PathKey(path)] = true
	}
	for _, d := range descriptions {
		for i, file := range d.Files {
			if !present[file.Path] {
				strays = append(strays, part{&d.Files[i], d})
			}
		}
	}
	return strays
}

func findWriters(diff *Diff, own, strays []part) []Writer {
	m := diff.Matcher()
	authors := map[*Source]*Description{}
	sources := func(parts []part, wanted func(*Description) bool) (all []*Source) {
		for _, p := range parts {
			if !wanted(p.by) {
				continue
			}
			for _, passage := range p.Passages {
				passage.At = diff.Index(passage.At)
				source := NewSource(diff.unveil(passage))
				authors[source] = p.by
				all = append(all, source)
			}
		}
		return all
	}
	m.Find(InPlace, sources(own, func(d *Description) bool { return !d.Replayed })...)
	replayed := sources(own, (*Description).FromTranscript)
	m.Find(InPlace, replayed...)
	diff.excludeKept(m)
	for _, source := range slices.Backward(replayed) { // a transcript may give a line no neighbours
		m.findSingles(source, 1)
	}
	if diff.Old == "" || diff.renamed {
		m.Find(Moved, sources(strays, func(*Description) bool { return true })...)
	}

	writers := make([]Writer, len(diff.After))
	for at, origin := range m.Origins {
		if origin.Found() {
			writers[at] = authors[origin.Source].writer(origin.Owner())
		}
	}
	return writers
}

// markVague makes the rest of the added lines unknown, if a session may have written them.
func markVague(diff *Diff, writers []Writer, own []part) {
	i := slices.IndexFunc(own, func(p part) bool { return p.Vague })
	if i < 0 {
		return
	}
	for at, added := range diff.Added {
		if added && writers[at] == (Writer{}) {
			writers[at] = Writer{Description: own[i].by}
		}
	}
}

func (d *Description) writer(owner Owner) Writer {
	switch {
	case owner.IsStep():
		return Writer{d, &d.Steps[owner-1]}
	case owner == Unknown:
		return Writer{Description: d}
	}
	return Writer{}
}

// holders returns the descriptions whose work is in a diff.
func holders(diff *Diff, writers []Writer, own []part) (held []*Description) {
	add := func(d *Description) {
		if !slices.Contains(held, d) {
			held = append(held, d)
		}
	}
	for at, w := range writers {
		if w.Step != nil && w.Step.Proves(diff.After[at]) {
			add(w.Description)
		}
	}
	for _, p := range own {
		if p.Result == diff.Result() || p.Dropped != nil && dropsAny(diff, p.Dropped) {
			add(p.by)
		}
	}
	return held
}

func dropsAny(diff *Diff, lines Lines) bool {
	dropped := map[Key]bool{}
	for key := range diff.Drops() {
		dropped[key] = key.HasWords()
		dropped[key.veil()] = dropped[key.veil()] || key.HasWords()
	}
	return slices.ContainsFunc(lines, func(line Line) bool { return dropped[line.Key] })
}
