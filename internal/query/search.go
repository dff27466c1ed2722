package query

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"onrecord/internal/gitrepo"
	"onrecord/internal/miss"
)

// A Search chooses among the commits that have a checkpoint or an open miss. Its filters mean what they do to git log.
type Search struct {
	Revisions string // empty stands for HEAD's history, or with All for nothing more
	All       bool   // also the commits of every branch, tag and worktree
	Since     string
	Authors   []string // any of them
	Agents    []string // any of them
	Paths     []string // from Dir
	Dir       string

	Texts []string // that a commit's conversations and message have between them: every one, in any case
}

// Listing is the result of a search.
type Listing struct {
	Commits []Found `json:"commits"`

	Unsearched error `json:"-"` // the checkpoints that could not be read, and so may have been left out
	Absent     int   `json:"absent,omitempty" jsonschema:"commits that were left out, though they have a checkpoint that is not in this clone"`
}

// Found is a commit that fits a search.
type Found struct {
	Commit
	Branch  string  `json:"branch,omitempty" jsonschema:"with --all, the nearest branch that has it"`
	Matches []Match `json:"matches,omitempty" jsonschema:"one for each --grep"`
}

// Search returns the commits that fit, the newest first.
func (r *Reader) Search(search Search) (Listing, error) {
	commits, err := r.filtered(search)
	if err != nil {
		return Listing{}, err
	}
	commits = slices.DeleteFunc(commits, func(c Commit) bool { return len(c.Checkpoints) == 0 && c.Missed == "" })
	hunts := r.hunt(search, commits)
	listing := Listing{Commits: []Found{}}
	for i, commit := range commits {
		listing.Unsearched = errors.Join(listing.Unsearched, hunts[i].unsearched)
		if search.hasAgent(commit) && hunts[i].done() {
			listing.Commits = append(listing.Commits, newFound(commit, hunts[i].matches))
		} else if slices.ContainsFunc(commit.Checkpoints, func(s Summary) bool { return s.State == Absent }) {
			listing.Absent++
		}
	}
	var found []Commit
	for _, commit := range listing.Commits {
		found = append(found, commit.Commit)
	}
	err = r.findHeadlines(found)
	if search.All {
		err = errors.Join(err, r.addBranches(listing.Commits))
	}
	return listing, errors.Join(err, r.ctx.Err())
}

func newFound(commit Commit, matches []Match) Found {
	if len(matches) > 0 {
		commit.Match = matches[0].Excerpt
	}
	return Found{Commit: commit, Matches: matches}
}

// filtered returns the commits that pass the filters which git knows.
func (r *Reader) filtered(search Search) ([]Commit, error) {
	args := []string{"rev-list"}
	if search.All {
		args = append(args, gitrepo.AllWork()...)
	}
	if search.Since != "" {
		age, err := r.maxAge(search.Since)
		if err != nil {
			return nil, err
		}
		args = append(args, age)
	}
	for _, author := range search.Authors {
		args = append(args, "--author="+author)
	}
	if search.Revisions == "" {
		args = append(args, "--ignore-missing", "HEAD") // there may be no commit yet
	} else {
		args = append(args, "--end-of-options", search.Revisions)
	}
	cmd := r.repo.Command(r.ctx, slices.Concat(args, []string{"--"}, search.Paths)...)
	if search.Dir != "" {
		cmd.Dir = search.Dir
	}
	hashes, err := gitrepo.Output(cmd)
	if err != nil {
		return nil, err
	}
	commits, err := r.repo.Named(strings.Fields(hashes)...)
	if err != nil {
		return nil, err
	}
	return r.annotate(commits)
}

// maxAge returns git's option for a date. Git takes what it does not understand for now, which would silently find nothing.
func (r *Reader) maxAge(since string) (string, error) {
	before := time.Now().Unix()
	out, err := r.repo.Git("rev-parse", "--since="+since)
	option := strings.TrimSpace(out)
	seconds, _ := strconv.ParseInt(strings.TrimPrefix(option, "--max-age="), 10, 64)
	isNow := before <= seconds && seconds <= time.Now().Unix()
	if err == nil && isNow && !strings.ContainsAny(since, "0123456789") {
		err = fmt.Errorf("git takes the date %q for this very moment; try midnight, '2 weeks ago' or 2026-05-31", since)
	}
	return option, err
}

func (s Search) wantsAgent(name string) bool {
	return s.Agents == nil || slices.Contains(s.Agents, name)
}

func (s Search) hasAgent(commit Commit) bool {
	recorded := slices.ContainsFunc(commit.Checkpoints, func(k Summary) bool { return s.wantsAgent(k.Agent) })
	return recorded || slices.ContainsFunc(commit.suspects, func(m miss.Suspect) bool { return s.wantsAgent(m.Agent) })
}

// More readers than this only wait for the disk.
const maxReaders = 8

// hunt searches each commit for the texts, on all processors.
func (r *Reader) hunt(search Search, commits []Commit) []*hunt {
	hunts := make([]*hunt, len(commits))
	waiting := make(chan *hunt, len(commits))
	for i, commit := range commits {
		hunts[i] = &hunt{}
		if len(search.Texts) > 0 && search.hasAgent(commit) {
			checkpoints := slices.DeleteFunc(commit.Readable(), func(k Summary) bool { return !search.wantsAgent(k.Agent) })
			hunts[i] = newHunt(search.Texts, commit.message, checkpoints)
			waiting <- hunts[i]
		}
	}
	close(waiting)
	total := len(waiting)
	finished := make(chan bool, total)
	var readers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxReaders) {
		readers.Go(func() {
			blobs := r.repo.Blobs()
			defer blobs.Close()
			for h := range waiting {
				h.run(blobs)
				finished <- true
			}
		})
	}
	for done := range total {
		<-finished
		r.Progress("searching commits", done+1, total)
	}
	readers.Wait()
	return hunts
}

func (r *Reader) addBranches(found []Found) error {
	var hashes []string
	for _, commit := range found {
		hashes = append(hashes, commit.Hash)
	}
	branches, err := r.repo.NearestBranches(hashes)
	for i := range found {
		found[i].Branch = branches[found[i].Hash]
	}
	return err
}
