package session

import (
	"slices"
	"strings"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/checkpoint"
	"onrecord/internal/disk"
	"onrecord/internal/record/turn"
	"onrecord/internal/transcript"
)

// Resume notes that a session is to go on in dir, and that what its transcripts hold before floor is recorded already.
// written says that they have just gained lines which no hook here saw.
func (r Recorder) Resume(source transcript.Source, dir string, floor time.Time, written bool) error {
	return Update(r.Repo, source.Key(), func(s *State) error {
		if !s.Exists() {
			*s = New(r.Repo, source, Resumed, dir)
		}
		s.See(source.Transcript)
		s.Bookmark.Floor = later(s.Bookmark.Floor, floor)
		if written { // the new lines are no part of this clone's last turn
			s.dropTails()
			s.Turn = turn.Turn{}
		}
		return nil
	})
}

// applyFloor makes the bookmark's floor hold also for the transcripts that were partly stored before it rose.
func (s *State) applyFloor() {
	floor := s.Bookmark.Floor
	for name, cursor := range s.Bookmark.Cursors {
		if cursor.Reader.Floor.Before(floor) {
			cursor.Reader.Floor = floor
			cursor.Reader.Latest = later(cursor.Reader.Latest, floor) // which becomes the floor if the file is rewritten
			s.Bookmark.Cursors[name] = cursor
		}
	}
}

// baseSpans returns what is not stored yet of the history that a fork leaves in other sessions' transcripts.
func (st *store) baseSpans() (spans []checkpoint.Span) {
	integration := st.state.Integration()
	bases := integration.Layout.Bases
	if bases == nil {
		return nil
	}
	queue := slices.DeleteFunc(slices.Clone(st.files), func(f agent.File) bool { return f.Subagent })
	for ; len(queue) > 0; queue = queue[1:] {
		first := transcript.FirstLineOf(queue[0])
		suffix := bases.Suffix(first)
		size := first.Get(bases.SizeField).Int()
		if suffix == "" || st.covers(suffix, size) {
			continue
		}
		base, found := transcript.FindBase(integration, st.state.Home, suffix)
		if !found {
			continue
		}
		if i := slices.IndexFunc(spans, func(s checkpoint.Span) bool { return s.File == base }); i >= 0 {
			spans[i].End = max(spans[i].End, size)
			continue
		}
		spans = append(spans, checkpoint.Span{File: base, End: size})
		queue = append(queue, base)
	}
	return spans
}

// covers reports whether the file whose name ends in suffix is the session's own, or is stored up to size.
func (st *store) covers(suffix string, size int64) bool {
	for name, cursor := range st.state.Bookmark.Cursors {
		if strings.HasSuffix(name, suffix) && cursor.Offset >= size {
			return true
		}
	}
	return slices.ContainsFunc(st.files, func(f agent.File) bool { return strings.HasSuffix(f.Name(), suffix) })
}

// inherit adds a fork's bases to a record. Their turns and tokens stay their own sessions', since they are below the floor.
func (st *store) inherit(draft *checkpoint.Draft) error {
	spans := st.baseSpans()
	if spans == nil {
		return nil
	}
	s := st.state
	forked := agent.ParseTime(transcript.FirstLineOf(st.files[0]).Get(s.Integration().TimeField).Str)
	s.Bookmark.Floor = later(s.Bookmark.Floor, forked)
	draft.Spans = append(draft.Spans, spans...)
	for _, span := range spans { // what is secret in a base stays so in the fork
		header, _ := transcript.Identify(s.Integration(), span.File) // FindBase has read it
		base := Load(st.Repo, disk.Key(s.Agent, header.Session))
		s.KeepPatterns(base.Patterns)
		s.Secrets = append(s.Secrets, base.Secrets...)
	}
	return st.openWriter()
}
