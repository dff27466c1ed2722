package installer

import (
	"io/fs"
	"slices"
	"strings"

	"onrecord/installer/jsonedit"
	"onrecord/installer/reconcile"
	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/gitrepo"
	"onrecord/internal/settings"
)

// Uninstall plans to remove the hooks of some agents, or all. With the last of them go git's
// hooks and the settings, and off is set. repo may be nil for the user's scope.
func Uninstall(repo *gitrepo.Repo, req Request) (plan *reconcile.Plan, off bool, err error) {
	if err := req.checkHome(); err != nil {
		return nil, false, err
	}
	p := newPlanner(repo)
	// Skills go first. They may share a folder with the hooks, and only the hooks' receipt says whether that folder stays.
	skills := p.removeSkills(req)
	if req.Skill {
		if req.Scope != User {
			p.hide(Wires(repo), skills)
		}
		return p.Plan, false, nil
	}
	p.unwireAll(req)
	if req.Scope == User && !slices.ContainsFunc(UserWires(), req.keeps) {
		p.disableUnder()
	}
	if repo != nil {
		off, err = p.leave(req, skills)
	}
	if err == nil && req.Scope == User {
		err = p.leaveVisited()
	}
	return p.Plan, off, err
}

// removes reports whether an uninstall covers a wire. The project's scope takes the local one with it.
func (req Request) removes(w Wire) bool {
	inScope := w.Scope == req.Scope || w.Scope == Local && req.Scope == Project
	return inScope && req.names(w.Agent)
}

func (req Request) keeps(w Wire) bool { return !req.removes(w) }

func (req Request) names(integration *agent.Integration) bool {
	return req.Agents == nil || slices.Contains(req.Agents, integration)
}

func (p planner) unwireAll(req Request) {
	for _, integration := range integrations.All {
		for _, scope := range scopes {
			if w := (Wire{integration, scope}); req.removes(w) {
				p.unwire(w)
			}
		}
	}
}

// unwire plans the removal of a wire.
func (p planner) unwire(w Wire) {
	var targets []reconcile.Target
	if w.Scope == Local {
		targets = w.personalTargets(p.repo)
	} else {
		targets = w.targets(p.repo)
	}
	if w.Scope == User {
		p.Disown(targets[0])
	}
	first := len(p.Changes)
	for _, t := range targets {
		if t.MayHoldOurs() { // any other broken file is not our concern
			p.Reconcile(t, false)
		}
	}
	if slices.ContainsFunc(p.Changes[first:], func(c reconcile.Change) bool { return !c.After.Absent() }) {
		p.noteChange(w)
	}
}

// leave plans what follows in the repository from the removal of wires.
func (p planner) leave(req Request, skills skillFiles) (off bool, err error) {
	left := slices.DeleteFunc(Wires(p.repo), req.removes)
	off = len(left) == 0 || req.Agents == nil && req.Scope != User
	if req.Scope == Project {
		p.unlistInProject(req)
	}
	if off {
		err = p.turnOff(req, skills)
	} else if req.Scope != User {
		p.unlist(settings.Clone, req.Agents)
		p.hide(left, skills)
		p.noteStillRecorded(left, req)
	}
	if req.Scope == Project {
		p.noteShared()
	}
	return off, err
}

// unlistInProject plans to take the request's agents out of the project's settings, and install's keys with the last one.
// An agent that only a later release knows counts too.
func (p planner) unlistInProject(req Request) {
	stays := func(name string) bool { return !req.names(integrations.Named(name)) }
	if slices.ContainsFunc(readAgentLists(p.repo).project, stays) {
		p.unlist(settings.Project, req.Agents)
	} else {
		p.Reconcile(projectSettings(p.repo, nil), false)
	}
}

func (p planner) unlist(layer settings.Layer, agents []*agent.Integration) {
	p.editSettings(layer, func(d *jsonedit.Document) error {
		for _, integration := range agents {
			removeItem(d, "agents", integration.Name)
		}
		return nil
	})
}

func (p planner) noteStillRecorded(left []Wire, req Request) {
	for _, w := range left {
		if req.names(w.Agent) {
			p.Notef("%s is still recorded here, through the %s's hooks\n"+
				"'onrecord uninstall --local', without --agent, turns this clone off", w.Agent.Title, w.Scope)
		}
	}
}

func (p planner) turnOff(req Request, skills skillFiles) error {
	if err := p.removeGitHooks(req.reach()); err != nil {
		return err
	}
	p.hide(nil, skills)
	sayOff := req.Scope == Local || p.couldResume()
	p.Reconcile(cloneSettings(p.repo, false, nil), sayOff)
	return nil
}

// couldResume reports whether the clone's settings have to say "off" for recording to stay so.
func (p planner) couldResume() bool {
	clone := settings.Clone.Read(p.repo)
	if clone.Enabled != nil && !*clone.Enabled {
		return true // the user has left before
	}
	if len(readAgentLists(p.repo).project) > 0 && p.repo.Tracks(projectSettingsName(p.repo)) {
		return true // a restore, a checkout or a pull brings the project's files back
	}
	withoutClone := func(path string) ([]byte, error) {
		if path == clone.Path {
			return nil, fs.ErrNotExist
		}
		return p.Preview(path)
	}
	return slices.ContainsFunc(p.repo.Worktrees(), func(worktree *gitrepo.Repo) bool {
		return settings.LoadWith(worktree, withoutClone).Recording.On
	})
}

// noteShared says which of the planned changes reach the whole team.
func (p planner) noteShared() {
	var tracked []string
	for _, c := range p.Changes {
		if !strings.HasPrefix(c.Path, ".git/") && p.repo.Tracks(c.Path) {
			tracked = append(tracked, c.Path)
		}
	}
	if tracked != nil {
		p.Notef("git tracks these files, so they are shared with your team: %s\n"+
			"committing this change removes the hooks for everyone. "+
			"to leave by yourself, 'git restore' them and run 'onrecord uninstall --local'", strings.Join(tracked, ", "))
	}
}
