package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/gitrepo"
	"onrecord/internal/transcript"
)

const maxBlob = 50 << 20

// ErrUnknownAgent means that a checkpoint was stored by a build that knows more agents.
var ErrUnknownAgent = errors.New("this onrecord cannot read sessions")

// A piece is a Part and its place in a chain.
type piece struct {
	*Part
	record, index int
}

// A Stream is one transcript, as stored up to some checkpoint.
type Stream struct {
	Name     string
	Subagent bool

	tip    string
	pieces []piece
}

// Streams returns the transcripts from the session's start to the checkpoint's end, the main ones first.
func (k *Checkpoint) Streams() ([]*Stream, error) {
	var streams []*Stream
	byName := map[string]*Stream{}
	for n := 1; n <= k.Last().Number; n++ {
		record, err := k.Chain.Record(n)
		if err != nil {
			return nil, err
		}
		for i, part := range record.Parts {
			stream := byName[part.Name]
			if stream == nil {
				stream = &Stream{Name: part.Name, Subagent: part.Subagent, tip: k.Tip()}
				byName[part.Name] = stream
				streams = append(streams, stream)
			}
			stream.pieces = append(stream.pieces, piece{&record.Parts[i], n, i})
		}
	}
	mains := slices.DeleteFunc(slices.Clone(streams), func(s *Stream) bool { return s.Subagent })
	subagents := slices.DeleteFunc(streams, func(s *Stream) bool { return !s.Subagent })
	return append(mains, subagents...), nil
}

// Tip returns the commit whose tree holds the checkpoint's chunks.
func (k *Checkpoint) Tip() string { return k.Chain.Hash(k.Last().Number) }

// Empty reports whether no transcript at all was stored up to the checkpoint's end.
func (k *Checkpoint) Empty() bool {
	for n := k.Last().Number; n > 0; n-- {
		record, err := k.Chain.Record(n)
		if err != nil || len(record.Parts) > 0 {
			return false
		}
	}
	return true
}

// Verify returns why Entries would not find what it reads, without reading it. files has to cover the checkpoint's Tip.
func (k *Checkpoint) Verify(files *gitrepo.Inventory) error {
	for n := 1; n <= k.Last().Number; n++ {
		if _, err := k.Chain.Record(n); err != nil {
			return err
		}
	}
	for _, record := range k.Records {
		for i, part := range record.Parts {
			for chunk := range part.Chunks {
				if path := part.chunkPath(record.Number, i, chunk); !files.Has(k.Tip(), path) {
					return fmt.Errorf("%s, a part of its transcript, is missing", path)
				}
			}
		}
	}
	return nil
}

// chunks reads pieces as one text.
type chunks struct {
	blobs  *gitrepo.Blobs
	tip    string
	pieces []piece
	next   int // chunk of the first piece
	unread bytes.Reader
}

func (c *chunks) Read(p []byte) (int, error) {
	for c.unread.Len() == 0 && len(c.pieces) > 0 {
		if c.next >= c.pieces[0].Chunks {
			c.pieces = c.pieces[1:]
			c.next = 0
			continue
		}
		data, err := c.blobs.Read(c.tip+":"+c.pieces[0].chunkPath(c.pieces[0].record, c.pieces[0].index, c.next), maxBlob)
		if err != nil {
			return 0, fmt.Errorf("the checkpoint is damaged: %w", err)
		}
		c.unread.Reset(data)
		c.next++
	}
	return c.unread.Read(p)
}

func (s *Stream) reader(blobs *gitrepo.Blobs, pieces []piece) io.Reader {
	return &chunks{blobs: blobs, tip: s.tip, pieces: pieces}
}

// Latest returns the transcript as the agent last had it.
func (s *Stream) Latest(blobs *gitrepo.Blobs) io.Reader {
	generation := s.pieces[len(s.pieces)-1].Generation
	start := slices.IndexFunc(s.pieces, func(p piece) bool { return p.Generation == generation })
	return s.reader(blobs, s.pieces[start:])
}

// Lines yields every line that the transcript ever had. What a rewrite kept is given once.
func (s *Stream) Lines(blobs *gitrepo.Blobs) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		rewritten := s.pieces[len(s.pieces)-1].Generation > 0
		seen := firstGenerations{}
		for _, p := range s.pieces {
			for line, err := range transcript.Lines(s.reader(blobs, []piece{p}), 0) {
				if rewritten && err == nil && seen.note(line.Text, p.Generation) != p.Generation {
					continue
				}
				if !yield(line.Text, err) {
					return
				}
			}
		}
	}
}

// firstGenerations holds the generation in which each line first appeared, by the line's digest.
type firstGenerations map[[sha256.Size]byte]int

// note adds a line, and returns the first generation that had it.
func (g firstGenerations) note(line []byte, generation int) int {
	sum := sha256.Sum256(line)
	if _, seen := g[sum]; !seen {
		g[sum] = generation
	}
	return g[sum]
}

// Entries returns all that led to the checkpoint's commit, in order of time.
func (k *Checkpoint) Entries(blobs *gitrepo.Blobs) ([]agent.Entry, error) {
	read := func(p Passage) (entries []agent.Entry, err error) {
		for entry, err := range p.Sift(blobs, everyLine) {
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry)
		}
		return entries, nil
	}
	return k.gather(read, func(e *agent.Entry) time.Time { return e.Time })
}

func everyLine([]byte) bool { return true }

// gather returns what read finds in each of a checkpoint's passages, in order of time.
func (k *Checkpoint) gather[T any](read func(Passage) ([]T, error), timeOf func(*T) time.Time) ([]T, error) {
	passages, err := k.Passages()
	if err != nil {
		return nil, err
	}
	var byStream [][]T
	for i, passage := range passages {
		found, err := read(passage)
		if err != nil {
			return nil, err
		}
		if i == 0 || passage.stream != passages[i-1].stream {
			byStream = append(byStream, nil)
		}
		last := len(byStream) - 1
		byStream[last] = append(byStream[last], found...)
	}
	return interleave(byStream, timeOf), nil
}

// Start returns the folder where the session began, on its own machine. It is empty if the transcript does not say.
func (k *Checkpoint) Start(blobs *gitrepo.Blobs) string {
	integration := integrations.Named(k.Own.Agent)
	streams, _ := k.Streams()
	if integration == nil || len(streams) == 0 {
		return ""
	}
	for line := range transcript.Readable(transcript.Lines(streams[0].reader(blobs, streams[0].pieces[:1]), 0)) {
		if header, ok := integration.Layout.Header(gjson.ParseBytes(line.Text)); ok {
			return header.Dir
		}
	}
	return ""
}

// readerBefore returns the reader as it was when piece i began to be stored.
func (s *Stream) readerBefore(i int) agent.Reader {
	var before Cursor
	if i > 0 {
		before = s.pieces[i-1].Cursor
	}
	return s.pieces[i].readerAfter(before)
}

// readerAfter returns the reader for a part's first line, given where its transcript's previous part ended.
func (p Part) readerAfter(before Cursor) agent.Reader {
	reader := before.Reader
	if p.Generation != before.Generation {
		reader = reader.Rewound()
	}
	reader.Floor = p.Reader.Floor
	return reader
}

// interleave merges lists by time, and keeps each one's own order. Of equals, the earlier list's comes first.
func interleave[T any](lists [][]T, timeOf func(*T) time.Time) []T {
	switch len(lists) {
	case 0:
		return nil
	case 1:
		return lists[0]
	}
	a := interleave(lists[:len(lists)/2], timeOf)
	b := interleave(lists[len(lists)/2:], timeOf)
	merged := make([]T, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if timeOf(&b[0]).Before(timeOf(&a[0])) {
			merged = append(merged, b[0])
			b = b[1:]
		} else {
			merged = append(merged, a[0])
			a = a[1:]
		}
	}
	merged = append(merged, a...)
	return append(merged, b...)
}
