package record

import (
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"onrecord/installer"
	"onrecord/internal/agent"
	"onrecord/internal/attribution/observe"
	"onrecord/internal/call"
	"onrecord/internal/gitrepo"
	"onrecord/internal/guard"
	"onrecord/internal/journal"
	"onrecord/internal/miss"
	"onrecord/internal/settings"
	"onrecord/internal/shell"
)

// effectsOf returns what a call may do, other than through its edits.
func effectsOf(tool agent.Tool) shell.Effects {
	if tool.Delegates {
		return shell.Program(tool.Dir, textsIn(gjson.Parse(tool.Arguments), 0)...)
	}
	return shell.Parse(tool.Command, tool.Dir)
}

// textsIn returns the strings of a JSON value.
func textsIn(value gjson.Result, depth int) (texts []string) {
	const maxDepth = 8
	if value.Type == gjson.String {
		return []string{value.Str}
	}
	if value.Type == gjson.JSON && depth < maxDepth {
		for _, member := range value.ForEach {
			texts = append(texts, textsIn(member, depth+1)...)
		}
	}
	return texts
}

// reach returns the sites that a command acts in, and the session's own, by repository.
func (v *event) reach(effects shell.Effects) map[string][]*site {
	byRepo := map[string][]*site{}
	add := func(s *site) {
		if s != nil && !slices.Contains(byRepo[s.Repo.CommonDir], s) {
			byRepo[s.Repo.CommonDir] = append(byRepo[s.Repo.CommonDir], s)
		}
	}
	for _, path := range slices.Concat([]string{v.Tool.Dir}, effects.Dirs, effects.Elsewhere, effects.Writes, effects.Unlinks) {
		add(v.siteAt(path))
	}
	add(v.base)
	return byRepo
}

func (v *event) beforeTool() {
	v.beforeEdit()
	effects := v.effects()
	if !effects.Acts() {
		return
	}
	for _, sites := range v.reach(effects) {
		warning := v.foreseeAll(effects, sites)
		if v.reply.Deny != "" {
			return
		}
		v.open(effects, sites, warning)
	}
}

// open notes that a call is starting in some worktrees of one repository.
func (v *event) open(effects shell.Effects, sites []*site, warning string) {
	var worktrees []*gitrepo.Repo
	for _, s := range sites {
		v.tell(s.beforeCall(effects.Plumbs), false)
		worktrees = append(worktrees, s.Repo)
	}
	c := call.New(v.Event, effects, worktrees)
	c.Warning = warning
	if c.Yields {
		v.overtake(sites[0], c)
	}
	for _, s := range sites {
		if !effects.MayWrite() || !v.observes(s) {
			continue
		}
		window, err := observe.BeforeCommand(s.Repo, v.step(s), effects)
		v.observed(s, err)
		if window != nil {
			c.Windows[s.Repo.Root] = window
		}
	}
	err := c.Open(sites[0].Repo)
	switch {
	case err == nil || warning != "":
	case effects.Commits != nil && c.Anonymous: // nothing else will tell whose the commit is
		warning = guard.Failure([]miss.Suspect{v.suspect()}, journal.Redacted(err), false)
	case !journal.Failing(sites[0].Repo, journal.TrackCall):
		v.tell(guard.Unobserved(journal.Redacted(err)), false)
	}
	sites[0].note(journal.TrackCall, err)
	v.tell(warning, !v.Agent.Protocol.ModelHearsLate)
}

// foreseeAll returns the first warning for the commits that a command is about to make in sites.
func (v *event) foreseeAll(effects shell.Effects, sites []*site) string {
	for _, planned := range effects.Commits {
		if !planned.Certain || planned.Dir == "" {
			continue
		}
		s := v.siteAt(planned.Dir)
		if !slices.Contains(sites, s) || s.Repo.Bare {
			continue
		}
		if warning := v.foresee(s); warning != "" {
			return warning
		}
	}
	return ""
}

// foresee returns the warning for a commit that is about to be made at s, or denies the call.
func (v *event) foresee(s *site) string {
	who := v.committerAt(s)
	facts := s.facts(who)
	facts.Replaying = s.Repo.Picking() != ""
	switch verdict := guard.Judge(facts); {
	case verdict == guard.Recorded && s.Settings.Warn && installer.GitHooksMissing(s.Repo):
		return guard.MissingHooks
	case verdict.Unrecorded() && s.Settings.OnUnrecorded == settings.Block:
		v.reply.Deny = guard.Refusal(who.suspects, noSession) + who.advice
		v.reply.User = v.reply.Deny
	case verdict.Unrecorded() && v.failure != nil:
		return guard.Failure(who.suspects, journal.Redacted(v.failure), false)
	case verdict == guard.Warn:
		guard.NoteWarned(s.Repo)
		return guard.Warning(who.suspects) + who.advice
	}
	return ""
}

func (v *event) suspect() miss.Suspect { return newSuspect(v.Agent, v.Session, v.Start) }

func (v *event) committerAt(s *site) committer {
	who := committer{suspects: []miss.Suspect{v.suspect()}}
	state := v.stateAt(s)
	broken := v.failure != nil && v.atBase(s)
	switch {
	case state.Exists() && state.MovedTo == "" && !broken:
		who.state = state
	case v.base != nil && !v.atBase(s):
		if atBase := v.stateAt(v.base); atBase.Recording() {
			who.advice = guard.Adoption(v.Session, atBase.Worktree, s.Repo.Root)
		}
	}
	return who
}

func (v *event) afterTool() {
	v.afterEdit()
	v.reviewBackground()
	effects := v.effects()
	if !effects.Acts() {
		return
	}
	for _, sites := range v.reach(effects) {
		if c, open := call.Of(sites[0].Repo, v.Event); open {
			v.end(c, effects, sites)
		}
	}
}

// end deals with a call that the agent has stopped waiting for, in some worktrees of one repository.
func (v *event) end(c call.Call, effects shell.Effects, sites []*site) {
	if c.Background() && v.goesOn(effects) { // the same hook at a second scope has seen to it
		return
	}
	if v.Agent.Protocol.ModelHearsLate {
		v.reply.Model = c.Warning
	}
	if c.Background() {
		review{event: v, call: c, effects: &effects}.run(sites)
		v.closeBackground(sites[0], c)
		return
	}
	for _, s := range sites {
		v.afterCommand(s, c.Windows[s.Repo.Root], effects)
	}
	marks := review{event: v, call: c, effects: &effects}.run(sites)
	if v.goesOn(effects) {
		v.sendToBackground(sites[0], c, marks)
	} else {
		c.Close(sites[0].Repo)
	}
}

func (v *event) afterCommand(s *site, window *observe.Window, effects shell.Effects) {
	var err error
	if s == v.base {
		err = observe.NoteScripts(s.Repo, v.key, effects.Writes)
	}
	if window != nil {
		v.observed(s, errors.Join(err, observe.AfterCommand(s.Repo, window, effects)))
	}
}
