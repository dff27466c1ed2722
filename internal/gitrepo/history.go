package gitrepo

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
)

const findRenames = "--find-renames"

// Comparing says how Compare looks at commits.
type Comparing struct {
	Paths     []string // nil for all
	NamesOnly bool     // no lines, and no renames
	AsText    bool     // also binary and large files have lines
}

// More paths than this may not fit on a command line.
const maxPaths = 200

// Compare visits, in order and with one git process, how each commit differs from each of its Parents, or from nothing.
// Patches have no context, so their hunks are those that git blame sees. Given very many paths, it also gives others.
func (r *Repo) Compare(commits []Commit, how Comparing, visit func(i int, byParent [][]Patch) (more bool)) error {
	if len(commits) == 0 {
		return nil
	}
	var comparisons []Comparison
	for _, commit := range commits {
		comparisons = append(comparisons, Comparison{commit.Hash, commit.Parent()})
		for _, parent := range commit.Parents[min(1, len(commit.Parents)):] {
			comparisons = append(comparisons, Comparison{commit.Hash, parent})
		}
	}
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	cmd := r.downloading(ctx, how.args())
	cmd.Stdin = comparisonLines(comparisons)

	next, more := 0, true
	var byParent [][]Patch
	handOver := func() {
		if !more || len(byParent) < max(1, len(commits[next].Parents)) {
			return
		}
		more = visit(next, byParent)
		if !more {
			stop()
		}
		byParent = nil
		next++
	}
	begin := func() {
		handOver()
		byParent = append(byParent, nil)
	}
	err := readCommits(cmd, begin, func(p Patch) { byParent[len(byParent)-1] = append(byParent[len(byParent)-1], p) })
	if !more {
		return nil
	}
	if err == nil {
		handOver()
	}
	return err
}

func (c Comparing) args() []string {
	command := []string{"diff-tree", "--stdin", "--always", "-r", "--root"}
	args := append(patchArgs(command...), findRenames, "-l10000", "--unified=0")
	if c.NamesOnly {
		args = slices.Concat([]string{"--literal-pathspecs"}, command, rawDiff)
	}
	if c.AsText {
		args = append(args, "--text")
	}
	if len(c.Paths) > maxPaths {
		return args
	}
	return slices.Concat(args, []string{"--"}, c.Paths)
}

// downloading is Command for a git that may download what a partial clone lacks, as git blame and git log -p do.
func (r *Repo) downloading(ctx context.Context, args []string) *exec.Cmd {
	cmd := r.Command(ctx, args...)
	bans := againstLazyFetch(Verb(args))
	cmd.Env = slices.DeleteFunc(cmd.Env, func(pair string) bool {
		return slices.Contains(bans, pair) && !slices.Contains(os.Environ(), pair)
	})
	return cmd
}

// FileHistory lists the commits that made a file what it is in tip, each before its parents, back to where it got its name.
// earlier has, for each of them, the nearest such commits on its parents' sides.
func (r *Repo) FileHistory(tip, path string) (commits []Commit, earlier map[string][]string, err error) {
	out, err := r.Git("--literal-pathspecs", "rev-list", "--date-order", "--parents", "--remove-empty", tip, "--", path)
	if err != nil {
		return nil, nil, err
	}
	var hashes []string
	earlier = map[string][]string{}
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		hashes = append(hashes, fields[0])
		earlier[fields[0]] = fields[1:]
	}
	commits, err = r.Named(hashes...)
	return commits, earlier, err
}

// Ident returns the commit's author, as a name and an address.
func (c Commit) Ident() string { return c.AuthorName + " <" + c.Author + ">" }

// AuthorNames returns the names that .mailmap gives the authors of commits, by Ident.
func (r *Repo) AuthorNames(commits []Commit) map[string]string {
	names := map[string]string{}
	var idents []string
	for _, commit := range commits {
		if _, seen := names[commit.Ident()]; !seen {
			names[commit.Ident()] = commit.AuthorName
			idents = append(idents, commit.Ident())
		}
	}
	out, _ := r.Feed(idents, "check-mailmap", "--stdin") // an author that git cannot parse keeps the commit's name
	for i, line := range slices.Collect(strings.Lines(out)) {
		name, _, _ := strings.Cut(line, "<")
		names[idents[i]] = strings.TrimSpace(name)
	}
	return names
}
