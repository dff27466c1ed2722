package checkpoint

import (
	"slices"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/attribution"
	"onrecord/internal/gitrepo"
)

// Observed returns the description of the checkpoint's lines that was stored with it, or nil if it has none.
func (k *Checkpoint) Observed(blobs *gitrepo.Blobs) (*attribution.Description, error) {
	stored, err := k.Lines(blobs)
	if stored == nil || err != nil {
		return nil, err
	}
	return attribution.Decode(stored)
}

// A Replayer works out from transcripts what no hook watched.
// A checkpoint may need its session from the start, so it keeps the clues of the sessions that it last read.
type Replayer struct {
	Blobs  *gitrepo.Blobs
	recent []*sessionClues // the latest first
}

// Few sessions are at work in the same stretch of history.
const recentSessions = 8

type sessionClues struct {
	chain   string
	byPiece map[[2]int][]*attribution.Clue // by the numbers of the record and of its part
}

// Describe returns what a checkpoint's transcript shows of a commit's lines.
func (r *Replayer) Describe(k *Checkpoint, commit attribution.Commit) (*attribution.Description, error) {
	deeds, err := r.Deeds(k)
	if err != nil {
		return nil, err
	}
	replayed := attribution.Describe(deeds, commit, time.Time{})
	before, err := k.Chain.Record(k.Records[0].Number - 1)
	if err != nil || replayed.Explains(commit) {
		return replayed, nil
	}
	// The second part of a split commit has its steps in an earlier checkpoint.
	all, err := r.Deeds(k.fromStart())
	if err != nil {
		return nil, err
	}
	since := before.Time
	if len(deeds) > 0 && deeds[0].Time.Before(since) {
		since = deeds[0].Time
	}
	return attribution.Describe(all, commit, since), nil
}

// fromStart returns the checkpoint with all of its session's earlier records.
func (k *Checkpoint) fromStart() *Checkpoint {
	whole := *k
	whole.Records = nil
	for n := 1; n <= k.Last().Number; n++ {
		if record, err := k.Chain.Record(n); err == nil {
			whole.Records = append(whole.Records, record)
		}
	}
	return &whole
}

// Deeds returns the calls that may have changed files before a checkpoint's commit.
func (r *Replayer) Deeds(k *Checkpoint) ([]attribution.Deed, error) {
	session := r.turnTo(k.Chain.Name)
	read := func(p Passage) ([]*attribution.Clue, error) { return session.read(r.Blobs, p) }
	clues, err := k.gather(read, func(c **attribution.Clue) time.Time { return (*c).Time })
	deeds := attribution.Deeds{Prompt: k.PromptBefore()}
	latest := k.Own.Time.Add(time.Second) // some times have only whole seconds
	for _, clue := range clues {
		if clue.Kind != agent.Call || !clue.Time.After(latest) {
			deeds.Follow(clue)
		}
	}
	return deeds.All, err
}

// turnTo makes a chain the latest of the recent ones.
func (r *Replayer) turnTo(chain string) *sessionClues {
	session := &sessionClues{chain, map[[2]int][]*attribution.Clue{}}
	if i := slices.IndexFunc(r.recent, func(s *sessionClues) bool { return s.chain == chain }); i >= 0 {
		session = r.recent[i]
		r.recent = slices.Delete(r.recent, i, i+1)
	}
	r.recent = slices.Insert(r.recent[:min(len(r.recent), recentSessions-1)], 0, session)
	return session
}

func (s *sessionClues) read(blobs *gitrepo.Blobs, p Passage) ([]*attribution.Clue, error) {
	piece := p.stream.pieces[p.index]
	key := [2]int{piece.record, piece.index}
	clues, known := s.byPiece[key]
	if known {
		return clues, nil
	}
	for entry, err := range p.Sift(blobs, everyLine) {
		if err != nil {
			return nil, err
		}
		if clue := attribution.ClueIn(entry); clue != nil {
			clues = append(clues, clue)
		}
	}
	s.byPiece[key] = clues
	return clues, nil
}
