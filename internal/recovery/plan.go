package recovery

import (
	"slices"
	"strings"
	"time"

	"onrecord/internal/attribution"
	"onrecord/internal/call"
	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
	"onrecord/internal/miss"
	"onrecord/internal/session"
)

// A planner goes through the commits once, oldest first, and decides which links each is owed. It writes nothing.
type planner struct {
	*search
	Options
	result *Result

	found    map[string]*found // the sessions whose transcripts are read, by key
	missed   map[string]missed // by commit
	attempts attemptIndex
	history  *attribution.History
	earliest time.Time // of all that is known

	graph    *graph
	records  *records
	versions map[string][]*visit // by what a rebase keeps of a commit
}

// missed is an open miss and the session that made it.
type missed struct {
	miss.Miss
	by *found
}

// A visit is a commit and its checkpoints, stored or planned.
type visit struct {
	gitrepo.Commit
	at      int
	changes attribution.Commit
	related func(other int) bool // it is an ancestor or a descendant
	records []*record
	settled []string // the sessions that it was linked to before
}

func (c *visit) has(r *record) bool {
	return slices.ContainsFunc(c.records, func(own *record) bool { return own.includes(r) })
}

func ofSession(session string) func(*record) bool {
	return func(r *record) bool { return r.session == session }
}

func plan(s *search, o Options, result *Result) error {
	p := &planner{
		search: s, Options: o, result: result, found: map[string]*found{}, missed: map[string]missed{},
		attempts: attemptIndex{}, history: attribution.NewHistory(), earliest: time.Now(), versions: map[string][]*visit{},
	}
	p.findCulprits()
	if !o.Scan && len(p.missed) == 0 {
		return nil
	}
	blobs := s.repo.Blobs()
	defer blobs.Close()
	var err error
	p.records, err = readRecords(s.repo, blobs)
	if err != nil {
		return err
	}
	if o.Scan {
		p.findSessions()
	}
	p.readSessions()
	if err := p.readCommits(); err != nil {
		return err
	}
	wanted := func(path string) bool { return p.history.Names(path) || o.Scan && p.records.byPath[path] != nil }
	result.unsearched(p.graph.walk(s.repo, wanted, p.visit))
	for hash, m := range p.missed {
		if _, exists := p.graph.places[hash]; !exists { // rewritten, and collected since
			p.saveMissed(hash, m)
		}
	}
	return nil
}

func (p *planner) include(t time.Time) {
	if !t.IsZero() && t.Before(p.earliest) {
		p.earliest = t
	}
}

// readCommits reads the graph, and notes which of its commits have each stored record.
func (p *planner) readCommits() (err error) {
	var extra []string
	for _, m := range p.missed {
		extra = append(extra, m.Commits()...)
	}
	missedCommits, err := p.repo.Named(extra...)
	if err != nil {
		return err
	}
	for _, commit := range missedCommits {
		p.include(commit.Time)
	}
	p.graph, err = readGraph(p.repo, p.earliest.Add(-longestCall), extra)
	for at, commit := range p.graph.commits {
		whole, _, _ := p.records.of(commit)
		for _, r := range whole {
			r.commits = append(r.commits, at)
		}
	}
	return err
}

func (p *planner) visit(at int, changes attribution.Commit) {
	p.Progress("searching commits", at+1, len(p.graph.commits))
	c := &visit{Commit: p.graph.commits[at], at: at, changes: changes, related: p.relatives(at)}
	whole, lost, elsewhere := p.records.of(c.Commit)
	c.records = whole
	for _, r := range whole {
		c.settled = append(c.settled, r.session)
	}
	for _, id := range elsewhere {
		c.settled = append(c.settled, id.Session())
	}
	if m, open := p.missedCopy(c.Hash); open {
		c.settled = append(c.settled, m.by.Key())
	}
	if p.Scan {
		p.shareRecords(c)
	}
	owed := p.owed(c, lost)
	past := attribution.Past{Commit: changes, Authored: c.AuthorTime, Committed: c.Time, Known: p.known(c)}
	for _, debt := range owed {
		past.Linked = append(past.Linked, debt.session)
	}
	for _, share := range p.history.Next(past) {
		if i := slices.Index(past.Linked, share.Session); i >= 0 {
			p.pay(c, owed[i], share)
		} else if p.Scan && share.Files != nil && !slices.Contains(c.settled, share.Session) {
			p.save(c, share, debt{})
		}
	}
	c.changes = attribution.Commit{}
	c.related = nil
	p.versions[version(c.Commit)] = append(p.versions[version(c.Commit)], c)
}

// missedCopy returns the miss that a commit is a copy of, whose checkpoint it is going to get.
func (p *planner) missedCopy(hash string) (missed, bool) {
	for _, m := range p.missed {
		if slices.Contains(m.Became, hash) {
			return m, true
		}
	}
	return missed{}, false
}

func (p *planner) relatives(at int) func(other int) bool {
	ancestor := p.graph.ancestry(at)
	return func(other int) bool {
		if other > at {
			return p.graph.ancestry(other)(at)
		}
		return ancestor(other)
	}
}

// known returns what a commit's records say of it. The stored transcripts of its own are not read for that.
func (p *planner) known(c *visit) attribution.Verdict {
	return p.records.verdict(c.changes, slices.DeleteFunc(slices.Clone(c.records), func(r *record) bool {
		return r.stored != nil && !r.stored.Own.Lines && !r.loaded
	}))
}

func version(c gitrepo.Commit) string { return c.Authorship() + c.Subject() }

// inherited returns the records of the earlier commits that c is a copy of.
func (p *planner) inherited(c *visit) (all []*record) {
	for _, original := range p.versions[version(c.Commit)] {
		if !c.related(original.at) {
			all = append(all, original.records...)
		}
	}
	return all
}

// shareRecords links a commit to other commits' records whose work it holds.
// A copy also gets those that claim no work, whose sessions only ran the original.
func (p *planner) shareRecords(c *visit) {
	for _, r := range p.records.recognise(c) {
		p.share(c, r)
	}
	for _, r := range p.inherited(c) {
		if !c.has(r) && p.records.describe(r, c.changes).Blank() {
			p.share(c, r)
		}
	}
}

func (p *planner) share(c *visit, r *record) {
	c.records = append(c.records, r)
	r.commits = append(r.commits, c.at)
	saved := p.savedOf(r)
	if strings.HasPrefix(saved.Session, p.Session) && !session.Load(p.repo, r.session).Forgotten {
		p.result.add(saved, Linked{Commit: c.Hash, Subject: c.Subject(), record: r, shared: true})
	}
}

func (p *planner) savedOf(r *record) Saved {
	if f := p.found[r.session]; f != nil {
		return p.saved(f)
	}
	return Saved{Agent: r.stored.Own.Agent, Session: r.stored.Own.Session}
}

// A debt is a link that a commit is owed whatever it holds.
type debt struct {
	session string
	made    time.Time // zero if it is not known more exactly than git keeps it
	miss    *miss.Miss
	lost    checkpoint.ID
}

// owed returns the debts of a commit: to the session of its miss, of a checkpoint that it lost, and that ran it.
func (p *planner) owed(c *visit, lost []checkpoint.ID) (debts []debt) {
	if m, open := p.missed[c.Hash]; open {
		debts = append(debts, debt{session: m.by.Key(), made: m.Time, miss: &m.Miss})
	}
	if !p.Scan {
		return debts
	}
	var maker debt
	if best := p.makers(p.attempts.of(c.Commit), c.Commit, call.ProgramPrinted); len(best) == 1 {
		maker = debt{session: best[0].Key(), made: best[0].end}
	}
	for _, id := range lost {
		d := debt{session: id.Session(), lost: id}
		if maker.session == d.session {
			d.made = maker.made
		}
		debts = append(debts, d)
	}
	debts = append(debts, maker)
	return slices.DeleteFunc(debts, func(d debt) bool { return p.found[d.session] == nil })
}

// pay gives a commit the checkpoint that it is owed. A copy with no new work has its original's.
func (p *planner) pay(c *visit, d debt, share attribution.Share) {
	inherited := p.inherited(c)
	original := slices.IndexFunc(inherited, ofSession(d.session))
	switch {
	case d.miss != nil:
		p.save(c, share, d)
	case slices.Contains(c.settled, d.session):
	case share.Files != nil:
		p.save(c, share, d)
	case slices.ContainsFunc(c.records, ofSession(d.session)):
	case original >= 0:
		p.share(c, inherited[original])
	default:
		p.save(c, share, d)
	}
}

// save plans a new checkpoint.
func (p *planner) save(c *visit, share attribution.Share, d debt) {
	f := p.found[share.Session]
	if d.miss == nil && !strings.HasPrefix(f.Session, p.Session) {
		return
	}
	r := &record{session: share.Session, files: share.Files, lines: share.Description, commits: []int{c.at}}
	r.time = slices.MaxFunc([]time.Time{d.made, c.AuthorTime, share.Last}, time.Time.Compare)
	c.records = append(c.records, r)
	p.records.add(r)
	link := Linked{Commit: c.Hash, Subject: c.Subject(), record: r, lost: d.lost}
	if d.miss != nil {
		r.time = d.made
		link.Subject = d.miss.Subject
		link.copies = d.miss.Became
	}
	p.result.add(p.saved(f), link)
}

// saveMissed plans a checkpoint for a commit that can no longer be read. Its transcript will tell its copies' lines.
func (p *planner) saveMissed(hash string, m missed) {
	r := &record{session: m.by.Key(), time: m.Time}
	p.result.add(p.saved(m.by), Linked{Commit: hash, Subject: m.Subject, record: r, copies: m.Became})
}
