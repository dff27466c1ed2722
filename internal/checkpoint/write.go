package checkpoint

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/redact"
	"onrecord/internal/transcript"
)

// ErrStale means that git refused a record, so the bookmark may no longer describe the ref. Rebuild gives one that does.
var ErrStale = errors.New("the record could not be added")

// A Writer adds records to one session's ref. Its caller holds the session's lock.
type Writer struct {
	repo     *gitrepo.Repo
	source   transcript.Source
	redactor *redact.Redactor
	clone    clone
}

// NewWriter returns a writer that passes all text through redactor.
func NewWriter(repo *gitrepo.Repo, source transcript.Source, redactor *redact.Redactor) (*Writer, error) {
	clone, err := enrol(repo)
	return &Writer{repo: repo, source: source, redactor: redactor, clone: clone}, err
}

// A Span is a transcript's lines that are not stored yet, up to an offset.
type Span struct {
	File agent.File
	End  int64
}

// Draft describes a record to be written.
type Draft struct {
	Work
	Time  time.Time
	Spans []Span
	// Children returns more spans: those of the subagents that a span turns out to name. It may be nil.
	Children func(ids []string) ([]Span, error)

	Extends   int // for a tail, the record that it finishes
	LaterWork bool
}

// Append writes a record, unless it would be an empty tail, and returns the bookmark as it is then.
func (w *Writer) Append(mark Bookmark, d Draft) (Bookmark, error) {
	// The record is spooled first, so that git sees all of it or none, whatever fails or is killed.
	path := w.repo.State().Spool().Path(w.source.Key())
	killed := os.Remove(path) == nil // a new file, as a git that outlived its hook may still be reading the old one
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return mark, err
	}
	spool, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return mark, err
	}
	defer os.Remove(path)
	defer spool.Close()

	b := newBuilder(w, mark, d, spool)
	if err := b.writeSpans(); err != nil {
		return mark, err
	}
	if d.Extends > 0 && b.record.Parts == nil {
		return mark, nil
	}
	if err := b.writeCommit(); err != nil {
		return mark, err
	}
	tip, err := w.feed(spool, b.size)
	if refused(err) && clearDebris(w.repo, SessionRefs+mark.Chain, killed) {
		tip, err = w.feed(spool, b.size)
	}
	if err != nil {
		return mark, fmt.Errorf("%w: %w", ErrStale, err)
	}
	mark = mark.copy()
	mark.add(strings.TrimSpace(tip), &b.record)
	return mark, w.noteIssued(mark.Chain, mark.Count)
}

// feed gives git the spooled record, which holds size bytes of blobs, and returns its commit.
func (w *Writer) feed(spool *os.File, size int) (string, error) {
	if _, err := spool.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	if size <= chunkSize {
		return fastImport(w.repo, spool, size)
	}
	return fastImport(w.repo, io.TeeReader(spool, progress{w}), size)
}

// progress renews the session's lock whenever it is written to, so that others wait for a large record.
type progress struct{ w *Writer }

func (p progress) Write(data []byte) (int, error) {
	p.w.renewLock()
	return len(data), nil
}

func (w *Writer) renewLock() { w.repo.State().RenewSessionLock(w.source.Key()) }

// Cursor returns where to go on reading file: at its start, if it is no longer what was stored.
func (w *Writer) Cursor(mark Bookmark, file *transcript.Opened) (cursor Cursor, rewritten bool) {
	cursor, known := mark.Cursors[file.Name()]
	switch {
	case !known:
		return Cursor{Reader: agent.Reader{Floor: mark.Floor}}, false
	case cursor.Print != w.digest(file, cursor.Offset):
		return Cursor{Generation: cursor.Generation + 1, Reader: cursor.Reader.Rewound(), Totals: cursor.Totals}, true
	}
	return cursor, false
}

// digest stands for a file's first offset bytes. It is keyed, because they are not redacted.
func (w *Writer) digest(file *transcript.Opened, offset int64) string {
	length := min(offset, 1024)
	first, _ := io.ReadAll(io.LimitReader(file.From(0), length))
	last, _ := io.ReadAll(io.LimitReader(file.From(offset-length), length))
	return disk.Key(w.clone.key, string(first), string(last))
}
