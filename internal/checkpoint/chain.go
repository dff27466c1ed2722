package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

// A Chain is the records on one session ref. It may have been fetched, so nothing in it is trusted.
type Chain struct {
	Name    string
	commits []gitrepo.Commit // oldest first
	records map[int]*Record

	restated int               // Restate has been through this many records
	cursors  map[string]Cursor // where each transcript stands after those, by name
}

// NewChain returns the chain that has those commits, oldest first.
func NewChain(name string, commits []gitrepo.Commit) *Chain {
	return &Chain{Name: name, commits: commits, records: map[int]*Record{}}
}

// Chains reads those of the named chains that exist, with one git process.
func (x *Index) Chains(names ...string) (map[string]*Chain, error) {
	chains := map[string]*Chain{}
	var tips []string
	for _, name := range names {
		if tip := x.Tips[name]; tip != "" && chains[name] == nil {
			tips = append(tips, tip)
			chains[name] = NewChain(name, nil)
		}
	}
	if len(tips) == 0 {
		return chains, nil
	}
	commits, err := x.repo.Ungrafted().Commits(tips, "--first-parent", "--ignore-missing")
	byHash := make(map[string]gitrepo.Commit, len(commits))
	for _, commit := range commits {
		byHash[commit.Hash] = commit
	}
	for name, chain := range chains {
		for commit, ok := byHash[x.Tips[name]]; ok; commit, ok = byHash[commit.Parent()] {
			chain.commits = append(chain.commits, commit)
		}
		slices.Reverse(chain.commits)
	}
	return chains, err
}

// Len returns the number of records, which is 0 for a nil chain.
func (c *Chain) Len() int {
	if c == nil {
		return 0
	}
	return len(c.commits)
}

// Hash returns the commit of record n.
func (c *Chain) Hash(n int) string { return c.commits[n-1].Hash }

// Number returns the position of the record with that commit, or 0.
func (c *Chain) Number(hash string) int {
	if c == nil {
		return 0
	}
	return 1 + slices.IndexFunc(c.commits, func(commit gitrepo.Commit) bool { return commit.Hash == hash })
}

// Record returns record n, counting from 1.
func (c *Chain) Record(n int) (*Record, error) {
	if record := c.records[n]; record != nil {
		return record, nil
	}
	if n < 1 || n > c.Len() {
		return nil, fmt.Errorf("session ref %s has no record %d", c.Name, n)
	}
	r, err := decode(c.Name, c.commits[n-1].Message)
	if err == nil && r.Number != n {
		err = errMisplaced
	}
	if err != nil {
		return nil, fmt.Errorf("record %d of session ref %s: %w", n, c.Name, err)
	}
	c.records[n] = r
	return r, nil
}

var errMisplaced = errors.New("it does not belong there")

func decode(chain, message string) (*Record, error) {
	r := new(Record)
	_, metadata, _ := strings.Cut(message, "\n\n")
	if err := disk.Decode([]byte(metadata), r); err != nil {
		return nil, err
	}
	if r.From < 1 || r.From > r.Number || disk.Key(r.Agent, r.Session) != SessionOf(chain) {
		return nil, errMisplaced
	}
	return r, nil
}

// A Checkpoint is the records that led to one commit, and the tail of that turn.
type Checkpoint struct {
	ID      ID
	Chain   *Chain
	Own     *Record   // the one written for the commit
	Records []*Record // all of them, in order
}

// Checkpoint returns the checkpoint of record n.
func (c *Chain) Checkpoint(n int) (*Checkpoint, error) {
	own, err := c.Record(n)
	if err != nil {
		return nil, err
	}
	k := &Checkpoint{ID: ID{c.Name, n}, Chain: c, Own: own}
	tail := subject(k.ID, true) + "\n"
	for end, next := n, 1; end <= c.Len(); end++ {
		if end > n && !strings.HasPrefix(c.commits[end-1].Message, tail) {
			continue
		}
		last, err := c.Record(end)
		if err != nil {
			return nil, err
		}
		// Before each of its own records come those of any commits that were abandoned.
		for next = max(next, last.From); next <= end; next++ {
			record, err := c.Record(next)
			if err != nil {
				return nil, err
			}
			if record.Extends == 0 || next == end {
				k.Records = append(k.Records, record)
			}
		}
	}
	return k, nil
}

// Last returns the checkpoint's last record.
func (k *Checkpoint) Last() *Record { return k.Records[len(k.Records)-1] }

// Previous returns the checkpoint that holds the records before this one's, or nil.
func (k *Checkpoint) Previous() *Checkpoint {
	for n := k.Own.From - 1; n > 0; n-- {
		if record, err := k.Chain.Record(n); err == nil && record.Extends == 0 {
			previous, _ := k.Chain.Checkpoint(n)
			return previous
		}
	}
	return nil
}

// Overtaken reports whether the checkpoint was stored after a later commit's, and so has no conversation of its own.
func (k *Checkpoint) Overtaken() bool {
	if slices.ContainsFunc(k.Records, func(r *Record) bool { return r.Parts != nil }) {
		return false
	}
	for n := k.ID.Number - 1; n > 0; n-- {
		if record, err := k.Chain.Record(n); err == nil && record.Extends == 0 && record.Parts != nil {
			return record.Time.After(k.Own.Time)
		}
	}
	return false
}

// Person returns the git name of whoever stored the checkpoint, if git knew it.
func (k *Checkpoint) Person() string { return person(k.Chain.commits[k.ID.Number-1]) }

func person(record gitrepo.Commit) string {
	if record.CommitterName == "onrecord" {
		return ""
	}
	return record.CommitterName
}

// Prompt returns the start of the first prompt, or of the one whose turn was under way.
func (k *Checkpoint) Prompt() (prompt string) {
	for _, r := range k.Records {
		prompt = cmp.Or(prompt, r.FirstPrompt)
	}
	return cmp.Or(prompt, k.Own.LastPrompt, k.Last().LastPrompt)
}

// PromptBefore returns the start of the last prompt before the checkpoint's records.
func (k *Checkpoint) PromptBefore() string {
	before, err := k.Chain.Record(k.Records[0].Number - 1)
	if err != nil {
		return ""
	}
	return before.LastPrompt
}

// Tokens returns the tokens spent since the session's previous checkpoint.
func (k *Checkpoint) Tokens() (sum agent.Tokens) {
	for _, r := range k.Records {
		for _, tokens := range r.Usage {
			sum = sum.Plus(tokens)
		}
	}
	return sum
}

// Latest returns the time of the last entry that the checkpoint holds.
func (k *Checkpoint) Latest() (latest time.Time) {
	for _, r := range k.Records {
		for _, part := range r.Parts {
			if part.Reader.Latest.After(latest) {
				latest = part.Reader.Latest
			}
		}
	}
	return latest
}

// Place returns which of its chain's checkpoints this is, from 1, and how many there are.
// Their numbers do not tell, since tails take numbers too.
func (k *Checkpoint) Place() (place, count int) {
	for i, commit := range k.Chain.commits {
		if !strings.HasPrefix(commit.Message, subject(ID{k.ID.Chain, i + 1}, false)+"\n") {
			continue
		}
		count++
		if i < k.ID.Number {
			place = count
		}
	}
	return place, count
}

// A Head is the latest record of a chain.
type Head struct {
	Chain  string
	Person string // who stored it, if git knew their name
	Record
}

// Heads returns the latest record of every chain that can be read, the newest first.
func (x *Index) Heads() (heads []Head, err error) {
	commits, err := x.repo.Named(slices.Collect(maps.Values(x.Tips))...)
	byHash := map[string]gitrepo.Commit{}
	for _, commit := range commits {
		byHash[commit.Hash] = commit
	}
	for _, chain := range slices.Sorted(maps.Keys(x.Tips)) {
		tip := byHash[x.Tips[chain]]
		record, err := decode(chain, tip.Message)
		if err != nil {
			continue
		}
		heads = append(heads, Head{Chain: chain, Person: person(tip), Record: *record})
	}
	slices.SortStableFunc(heads, func(a, b Head) int { return b.Time.Compare(a.Time) })
	return heads, err
}
