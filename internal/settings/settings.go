// Package settings reads the user's, the project's and the clone's settings, and decides whether a repository is recorded.
package settings

import (
	"errors"
	"time"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

// Policy says what happens to an agent's commit that is not being recorded.
type Policy string

// The values of on_unrecorded.
const (
	Note    Policy = "note"
	Recover Policy = "recover"
	Block   Policy = "block"
)

// Settings are the values in force.
type Settings struct {
	Recording    Decision
	Agents       []string
	Trailers     bool
	Warn         bool
	OnUnrecorded Policy
	LiveWindow   time.Duration
	Patterns     []string
	PushRemote   string

	// Ignored describes the keys and values that had no effect.
	Ignored []string
	// Err is set when a file cannot be read. It may hold redaction rules, so nothing may be stored.
	Err error
}

// Load returns the settings in force in repo.
func Load(repo *gitrepo.Repo) Settings { return LoadWith(repo, disk.Read) }

// LoadWith is Load for files as read gives them, such as those that a plan is about to write.
func LoadWith(repo *gitrepo.Repo, read Reader) Settings {
	sources := readAll(repo, read)
	s := Settings{Recording: decide(repo, sources, read)}
	for _, source := range sources {
		s.merge(source)
	}
	return s
}

// readAll returns every layer, the weakest first.
func readAll(repo *gitrepo.Repo, read Reader) []Source {
	defaults := Source{Layer: Default, Trailers: new(true), OnUnrecorded: Note, LiveWindow: "30m"}
	defaults.Warnings.UnrecordedAgentCommit = new(true)
	return []Source{defaults, User.ReadWith(repo, read), Project.ReadWith(repo, read), Clone.ReadWith(repo, read)}
}

func (s *Settings) merge(source Source) {
	s.Err = errors.Join(s.Err, source.Err)
	for _, text := range source.Ignored {
		s.Ignored = append(s.Ignored, source.Path+": "+text)
	}
	s.Agents = append(s.Agents, source.Agents...)
	s.Patterns = append(s.Patterns, source.Redact.Patterns...)
	override(&s.Trailers, source.Trailers)
	override(&s.Warn, source.Warnings.UnrecordedAgentCommit)
	override(&s.PushRemote, source.Push.Remote)
	if source.OnUnrecorded != "" {
		s.OnUnrecorded = source.OnUnrecorded
	}
	if window, err := time.ParseDuration(source.LiveWindow); err == nil {
		s.LiveWindow = window
	}
}

func override[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}
