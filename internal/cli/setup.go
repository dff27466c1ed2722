package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"onrecord/installer"
	"onrecord/installer/githook"
	"onrecord/installer/reconcile"
	"onrecord/integrations"
	"onrecord/internal/gitrepo"
	"onrecord/internal/recovery"
	"onrecord/internal/settings"
	"onrecord/internal/ui"
)

func setupCommands() []*cobra.Command {
	return []*cobra.Command{installCommand(), uninstallCommand(), repairCommand(), doctorCommand(), configCommand()}
}

// setupFlags are the flags that install and uninstall share.
type setupFlags struct {
	agents, under                           []string
	local, user, sharedHooks, dryRun, skill bool
}

func (f *setupFlags) bind(cmd *cobra.Command, localHelp, userHelp string) {
	flags := cmd.Flags()
	flags.BoolVar(&f.local, "local", false, localHelp)
	flags.StringSliceVar(&f.agents, "agent", nil,
		"only this agent (`NAME`: "+strings.Join(integrations.Names(), ", ")+"); may be repeated")
	flags.BoolVar(&f.user, "user", false, userHelp)
	flags.BoolVar(&f.sharedHooks, "shared-hooks", false,
		"also edit a git hooks folder that is tracked or serves other repositories")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the changes as a diff and make none")
	notBoth(cmd, "local", "user")
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(integrations.Names(), cobra.ShellCompDirectiveNoFileComp))
}

// request also finds the repository, which --user can do without.
func (f *setupFlags) request() (*gitrepo.Repo, installer.Request, error) {
	req := installer.Request{Scope: installer.Project, SharedHooks: f.sharedHooks, Skill: f.skill}
	if f.local {
		req.Scope = installer.Local
	} else if f.user {
		req.Scope = installer.User
	}
	for _, name := range f.agents {
		agent := integrations.Named(name)
		if agent == nil {
			return nil, req, unknownAgent(name)
		}
		if !slices.Contains(req.Agents, agent) {
			req.Agents = append(req.Agents, agent)
		}
	}
	if f.under != nil {
		var err error
		req.Under, err = f.folders()
		return nil, req, err // the repository at hand is treated like any other
	}
	repo, err := findRepo(f.user)
	return repo, req, err
}

func unknownAgent(name string) error {
	return usagef("unknown agent %q; the agents are %s", name, strings.Join(integrations.Names(), ", "))
}

// findRepo returns the repository at hand. Outside one it returns nil, if the command can do without.
func findRepo(optional bool) (*gitrepo.Repo, error) {
	repo, err := gitrepo.Find(".")
	if err != nil && !optional {
		return nil, fmt.Errorf("%w; change to one, name it with -C, or use --user", err)
	}
	return repo, nil
}

// folders returns the full paths of --under.
func (f *setupFlags) folders() (paths []string, err error) {
	if !f.user {
		return nil, usagef("--under goes with --user")
	}
	for _, name := range f.under {
		path, err := filepath.Abs(settings.ExpandHome(name))
		if err != nil {
			return nil, err
		}
		if info, err := os.Stat(path); name == "" || err != nil || !info.IsDir() {
			return nil, usagef("--under %q is not a folder", name)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func installCommand() *cobra.Command {
	var f setupFlags
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Turn recording on: add hooks to the agents and to git",
		Long: "Turn recording on: add hooks to the agents and to git. Without --agent it takes the agents\n" +
			"found on this machine or in the repository. By default it writes project files, fit to commit.",
		Example: "  onrecord install\n  onrecord install --local --agent " + integrations.All[0].Name +
			"\n  onrecord install --user --under ~/work",
		Args: cobra.NoArgs,
	}
	f.bind(cmd, "for you only: leave nothing for git status to show",
		"use each agent's home, which serves every enabled repository")
	cmd.Flags().BoolVar(&f.skill, "skill", false, "also add a skill that tells the agents how to look up earlier sessions")
	cmd.Flags().StringArrayVar(&f.under, "under", nil, "with --user, record in every repository below `DIR`; may be repeated")
	_ = cmd.MarkFlagDirname("under")
	return define(cmd, func(c *call) error {
		repo, req, err := f.request()
		if err != nil {
			return err
		}
		plan, wires, err := installer.Install(repo, req)
		if err != nil {
			return err
		}
		return c.carryOut(plan, f.dryRun, func() string {
			if len(wires) == 0 {
				return "nothing was installed."
			}
			noteStepsLeft(repo, plan, wires)
			noteSharing(repo, plan)
			return installSummary(repo, req, plan, wires)
		})
	})
}

func installSummary(repo *gitrepo.Repo, req installer.Request, plan *reconcile.Plan, wires []installer.Wire) string {
	var titles []string
	for _, w := range wires {
		titles = append(titles, w.Agent.Title)
	}
	agents := strings.Join(titles, ", ")
	folders := settings.User.Read(nil).EnabledUnder
	shareable := func(change reconcile.Change) bool {
		return change.Side != installer.GitSide && !filepath.IsAbs(change.Path) && !strings.HasPrefix(change.Path, ".git/")
	}
	switch {
	case repo == nil && folders != nil:
		return "recording is on for " + agents + " in every repository below " + strings.Join(folders, ", ") + "."
	case repo == nil:
		return "hooks are installed for " + agents + ". run 'onrecord install --user' in each repository to be recorded, " +
			"or add '--under DIR' for all below a folder."
	case req.Scope == installer.Project && slices.ContainsFunc(plan.Changes, shareable):
		return "recording is on for " + agents + ". commit the files outside .git to share that with your team."
	}
	return "recording is on for " + agents + "."
}

// noteStepsLeft adds to an applied plan's notes what the user still has to do.
func noteStepsLeft(repo *gitrepo.Repo, plan *reconcile.Plan, wires []installer.Wire) {
	if _, err := exec.LookPath("onrecord"); err != nil {
		plan.Notef("onrecord is not on PATH, where agents' hooks look for it: add the folder of %s", githook.Binary())
	}
	if repo == nil {
		return
	}
	all := installer.Wires(repo)
	for _, w := range wires {
		for _, gate := range installer.Gates(repo, w.Agent, all) {
			plan.Notef("%s: %s\n%s", w.Agent.Title, gate.Text, gate.Fix)
		}
	}
	if n := recovery.EarlierSessions(repo); n > 0 {
		plan.Notef("found %s from before onrecord was recording here\nrun 'onrecord recover --scan' to link their commits",
			ui.Count(n, "agent session"))
	}
}

// noteSharing says where checkpoints go, since by default a reviewer sees none.
func noteSharing(repo *gitrepo.Repo, plan *reconcile.Plan) {
	remote, where := "", ""
	if repo != nil {
		remote = settings.Load(repo).PushRemote
	} else {
		where = " in a repository"
		if set := settings.User.Read(nil).Push.Remote; set != nil {
			remote = *set
		}
	}
	if remote != "" {
		plan.Notef("checkpoints go to %s with each git push, as push.remote says", remote)
		return
	}
	plan.Notef("checkpoints stay local: nobody else can read them until you share them\n"+
		"run 'onrecord config push.remote origin'%s to send them with each git push, or 'onrecord push origin' to send them once",
		where)
}

func uninstallCommand() *cobra.Command {
	var f setupFlags
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove onrecord's hooks, and keep its checkpoints",
		Long: "Remove onrecord's hooks, and keep its checkpoints. By default that includes the project's files,\n" +
			"which your team shares. With --local only this clone stops recording.",
		Example: "  onrecord uninstall --local\n  onrecord uninstall\n  onrecord uninstall --user",
		Args:    cobra.NoArgs,
	}
	f.bind(cmd, "for you only: turn this clone off until the next install, and change no shared file",
		"remove the hooks from each agent's home")
	cmd.Flags().BoolVar(&f.skill, "skill", false, "remove only the skill, and go on recording")
	return define(cmd, func(c *call) error {
		repo, req, err := f.request()
		if err != nil {
			return err
		}
		plan, off, err := installer.Uninstall(repo, req)
		if err != nil {
			return err
		}
		return c.carryOut(plan, f.dryRun, func() string {
			switch {
			case off && f.local:
				return "recording is off in this clone until you run 'onrecord install'. checkpoints are kept."
			case len(plan.Changes) == 0:
				return "there was nothing to remove."
			case f.skill:
				return "the skill is removed."
			case off:
				return "recording is off. checkpoints are kept, under refs/onrecord."
			}
			return "those hooks are removed. checkpoints are kept."
		})
	})
}

func repairCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "repair",
		Short:   "Put right hooks that are missing, altered, duplicated or outdated",
		Example: "  onrecord repair\n  onrecord repair --check",
		Args:    cobra.NoArgs,
	}
	check := cmd.Flags().Bool("check", false, "only report, and exit 1 if anything needs repair")
	dryRun := cmd.Flags().Bool("dry-run", false, "print the changes as a diff and make none")
	return inRepo(cmd, func(c *call, repo *gitrepo.Repo) error {
		if *check {
			return c.checkHooks(repo, *dryRun)
		}
		plan, err := installer.Repair(repo)
		if err != nil {
			return err
		}
		return c.carryOut(plan, *dryRun, func() string {
			if len(plan.Changes) == 0 && len(plan.Problems) == 0 {
				return "nothing needs repair."
			}
			return "repaired " + ui.Count(len(plan.Changes), "file") + "."
		})
	})
}

func (c *call) checkHooks(repo *gitrepo.Repo, diff bool) error {
	plan, err := installer.Check(repo)
	if err != nil {
		return err
	}
	if len(plan.Changes) == 0 && len(plan.Problems) == 0 {
		return c.reportPlan(SetupResult{Plan: *plan}, diff, "nothing needs repair.")
	}
	err = c.reportPlan(SetupResult{Plan: *plan}, diff, "run 'onrecord repair' to put this right.")
	return cmp.Or(err, errFound)
}
