package attribution

// A formatter spreads one line over at most this many.
const maxWrapped = 40

// findRewrapped pairs lines that a formatter has split or joined.
func (m *Matcher) findRewrapped(source *Source) {
	keys := source.Lines.Keys()
	unplaced := func(index int) bool { return source.Placed[index] == Nowhere && source.Lines[index].Owner != Context }
	free := func(at int) bool { return !m.shut[at] }

	eachWrap(keys, unplaced, m.text, free, func(index, start, end int) {
		for at := end - 1; at >= start; at-- {
			m.pair(source, index, at)
		}
	})
	eachWrap(m.text, free, keys, unplaced, func(at, start, end int) {
		for index := start; index < end; index++ {
			source.Placed[index] = at
		}
		m.pair(source, heaviest(keys, start, end), at)
	})
}

// eachWrap finds lines of long that are several consecutive lines of short, joined. Only usable lines count.
func eachWrap(long []Key, usableLong func(int) bool, short []Key, usableShort func(int) bool, found func(line, start, end int)) {
	joinable := func(line int) bool { return short[line] != 0 && !short[line].edge() && usableShort(line) }
	if !twoInARow(len(short), joinable) {
		return
	}
	wanted := wraps{lines: map[Key][]int{}}
	for line, key := range long {
		if !key.Short() && key.length() < maxLength && usableLong(line) {
			wanted.add(key, line)
		}
	}
	if len(wanted.lines) == 0 {
		return
	}
	for start := range short {
		content, end := wanted.longestJoin(short, start, joinable)
		if end > 0 {
			found(wanted.lines[content][0], start, end)
			wanted.lines[content] = wanted.lines[content][1:]
		}
	}
}

func twoInARow(lines int, fits func(int) bool) bool {
	for line := 1; line < lines; line++ {
		if fits(line) && fits(line-1) {
			return true
		}
	}
	return false
}

// wraps is the lines that may have been wrapped. Their lengths rule out most joins, at far less cost than their contents.
type wraps struct {
	lines     map[Key][]int // by content
	hasLength [maxLength]bool
	longest   int
}

func (w *wraps) add(key Key, line int) {
	w.lines[key.content()] = append(w.lines[key.content()], line)
	w.hasLength[key.length()] = true
	w.longest = max(w.longest, key.length())
}

// longestJoin returns the longest wanted content that two or more lines from start make, and where they end; or 0.
func (w *wraps) longestJoin(lines []Key, start int, joinable func(int) bool) (content Key, end int) {
	var joined Key
	joinedTo, length := start, 0
	for next := start; next < min(len(lines), start+maxWrapped) && joinable(next); next++ {
		length += lines[next].length()
		if length > w.longest {
			break
		}
		if next == start || !w.hasLength[length] {
			continue
		}
		for ; joinedTo <= next; joinedTo++ {
			joined = joined.join(lines[joinedTo])
		}
		if len(w.lines[joined]) > 0 {
			content, end = joined, next+1
		}
	}
	return content, end
}

func heaviest(keys []Key, start, end int) int {
	best := start
	for i := start; i < end; i++ {
		if keys[i].weight() > keys[best].weight() {
			best = i
		}
	}
	return best
}
