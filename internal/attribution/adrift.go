package attribution

import "slices"

// Adrift returns the lines that git keeps between two changes, although one of those adds the same lines again.
// Nothing but git's guess says which copy is the old one. Only added lines for which unclaimed is true count as a copy.
func (d *Diff) Adrift(unclaimed func(at int) bool) (pairs []Swap) {
	for _, island := range d.islands() {
		lines := d.After[island.start:island.end]
		first, last := island.start, island.end
		for d.Added[first-1] {
			first--
		}
		for d.Added[last] {
			last++
		}
		for at := first; at+len(lines) <= last; at++ {
			if !slices.Equal(lines, d.After[at:at+len(lines)]) || !d.allAdded(at, len(lines), unclaimed) {
				continue
			}
			for i := range lines {
				pairs = append(pairs, Swap{Added: at + i, Kept: island.start + i})
			}
			break
		}
	}
	return pairs
}

func (d *Diff) allAdded(start, count int, unclaimed func(at int) bool) bool {
	for at := start; at < start+count; at++ {
		if !d.Added[at] || !unclaimed(at) {
			return false
		}
	}
	return true
}

// An island is After[start:end]: a few kept lines with a change on either side.
type island struct{ start, end int }

func (d *Diff) islands() (all []island) {
	before, after := 0, 0
	for after < len(d.After) && before < len(d.Before) {
		start := after
		for after < len(d.After) && !d.Added[after] && !d.Removed[before] {
			before++
			after++
		}
		if start > 0 && after < len(d.After) && after-start <= contextLines {
			all = append(all, island{start, after})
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
