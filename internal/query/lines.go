package query

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"onrecord/internal/attribution"
	"onrecord/internal/checkpoint"
	"onrecord/internal/derived"
	"onrecord/internal/gitai"
	"onrecord/internal/gitrepo"
)

// By says what kind of writer a line has.
type By string

// The kinds of writer.
const (
	ByAgent   By = "agent"
	ByPerson  By = "person"
	ByUnknown By = "unknown"
)

// Writer is who wrote a line.
type Writer struct {
	By         By     `json:"by" jsonschema:"agent if a session is known to have written it; unknown if one was involved and the record cannot tell"`
	Agent      string `json:"agent,omitempty"`
	Checkpoint string `json:"checkpoint,omitempty"`
	Prompt     string `json:"prompt,omitempty" jsonschema:"the start of the prompt whose turn wrote it"`
	GitAI      bool   `json:"git_ai,omitempty" jsonschema:"a note of git-ai's says so, and there is no checkpoint or prompt"`

	Session string    `json:"-"`
	Model   string    `json:"-"` // the last that its checkpoint used
	Call    string    `json:"-"` // the agent's id for the call that wrote it, if it has one
	Written time.Time `json:"-"`
	// observed is set if hooks saw the line being written, so that it is not merely a moved one.
	observed bool
}

// findWriters gives the added lines of some of a commit's files the writers that its own record names.
func (t *tracer) findWriters(c *change, wanted []*fileChange) {
	var changes attribution.Commit
	for _, f := range c.files {
		changes.Diffs = append(changes.Diffs, f.diffs[0])
	}
	changes.Others = t.others(c)
	accounts, complete := t.accounts(c, changes)
	rest := &Writer{By: ByPerson}
	unknown := &Writer{By: ByUnknown}
	if !complete {
		rest = unknown
	}
	for _, f := range wanted {
		f.rest = rest
		if f.diffs[0].Opaque && len(accounts) > 0 {
			f.rest = unknown
		}
		for i := range f.added {
			f.added[i].writer = f.rest
		}
	}
	if len(accounts) > 0 {
		applyAccounts(accounts, changes, wanted)
	}
	if len(c.record.Readable()) == 0 {
		t.applyNote(c.Hash, wanted)
	}
}

func applyAccounts(accounts []account, changes attribution.Commit, wanted []*fileChange) {
	var descriptions []*attribution.Description
	summaries := map[*attribution.Description]Summary{}
	for _, a := range accounts {
		descriptions = append(descriptions, a.description)
		summaries[a.description] = a.summary
	}
	verdict := attribution.Attribute(changes, descriptions...)
	writers := map[attribution.Writer]*Writer{}
	for _, f := range wanted {
		f.swaps = verdict.Swaps[f.diffs[0]]
		for i, line := range f.added {
			w := verdict.Writers[f.diffs[0]][line.at]
			if w.Description == nil {
				continue
			}
			if writers[w] == nil {
				writers[w] = stepWriter(w, summaries[w.Description])
			}
			f.added[i].writer = writers[w]
		}
	}
}

func stepWriter(w attribution.Writer, s Summary) *Writer {
	if w.Step == nil {
		return &Writer{By: ByUnknown}
	}
	return &Writer{
		By: ByAgent, Agent: s.Agent, Checkpoint: s.ID, Prompt: cmp.Or(w.Step.Prompt, s.Checkpoint.Own.LastPrompt, s.Prompt),
		Session: s.Session, Model: s.Model, Call: w.Step.Call, Written: w.Step.Time, observed: !w.Description.FromTranscript(),
	}
}

// An account is what one checkpoint says of a commit's lines.
type account struct {
	summary     Summary
	description *attribution.Description
}

// accounts returns them oldest first. complete is false if an agent was involved in a way that none of them covers.
func (t *tracer) accounts(c *change, changes attribution.Commit) (accounts []account, complete bool) {
	commit := c.record
	readable := commit.Readable()
	complete = commit.Missed == "" && len(readable) == len(commit.Checkpoints)
	if len(commit.Checkpoints) == 0 && agentCoAuthor(commit.message) != "" {
		complete = false
	}
	if unexplained := new(attribution.Description); t.repo.State().Unexplained().Load(commit.authorKey, unexplained) == nil {
		accounts = append(accounts, account{description: unexplained})
	}
	if !slices.ContainsFunc(changes.Diffs, func(d *attribution.Diff) bool { return d.Opaque || slices.Contains(d.Added, true) }) {
		return accounts, complete
	}
	for _, s := range readable {
		descriptions, err := t.describe(s.Checkpoint, c, changes)
		complete = complete && err == nil
		for _, description := range descriptions {
			accounts = append(accounts, account{s, description})
		}
	}
	return accounts, complete
}

// describe returns what a checkpoint says of a commit's lines: what hooks observed and, where none watched,
// what its transcript shows.
func (t *tracer) describe(k *checkpoint.Checkpoint, c *change, changes attribution.Commit) ([]*attribution.Description, error) {
	var descriptions []*attribution.Description
	observed, err := k.Observed(t.blobs)
	if err != nil {
		return nil, err
	}
	if observed != nil {
		descriptions = append(descriptions, observed)
	}
	if observed != nil && !observed.Unwatched {
		return descriptions, nil
	}
	replayed, err := t.replay(k, c, changes)
	if err != nil {
		return descriptions, err
	}
	return append(descriptions, replayed), nil
}

// replay applies a checkpoint's transcript to the commit's files as they were before it.
func (t *tracer) replay(k *checkpoint.Checkpoint, c *change, changes attribution.Commit) (*attribution.Description, error) {
	if c.partial {
		t.readNames(c.Commit)
		changes.Others = t.others(c)
	}
	inputs := append([]string{k.ID.String(), k.Tip(), c.Hash}, changes.Others...)
	for _, diff := range changes.Diffs {
		inputs = append(inputs, fmt.Sprint(diff.Change, diff.Opaque))
	}
	encoded, err := t.Cache.Remember(k.ID.Session(), derived.Key("lines", inputs...), func() (json.RawMessage, error) {
		for _, diff := range changes.Diffs {
			if diff.Old != "" && !diff.Opaque {
				text, _ := t.blobs.Read(diff.Old, gitrepo.MaxText) // without it, edits are matched by their own text
				diff.SetTextBefore(string(text))
			}
		}
		description, err := t.replayer.Describe(k, changes)
		if err != nil {
			return nil, err
		}
		return json.Marshal(description)
	})
	if err != nil {
		return nil, err
	}
	return attribution.Decode(encoded)
}

// applyNote gives lines the writers that git-ai names. Where an agent had a part, it says nothing of those that it leaves out.
func (t *tracer) applyNote(commit string, wanted []*fileChange) {
	note, err := t.note(commit)
	if note == nil && err == nil {
		return
	}
	writers := map[*gitai.Author]*Writer{}
	if err != nil || note.NamesAgent() {
		writers[nil] = &Writer{By: ByUnknown}
	}
	for _, f := range wanted {
		numbers := make([]int, len(f.added))
		for i, line := range f.added {
			numbers[i] = line.number
		}
		for i, author := range note.Authors(f.Path, numbers) {
			if author != nil && writers[author] == nil {
				writers[author] = noteWriter(*author)
			}
			f.added[i].writer = cmp.Or(writers[author], f.added[i].writer)
		}
	}
}

func (t *tracer) note(commit string) (*gitai.Note, error) {
	if t.notes == nil {
		notes, err := gitai.List(t.repo, t.blobs)
		t.fail(err)
		t.notes = notes
	}
	return t.notes.Of(commit)
}

func noteWriter(author gitai.Author) *Writer {
	switch {
	case author.Person != "":
		return &Writer{By: ByPerson}
	case author.Agent == "":
		return &Writer{By: ByUnknown}
	}
	return &Writer{By: ByAgent, Agent: author.Agent, Session: author.Session, Model: author.Model, GitAI: true}
}
