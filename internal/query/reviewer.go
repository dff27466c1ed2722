package query

import (
	"cmp"
	"iter"
	"slices"

	"onrecord/internal/checkpoint"
)

// Review gathers a range for its reviewer. An empty one stands for what this branch adds to the default branch.
// What cannot be read is among its Problems.
func (r *Reader) Review(revisions string) (Review, error) {
	scope := Scope{Range: revisions}
	var err error
	if revisions == "" {
		scope, err = r.branchScope()
	}
	if err != nil {
		return Review{}, err
	}
	within := Range{Revisions: scope.Range}
	if within.Revisions == "HEAD" {
		within.Revisions = "" // there may be no commit yet
	}
	diff, err := r.NetDiff(within)
	if err != nil {
		return Review{}, err
	}
	if r.cutShort(diff.Commits) {
		return Review{}, ErrShallow
	}
	if err := r.markDamaged(diff.Commits); err != nil {
		return Review{}, err
	}
	v := newReview(scope, diff)
	r.addConversations(&v)
	v.conclude()
	v.fit()
	return v, r.ctx.Err()
}

func newReview(scope Scope, diff NetDiff) Review {
	audited := audit(diff.Commits)
	v := Review{Scope: scope, Usage: audited.Usage, Problems: audited.Problems, Commits: []ReviewCommit{}, Files: []ReviewFile{}}
	v.Base = diff.Base
	v.Tip = diff.Tip
	for _, file := range diff.Files {
		v.Files = append(v.Files, newReviewFile(file))
		if file.Apart == "" {
			v.Lines = v.Lines.Plus(file.Added)
			v.Removed += file.Removed
		}
	}
	slices.SortFunc(v.Files, func(a, b ReviewFile) int { return cmp.Compare(a.Path, b.Path) })
	byCommit := map[string]LineCounts{}
	for file, line := range v.addedLines() {
		if counts := byCommit[line.Commit]; file.Apart == "" {
			counts.Count(line.Writer.By)
			byCommit[line.Commit] = counts
		}
	}
	for _, commit := range slices.Backward(diff.Commits) {
		v.Commits = append(v.Commits, ReviewCommit{Commit: commit, Person: commit.authorName, Lines: byCommit[commit.Hash]})
	}
	return v
}

func newReviewFile(diff FileDiff) ReviewFile {
	file := ReviewFile{
		Path: diff.Path, From: diff.OldPath, Status: diff.Status, Binary: diff.Binary, TooLarge: diff.TooLarge,
		Apart: diff.Apart, Lines: diff.Added, Removed: diff.Removed,
	}
	for _, hunk := range diff.Hunks {
		lines := make([]ReviewLine, len(hunk.Lines))
		for i, line := range hunk.Lines {
			lines[i] = ReviewLine{Old: line.Old, New: line.New, Text: line.Text, Commit: line.Commit, Author: line.Author}
			if line.Op == '+' {
				lines[i].Writer = &hunk.Lines[i].Writer
				lines[i].source = line.Source
			}
		}
		file.Hunks = append(file.Hunks, ReviewHunk{hunk.Heading, lines})
	}
	return file
}

// addConversations reads the checkpoints of the review's commits, and joins each of the agents' lines to its step.
func (r *Reader) addConversations(v *Review) {
	read := map[string]*Conversation{}
	for i, commit := range v.Commits {
		r.Progress("reading conversations", i, len(v.Commits))
		for _, summary := range commit.Readable() {
			conversation, err := r.remembered(summary.Checkpoint.ID, summary.Checkpoint, stepLimits)
			if err != nil {
				v.Problems = append(v.Problems, commit.problemOf(summary.damaged(err.Error())))
				continue
			}
			read[summary.ID] = conversation
		}
	}
	origins := r.originsOf(v)
	for _, origin := range origins {
		read[origin.Conversation.ID] = origin.Conversation
	}
	v.Conversations = []Conversation{}
	for _, conversation := range read {
		v.Conversations = append(v.Conversations, *conversation)
	}
	slices.SortFunc(v.Conversations, func(a, b Conversation) int { return byTime(a.Checkpoint, b.Checkpoint) })
	positions := map[string]int{}
	for i, conversation := range v.Conversations {
		positions[conversation.ID] = i
	}
	for line, origin := range origins {
		line.Step = &StepRef{positions[origin.Conversation.ID], origin.Index}
	}
}

func byTime(a, b *checkpoint.Checkpoint) int {
	return cmp.Or(a.Own.Time.Compare(b.Own.Time), cmp.Compare(a.ID.Chain, b.ID.Chain), cmp.Compare(a.ID.Number, b.ID.Number))
}

// originsOf returns the origins of the lines that have one.
func (r *Reader) originsOf(v *Review) map[*ReviewLine]Origin {
	type call struct {
		Writer
		file string
	}
	known := map[call]Origin{}
	origins := map[*ReviewLine]Origin{}
	for _, line := range v.addedLines() {
		key := call{*line.Writer, line.source.Path}
		if _, found := known[key]; !found {
			known[key], _ = r.Origin(key.Writer, key.file, stepLimits) // without it, the line still has its prompt
		}
		if known[key].Conversation != nil {
			origins[line] = known[key]
		}
	}
	return origins
}

func (v *Review) addedLines() iter.Seq2[*ReviewFile, *ReviewLine] {
	return func(yield func(*ReviewFile, *ReviewLine) bool) {
		for i := range v.Files {
			for _, hunk := range v.Files[i].Hunks {
				for j := range hunk.Lines {
					if hunk.Lines[j].Writer != nil && !yield(&v.Files[i], &hunk.Lines[j]) {
						return
					}
				}
			}
		}
	}
}

// conclude fills in what follows from the commits, files and conversations.
func (v *Review) conclude() {
	for _, usage := range v.Usage {
		v.Tokens = v.Tokens.Plus(usage.Tokens)
	}
	ids := map[string]bool{}
	for _, commit := range v.Commits {
		for _, summary := range commit.Checkpoints {
			ids[summary.ID] = true
		}
	}
	inRange := func(s Summary) bool { return ids[s.ID] }
	v.Asked = v.requests(inRange)
	v.Checks = lastChecks(v.timeline(inRange))
	for i, check := range v.Checks {
		later := false // git keeps only whole seconds, so order counts too
		for _, commit := range v.Commits {
			if len(commit.Readable()) == 0 && (later || commit.Time.After(check.Time)) {
				v.Checks[i].CommitsAfter++
			}
			later = later || commit.Hash == v.Conversations[check.Step.Conversation].Commit
		}
	}
}
