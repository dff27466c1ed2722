// Package session keeps the state of agent sessions, and records them.
package session

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/checkpoint"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/record/turn"
	"onrecord/internal/state"
	"onrecord/internal/transcript"
)

// Origin says how a session came to be known.
type Origin string

// The origins.
const (
	Hooked    Origin = "hooks"
	Adopted   Origin = "adopted"
	Recovered Origin = "recovered"
	Resumed   Origin = "resumed"
)

// State is what is known about one session.
type State struct {
	disk.Format
	transcript.Source
	Origin   Origin    `json:"origin"`
	Start    string    `json:"start" jsonschema:"the folder that the session began in"`
	Worktree string    `json:"worktree" jsonschema:"the worktree or layout root that it belongs to"`
	Began    time.Time `json:"began"`
	Ended    time.Time `json:"ended,omitzero"`
	Outer    []string  `json:"outer,omitempty" jsonschema:"agents whose markers this one inherited"`

	Prompt string `json:"prompt,omitempty" jsonschema:"the start of the prompt of the turn under way, redacted"`

	MovedTo   string `json:"moved_to,omitempty" jsonschema:"the worktree that adopted the session"`
	Forgotten bool   `json:"forgotten,omitempty"`

	Patterns []string  `json:"patterns,omitempty" jsonschema:"every one of redact.patterns that has applied to the session"`
	Secrets  []Secrets `json:"secrets,omitempty"`

	Written bool      `json:"written,omitempty" jsonschema:"the transcript has been seen on disk"`
	Turn    turn.Turn `json:"turn,omitzero" jsonschema:"the latest turn"`

	Bookmark    checkpoint.Bookmark `json:"ledger,omitzero"`
	Shelf       Shelf               `json:"shelf,omitzero"`
	Unconfirmed []int               `json:"unconfirmed,omitempty" jsonschema:"records whose commit has not been seen to finish"`
	Tail        *Tail               `json:"tail,omitempty" jsonschema:"that of the latest commit"`
	Behind      []Tail              `json:"behind,omitempty" jsonschema:"those of earlier commits that the transcript has yet to pass"`
}

// FormatVersion makes it a disk.Document.
func (*State) FormatVersion() int { return state.SessionVersion }

// New returns the state of a session that has just become known.
func New(repo *gitrepo.Repo, source transcript.Source, origin Origin, start string) State {
	return State{Source: source, Origin: origin, Start: start, Worktree: repo.Root, Began: time.Now().UTC()}
}

// AdoptedBy returns the state that s, which is known in source, is to have in target. admitted are its checked transcripts.
func (s *State) AdoptedBy(target, source *gitrepo.Repo, admitted transcript.Source) State {
	adopted := New(target, admitted, Adopted, s.Start)
	adopted.Outer = s.Outer
	adopted.Turn = s.Turn
	adopted.KeepPatterns(s.Patterns)
	if source.CommonDir != target.CommonDir {
		for _, secrets := range s.Secrets {
			if secrets.Clone == "" { // any other path is the source's word alone
				adopted.Secrets = append(adopted.Secrets, Secrets{Clone: source.CommonDir, Prints: secrets.Prints})
			}
		}
		return adopted
	}
	// Its ref is the same, and so is what it has stored.
	adopted.Secrets = s.Secrets
	adopted.Bookmark = s.Bookmark
	adopted.Shelf = s.Shelf
	adopted.Unconfirmed = s.Unconfirmed
	adopted.Tail = s.Tail
	adopted.Behind = s.Behind
	return adopted
}

// Exists is false for the state that Update gives a session it does not know.
func (s *State) Exists() bool { return s.Session != "" }

// Recording reports whether the session's commits are recorded in this repository.
func (s *State) Recording() bool { return s.Exists() && s.MovedTo == "" && !s.Forgotten }

func path(repo *gitrepo.Repo, key string) string { return repo.State().Sessions().Path(key) }

// Load returns the session with that key. An unknown or damaged one does not exist.
func Load(repo *gitrepo.Repo, key string) State {
	s, _, _ := load(repo, key)
	return s
}

// load also returns the state as it is stored.
func load(repo *gitrepo.Repo, key string) (s State, stored []byte, err error) {
	stored, _ = disk.Read(path(repo, key))
	err = disk.Decode(stored, &s)
	if err == nil && s.Key() == key && s.Integration() != nil && agent.ValidID(s.Session) {
		s.upgradeTails()
		return s, bytes.TrimSpace(stored), nil
	}
	if errors.Is(err, disk.ErrNewer) {
		return State{}, nil, fmt.Errorf("%s: %w", path(repo, key), err)
	}
	return State{}, nil, nil // the bookmark can be rebuilt from git, and the rest from the next event
}

// Lock keeps other processes from changing a session. Sessions share 256 lock files, so none is ever removed.
func Lock(repo *gitrepo.Repo, key string) (unlock func(), err error) {
	return repo.State().LockSession(key)
}

// Update changes a session under its lock. The state is saved even if change fails, since it may have written to git.
func Update(repo *gitrepo.Repo, key string, change func(*State) error) error {
	unlock, err := Lock(repo, key)
	if err != nil {
		return err
	}
	defer unlock()
	s, before, err := load(repo, key)
	if err != nil {
		return err
	}
	err = change(&s)
	switch after, _ := disk.Encode(&s); {
	case s.Exists() && !bytes.Equal(before, after):
		return errors.Join(err, s.Save(repo))
	case !s.Exists() && before != nil:
		return errors.Join(err, Remove(repo, key))
	}
	return err
}

// Save writes the state. The caller holds its lock.
func (s *State) Save(repo *gitrepo.Repo) error {
	if err := disk.Save(path(repo, s.Key()), s); err != nil {
		return err
	}
	if !s.Recording() || !s.Ended.IsZero() {
		_ = repo.State().Live().Remove(s.Key())
	}
	if len(s.tails()) == 0 || !s.Recording() {
		_ = repo.State().Tails().Remove(s.Key())
		return nil
	}
	return repo.State().Tails().Touch(s.Key())
}

// Remove deletes a session's state. The caller holds its lock.
func Remove(repo *gitrepo.Repo, key string) error {
	dir := repo.State()
	return errors.Join(dir.Live().Remove(key), dir.Working().Remove(key), dir.Tails().Remove(key),
		dir.Subagents(key).Clear(), dir.Sessions().Remove(key))
}

// Touch notes that a session is active now.
func Touch(repo *gitrepo.Repo, key string) error { return repo.State().Live().Touch(key) }

// Active returns when the session was last heard of.
func (s *State) Active(repo *gitrepo.Repo) time.Time {
	return cmp.Or(s.Ended, repo.State().Live().ModTime(s.Key()), disk.ModTime(path(repo, s.Key()))).UTC()
}

// Live reports whether a session has not ended, and was active within window.
func Live(repo *gitrepo.Repo, key string, window time.Duration) bool {
	age := time.Since(repo.State().Live().ModTime(key))
	return age.Abs() < window && !disk.ModTime(path(repo, key)).IsZero()
}

// AnyLive reports whether a session is live anywhere in the repository.
func AnyLive(repo *gitrepo.Repo, window time.Duration) bool {
	return slices.ContainsFunc(repo.State().Live().Names(), func(key string) bool { return Live(repo, key, window) })
}
