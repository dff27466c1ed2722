package session

import (
	"errors"
	"maps"
	"os"
	"strings"

	"onrecord/internal/agent"
	"onrecord/internal/checkpoint"
	"onrecord/internal/record/turn"
	"onrecord/internal/transcript"
)

// A store is one attempt to add records for a session. It leaves out what is written while it runs,
// so that a line cannot slip past the tail that it belongs to.
type store struct {
	Recorder
	state  *State
	writer *checkpoint.Writer
	files  []agent.File // the main ones first
	sizes  turn.Position
}

// store runs write, and once more if the bookmark turns out not to match the ref.
func (r Recorder) store(s *State, write func(*store) error) error {
	r.RememberPatterns()
	s.KeepPatterns(r.Settings.Patterns)
	st := &store{Recorder: r, state: s}
	err := st.openWriter()
	if err == nil && !st.writer.Owns(s.Bookmark) {
		err = st.rebuildBookmark()
	}
	if err == nil {
		err = st.attempt(write)
	}
	if !errors.Is(err, checkpoint.ErrStale) {
		return err
	}
	// A killed writer may have moved the ref without telling the bookmark, or the ref may be gone.
	if err := st.rebuildBookmark(); err != nil {
		return err
	}
	return st.attempt(write)
}

func (st *store) openWriter() error {
	redactor, err := st.Redactor(st.state)
	if err != nil {
		return err
	}
	st.writer, err = checkpoint.NewWriter(st.Repo, st.state.Source, redactor)
	return err
}

func (st *store) attempt(write func(*store) error) error {
	st.files = st.locate(st.state)
	st.sizes = position(st.files)
	st.state.applyFloor()
	err := write(st)
	if err == nil {
		st.shelve(st.state)
	}
	return err
}

func (st *store) rebuildBookmark() error {
	s := st.state
	bookmark, err := st.writer.Rebuild(s.Bookmark)
	if errors.Is(err, checkpoint.ErrForgotten) {
		s.Forgotten = true
	}
	if err != nil {
		return err
	}
	if bookmark.Chain != s.Bookmark.Chain { // their numbers mean nothing on the new one
		s.Unconfirmed = nil
		s.dropTails()
	}
	s.Bookmark = bookmark
	return st.emptyShelf(s)
}

func (st *store) append(d checkpoint.Draft) (err error) {
	st.state.Bookmark, err = st.writer.Append(st.state.Bookmark, d)
	return err
}

// addChildren returns the transcripts of the named subagents that were not known.
func (st *store) addChildren(ids []string) []agent.File {
	found := st.state.AddChildren(ids)
	st.unshelveFiles(st.state, found)
	st.state.applyFloor()
	st.files = append(st.files, found...)
	maps.Copy(st.sizes, position(found))
	return found
}

// position returns how far files have been written. A compressed one is finished.
func position(files []agent.File) turn.Position {
	here := turn.Position{}
	for _, f := range files {
		info, err := os.Lstat(f.Path)
		switch {
		case err != nil:
		case strings.HasSuffix(f.Path, ".zst"):
			here[f.Name()] = transcript.MaxSize
		default:
			here[f.Name()] = info.Size()
		}
	}
	return here
}

// A reading is an open transcript, and how far it is stored.
type reading struct {
	*transcript.Opened
	integration *agent.Integration
	cursor      checkpoint.Cursor
	rewritten   bool
	renewLock   func()
}

func (st *store) read(f agent.File) (*reading, error) {
	file, err := transcript.Open(f)
	if err != nil {
		return nil, err
	}
	r := &reading{Opened: file, integration: st.state.Integration()}
	r.cursor, r.rewritten = st.writer.Cursor(st.state.Bookmark, file)
	r.renewLock = func() { st.Repo.State().RenewSessionLock(st.state.Key()) }
	return r, nil
}

// scan gives visit the lines between two offsets, for as long as it asks for more.
func (r *reading) scan(from, to int64, reader agent.Reader, visit func(turn.Line) (more bool)) error {
	const renewEvery = 2 << 20
	renewed := from
	for line, err := range r.Lines(from) {
		if err != nil || line.End > to {
			return err
		}
		text := transcript.Abridge(line.String())
		entries := reader.Read(r.integration, text)
		if !visit(turn.Line{End: line.End, Role: turn.RoleOf(r.integration, text, entries), Entries: entries}) {
			break
		}
		if line.End-renewed > renewEvery {
			r.renewLock()
			renewed = line.End
		}
	}
	return nil
}

// cut says how much of the lines between two offsets belongs to a turn that began at start.
func (r *reading) cut(start, from, to int64, bounds turn.Bounds) (turn.Cut, error) {
	if from >= to { // then how the turn began makes no difference
		start = from
	}
	err := r.scan(start, from, agent.Reader{}, func(line turn.Line) bool {
		bounds.Opened = line.Opens()
		return !bounds.Opened
	})
	if err != nil {
		return turn.Cut{}, err
	}
	bounds.Subagent = r.Subagent
	cutter := turn.NewCutter(r.integration, bounds)
	err = r.scan(from, to, r.cursor.Reader, cutter.Add)
	return cutter.Cut(), err
}
