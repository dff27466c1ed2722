package record

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"onrecord/installer"
	"onrecord/internal/agent"
	"onrecord/internal/attribution/observe"
	"onrecord/internal/call"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/guard"
	"onrecord/internal/homes"
	"onrecord/internal/journal"
	"onrecord/internal/miss"
	"onrecord/internal/session"
	"onrecord/internal/shell"
	"onrecord/internal/transcript"
	"onrecord/internal/ui"
)

// event is one run of an agent's hook.
type event struct {
	agent.Event
	key   string           // the session's
	sites map[string]*site // by folder; nil where recording is off
	reply agent.Reply
	// payload is the event as it was sent. After a call, it has the call's output.
	payload string
	effects func() shell.Effects

	base    *site // where the session is recorded, if anywhere
	routine bool  // it is known to be at work there, and state has not been read
	state   session.State
	opened  bool  // the session is new there
	failure error // why its state could not be kept
}

const maxAdoptions = 8

// Event handles one event from an agent's hooks.
func Event(e agent.Event, payload string) agent.Reply {
	if e.Unsaved && !asSubagent(&e) { // nothing to record; git's hooks see its commits
		return agent.Reply{}
	}
	v := &event{Event: e, payload: payload, key: disk.Key(e.Agent.Name, e.Session), sites: map[string]*site{}}
	v.effects = sync.OnceValue(func() shell.Effects { return effectsOf(e.Tool) })
	switch repo := v.routineAt(); {
	case repo == nil:
		v.findBase()
	case v.onlyReads(repo):
		return agent.Reply{Recording: true}
	default:
		v.routine = true
		v.base = v.siteAt(v.Start)
	}
	switch e.Kind {
	case agent.BeforeTool:
		v.beforeTool()
	case agent.AfterTool:
		v.afterTool()
	}
	if v.base != nil && v.failure == nil && v.state.Recording() {
		v.lifecycle()
	}
	v.reply.Recording = v.recording()
	return v.reply
}

// asSubagent makes a tool call of a session without a transcript part of the session that started it, if one did.
func asSubagent(e *agent.Event) bool {
	repo, err := gitrepo.Find(e.Start)
	if err != nil || e.Kind != agent.BeforeTool && e.Kind != agent.AfterTool {
		return false
	}
	parents := call.Enclosing(repo, e.Agent.Name, "", 0)
	if len(parents) != 1 {
		return false
	}
	e.Subagent = e.Session
	e.Session = parents[0].Session
	e.Tool.Anonymous = true
	return true
}

// recording reports whether recording is on where the session began, or it is recorded where this event acts.
func (v *event) recording() bool {
	return v.siteAt(v.Start) != nil || slices.ContainsFunc(slices.Collect(maps.Values(v.sites)), v.observes)
}

// findBase follows a session from where it began through any adoptions.
func (v *event) findBase() {
	dir := v.Start
	for range maxAdoptions {
		v.base = v.siteAt(dir)
		if v.base == nil {
			return
		}
		v.failure = v.refresh()
		v.base.note(journal.KeepSession, v.failure)
		dir = v.state.MovedTo
		if dir == "" {
			return
		}
	}
}

func (v *event) siteAt(dir string) *site {
	if s, known := v.sites[dir]; known {
		return s
	}
	repo, err := gitrepo.Find(dir)
	if err != nil {
		return nil
	}
	if _, known := v.sites[repo.Root]; !known {
		v.sites[repo.Root] = siteOf(repo)
	}
	v.sites[dir] = v.sites[repo.Root]
	return v.sites[dir]
}

// refresh opens or revives the session, whatever the event.
func (v *event) refresh() error {
	repo := v.base.Repo
	journal.Fired(repo, v.Agent.Name)
	var oldHome string
	var wasRecovered bool
	err := session.Update(repo, v.key, func(s *session.State) error {
		oldHome = s.Home
		wasRecovered = s.Origin == session.Recovered
		v.opened = !s.Exists() || s.Origin == session.Resumed
		if v.opened {
			bookmark := s.Bookmark
			*s = session.New(repo, transcript.Source{Agent: v.Agent.Name, Session: v.Session}, session.Hooked, v.Start)
			s.Bookmark = bookmark
		}
		if s.Recording() {
			v.base.Hear(s, v.Event)
		}
		v.state = *s
		return nil
	})
	if err != nil || !v.state.Recording() || v.Kind == agent.Ended {
		return err
	}
	guard.Rearm(repo)
	if v.Kind == agent.Began || v.state.Home != oldHome {
		v.base.note(journal.RememberHome, homes.Remember(v.Agent, repo, v.Start))
	}
	if v.isMainCall() {
		v.base.NoteAtWork(v.key)
	}
	return errors.Join(v.noteUnwatched(wasRecovered), session.Touch(repo, v.key))
}

func (v *event) lifecycle() {
	base := v.base
	switch v.Kind {
	case agent.Began:
		v.tellMisses()
		base.note(journal.HealHooks, installer.HealGit(base.Repo, base.Settings))
		v.tell(base.followClients(), false)
		base.note(journal.StoreTurn, base.CatchUp())
		base.note(journal.CleanUp, base.Tidy())
	case agent.Prompted:
		if v.opened {
			v.tellMisses()
		}
		v.closeLeftovers()
		v.tell(base.followClients(), false)
	case agent.TurnEnded, agent.Ended:
		v.closeLeftovers()
		v.tell(base.followClients(), false)
		if err := observe.CloseWindows(base.Repo, v.key); err != nil {
			v.observed(base, err)
		}
		base.note(journal.StoreTurn, session.Update(base.Repo, v.key, v.endTurn))
	}
}

// tellMisses tells the user, once, about commits that earlier sessions left unrecorded.
func (v *event) tellMisses() {
	count := 0
	for _, m := range miss.Open(v.base.Repo) {
		if m.Told || !miss.Recordable(m.Suspects) {
			continue
		}
		m.Told = true
		if err := miss.Note(v.base.Repo, m); err == nil {
			count++
		}
	}
	if count > 0 {
		v.reply.User = fmt.Sprintf("[onrecord] this repository has %s that went unrecorded. "+
			"'onrecord status' lists them, 'onrecord recover' saves their sessions.", ui.Count(count, "agent commit"))
	}
}

func (v *event) atBase(s *site) bool {
	return v.base != nil && v.base.Repo.CommonDir == s.Repo.CommonDir
}

func (v *event) stateAt(s *site) session.State {
	if v.atBase(s) && !v.routine {
		return v.state
	}
	return session.Load(s.Repo, v.key)
}

// observes reports whether the session's edits in a site are kept track of.
func (v *event) observes(s *site) bool {
	if s == nil || s.Repo.Bare {
		return false
	}
	if v.routine && v.atBase(s) {
		return true
	}
	state := v.stateAt(s)
	return state.Recording()
}

// observed takes the outcome of observing. The user hears of a failure at once, as the commit that it costs may be theirs.
func (v *event) observed(s *site, outcome error) {
	if outcome != nil && !journal.Failing(s.Repo, journal.ObserveEdits) {
		v.tell(guard.Unobserved(journal.Redacted(outcome)), false)
	}
	s.note(journal.ObserveEdits, outcome)
}

func (v *event) tell(text string, modelToo bool) {
	if text == "" {
		return
	}
	v.reply.User = text
	if modelToo {
		v.reply.Model = text
	}
}
