package attribution

// A Swap is two equal lines of After. Git calls the one at Added new, but the one at Kept is known to be.
type Swap struct{ Added, Kept int }

// Reconcile makes writers, one for each line of After, agree with git about which of two equal lines is the new one.
// Afterwards only added lines have a writer. The zero value stands for none.
//
// Where one step wrote a block that starts or ends like its surroundings, git's choice is as good as any.
// Where several did, they are known to be right, and Reconcile returns the lines that it swapped to suit git.
func (d *Diff) Reconcile[Writer comparable](writers []Writer) (swaps []Swap) {
	var nobody Writer
	for start := 0; start < len(writers); start++ {
		end := start
		for end < len(writers) && (d.Added[end] || writers[end] != nobody) {
			end++
		}
		swaps = append(swaps, d.slide(writers, start, end)...)
		start = end
	}
	for at := 1; at < len(writers); at++ {
		if d.Added[at] && writers[at] == nobody && d.isArtefact(at) {
			writers[at] = d.neighbour(writers, at)
		}
	}
	return swaps
}

// slide hands the writer of each line of a block that git calls old to an equal line that git calls new.
func (d *Diff) slide[Writer comparable](writers []Writer, start, end int) []Swap {
	var nobody Writer
	swaps := d.otherOldLines(start, end, func(at int) bool { return writers[at] == nobody })
	for _, swap := range swaps {
		writers[swap.Added] = writers[swap.Kept]
	}
	involved := map[Writer]bool{}
	for at := start; at < end; at++ {
		if d.Added[at] {
			involved[writers[at]] = true
		} else {
			writers[at] = nobody
		}
	}
	if len(involved) == 1 {
		return nil
	}
	return swaps
}

// otherOldLines pairs the kept lines of a block with unclaimed added ones, in the same order.
// If they are not all there git had no choice, and whoever claims the kept lines wrote them for an earlier commit.
func (d *Diff) otherOldLines(start, end int, unclaimed func(at int) bool) (swaps []Swap) {
	other := start
	for kept := start; kept < end; kept++ {
		if d.Added[kept] {
			continue
		}
		for other < end && (d.After[other] != d.After[kept] || !unclaimed(other)) {
			other++
		}
		if other == end {
			return nil
		}
		swaps = append(swaps, Swap{Added: other, Kept: kept})
		other++
	}
	return swaps
}

// isArtefact reports whether git shows a short line as removed and added again in one hunk.
func (d *Diff) isArtefact(at int) bool {
	if !d.After[at].Short() {
		return false
	}
	for i := d.replaced[at]; d.Removed[i]; i++ {
		if d.Before[i] == d.After[at] {
			return true
		}
	}
	return false
}

// neighbour returns the writer of the added line above, or else of the first telling one below.
func (d *Diff) neighbour[Writer comparable](writers []Writer, at int) Writer {
	if d.Added[at-1] {
		return writers[at-1]
	}
	for d.Added[at+1] && d.After[at].Short() {
		at++
	}
	return writers[at]
}
