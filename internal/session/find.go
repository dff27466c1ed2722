package session

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"onrecord/internal/attribution/observe"
	"onrecord/internal/checkpoint"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/miss"
	"onrecord/internal/transcript"
	"onrecord/internal/ui"
)

// Status is a session's standing in a repository.
type Status string

// The statuses.
const (
	StatusLive      Status = "live"
	StatusIdle      Status = "idle"
	StatusEnded     Status = "ended"
	StatusMoved     Status = "moved"
	StatusForgotten Status = "forgotten"
	StatusStored    Status = "stored" // known only by its checkpoints
)

// Info describes a session to the user.
type Info struct {
	transcript.Source
	Status   Status    `json:"status"`
	Origin   Origin    `json:"origin,omitempty"`
	Start    string    `json:"start,omitempty" jsonschema:"the folder that the session began in"`
	Worktree string    `json:"worktree,omitempty"`
	MovedTo  string    `json:"moved_to,omitempty"`
	Began    time.Time `json:"began,omitzero"`
	Active   time.Time `json:"active" jsonschema:"when it was last heard of"`
	Model    string    `json:"model,omitempty"`
	Prompt   string    `json:"prompt,omitempty" jsonschema:"the start of the last prompt that is stored"`
}

// Describe returns what the user is shown of a session.
func (r Recorder) Describe(s State) Info {
	info := Info{
		Source: s.Source, Status: StatusIdle, Origin: s.Origin, Start: s.Start, Worktree: s.Worktree, MovedTo: s.MovedTo,
		Began: s.Began, Active: s.Active(r.Repo), Model: s.Bookmark.Model, Prompt: s.Bookmark.Prompt,
	}
	info.Subagents = s.AllSubagents(r.Repo)
	switch {
	case s.Forgotten:
		info.Status = StatusForgotten
	case s.MovedTo != "":
		info.Status = StatusMoved
	case !s.Ended.IsZero():
		info.Status = StatusEnded
	case Live(r.Repo, s.Key(), r.Settings.LiveWindow):
		info.Status = StatusLive
	}
	return info
}

// List returns the sessions that have state here, the most recently active first.
func (r Recorder) List() []Info {
	all := []Info{}
	for _, key := range r.Repo.State().Sessions().Names() {
		if s := Load(r.Repo, key); s.Exists() {
			all = append(all, r.Describe(s))
		}
	}
	slices.SortStableFunc(all, func(a, b Info) int { return b.Active.Compare(a.Active) })
	return all
}

// Known returns those, and the sessions that only have checkpoints here.
func (r Recorder) Known() ([]Info, error) {
	index, indexErr := checkpoint.ReadIndex(r.Repo, checkpoint.SessionRefs)
	heads, err := index.Heads()
	all := r.List()
	listed := map[string]bool{}
	for _, info := range all {
		listed[info.Key()] = true
	}
	for _, head := range heads {
		if key := checkpoint.SessionOf(head.Chain); !listed[key] {
			listed[key] = true
			all = append(all, Info{Agent: head.Agent, Session: head.Session, Status: StatusStored,
				Active: head.Time, Model: head.Model, Prompt: head.LastPrompt})
		}
	}
	return all, errors.Join(indexErr, err)
}

// ErrNoMatch means that no session has the id.
var ErrNoMatch = errors.New("no session has that id")

// Pick returns the one session whose id is id, or starts with it.
func Pick(sessions []Info, id string) (Info, error) {
	differs := func(s Info) bool { return id == "" || !strings.HasPrefix(s.Session, id) }
	matches := slices.DeleteFunc(slices.Clone(sessions), differs)
	if i := slices.IndexFunc(matches, func(s Info) bool { return s.Session == id }); i >= 0 {
		return matches[i], nil
	}
	switch len(matches) {
	case 0:
		return Info{}, fmt.Errorf("%q: %w; 'onrecord session list' shows them", id, ErrNoMatch)
	case 1:
		return matches[0], nil
	}
	return Info{}, fmt.Errorf("%q starts several session ids; give more of one:%s", id, Enumerate(matches))
}

// Enumerate lists sessions for a message, one to a line.
func Enumerate(sessions []Info) (text string) {
	for _, s := range sessions {
		text += fmt.Sprintf("\n  %s  %s, active %s", ui.Line(s.Session), s.Agent, ui.Ago(s.Active))
	}
	return text
}

// Forget deletes a session's checkpoints and pending work, and stops recording it. It returns the refs that it deleted.
func Forget(repo *gitrepo.Repo, info Info) (refs []string, err error) {
	err = Update(repo, info.Key(), func(s *State) error {
		*s = New(repo, transcript.Source{Agent: info.Agent, Session: info.Session}, Hooked, info.Start)
		s.Forgotten = true
		refs, err = checkpoint.Forget(repo, info.Key())
		return errors.Join(err, repo.State().Subagents(info.Key()).Clear(), repo.State().Briefings(info.Key()).Clear())
	})
	err = errors.Join(err, observe.Forget(repo, info.Key()))
	for _, m := range miss.Open(repo) {
		if len(m.Suspects) == 1 && disk.Key(m.Suspects[0].Agent, m.Suspects[0].Session) == info.Key() {
			err = errors.Join(err, miss.Close(repo, m.Commit))
		}
	}
	return refs, err
}
