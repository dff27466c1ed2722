package session

import (
	"errors"
	"os"
	"time"

	"onrecord/internal/attribution/observe"
	"onrecord/internal/call"
	"onrecord/internal/disk"
	"onrecord/internal/miss"
	"onrecord/internal/rewrite"
)

// Retention is how long the state of a silent session is kept.
const Retention = 30 * 24 * time.Hour

const day = 24 * time.Hour

// Cleaned is what Clean did.
type Cleaned struct {
	Removed int `json:"removed" jsonschema:"sessions whose state was removed"`
	Kept    int `json:"kept" jsonschema:"sessions that are live or have pending work"`
}

// Tidy keeps the state that hooks scan small. It costs next to nothing, except once a day.
func (r Recorder) Tidy() error {
	for _, key := range r.Repo.State().Live().Names() {
		marker := r.Repo.State().Live().Path(key)
		if active := disk.ModTime(marker); time.Since(active) > max(r.Settings.LiveWindow, day) {
			_ = os.Chtimes(path(r.Repo, key), active, active) // which now says when it was last heard of
			_ = os.Remove(marker)
		}
	}
	if !r.Repo.State().CleanUpDue() {
		return nil
	}
	_, err := r.Clean(Retention)
	return errors.Join(err, r.Repo.State().NoteCleanedUp())
}

// Clean removes the state of sessions that are not live, have been silent for age and have nothing pending.
// Checkpoints stay, and a session that speaks again carries on from them.
func (r Recorder) Clean(age time.Duration) (cleaned Cleaned, err error) {
	err = r.CatchUp()
	r.Repo.State().Sweep()
	err = errors.Join(err, observe.Prune(r.Repo, time.Now().Add(-min(age, day))), rewrite.Prune(r.Repo))
	needed, holdersErr := observe.Holders(r.Repo)
	if holdersErr != nil {
		return cleaned, errors.Join(err, holdersErr)
	}
	for _, c := range call.All(r.Repo, "") {
		needed[c.Key()] = true
	}
	for _, m := range miss.Open(r.Repo) {
		for _, suspect := range m.Suspects {
			needed[disk.Key(suspect.Agent, suspect.Session)] = true
		}
	}
	for _, key := range r.Repo.State().Sessions().Names() {
		if time.Since(disk.ModTime(path(r.Repo, key))) < age {
			continue
		}
		err = errors.Join(err, Update(r.Repo, key, func(s *State) error {
			switch {
			case s.Forgotten:
			case s.Exists() && (needed[key] || r.worthKeeping(s, age)):
				cleaned.Kept++
			default:
				cleaned.Removed++
				*s = State{}
				return Remove(r.Repo, key)
			}
			return nil
		}))
	}
	return cleaned, err
}

func (r Recorder) worthKeeping(s *State, age time.Duration) bool {
	silence := time.Since(s.Active(r.Repo))
	if silence < age || Live(r.Repo, s.Key(), r.Settings.LiveWindow) {
		return true
	}
	unfinished := s.Bookmark.Settled < s.Bookmark.Count || len(s.tails()) > 0
	// No hook would bring these back as they are.
	irreplaceable := s.Origin != Hooked || s.MovedTo != "" || unfinished || !s.Bookmark.Floor.IsZero()
	return irreplaceable && silence < Retention
}
