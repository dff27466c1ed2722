package query

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"onrecord/internal/agent"
	"onrecord/internal/attribution"
	"onrecord/internal/checkpoint"
	"onrecord/internal/derived"
	"onrecord/internal/gitrepo"
)

// A writtenLine is a line that a commit adds, and its agent.
type writtenLine struct {
	path string
	Writer
}

// eachAgentsLines passes use the lines that agents wrote in each of the commits, by its own record.
func (r *Reader) eachAgentsLines(commits []Commit, use func(Commit, []writtenLine)) error {
	t := r.newTracer()
	var compared []gitrepo.Commit
	for _, commit := range commits {
		t.records[commit.Hash] = commit
		compared = append(compared, gitrepo.Commit{Hash: commit.Hash, Parents: strings.Fields(commit.parent)})
	}
	t.fail(r.repo.Compare(compared, gitrepo.Comparing{}, func(i int, byParent [][]gitrepo.Patch) bool {
		c := t.newChange(compared[i], byParent)
		t.findWriters(c, c.files)
		use(commits[i], c.agentsLines())
		t.Progress("reading commits", i+1, len(commits))
		return true
	}))
	return t.failure()
}

func (c *change) agentsLines() (lines []writtenLine) {
	for _, f := range c.files {
		for _, line := range f.added {
			if line.writer.By == ByAgent {
				lines = append(lines, writtenLine{f.Path, *line.writer})
			}
		}
	}
	return lines
}

// findHeadlines works out from their transcripts the headlines of those checkpoints whose records carry none.
func (r *Reader) findHeadlines(commits []Commit) error {
	if r.isPartial() {
		return nil
	}
	var wanted []Commit
	for _, commit := range commits {
		if !r.recallHeadlines(commit) {
			wanted = append(wanted, commit)
		}
	}
	return r.eachAgentsLines(wanted, func(commit Commit, lines []writtenLine) {
		for i, summary := range commit.Checkpoints {
			if summary.lacksHeadline() {
				headline := commonestPrompt(lines, summary.ID)
				commit.Checkpoints[i].Headline = cmp.Or(headline, summary.Headline)
				r.Cache.Keep(summary.Checkpoint.ID.Session(), headlineKey(commit, summary), headline)
			}
		}
	})
}

// recallHeadlines fills in the headlines that the cache has, and reports whether none is lacking then.
func (r *Reader) recallHeadlines(commit Commit) (complete bool) {
	complete = true
	for i, summary := range commit.Checkpoints {
		if summary.lacksHeadline() {
			headline, found := r.Cache.Find[string](summary.Checkpoint.ID.Session(), headlineKey(commit, summary))
			commit.Checkpoints[i].Headline = cmp.Or(headline, summary.Headline)
			complete = complete && found
		}
	}
	return complete
}

// headlineKey names all of the commit's checkpoints, since a line is only one's.
func headlineKey(commit Commit, summary Summary) string {
	inputs := []string{commit.Hash, summary.ID}
	for _, other := range commit.Readable() {
		inputs = append(inputs, other.ID, other.Checkpoint.Tip())
	}
	return derived.Key("headline", inputs...)
}

// lacksHeadline is false if there is only one prompt to choose from.
func (s Summary) lacksHeadline() bool {
	if !s.Readable() || s.Checkpoint.Own.Headline != "" {
		return false
	}
	k := s.Checkpoint
	return k.Own.From > 1 || k.Prompt() != k.Last().LastPrompt
}

func commonestPrompt(lines []writtenLine, id string) string {
	var prompts []string
	for _, line := range lines {
		if line.Checkpoint == id {
			prompts = append(prompts, line.Prompt)
		}
	}
	return attribution.Commonest(prompts)
}

// earlierSteps returns the steps of other checkpoints that wrote the lines of one, or made its commit, oldest first.
func (r *Reader) earlierSteps(k *checkpoint.Checkpoint, lines []writtenLine, limits Limits) ([]EarlierSteps, error) {
	wanted, err := r.writtenEarlier(k.ID.String(), lines, limits)
	if err != nil {
		return nil, err
	}
	turn, err := r.turnOf(k, limits)
	if err != nil {
		return nil, err
	}
	for i := turn.start; i < turn.end; i++ {
		if turn.conversation.Steps[i].Mark != agent.Commit { // that is the later commit's
			wanted[turn.conversation] = append(wanted[turn.conversation], i)
		}
	}
	var earlier []EarlierSteps
	byNumber := func(a, b *Conversation) int { return a.Checkpoint.ID.Number - b.Checkpoint.ID.Number }
	for _, conversation := range slices.SortedFunc(maps.Keys(wanted), byNumber) {
		part := EarlierSteps{Checkpoint: conversation.ID}
		slices.Sort(wanted[conversation])
		for _, i := range slices.Compact(wanted[conversation]) {
			part.Steps = append(part.Steps, conversation.Steps[i])
		}
		if conversation == turn.conversation {
			part.Steps = withCommit(part.Steps, k.Own.Time)
		}
		earlier = append(earlier, part)
	}
	return earlier, nil
}

// writtenEarlier returns where other conversations have the calls that wrote a checkpoint's lines, and their prompts.
func (r *Reader) writtenEarlier(id string, lines []writtenLine, limits Limits) (map[*Conversation][]int, error) {
	wanted := map[*Conversation][]int{}
	for _, line := range slices.Compact(slices.Clone(lines)) {
		if line.Checkpoint != id {
			continue
		}
		origin, err := r.Origin(line.Writer, line.path, limits)
		if err != nil {
			return nil, err
		}
		if origin.Conversation == nil || origin.Conversation.ID == id {
			continue
		}
		wanted[origin.Conversation] = append(wanted[origin.Conversation], origin.Index)
		if turn := origin.Turn(); len(turn) > 0 && turn[0].StartsTurn() {
			wanted[origin.Conversation] = append(wanted[origin.Conversation], origin.Index-len(turn))
		}
	}
	return wanted, nil
}
