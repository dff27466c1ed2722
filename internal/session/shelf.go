package session

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/checkpoint"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/state"
)

const (
	// This many subagents' transcripts, the latest, are looked at for every record.
	maxUnshelved = 16
	// A folder that changes again within this time may keep its stamp.
	stampResolution = 2 * time.Second
)

// A Shelf keeps the old transcripts of subagents out of the session's state and out of every commit's way.
// Each has a small file of its own, which is read only when a hook or the main transcript names that subagent again.
type Shelf struct {
	Folder   string    `json:"folder,omitempty" jsonschema:"where the agent keeps them; empty if none is shelved"`
	Searched time.Time `json:"searched,omitzero" jsonschema:"that folder's stamp when it was last searched for new ones"`
	Heard    []string  `json:"heard,omitempty" jsonschema:"subagents that hooks have named since"`
}

// shelved is one transcript on the shelf. All of it is stored.
type shelved struct {
	disk.Format
	Path   string            `json:"path"`
	Cursor checkpoint.Cursor `json:"cursor"`
}

// FormatVersion makes it a disk.Document.
func (*shelved) FormatVersion() int { return state.SubagentVersion }

func (shelf *Shelf) hear(subagent string) {
	if shelf.Folder != "" && subagent != "" && !slices.Contains(shelf.Heard, subagent) {
		shelf.Heard = append(shelf.Heard, subagent)
	}
}

// AllSubagents returns the paths of the subagents' transcripts, shelved or not.
func (s *State) AllSubagents(repo *gitrepo.Repo) []string {
	paths := slices.Clone(s.Subagents)
	if s.Shelf.Folder == "" {
		return paths
	}
	folder := repo.State().Subagents(s.Key())
	for _, name := range folder.Names() {
		var old shelved
		if folder.Load(name, &old) == nil && old.Path != "" && !slices.Contains(s.Subagents, old.Path) {
			paths = append(paths, old.Path)
		}
	}
	return paths
}

// locate updates where the session's transcripts are, and returns those that are not shelved, the main ones first.
func (r Recorder) locate(s *State) []agent.File {
	stamp := disk.ModTime(s.Shelf.Folder)
	mayHaveNew := stamp.IsZero() || !stamp.Equal(s.Shelf.Searched)
	onShelf := map[string]bool{}
	if s.Shelf.Folder != "" && (mayHaveNew || s.Shelf.Heard != nil) {
		for _, name := range r.Repo.State().Subagents(s.Key()).Names() {
			onShelf[name] = true
			if slices.ContainsFunc(s.Shelf.Heard, func(id string) bool { return strings.Contains(name, id) }) {
				r.unshelve(s, name)
			}
		}
	}
	s.Shelf.Heard = nil
	files := s.Listed()
	s.Remember(files)
	if mayHaveNew {
		files = append(files, s.Unlisted(func(name string) bool { return !onShelf[name] })...)
		s.Remember(files)
	}
	if !stamp.IsZero() && time.Since(stamp) > stampResolution {
		s.Shelf.Searched = stamp.UTC()
	}
	r.unshelveFiles(s, files)
	return files
}

// unshelveFiles makes sure that the bookmark knows how far files are stored.
func (r Recorder) unshelveFiles(s *State, files []agent.File) {
	for _, f := range files {
		if _, known := s.Bookmark.Cursors[f.Name()]; !known && f.Subagent && s.Shelf.Folder != "" {
			r.unshelve(s, f.Name())
		}
	}
}

func (r Recorder) unshelve(s *State, name string) {
	var old shelved
	_, known := s.Bookmark.Cursors[name]
	if known || s.Bookmark.Cursors == nil || r.Repo.State().Subagents(s.Key()).Load(name, &old) != nil {
		return
	}
	s.Bookmark.Cursors[name] = old.Cursor
	if !slices.ContainsFunc(s.Subagents, func(path string) bool { return agent.File{Path: path}.Name() == name }) {
		s.Subagents = append(s.Subagents, old.Path)
	}
}

// emptyShelf is for a bookmark that has been read from git anew.
func (r Recorder) emptyShelf(s *State) error {
	s.Subagents = s.AllSubagents(r.Repo)
	s.Shelf = Shelf{}
	return r.Repo.State().Subagents(s.Key()).Clear()
}

// shelve puts away all but the latest of the subagents' transcripts that are wholly stored.
// Without hooks nothing would tell of a subagent that goes on.
func (r Recorder) shelve(s *State) {
	if len(s.Subagents) <= maxUnshelved || s.Origin == Recovered {
		return
	}
	changed := map[string]time.Time{}
	var stored []string
	for _, path := range s.Subagents {
		info, err := os.Lstat(path)
		if err == nil && info.Size() == s.Bookmark.Cursors[agent.File{Path: path}.Name()].Offset {
			changed[path] = info.ModTime()
			stored = append(stored, path)
		}
	}
	slices.SortStableFunc(stored, func(a, b string) int { return changed[a].Compare(changed[b]) })
	gone := map[string]bool{}
	for _, path := range stored[:max(0, len(stored)-maxUnshelved)] {
		name := agent.File{Path: path}.Name()
		if r.Repo.State().Subagents(s.Key()).Save(name, &shelved{Path: path, Cursor: s.Bookmark.Cursors[name]}) != nil {
			break // the rest stay in the state, which only costs time
		}
		delete(s.Bookmark.Cursors, name)
		gone[path] = true
		s.Shelf.Folder = filepath.Dir(path)
	}
	s.Subagents = slices.DeleteFunc(s.Subagents, func(path string) bool { return gone[path] })
}
