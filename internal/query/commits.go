package query

import (
	"fmt"
	"slices"
	"time"

	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
	"onrecord/internal/miss"
)

// Commit is a commit and its checkpoints.
type Commit struct {
	Hash        string    `json:"commit"`
	Subject     string    `json:"subject"`
	Time        time.Time `json:"time"`
	Checkpoints []Summary `json:"checkpoints"`
	Missed      string    `json:"missed,omitempty" jsonschema:"who made it, if it is an open miss"`
	Match       string    `json:"match,omitempty" jsonschema:"the line that --grep found"`

	message, parent, authorKey, authorName string
	suspects                               []miss.Suspect
}

// Readable returns the checkpoints that are recorded, oldest first.
func (c Commit) Readable() []Summary {
	readable := slices.DeleteFunc(slices.Clone(c.Checkpoints), func(s Summary) bool { return !s.Readable() })
	oldestFirst(readable)
	return readable
}

// A Range chooses commits.
type Range struct {
	Revisions string // as git log takes them; empty stands for HEAD's history
}

// Commits returns the commits of a range, the newest first.
func (r *Reader) Commits(within Range) ([]Commit, error) {
	var options []string
	if within.Revisions == "" {
		within.Revisions = "HEAD"
		options = append(options, "--ignore-missing") // there may be no commit yet
	}
	commits, err := r.repo.Commits([]string{within.Revisions}, options...)
	if err != nil {
		return nil, err
	}
	return r.annotate(commits)
}

// An UnknownNameError means that a name is neither one commit's nor a checkpoint's.
type UnknownNameError struct{ Name string }

func (e UnknownNameError) Error() string {
	return fmt.Sprintf("%q does not name one commit or a checkpoint", e.Name)
}

// Resolve returns the checkpoints that a checkpoint id or a revision names. For an id the commit's own fields are empty.
func (r *Reader) Resolve(name string) (Commit, error) {
	if id, ok := checkpoint.ParseID(name); ok {
		summaries, err := r.summaries(id)
		return Commit{Checkpoints: summaries}, err
	}
	commit, err := r.repo.Commit(name)
	if r.ctx.Err() != nil {
		return Commit{}, r.ctx.Err()
	}
	if err != nil {
		return Commit{}, UnknownNameError{name}
	}
	annotated, err := r.annotate([]gitrepo.Commit{commit})
	if err != nil {
		return Commit{}, err
	}
	return annotated[0], nil
}

// annotate looks up the checkpoints and open misses of commits, and keeps their order.
func (r *Reader) annotate(commits []gitrepo.Commit) ([]Commit, error) {
	links, err := r.linksOf(commits)
	if err != nil {
		return nil, err
	}
	ids := make([][]checkpoint.ID, len(commits))
	for i, commit := range commits {
		ids[i] = links.Of(commit)
	}
	summaries, err := r.summaries(slices.Concat(ids...)...)
	if err != nil {
		return nil, err
	}
	missed := r.missed()
	annotated := make([]Commit, len(commits))
	for i, c := range commits {
		own := slices.Clip(summaries[:len(ids[i])])
		summaries = summaries[len(own):]
		annotated[i] = Commit{
			Hash: c.Hash, Subject: c.Subject(), Time: printable(c.Time), Checkpoints: own, Missed: miss.Who(missed[c.Hash]),
			message: c.Message, parent: c.Parent(), authorKey: c.Authorship(), suspects: missed[c.Hash],
			authorName: c.AuthorName,
		}
		if err := r.dropSuperseded(&annotated[i], links.Links[c.Hash]); err != nil {
			return nil, err
		}
	}
	return annotated, nil
}

// linksOf returns an index that has at least the links of commits.
func (r *Reader) linksOf(commits []gitrepo.Commit) (*checkpoint.Index, error) {
	if r.links != nil {
		return r.links, nil
	}
	if len(commits) == 1 {
		return checkpoint.ReadIndex(r.repo, checkpoint.LinkRefs+commits[0].Hash)
	}
	links, err := checkpoint.ReadIndex(r.repo, checkpoint.LinkRefs)
	if err == nil {
		r.links = links
	}
	return links, err
}

// missed returns who is suspected of each open miss, by commit.
func (r *Reader) missed() map[string][]miss.Suspect {
	suspects := map[string][]miss.Suspect{}
	for _, m := range miss.Open(r.repo) {
		for _, hash := range m.Commits() {
			suspects[hash] = m.Suspects
		}
	}
	return suspects
}
