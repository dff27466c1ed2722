package recovery

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"onrecord/internal/attribution"
	"onrecord/internal/gitrepo"
)

// A graph is the commits that are searched. Parents come before their children.
type graph struct {
	commits []gitrepo.Commit
	parents [][]int
	places  map[string]int // by hash
}

// readGraph lists the commits since a time that a ref leads to, or one of extra.
func readGraph(repo *gitrepo.Repo, since time.Time, extra []string) (*graph, error) {
	options := []string{"--ignore-missing", "--date-order", "--reverse", fmt.Sprintf("--max-age=%d", max(0, since.Unix()))}
	commits, err := repo.Commits(extra, append(options, gitrepo.AllWork()...)...)
	g := &graph{commits: commits, parents: make([][]int, len(commits)), places: map[string]int{}}
	for at, commit := range commits {
		g.places[commit.Hash] = at
		for _, parent := range commit.Parents {
			if place, listed := g.places[parent]; listed {
				g.parents[at] = append(g.parents[at], place)
			}
		}
	}
	return g, err
}

// ancestry returns a test for the ancestors of a commit. It walks back only as far as it is asked.
func (g *graph) ancestry(commit int) func(other int) bool {
	reached := make([]bool, commit+1)
	reached[commit] = true
	walked := commit
	return func(other int) bool {
		for ; walked > other; walked-- {
			if !reached[walked] {
				continue
			}
			for _, parent := range g.parents[walked] {
				reached[parent] = true
			}
		}
		return other < commit && reached[other]
	}
}

// walk visits each commit in order, with its changes. Only the files that wanted names have their lines.
// If git cannot give those, as in a partial clone, the remaining commits are still visited.
func (g *graph) walk(repo *gitrepo.Repo, wanted func(path string) bool, visit func(at int, changes attribution.Commit)) error {
	changes, listErr := g.changes(repo)
	var worthReading []gitrepo.Comparison
	paths := map[string]bool{}
	for at, commit := range g.commits {
		worthIt := false
		for _, change := range changes[at] {
			if paths[change.Path] || wanted(change.Path) {
				paths[change.Path] = true
				worthIt = true
			}
		}
		if worthIt {
			worthReading = append(worthReading, gitrepo.Comparison{Commit: commit.Hash})
		}
	}
	next := 0
	read := map[string]*attribution.Diff{} // of the next commit, by path
	visitUpTo := func(end int) {
		for ; next < end; next++ {
			visit(next, withLines(changes[next], read))
			clear(read)
		}
	}
	err := repo.Patches(repo.Context(), worthReading, fewOrAll(paths), func(patch gitrepo.Patch) {
		visitUpTo(g.places[patch.Commit])
		if paths[patch.Path] {
			read[patch.Path] = attribution.NewDiff(patch)
		}
	})
	visitUpTo(len(g.commits))
	return errors.Join(listErr, err)
}

// changes returns what each commit changes. A merge changes nothing.
func (g *graph) changes(repo *gitrepo.Repo) ([][]gitrepo.Change, error) {
	all := make([]gitrepo.Comparison, len(g.commits))
	for at, commit := range g.commits {
		all[at].Commit = commit.Hash
	}
	changes := make([][]gitrepo.Change, len(g.commits))
	err := repo.ChangesOf(repo.Context(), all, func(commit string, change gitrepo.Change) {
		changes[g.places[commit]] = append(changes[g.places[commit]], change)
	})
	return changes, err
}

func withLines(changes []gitrepo.Change, read map[string]*attribution.Diff) (commit attribution.Commit) {
	for _, change := range changes {
		diff := read[change.Path]
		if diff == nil {
			diff = attribution.NewDiff(gitrepo.Patch{Change: change})
		}
		commit.Diffs = append(commit.Diffs, diff)
	}
	return commit
}

// fewOrAll returns paths for git to keep to, so that it leaves out such things as a vendored tree.
// It is nil, which stands for all, if they would not fit on every system's command line.
func fewOrAll(paths map[string]bool) []string {
	const room = 30_000
	few := slices.Sorted(maps.Keys(paths))
	if len(strings.Join(few, " ")) > room {
		return nil
	}
	return few
}
