package query

import (
	"cmp"
	"errors"
	"slices"

	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/checkpoint"
)

// ErrUnknownAgent means that a conversation is in a format that this build does not know. Its transcripts can be read.
var ErrUnknownAgent = checkpoint.ErrUnknownAgent

// Shown is a commit with what its checkpoints hold.
type Shown struct {
	Commit      string         `json:"commit,omitempty" jsonschema:"absent if a checkpoint or a range was named"`
	Subject     string         `json:"subject,omitempty"`
	Checkpoints []Conversation `json:"checkpoints"`
}

// Conversation is a checkpoint and what it holds.
type Conversation struct {
	Summary
	Commit      string       `json:"commit,omitempty" jsonschema:"absent if a checkpoint or a session was named"`
	Subject     string       `json:"subject,omitempty"`
	Steps       []Step       `json:"entries,omitempty" jsonschema:"without --transcript"`
	Transcripts []Transcript `json:"transcripts,omitempty" jsonschema:"with --transcript"`

	Earlier []EarlierSteps `json:"earlier,omitempty" jsonschema:"the steps of earlier checkpoints that wrote some of the commit's lines, or made it"`
	Unread  bool           `json:"unread,omitempty" jsonschema:"the transcript has content, and none of it is understood"`
}

// EarlierSteps is some of another checkpoint's steps, each under its prompt.
type EarlierSteps struct {
	Checkpoint string `json:"checkpoint"`
	Steps      []Step `json:"entries"`
}

// conversation returns the steps that led to a checkpoint's commit, and the rest of that turn. One that is not recorded has none.
func (r *Reader) conversation(summary Summary, limits Limits) (Conversation, error) {
	conversation := Conversation{Summary: summary}
	if !summary.Readable() {
		return conversation, nil
	}
	k := summary.Checkpoint
	entries, err := k.Entries(r.blobs)
	if r.ctx.Err() != nil {
		return conversation, r.ctx.Err()
	}
	if err != nil {
		return conversation, err
	}
	steps := tell(entries, integrations.Named(summary.Agent).Turns.Harmless, r.placesOf(k, entries))
	if !slices.ContainsFunc(steps, func(s Step) bool { return s.Kind != agent.Marker }) {
		conversation.Unread = k.Unread(r.blobs)
	}
	conversation.Steps = withCommit(steps, k.Own.Time)
	limits.apply(conversation.Steps)
	return conversation, nil
}

// Conversations returns the conversation of each of the commits' checkpoints. With an error it still has all that could be read.
func (r *Reader) Conversations(commits []Commit, limits Limits) ([]Conversation, error) {
	var carriers []Commit
	for _, commit := range commits {
		carriers = append(carriers, r.carriers(commit)...)
	}
	lines := map[string][]writtenLine{} // by commit
	failures := r.eachAgentsLines(carriers, func(carrier Commit, found []writtenLine) {
		lines[carrier.Hash] = found
		lines[""] = found // for a checkpoint that was named by its id
	})
	all := []Conversation{}
	for i, commit := range commits {
		shown, err := show(commit, func(summary Summary) (Conversation, error) {
			return r.withEarlier(summary, lines[commit.Hash], limits)
		})
		all = append(all, shown.Checkpoints...)
		failures = errors.Join(failures, err)
		r.Progress("reading conversations", i+1, len(commits))
	}
	return all, failures
}

// withEarlier returns a checkpoint's conversation, and what its commit's lines add to that.
func (r *Reader) withEarlier(summary Summary, lines []writtenLine, limits Limits) (Conversation, error) {
	if !summary.Readable() {
		return Conversation{Summary: summary}, nil
	}
	if summary.lacksHeadline() {
		summary.Headline = cmp.Or(commonestPrompt(lines, summary.ID), summary.Headline)
	}
	shared, err := r.remembered(summary.Checkpoint.ID, summary.Checkpoint, limits)
	if err != nil {
		return Conversation{Summary: summary}, err
	}
	conversation := *shared
	conversation.Summary = summary
	if summary.Checkpoint.Own.From > 1 {
		conversation.Earlier, err = r.earlierSteps(summary.Checkpoint, lines, limits)
	}
	return conversation, err
}

// carriers returns the commit itself or, for one checkpoint that was named by its id, the newest commit with its trailer.
func (r *Reader) carriers(commit Commit) []Commit {
	switch {
	case len(commit.Readable()) == 0 || r.isPartial():
		return nil
	case commit.Hash != "":
		return []Commit{commit}
	case len(commit.Checkpoints) > 1:
		return nil
	}
	trailer := "--grep=: " + commit.Checkpoints[0].ID + "$"
	options := []string{"--branches", "--remotes", "--ignore-missing", "--max-count=1", "--basic-regexp", trailer}
	found, _ := r.repo.Commits([]string{"HEAD"}, options...)
	carriers, _ := r.annotate(found)
	return carriers
}

func show(commit Commit, read func(Summary) (Conversation, error)) (shown Shown, failures error) {
	shown = Shown{Commit: commit.Hash, Subject: commit.Subject, Checkpoints: []Conversation{}}
	for _, summary := range commit.Checkpoints {
		conversation, err := read(summary)
		failures = errors.Join(failures, err)
		conversation.Commit = commit.Hash
		conversation.Subject = commit.Subject
		shown.Checkpoints = append(shown.Checkpoints, conversation)
	}
	return shown, failures
}
