// Package miss keeps the list of agent commits that went unrecorded.
package miss

import (
	"slices"
	"strings"
	"time"

	"onrecord/integrations"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/state"
	"onrecord/internal/ui"
)

// A Suspect is an agent that may have made a commit.
type Suspect struct {
	Agent   string `json:"agent"`
	Session string `json:"session,omitempty" jsonschema:"empty if the agent exposed no id"`
	Home    string `json:"home,omitempty" jsonschema:"the agent's home as the commit's environment gave it; not trusted"`
}

// Miss is one unrecorded commit.
type Miss struct {
	disk.Format
	Commit   string    `json:"commit"`
	Subject  string    `json:"subject"`
	Worktree string    `json:"worktree"`
	Time     time.Time `json:"time"`
	Suspects []Suspect `json:"suspects" jsonschema:"more than one if nested agents could not be told apart"`
	Cause    string    `json:"cause,omitempty" jsonschema:"the failure that cost the recording, if there was one"`
	Became   []string  `json:"became,omitempty" jsonschema:"the commits that it has been rewritten or copied to"`
	Told     bool      `json:"told,omitempty" jsonschema:"a later session has told its user"`
}

// FormatVersion makes it a disk.Document.
func (*Miss) FormatVersion() int { return state.MissVersion }

// Commits returns the commit and all that it became.
func (m Miss) Commits() []string { return append([]string{m.Commit}, m.Became...) }

// Who names the suspects. It states no session as fact if there are several.
func Who(suspects []Suspect) string {
	if len(suspects) == 1 && suspects[0].Session != "" {
		return integrations.Title(suspects[0].Agent) + ", session " + ui.Line(suspects[0].Session)
	}
	var titles []string
	for _, suspect := range suspects {
		titles = append(titles, integrations.Title(suspect.Agent))
	}
	titles = slices.Compact(titles)
	switch {
	case len(suspects) <= 1:
		return strings.Join(titles, "")
	case len(titles) == 1:
		return titles[0] + "; it is uncertain which session"
	}
	return strings.Join(titles, " or ") + "; it is uncertain which"
}

// Recordable reports whether any of the suspects is an agent whose sessions can be saved.
func Recordable(suspects []Suspect) bool {
	return slices.ContainsFunc(suspects, func(s Suspect) bool { return !integrations.Unrecordable(s.Agent) })
}

// NothingToRecover says why a miss that is not Recordable stays as it is.
const NothingToRecover = "onrecord cannot record this agent yet, so there is nothing to recover"

// Note stores m, replacing any miss of the same commit.
func Note(repo *gitrepo.Repo, m Miss) error { return repo.State().Misses().Save(m.Commit, &m) }

// Of returns the open miss of a commit.
func Of(repo *gitrepo.Repo, commit string) (m Miss, ok bool) {
	err := repo.State().Misses().Load(commit, &m)
	return m, err == nil && m.Commit == commit && len(m.Suspects) > 0
}

// Open returns the open misses, oldest first.
func Open(repo *gitrepo.Repo) []Miss {
	open := []Miss{}
	for _, commit := range repo.State().Misses().Names() {
		if m, ok := Of(repo, commit); ok {
			open = append(open, m)
		}
	}
	slices.SortStableFunc(open, func(a, b Miss) int { return a.Time.Compare(b.Time) })
	return open
}

// Close drops the miss of a commit, if it has one.
func Close(repo *gitrepo.Repo, commit string) error { return repo.State().Misses().Remove(commit) }
