package observe

import (
	"slices"

	"onrecord/internal/attribution"
)

// An author is whoever changed a file since it was last seen. Its zero value is a person.
type author struct {
	step *Step
	// wrote picks out the step's lines. If it is nil, the whole change is the step's.
	wrote func(line string, key attribution.Key) bool
	// sure is set if the step is known to have changed the file, so that what no line shows is its work too.
	sure bool
	// others owns the new lines that are not the step's.
	others attribution.Owner
	// copies is set if the step may take its lines from other files.
	copies bool
}

func (a author) session() string {
	if a.step == nil {
		return ""
	}
	return a.step.Session
}

// update brings the ledger in line with the file, and gives what changed to its author.
func (l *ledger) update(now file, by author) {
	was := l.Seen
	l.Seen = now.snapshot
	if now.Kind != absent && was.Kind != absent && was.Executable != now.Executable {
		l.ModeBy = l.ownerOfChange(by)
	}
	if was.sameContent(now.snapshot) {
		return
	}
	showsInLines := l.updateLines(now, by)
	l.ContentBy = attribution.Person
	if !showsInLines || was.Kind != text || now.Kind != text {
		l.ContentBy = l.ownerOfChange(by)
	}
	if was.Kind == absent {
		l.Copied = by.copies
	}
	l.applyClaims(now)
}

func (l *ledger) ownerOfChange(by author) attribution.Owner {
	if by.step == nil || !by.sure {
		return attribution.Person
	}
	return l.number(*by.step)
}

// updateLines reports whether any line came or went.
func (l *ledger) updateLines(now file, by author) bool {
	var texts []string
	var keys []attribution.Key
	if now.Kind == text {
		texts = attribution.Split(string(now.content))
		keys = attribution.FileKeys(texts)
	}
	m := attribution.NewMatcher(keys)
	earlier := attribution.NewSource(attribution.Passage{Lines: l.Lines})
	m.Follow(earlier)
	returned := l.returning(by)
	m.Find(attribution.InPlace, returned...)

	lines := attribution.Owned(keys, attribution.Person)
	var fresh []int
	for at, origin := range m.Origins {
		if origin.Found() {
			lines[at].Owner = origin.Owner()
		} else if at > 0 && at <= len(texts) {
			fresh = append(fresh, at)
		}
	}
	for _, source := range returned {
		spend(source)
	}
	l.forgetOldest()
	withWords := slices.DeleteFunc(slices.Clone(fresh), func(at int) bool { return !keys[at].HasWords() })
	left := l.leaving(earlier, withWords, l.ownerOfChange(by))
	l.Gone = append(l.Gone, left...)
	l.Lines = lines
	l.credit(fresh, texts, by)

	return fresh != nil || left != nil
}

// returning lists the lines that would keep their writers if they came back. For a person that is the agents' lines,
// as after a stash. For a session it is others' lines that it removed itself, as when it moves them in two calls.
func (l *ledger) returning(by author) (sources []*attribution.Source) {
	for _, g := range l.Gone {
		moving := l.session(g.By) == by.session() && !l.allBy(g, by.session())
		if !by.sure || moving {
			sources = append(sources, attribution.NewSource(g.Passage))
		}
	}
	return sources
}

func (l *ledger) allBy(g gone, session string) bool {
	return !slices.ContainsFunc(g.Lines, func(line attribution.Line) bool {
		return line.Owner != attribution.Context && l.session(line.Owner) != session
	})
}

// spend turns the lines of a source that were found into context, so that they are not found a second time.
func spend(source *attribution.Source) {
	for i, at := range source.Placed {
		if at != attribution.Nowhere {
			source.Lines[i].Owner = attribution.Context
		}
	}
}

// leaving returns the lines of the earlier version that were not found. fresh has the places of the new lines
// that can stand for the change: a bracket or a blank does not.
func (l *ledger) leaving(earlier *attribution.Source, fresh []int, by attribution.Owner) (left []gone) {
	missing := func(i int) bool { return earlier.Placed[i] == attribution.Nowhere }
	for _, passage := range earlier.Lines.Passages(missing) {
		// Its first line is context, unless the whole file went.
		start := earlier.Placed[passage.At]
		end := earlier.Placed[passage.At+len(passage.Lines)-1]
		first, _ := slices.BinarySearch(fresh, start)
		replaced := first < len(fresh) && fresh[first] <= end
		left = append(left, gone{Passage: passage, By: by, Deleted: !replaced})
	}
	return left
}

// credit gives the new lines their owners.
func (l *ledger) credit(fresh []int, texts []string, by author) {
	own := by.pick(fresh, texts, l.Lines)
	for _, at := range fresh {
		l.Lines[at].Owner = by.others
	}
	if len(own) == 0 {
		return
	}
	step := *by.step
	step.Slight = !slices.ContainsFunc(own, func(at int) bool { return !l.Lines[at].Key.Short() })
	owner := l.number(step)
	for _, at := range own {
		l.Lines[at].Owner = owner
	}
}

// pick returns those of the new lines that the step wrote.
func (a author) pick(fresh []int, texts []string, lines attribution.Lines) []int {
	switch {
	case a.step == nil:
		return nil
	case a.wrote == nil:
		return fresh
	}
	held := slices.DeleteFunc(slices.Clone(fresh), func(at int) bool { return !a.wrote(texts[at-1], lines[at].Key) })
	if a.sure {
		return held
	}
	// Any text holds short lines, so they count only in a block with a line that is not short.
	var own []int
	for start := 0; start < len(held); {
		end := start + 1
		for end < len(held) && held[end] == held[end-1]+1 {
			end++
		}
		if slices.ContainsFunc(held[start:end], func(at int) bool { return !lines[at].Key.Short() }) {
			own = append(own, held[start:end]...)
		}
		start = end
	}
	return own
}
