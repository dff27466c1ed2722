package attribution

import "slices"

// Adrift returns the lines that git keeps although a change beside them adds the same lines again, where nothing
// but git's guess says which copy is the old one. counts is asked about each pair of lines with the same key.
func (d *Diff) Adrift(counts func(added, kept int) bool) (pairs []Swap) {
	isCopy := func(added, kept int) bool {
		return d.Added[added] && d.After[added] == d.After[kept] && counts(added, kept)
	}
	for _, kept := range d.keptStretches() {
		copied, count := d.copyOfIsland(kept, isCopy)
		if count == 0 {
			copied, count = d.copyOfStart(kept, isCopy)
		}
		for i := range count {
			pairs = append(pairs, Swap{Added: copied + i, Kept: kept.start + i})
		}
	}
	return pairs
}

// copyOfIsland finds all of a few kept lines, which lie between two changes, in one of those.
func (d *Diff) copyOfIsland(kept stretch, isCopy func(added, kept int) bool) (at, count int) {
	count = kept.end - kept.start
	if kept.end == len(d.After) || count > contextLines {
		return 0, 0
	}
	end := kept.end + slices.Index(d.Added[kept.end:], false)
	for at := d.blockBefore(kept); at < end; at++ {
		if kept.copiedAt(at, isCopy) == count {
			return at, count
		}
	}
	return 0, 0
}

// copyOfStart finds the first kept lines at the start of the block before them, which could as well lie below them.
// Git is believed if its block ends as one does, with a blank or a bracket.
func (d *Diff) copyOfStart(kept stretch, isCopy func(added, kept int) bool) (at, count int) {
	if !d.After[kept.start-1].HasWords() {
		return 0, 0
	}
	at = d.blockBefore(kept)
	return at, kept.copiedAt(at, isCopy)
}

// A stretch is After[start:end].
type stretch struct{ start, end int }

// copiedAt returns how many of the stretch's first lines have a copy from at on.
func (s stretch) copiedAt(at int, isCopy func(added, kept int) bool) (count int) {
	for s.start+count < s.end && isCopy(at+count, s.start+count) {
		count++
	}
	return count
}

// blockBefore returns where the added lines start that end at a stretch.
func (d *Diff) blockBefore(kept stretch) int {
	start := kept.start
	for d.Added[start-1] {
		start--
	}
	return start
}

// keptStretches returns the lines that follow each change, up to the next.
func (d *Diff) keptStretches() (all []stretch) {
	before, after := 0, 0
	for after < len(d.After) {
		start := after
		for after < len(d.After) && !d.Added[after] && !d.Removed[before] {
			before++
			after++
		}
		if start > 0 {
			all = append(all, stretch{start, after})
		}
		for after < len(d.After) && d.Added[after] {
			after++
		}
		for before < len(d.Before) && d.Removed[before] {
			before++
		}
	}
	return all
}
