package cli

import (
	"github.com/spf13/cobra"

	"onrecord/internal/gitai"
	"onrecord/internal/gitrepo"
	"onrecord/internal/query"
	"onrecord/internal/ui"
)

func exportCommand() *cobra.Command {
	return group("export", "Write who wrote each line in another tool's format", "  onrecord export git-ai", exportGitAICommand())
}

func exportGitAICommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "git-ai [RANGE]",
		Short: "Write git-ai's notes, for the editor plugins that read them",
		Long: "Write a note in " + gitai.Ref + " for each commit that has an agent's lines. A note holds line numbers, git's\n" +
			"authors, and each session's agent, id and model, but no prompt. Notes from other programs are left alone.",
		Example: "  onrecord export git-ai\n  onrecord export git-ai main..HEAD && git push origin " + gitai.Ref,
		Args:    cobra.MaximumNArgs(1),
	}
	return reading(cmd, func(c *call, repo *gitrepo.Repo, history *query.Reader) error {
		drafts, err := history.GitAIDrafts(query.Range{Revisions: c.arg("")})
		if err != nil {
			return err
		}
		exported, err := gitai.Export(repo, drafts)
		if err != nil {
			return err
		}
		return c.report(exported, func() {
			c.Printf("wrote %s to %s; %d up to date\n", ui.Count(len(exported.Written), "note"), exported.Ref, exported.Unchanged)
			if len(exported.Foreign) > 0 {
				c.Printf("left alone %s from another program\n", ui.Count(len(exported.Foreign), "note"))
			}
		})
	})
}
