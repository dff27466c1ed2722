package installer

import (
	"cmp"
	_ "embed"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"onrecord/installer/agentfile"
	"onrecord/installer/reconcile"
	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

//go:embed SKILL.md
var skillText string

const (
	// skillMark tells our file from a user's, so it must never change.
	skillMark = "<!-- Written by 'onrecord install --skill'."
	skillFile = "skills/onrecord/SKILL.md"
	// commonSkills is the folder that agents read unless their wiring names another.
	commonSkills = ".agents"
)

// skillFiles gives the scope of each copy of the skill in a worktree, by its name there. Several agents may share one.
type skillFiles map[string]Scope

// skillName follows links, since projects often point one agent's skills at another's.
func skillName(repo *gitrepo.Repo, integration *agent.Integration) string {
	name := cmp.Or(integration.Wiring.Skills, commonSkills) + "/" + skillFile
	if real, inside := disk.Below(repo.Root, disk.Real(filepath.Join(repo.Root, name))); inside {
		return real
	}
	return name
}

func skillIn(checkout *gitrepo.Repo, name string) reconcile.Target {
	return reconcile.Target{
		Side: SkillSide, Path: filepath.Join(checkout.Root, name), Within: checkout.Root, Remembered: true,
		Edit: agentfile.WholeFile(skillText, skillMark),
	}
}

func userSkill(integration *agent.Integration) reconcile.Target {
	home := activeHome(*cmp.Or(integration.Wiring.SkillsHome, &agent.Home{Default: commonSkills}))
	return reconcile.Target{
		Side: SkillSide, Path: filepath.Join(home, skillFile), InHome: true, Edit: agentfile.WholeFile(skillText, skillMark),
	}
}

// hasSkill reports whether a copy was installed, even if it has been deleted since.
func (p planner) hasSkill(t reconcile.Target) bool { return t.HoldsOurs() || p.Remembers(t) }

// installedSkills returns the copies that the worktree should have. A local one is known by our having hidden it.
func (p planner) installedSkills() skillFiles {
	skills := skillFiles{}
	if p.repo == nil {
		return skills
	}
	exclude, _ := disk.Read(excludePath(p.repo))
	users, _ := reconcile.WithoutBlocks(string(exclude))
	for _, integration := range integrations.All {
		name := skillName(p.repo, integration)
		hidden := strings.Count(string(exclude), "/"+name) > strings.Count(users, "/"+name)
		switch {
		case hidden && !p.repo.Tracks(name):
			skills[name] = Local
		case p.hasSkill(skillIn(p.repo, name)):
			skills[name] = Project
		}
	}
	return skills
}

// addSkills plans the copies for the agents of some wires in the repository, and adds them to skills.
func (p planner) addSkills(skills skillFiles, wires []Wire) {
	for _, w := range wires {
		name := skillName(p.repo, w.Agent)
		t := skillIn(p.repo, name)
		switch {
		case w.Scope == Local && skills[name] == Project: // the team's copy is enough
		case w.Scope == Local && p.repo.Tracks(name):
			p.Refuse(t.Side, t.Path, errors.New("git tracks it, so it cannot hold a personal skill; use --user"))
		default:
			planned := p.Reconcile(t, true)
			if planned {
				skills[name] = w.Scope
			}
		}
		if p.hasSkill(userSkill(w.Agent)) {
			p.noteTwoSkills()
		}
	}
}

func (p planner) addUserSkills(wires []Wire) {
	inRepository := p.installedSkills()
	for _, w := range wires {
		p.Reconcile(userSkill(w.Agent), true)
		if p.repo != nil && inRepository[skillName(p.repo, w.Agent)] != "" {
			p.noteTwoSkills()
		}
	}
}

func (p planner) noteTwoSkills() {
	p.Notef("the skill is both in this repository and in your home, which an agent may report as a conflict\n" +
		"one is enough; 'onrecord uninstall --user --skill' removes the one in your home")
}

// repairSkills plans to make the installed copies current. It adds none.
func (p planner) repairSkills(skills skillFiles, wires []Wire) {
	for _, name := range slices.Sorted(maps.Keys(skills)) {
		p.Reconcile(skillIn(p.repo, name), true)
	}
	for _, w := range wires {
		if t := userSkill(w.Agent); w.Scope == User && p.hasSkill(t) {
			p.Reconcile(t, true)
		}
	}
}

// removeSkills plans the removal of the copies that an uninstall covers, and returns those that stay in the worktree.
// A copy stays with the hooks of any other agent that reads it.
func (p planner) removeSkills(req Request) skillFiles {
	skills := p.installedSkills()
	for _, integration := range integrations.All {
		switch {
		case !req.names(integration):
		case req.Scope == User:
			p.removeUserSkill(integration, req)
		default:
			p.removeSkill(skills, skillName(p.repo, integration), req)
		}
	}
	return skills
}

func (p planner) removeUserSkill(integration *agent.Integration, req Request) {
	t := userSkill(integration)
	needs := func(w Wire) bool { return !req.names(w.Agent) && userSkill(w.Agent).Path == t.Path }
	if req.Skill || !slices.ContainsFunc(UserWires(), needs) {
		p.withdrawSkill(t)
	}
}

func (p planner) removeSkill(skills skillFiles, name string, req Request) {
	scope := skills[name]
	covered := scope == Local || scope == req.Scope
	needs := func(w Wire) bool { return !req.names(w.Agent) && w.Scope != User && skillName(p.repo, w.Agent) == name }
	if !covered || !req.Skill && slices.ContainsFunc(Wires(p.repo), needs) {
		return
	}
	delete(skills, name)
	p.withdrawSkill(skillIn(p.repo, name))
	for _, worktree := range p.repo.Worktrees() {
		if scope == Local && !worktree.Tracks(name) { // git is about to stop hiding it in all
			p.withdrawSkill(skillIn(worktree, name))
		}
	}
}

func (p planner) withdrawSkill(t reconcile.Target) {
	if t.HoldsOurs() {
		p.Reconcile(t, false)
	}
	p.Disown(t)
}
