package query

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
)

// OfSession returns the checkpoints of the session with that key, from every clone, oldest first.
func (r *Reader) OfSession(key string) ([]Summary, error) {
	index, err := checkpoint.ReadIndex(r.repo, checkpoint.SessionRefs+key+"*")
	if err != nil {
		return nil, err
	}
	names := index.ChainsOf(key)
	chains, err := index.Chains(names...)
	if err != nil {
		return nil, err
	}
	summaries := []Summary{}
	for _, name := range names {
		r.chains[name] = storedChain{Chain: chains[name]}
		for n := 1; n <= chains[name].Len(); n++ {
			record, err := chains[name].Record(n)
			if err != nil || record.Extends == 0 {
				summaries = append(summaries, r.summarise(checkpoint.ID{Chain: name, Number: n}, r.chains[name]))
			}
		}
	}
	oldestFirst(summaries)
	return summaries, r.ctx.Err()
}

// WithoutAbandoned drops each checkpoint whose records are part of another's, because its commit was never made.
func WithoutAbandoned(summaries []Summary) []Summary {
	absorbed := map[*checkpoint.Record]bool{}
	for _, s := range summaries {
		if !s.Readable() {
			continue
		}
		for _, record := range s.Checkpoint.Records {
			if record != s.Checkpoint.Own {
				absorbed[record] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(summaries), func(s Summary) bool { return s.Readable() && absorbed[s.Checkpoint.Own] })
}

// A Footprint is what a session has left in the repository's history.
type Footprint struct {
	Person  string // who stored its latest record, or else the author of its latest commit
	Branch  string // the nearest one that has its latest commit
	Commits []SessionCommit
}

// SessionCommit is a commit that is linked to a session.
type SessionCommit struct {
	Hash        string    `json:"commit"`
	Subject     string    `json:"subject"`
	Time        time.Time `json:"time"`
	Checkpoints []string  `json:"checkpoints" jsonschema:"the ids of those that are this session's"`
}

// Footprints returns each session's, by its key. The commits are those of HEAD and all branches, oldest first.
func (r *Reader) Footprints() (map[string]Footprint, error) {
	index, err := checkpoint.ReadIndex(r.repo)
	if err != nil {
		return nil, err
	}
	commits, err := r.repo.Commits([]string{"HEAD"}, "--branches", "--remotes", "--ignore-missing", "--date-order", "--reverse")
	if err != nil {
		return nil, err
	}
	heads, err := index.Heads()
	if err != nil {
		return nil, err
	}
	footprints := footprintsOf(index, commits, heads)
	latest := map[string]string{}
	for key, footprint := range footprints {
		if n := len(footprint.Commits); n > 0 {
			latest[key] = footprint.Commits[n-1].Hash
		}
	}
	branches, err := r.repo.NearestBranches(slices.Collect(maps.Values(latest)))
	for key, footprint := range footprints {
		footprint.Branch = branches[latest[key]]
		footprints[key] = footprint
	}
	return footprints, err
}

func footprintsOf(index *checkpoint.Index, commits []gitrepo.Commit, heads []checkpoint.Head) map[string]Footprint {
	footprints := map[string]Footprint{}
	for _, commit := range commits {
		idsBySession := map[string][]string{}
		for _, id := range index.Of(commit) {
			idsBySession[id.Session()] = append(idsBySession[id.Session()], id.String())
		}
		for key, ids := range idsBySession {
			linked := SessionCommit{Hash: commit.Hash, Subject: commit.Subject(), Time: printable(commit.Time), Checkpoints: ids}
			footprints[key] = Footprint{Person: commit.AuthorName, Commits: append(footprints[key].Commits, linked)}
		}
	}
	for _, head := range slices.Backward(heads) {
		key := checkpoint.SessionOf(head.Chain)
		footprint := footprints[key]
		footprint.Person = cmp.Or(head.Person, footprint.Person)
		footprints[key] = footprint
	}
	return footprints
}
