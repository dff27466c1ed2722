package cli

import (
	"os"

	"github.com/spf13/cobra"

	"onrecord/integrations"
	"onrecord/internal/adopt"
	"onrecord/internal/gitrepo"
	"onrecord/internal/ui"
)

func adoptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "adopt [ID] --from WORKTREE",
		Short:   "Move a live session here, so that the next commit holds its transcript",
		Example: "  onrecord session adopt --from ../other\n  onrecord session adopt 27ff6e0c --from ../other",
		Args:    cobra.MaximumNArgs(1),
	}
	var req adopt.Request
	cmd.Flags().StringVar(&req.From, "from", "", "the `WORKTREE` that the session began in")
	cmd.Flags().BoolVar(&req.Force, "force", false, "replace the state that this repository has for the session")
	cmd.Flags().BoolVar(&req.TakeOver, "take-over", false, "when run by an agent, allow moving another agent's session")
	_ = cmd.MarkFlagDirname("from")
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, text string) ([]string, cobra.ShellCompDirective) {
		if os.Chdir(req.From) != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return completeSessions(cmd, args, text)
	}
	return inRepo(cmd, func(c *call, repo *gitrepo.Repo) error {
		if req.From == "" {
			return usagef("name the worktree that the session began in, with --from")
		}
		req.ID = c.arg("")
		result, err := adopt.Adopt(recorder(repo), req)
		if err != nil {
			return err
		}
		return c.report(result, func() { c.printAdoption(result) })
	})
}

func (c *call) printAdoption(r *adopt.Result) {
	c.Printf("adopted %s session %s from %s\n", integrations.Title(r.Agent), ui.Line(r.Session), r.From)
	switch {
	case r.Transcript == "":
		c.Printf("it has no transcript yet; its next turn will name one.\n")
	case len(r.Subagents) == 0:
		c.Printf("the next commit here will hold its transcript.\n")
	default:
		c.Printf("the next commit here will hold its transcript and %s.\n", ui.Count(len(r.Subagents), "subagent transcript"))
	}
	for _, dropped := range r.Dropped {
		c.Printf("dropped subagent transcript %s: %s\n", ui.Line(dropped.Path), dropped.Reason)
	}
	if len(r.Files) > 0 {
		c.Printf("a commit of any of these uncommitted files will be linked to it:\n")
	}
	for _, file := range r.Files {
		c.Printf("  %s\n", ui.Line(file))
	}
}
