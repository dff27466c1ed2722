package query

import (
	"errors"
	"slices"
	"strings"

	"onrecord/internal/agent"
	"onrecord/internal/gitrepo"
)

// Stats is who wrote the new lines of a range's commits.
type Stats struct {
	Tally
	By         Grouping   `json:"by"`
	Groups     []Group    `json:"groups" jsonschema:"the largest first, or weeks in order"`
	Apart      ApartLines `json:"apart" jsonschema:"generated, vendored and lock files, whose lines are in no other figure"`
	NotCounted NotCounted `json:"not_counted"`
}

// A Tally is the figures for some commits.
type Tally struct {
	Commits   int          `json:"commits"`
	Lines     LineCounts   `json:"lines" jsonschema:"new lines, each counted at the commit that wrote it"`
	Surviving int          `json:"surviving" jsonschema:"those of the agents' lines that are still there at the range's end"`
	Tokens    agent.Tokens `json:"tokens" jsonschema:"of the commits' checkpoints; zero for a folder"`
}

// A Group is a part of the Stats. A commit may be in several.
type Group struct {
	Name string `json:"name" jsonschema:"by agent or model, the lines that are no agent's are under person and unknown"`
	Tally
}

// ApartLines is the new lines of files that are Apart.
type ApartLines struct {
	Files int        `json:"files"`
	Lines LineCounts `json:"lines"`
}

// NotCounted is what Stats leaves out.
type NotCounted struct {
	Moved   int `json:"moved_lines" jsonschema:"lines that git shows as added, but that were only moved or reformatted"`
	Binary  int `json:"binary_changes" jsonschema:"changes to files that are binary, over 4 MiB or kept by git-lfs"`
	Missing int `json:"missing_records" jsonschema:"commits with a miss or an unreadable checkpoint, whose tokens are not known"`
}

// A StatsQuery chooses commits and files as git log does.
type StatsQuery struct {
	Range
	Since     string
	Pathspecs []string
	Dir       string // the folder that Pathspecs start from
	By        Grouping
}

// Stats counts the lines that a range's commits wrote.
func (r *Reader) Stats(q StatsQuery) (Stats, error) {
	var options []string
	if q.Since != "" {
		age, err := r.maxAge(q.Since)
		if err != nil {
			return Stats{}, err
		}
		options = append(options, age)
	}
	commits, err := r.topological(q.Range, options...)
	if err != nil {
		return Stats{}, err
	}
	chosen, paths, err := r.choose(q, commits, options)
	if err != nil {
		return Stats{}, err
	}
	t := r.newTracer()
	n := newCounter(q.By, chosen, paths)
	if q.By == PerAuthor {
		n.authors = r.repo.AuthorNames(chosen)
	}
	t.visit = n.countNew
	t.arrive = n.countSurvivor
	if len(chosen) > 0 {
		t.wantAll(commits[0].Hash)
		t.traceRange(commits) // all of them, since lines move into and out of the chosen paths
	}
	n.countTokens(chosen, t.records)
	apart, err := r.Apart(n.paths())
	return n.stats(apart), errors.Join(t.failure(), err)
}

// choose returns the commits and files that a query's paths leave. If it has none, the files are nil.
func (r *Reader) choose(q StatsQuery, commits []gitrepo.Commit, options []string) ([]gitrepo.Commit, map[string]bool, error) {
	if len(q.Pathspecs) == 0 || len(commits) == 0 {
		return commits, nil, nil
	}
	inDir := func(input string, args ...string) (string, error) {
		cmd := r.repo.Command(r.ctx, slices.Concat(args, []string{"--stdin", "--"}, q.Pathspecs)...)
		cmd.Dir = q.Dir
		cmd.Stdin = strings.NewReader(input)
		return gitrepo.Output(cmd)
	}
	hashes, err := inDir(q.revisions()+"\n", append([]string{"rev-list"}, options...)...)
	if err != nil {
		return nil, nil, err
	}
	names, err := inDir(hashes, "diff-tree", "-r", "-c", "--root", "--name-only", "--no-commit-id", "-z")
	touching := setOf(strings.Fields(hashes))
	chosen := slices.DeleteFunc(slices.Clone(commits), func(c gitrepo.Commit) bool { return !touching[c.Hash] })
	return chosen, setOf(strings.Split(names, "\x00")), err
}

func setOf(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		if name != "" {
			set[name] = true
		}
	}
	return set
}

// wantAll traces every line that a commit has, only to be counted.
func (t *tracer) wantAll(commit string) {
	names, err := t.repo.Git("ls-tree", "-r", "-z", "--name-only", "--full-tree", commit)
	t.fail(err)
	for path := range setOf(strings.Split(names, "\x00")) {
		t.wait(commit, path, wholeFile())
	}
}
