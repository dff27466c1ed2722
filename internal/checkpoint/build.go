package checkpoint

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"onrecord/internal/agent"
	"onrecord/internal/attribution"
	"onrecord/internal/disk"
	"onrecord/internal/transcript"
)

const (
	maxFiles = 1000
	// Later records copy the list of their shard's files, so one record may add only so many parts to it.
	maxFlatParts = 200
)

// builder makes one record, as input for git fast-import.
type builder struct {
	*Writer
	bookmark Bookmark
	draft    Draft
	record   Record
	out      *bufio.Writer // keeps the first write error for Flush
	paths    []string      // of the blobs so far, whose marks count from 1
	size     int           // of those blobs
}

func newBuilder(w *Writer, mark Bookmark, d Draft, out io.Writer) *builder {
	record := Record{
		Agent: w.source.Agent, Session: w.source.Session, Time: d.Time.UTC(),
		Number: mark.Count + 1, From: mark.Settled + 1, Extends: d.Extends, LaterWork: d.LaterWork,
		Model: mark.Model, LastPrompt: mark.Prompt, Usage: map[string]agent.Tokens{}, Reading: currentReading,
	}
	return &builder{Writer: w, bookmark: mark, draft: d, record: record, out: bufio.NewWriter(out)}
}

func (b *builder) writeSpans() error {
	spans := slices.Clone(b.draft.Spans)
	for i := 0; i < len(spans); i++ {
		children, err := b.writeSpan(spans[i])
		if err != nil {
			return err
		}
		if children == nil || b.draft.Children == nil {
			continue
		}
		more, err := b.draft.Children(children)
		if err != nil {
			return err
		}
		spans = append(spans, more...)
	}
	return nil
}

// writeSpan adds a part to the record, and returns the ids of the subagents that it names.
func (b *builder) writeSpan(span Span) (children []string, err error) {
	file, err := transcript.Open(span.File)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	part := Part{Name: file.Name(), Subagent: file.Subagent, Nested: len(b.record.Parts) >= maxFlatParts}
	part.Cursor, _ = b.Cursor(b.bookmark, file)
	integration := b.source.Integration()
	calls := transcript.NewCalls(integration, part.Running)
	chunks := chunker{pending: make([]byte, 0, min(max(0, span.End-part.Offset), 2*chunkSize))}
	chunks.write = func(data []byte) {
		b.writeBlob(part.chunkPath(b.record.Number, len(b.record.Parts), part.Chunks), data)
		part.Chunks++
	}
	for line, err := range file.Lines(part.Offset) {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		if line.End > span.End {
			break
		}
		text, err := b.redactor.Line(line.String())
		if err != nil {
			return nil, err
		}
		entries := part.Reader.Read(integration, transcript.Abridge(text))
		children = append(children, transcript.ChildIDs(entries)...)
		calls.Follow(entries)
		for _, entry := range entries {
			b.record.summarise(entry, file.Subagent || entry.Subagent)
		}
		part.Offset = line.End
		chunks.addLine(text)
	}
	chunks.flush()
	if part.Chunks > 0 {
		part.Print = b.digest(file, part.Offset)
		part.Running = calls.Running()
		part.Totals = b.countTotals(span.File, part.Totals)
		b.record.Parts = append(b.record.Parts, part)
	}
	return children, nil
}

// countTotals adds what has been spent beyond counted, for an agent that keeps only totals, and returns the new total.
func (b *builder) countTotals(f agent.File, counted agent.Tokens) agent.Tokens {
	totals := b.source.Integration().Layout.Totals
	if totals == nil {
		return counted
	}
	more := totals(f).Beyond(counted)
	if _, begun := b.bookmark.Cursors[f.Name()]; begun || b.bookmark.Floor.IsZero() { // else another clone has counted them
		b.record.summarise(agent.Entry{Kind: agent.Usage, Tokens: more}, f.Subagent)
	}
	return counted.Plus(more)
}

func (b *builder) writeBlob(path string, data []byte) {
	b.paths = append(b.paths, path)
	_, _ = fmt.Fprintf(b.out, "blob\nmark :%d\ndata %d\n", len(b.paths), len(data))
	_, _ = b.out.Write(data)
	b.size += len(data)
	if len(data) >= chunkSize {
		b.renewLock()
	}
}

// writeLines stores the description of the commit's lines.
func (b *builder) writeLines() error {
	if b.draft.Lines == nil {
		return nil
	}
	data, err := b.draft.Lines(b.redactor.Text)
	if err != nil {
		return err
	}
	b.writeBlob(linesPath(b.record.Number), data)
	b.record.Lines = true
	if description, err := attribution.Decode(data); err == nil {
		b.record.Headline = description.Headline()
	}
	return nil
}

// summarise adds an entry to the record's prompts, model and tokens.
func (r *Record) summarise(e agent.Entry, subagent bool) {
	switch e.Kind {
	case agent.Prompt:
		if !subagent {
			r.LastPrompt = attribution.PromptStart(e.Text)
			r.FirstPrompt = cmp.Or(r.FirstPrompt, r.LastPrompt)
		}
	case agent.Usage:
		if e.Tokens.Total() == 0 && r.Model != "" {
			return // such as a reply that the agent made up itself
		}
		model := strings.Clone(cmp.Or(e.Model, r.Model))
		if e.Tokens.Total() > 0 {
			r.Usage[model] = r.Usage[model].Plus(e.Tokens)
		}
		if !subagent {
			r.Model = model
		}
	}
}

func (b *builder) writeCommit() error {
	r := &b.record
	for _, file := range b.draft.Files[:min(len(b.draft.Files), maxFiles)] {
		r.Files = append(r.Files, b.redactor.Text(file))
	}
	if err := b.writeLines(); err != nil {
		return err
	}
	metadata, err := disk.Encode(r)
	if err != nil {
		return err
	}
	id := ID{b.bookmark.Chain, cmp.Or(r.Extends, r.Number)}
	message := fmt.Sprintf("%s\n\n%s\n", subject(id, r.Extends > 0), metadata)
	mark := len(b.paths) + 1
	_, _ = fmt.Fprintf(b.out, "commit %s%s\nmark :%d\n", SessionRefs, id.Chain, mark)
	_, _ = fmt.Fprintf(b.out, "committer %s %d +0000\n", committer(b.repo), max(0, r.Time.Unix()))
	_, _ = fmt.Fprintf(b.out, "data %d\n%s", len(message), message)
	if b.bookmark.Tip != "" {
		_, _ = fmt.Fprintf(b.out, "from %s\n", b.bookmark.Tip)
	}
	for i, path := range b.paths {
		_, _ = fmt.Fprintf(b.out, "M 100644 :%d %s\n", i+1, path)
	}
	_, _ = fmt.Fprintf(b.out, "\nget-mark :%d\n", mark)
	return b.out.Flush()
}

func subject(id ID, tail bool) string {
	if tail {
		return "Tail of " + id.String()
	}
	return "Checkpoint " + id.String()
}
