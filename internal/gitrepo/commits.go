package gitrepo

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Commit is a commit's headers and message.
type Commit struct {
	Hash       string
	Parents    []string
	Author     string // the e-mail address
	AuthorTime time.Time
	Time       time.Time
	Message    string

	AuthorName, CommitterName string
}

// Parent returns the first parent, or the empty string.
func (c Commit) Parent() string {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// Subject returns the first line of the message.
func (c Commit) Subject() string { return Subject(c.Message) }

// Subject returns the first line of a commit message, spaced as the reflog spaces it.
func Subject(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.Join(strings.Fields(line), " ")
}

// Commits runs git rev-list with options over revisions, which may be many.
func (r *Repo) Commits(revisions []string, options ...string) ([]Commit, error) {
	for _, revision := range revisions {
		if revision == "" || revision[0] == '-' || strings.ContainsAny(revision, "\r\n") {
			return nil, fmt.Errorf("%q is not a revision", revision)
		}
	}
	args := append([]string{"rev-list", "--format=%H %at %ct %P%n%ae%n%an%n%cn%n%B%x00"}, options...)
	if slices.Contains(options, "--ignore-missing") {
		args = append(args, "--missing=allow-any") // or a partial clone would look into downloading each of them
	}
	out, err := r.Feed(revisions, append(args, "--stdin", "--")...)
	return parseCommits(out), err
}

// AllWork returns git's --all, without the refs that programs keep for themselves.
func AllWork() []string {
	return []string{"--exclude=refs/onrecord/*", "--exclude=refs/notes/*", "--exclude=refs/jj/*", "--exclude=refs/stash", "--all"}
}

func parseCommits(out string) (commits []Commit) {
	for text := range strings.SplitSeq(out, "\x00\n") {
		lines := strings.SplitN(text, "\n", 6) // git's own header, then the format
		if len(lines) < 6 {
			continue
		}
		f := strings.Fields(lines[1])
		if len(f) < 3 { // a commit without dates
			f = append(f[:1], "", "")
		}
		commits = append(commits, Commit{
			Hash: f[0], AuthorTime: unix(f[1]), Time: unix(f[2]), Parents: f[3:],
			Author: lines[2], AuthorName: lines[3], CommitterName: lines[4], Message: lines[5],
		})
	}
	return commits
}

// Named returns those of the given commits that exist.
func (r *Repo) Named(hashes ...string) ([]Commit, error) {
	if len(hashes) == 0 {
		return nil, nil
	}
	return r.Commits(hashes, "--no-walk=unsorted", "--ignore-missing")
}

// Commit returns the commit that revision names.
func (r *Repo) Commit(revision string) (Commit, error) {
	commits, err := r.Commits([]string{revision}, "-n2", "--no-walk", "--ignore-missing")
	if err != nil || len(commits) != 1 {
		return Commit{}, fmt.Errorf("%q does not name one commit", revision)
	}
	return commits[0], nil
}

// NearestBranches returns, for each commit, the local or remote-tracking branch that git would name it by, if any.
func (r *Repo) NearestBranches(commits []string) (map[string]string, error) {
	branches := map[string]string{}
	if len(commits) == 0 {
		return branches, nil
	}
	out, err := r.Feed(commits, "name-rev", "--annotate-stdin",
		"--refs=refs/heads/*", "--refs=refs/remotes/*", "--exclude=*/HEAD")
	for line := range strings.Lines(out) {
		hash, name, _ := strings.Cut(strings.TrimSuffix(line, ")\n"), " (")
		if steps := strings.IndexAny(name, "~^"); steps >= 0 {
			name = name[:steps]
		}
		branches[hash] = strings.TrimPrefix(name, "remotes/")
	}
	return branches, err
}

// IsHash reports whether text is a full object name.
func IsHash(text string) bool { return (len(text) == 40 || len(text) == 64) && IsHex(text) }

// IsHex reports whether text has only lower-case hexadecimal digits.
func IsHex(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return (c < '0' || c > '9') && (c < 'a' || c > 'f') })
}

// present turns git's all-zero name into the empty string.
func present(hash string) string {
	if strings.Trim(hash, "0") == "" {
		return ""
	}
	return hash
}

func unix(seconds string) time.Time {
	n, _ := strconv.ParseInt(seconds, 10, 64)
	return time.Unix(n, 0).UTC()
}
