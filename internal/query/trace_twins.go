package query

import (
	"strings"
	"sync"

	"onrecord/internal/attribution"
)

// Where a file has two equal lines and a commit adds one of them, git may pick the wrong one.

// undo handles two equal lines of which git blames the wrong one on the commit. Each keeps git's commit, but not its writer.
func (t *tracer) undo(c *change, f *fileChange, swap attribution.Swap, spans []span) []span {
	diff := f.diffs[0]
	line := f.addedAt(swap.Added)
	if line.writer == nil || line.moved() {
		return spans
	}
	old, spans := extract(spans, line.number)
	for _, s := range old {
		s.blame(c.Hash)
		if !s.credited {
			t.wait(c.Parent(), earlierPath(f.Patch), s.at(diff.KeptFrom(swap.Kept)))
		}
	}
	return t.creditKept(c, f, spans, swap.Kept, line.writer)
}

// creditAdrift keeps a line that may be a person's copy of an old one from being traced to the old one's writer.
func (t *tracer) creditAdrift(c *change, f *fileChange, spans []span) []span {
	diff := f.diffs[0]
	texts := sync.OnceValue(func() []string {
		content, err := t.readFile(f.New)
		t.fail(err)
		return strings.Split("\n"+string(content), "\n")
	})
	couldBeEither := func(added, kept int) bool {
		line := f.addedAt(added)
		if line.writer == nil || line.writer.By == ByAgent || line.moved() {
			return false
		}
		if diff.After[kept].Blank() {
			return true
		}
		// Git tells lines apart by their indentation, which keys leave out.
		number := diff.NewNumber(kept)
		return max(number, line.number) < len(texts()) && texts()[number] == texts()[line.number]
	}
	for _, pair := range diff.Adrift(couldBeEither) {
		spans = t.creditKept(c, f, spans, pair.Kept, f.addedAt(pair.Added).writer)
	}
	return spans
}

// creditKept gives a writer to a line that git calls old. It goes on only to find git's commit.
func (t *tracer) creditKept(c *change, f *fileChange, spans []span, at int, writer *Writer) []span {
	written, spans := extract(spans, f.diffs[0].NewNumber(at))
	for _, s := range written {
		t.credit(c, f, s, writer)
		s.credited = true
		spans = append(spans, s)
	}
	return spans
}
