package doctor

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"onrecord/installer"
	"onrecord/installer/reconcile"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/journal"
	"onrecord/internal/settings"
	"onrecord/internal/ui"
)

const runRepair = "run 'onrecord repair'"

// checkBinary is about the onrecord that agents' hooks would find on PATH.
func (r *Report) checkBinary() {
	self, _ := os.Executable()
	onPath, err := exec.LookPath("onrecord")
	if err != nil {
		r.add(Fail, "add the folder of "+self+" to PATH", "onrecord is not on PATH, so agents' hooks cannot start it")
		return
	}
	if disk.Same(onPath, self) {
		r.add(OK, "", "agents' hooks start this onrecord, %s", onPath)
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	fix := "remove it, or put the folder of " + self + " before it on PATH"
	if err := exec.CommandContext(ctx, onPath, "--help").Run(); err != nil {
		r.add(Fail, fix, "the first onrecord on PATH, %s, does not start (%v)", onPath, err)
	} else {
		r.add(Fail, fix, "agents' hooks start %s, which comes first on PATH and is not this onrecord", onPath)
	}
}

// checkHooks compares git's hooks and the agents' with what repair would make of them.
func (r *Report) checkHooks(repo *gitrepo.Repo, dir string, decision settings.Decision) error {
	plan, err := installer.Drift(repo)
	if err != nil {
		return err
	}
	if err := r.checkGit(repo, plan, decision); err != nil {
		return err
	}
	wires := installer.Wires(repo)
	r.checkAgents(repo, plan, wires)
	r.addDrift(driftOf(plan, installer.SettingsSide), "local install", Note)
	r.addDrift(driftOf(plan, installer.SkillSide), "skill", Note)
	projectOnly := func(w installer.Wire) bool {
		return !slices.Contains(wires, installer.Wire{Agent: w.Agent, Scope: installer.User})
	}
	if dir != repo.Root && slices.ContainsFunc(wires, projectOnly) {
		r.add(Note, "start agents in "+repo.Root+", or run 'onrecord install --user'",
			"this is a subdirectory, where some agents load no project hooks")
	}
	return nil
}

// drift is a part of what repair would do.
type drift struct {
	changes  []reconcile.Change
	problems []reconcile.Problem
}

func driftOf(plan *reconcile.Plan, side string) drift {
	return drift{
		slices.DeleteFunc(slices.Clone(plan.Changes), func(c reconcile.Change) bool { return c.Side != side }),
		slices.DeleteFunc(slices.Clone(plan.Problems), func(p reconcile.Problem) bool { return p.Side != side }),
	}
}

func (d drift) none() bool { return len(d.changes) == 0 && len(d.problems) == 0 }

func (r *Report) addDrift(d drift, title string, level Level) {
	var missing, altered []string
	for _, c := range d.changes {
		if c.Missing {
			missing = append(missing, c.Path)
		} else {
			altered = append(altered, c.Path)
		}
	}
	if missing != nil {
		r.add(level, runRepair, "%s: onrecord's entries are missing from %s", title, strings.Join(missing, ", "))
	}
	if altered != nil {
		r.add(level, runRepair+"; with --dry-run it shows the difference",
			"%s: onrecord's entries are incomplete, altered or outdated in %s", title, strings.Join(altered, ", "))
	}
	for _, problem := range d.problems {
		r.add(level, "correct that, then "+runRepair, "%s: %s: %s", title, problem.Path, problem.Cause)
	}
}

func lastFired(repo *gitrepo.Repo, side string) string {
	if at := journal.LastFired(repo, side); !at.IsZero() {
		return "last fired " + ui.Ago(at)
	}
	return "never fired yet"
}

func shorten(repo *gitrepo.Repo, path string) string {
	if rel, ok := disk.Below(repo.Root, path); ok {
		return rel
	}
	return path
}
