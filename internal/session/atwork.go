package session

import (
	"time"

	"github.com/tidwall/gjson"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

// Once a session's state has taken in a tool call, those in the next seconds would tell it nothing.
const atWorkFor = 15 * time.Second

// NoteAtWork notes that a session's state has just taken in a tool call. If that fails, the next call is taken in too.
func (r Recorder) NoteAtWork(key string) {
	if r.Settings.LiveWindow >= 100*atWorkFor { // else the session would soon seem idle
		_ = r.Repo.State().Working().Touch(key)
	}
}

// AtWork reports whether a session is being recorded, and its state has not changed since it took in a recent call.
func AtWork(repo *gitrepo.Repo, key string) bool {
	worked := repo.State().Working().ModTime(key)
	saved := disk.ModTime(path(repo, key))
	return !saved.IsZero() && worked.After(saved) && time.Since(worked).Abs() < atWorkFor
}

// Prompt returns a session's State.Prompt, at a fraction of the cost of Load.
func Prompt(repo *gitrepo.Repo, key string) string {
	stored, _ := disk.Read(path(repo, key))
	return gjson.GetBytes(stored, "prompt").Str
}
