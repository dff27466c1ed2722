package share

import (
	"maps"
	"slices"

	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
)

// facts are all that decides what a push may send.
type facts struct {
	ours, theirs *checkpoint.Index
	own          func(chain string) bool
	chains       map[string]*checkpoint.Chain // this clone's own, where the destination differs

	published []gitrepo.Commit // on some remote, oldest first
	unpushed  []gitrepo.Commit // on a local branch alone, oldest first
}

// plan decides what goes. A chain can only be sent from its start, so a record takes all earlier ones along.
func (f facts) plan() *Pushed {
	p := &Pushed{Checkpoints: []Sent{}, Waiting: []Waiting{}}
	published := f.publishedIDs()
	private := f.privateRecords(published)
	upTo := map[string]int{} // the last record to send, by chain
	for _, commit := range f.published {
		for _, id := range f.ours.Of(commit) {
			have, end := f.received(id.Chain), publishable(f.chains[id.Chain], id)
			if end <= have {
				continue
			}
			sent := Sent{Checkpoint: id.String(), Commit: commit.Hash, Subject: commit.Subject()}
			if waitsFor := private.among(id.Chain, have+1, end); waitsFor != nil {
				p.Waiting = append(p.Waiting, Waiting{sent, waitsFor})
				continue
			}
			upTo[id.Chain] = max(upTo[id.Chain], end)
			p.Checkpoints = append(p.Checkpoints, sent)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.chains)) {
		if upTo[name] > 0 {
			p.refspecs = append(p.refspecs, f.chains[name].Hash(upTo[name])+":"+checkpoint.SessionRefs+name)
		}
		if upTo[name] < f.chains[name].Len() {
			p.Held++
		}
		p.Earlier += f.countEarlier(name, upTo[name], published)
	}
	for _, ref := range f.marks() {
		p.refspecs = append(p.refspecs, ref+":"+ref)
		p.Marks++
	}
	return p
}

// received returns how many of a chain's records the destination has.
func (f facts) received(chain string) int { return f.chains[chain].Number(f.theirs.Tips[chain]) }

func (f facts) publishedIDs() map[checkpoint.ID]bool {
	ids := map[checkpoint.ID]bool{}
	for _, commit := range f.published {
		for _, id := range f.ours.Of(commit) {
			ids[id] = true
		}
	}
	return ids
}

// privateRecords holds the unpushed commit whose turns each record has, by chain and number.
type privateRecords map[checkpoint.ID]Unpushed

// privateRecords leaves out the checkpoints that a published commit shares, as a cherry-picked or squashed copy does.
func (f facts) privateRecords(published map[checkpoint.ID]bool) privateRecords {
	private := privateRecords{}
	for _, commit := range f.unpushed {
		for _, id := range f.ours.Of(commit) {
			if published[id] || f.chains[id.Chain] == nil {
				continue
			}
			for _, record := range recordsOf(f.chains[id.Chain], id) {
				if !published[record] {
					private[record] = Unpushed{Commit: commit.Hash, Subject: commit.Subject()}
				}
			}
		}
	}
	return private
}

// recordsOf returns the chain and number of each of a checkpoint's records. For a damaged one, only id is known.
func recordsOf(chain *checkpoint.Chain, id checkpoint.ID) (places []checkpoint.ID) {
	k, err := chain.Checkpoint(id.Number)
	if err != nil {
		return []checkpoint.ID{id}
	}
	for _, record := range k.Records {
		places = append(places, checkpoint.ID{Chain: id.Chain, Number: record.Number})
	}
	return places
}

// among returns the unpushed commits that have any of a chain's records from first to last.
func (p privateRecords) among(chain string, first, last int) (commits []Unpushed) {
	listed := map[Unpushed]bool{}
	for n := first; n <= last; n++ {
		if commit, private := p[checkpoint.ID{Chain: chain, Number: n}]; private && !listed[commit] {
			listed[commit] = true
			commits = append(commits, commit)
		}
	}
	return commits
}

// countEarlier counts the checkpoints that go with a chain's records up to last, though no published commit has them.
func (f facts) countEarlier(chain string, last int, published map[checkpoint.ID]bool) (count int) {
	for n := f.received(chain) + 1; n <= last; n++ {
		record, err := f.chains[chain].Record(n)
		if err == nil && record.Extends == 0 && !published[checkpoint.ID{Chain: chain, Number: n}] {
			count++
		}
	}
	return count
}

// marks returns the links of published commits, and the marks of their forgotten sessions, that the destination lacks.
func (f facts) marks() (refs []string) {
	for _, commit := range f.published {
		for _, id := range f.ours.Of(commit) {
			if slices.Contains(f.ours.Links[commit.Hash], id) && !slices.Contains(f.theirs.Links[commit.Hash], id) {
				refs = append(refs, checkpoint.LinkRef(commit.Hash, id))
			}
			if f.ours.Forgotten[id.Chain] && f.own(id.Chain) && !f.theirs.Forgotten[id.Chain] {
				refs = append(refs, checkpoint.ForgottenRefs+id.Chain)
			}
		}
	}
	slices.Sort(refs)
	return slices.Compact(refs)
}

// publishable returns the number of the last record that may go with a pushed commit's checkpoint, or 0 if none may.
// The rest of the commit's turn goes too, unless it shows later work or follows the record of another commit.
func publishable(chain *checkpoint.Chain, id checkpoint.ID) int {
	if chain == nil {
		return 0
	}
	if _, err := chain.Checkpoint(id.Number); err != nil {
		return 0
	}
	end := id.Number
	for n := id.Number + 1; n <= chain.Len(); n++ {
		record, err := chain.Record(n)
		if err != nil || record.Extends == 0 || record.LaterWork {
			break
		}
		if record.Extends == id.Number { // else it is the late end of an earlier commit's call
			end = n
		}
	}
	return end
}
