package recovery

import (
	"maps"
	"slices"
	"strings"

	"onrecord/internal/disk"
	"onrecord/internal/miss"
	"onrecord/internal/session"
)

func (o Options) covers(m miss.Miss) bool {
	return slices.ContainsFunc(m.Suspects, func(s miss.Suspect) bool { return strings.HasPrefix(s.Session, o.Session) })
}

// findCulprits finds the session of each open miss, or says why there is none.
func (p *planner) findCulprits() {
	open := miss.Open(p.repo)
	if len(open) == 0 {
		return
	}
	attemptsOf := p.attemptsSince(open[0].Time.Add(-longestCall))
	for _, m := range open {
		switch f, err := p.culprit(m, attemptsOf); {
		case err != nil && p.covers(m):
			p.result.Left = append(p.result.Left, Left{m.Commit, m.Subject, miss.Who(m.Suspects), err.Error()})
		case err != nil:
		case strings.HasPrefix(f.Session, p.Session), len(m.Suspects) == 1 && p.covers(m):
			p.missed[m.Commit] = missed{m, f}
			p.found[f.Key()] = f
		}
	}
}

// findSessions adds the sessions that began near the repository, and those from elsewhere that it has recorded.
func (p *planner) findSessions() {
	for _, f := range p.nearby() {
		other := p.found[f.Key()]
		better := other == nil || disk.ModTime(f.Transcript).After(disk.ModTime(other.Transcript))
		if better && !session.Load(p.repo, f.Key()).Forgotten {
			p.found[f.Key()] = f
		}
	}
	for _, key := range p.repo.State().Sessions().Names() {
		state := session.Load(p.repo, key)
		p.include(state.Began)
		if p.found[key] == nil && state.Recording() && len(state.Files()) > 0 {
			p.found[key] = &found{state.Source, state.Start}
		}
	}
	for _, r := range p.records.byID {
		p.include(r.time)
	}
}

func (p *planner) readSessions() {
	keys := slices.Sorted(maps.Keys(p.found))
	readings := make([]reading, len(keys))
	p.inParallel("reading transcripts", len(keys), func(i int) { readings[i] = p.found[keys[i]].read(0) })
	for i, r := range readings {
		for _, a := range r.attempts {
			p.attempts.add(a)
			p.include(a.start)
		}
		deeds := p.deedsHere(r.deeds)
		for _, deed := range deeds {
			p.include(deed.Time)
		}
		p.history.Add(keys[i], deeds)
	}
}

func (s *search) saved(f *found) Saved {
	return Saved{
		Agent: f.Agent, Session: f.Session, Start: f.start, Outside: !s.holds(f.start), Transcript: s.shownPath(f), found: f,
	}
}
