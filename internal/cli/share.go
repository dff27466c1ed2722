package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"onrecord/internal/gitrepo"
	"onrecord/internal/share"
	"onrecord/internal/ui"
)

func completeRemotes(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if repo, err := gitrepo.Find("."); err == nil && len(args) == 0 {
		out, _ := repo.Git("remote")
		names = strings.Fields(out)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func pushCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "push [REMOTE]",
		Short: "Send the checkpoints of commits that have been pushed",
		Long: "Send the checkpoints of commits that have been pushed. REMOTE is a git remote or URL, and may\n" +
			"be a separate private repository. It defaults to push.remote in personal settings, and to nothing else.",
		Example:           "  onrecord push origin --dry-run\n  onrecord push origin",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRemotes,
	}
	var options share.PushOptions
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "list what would be sent and send nothing")
	cmd.Flags().BoolVar(&options.IncludeUnpushed, "include-unpushed", false,
		"send a checkpoint even if it carries the turns of a commit on an unpushed branch")
	return inRepo(cmd, func(c *call, repo *gitrepo.Repo) error {
		r := recorder(repo)
		remote := c.arg(r.Settings.PushRemote)
		if remote == "" {
			return usagef("name the remote that is to get the transcripts, as in 'onrecord push origin', "+
				"or set push.remote in %s", repo.State().Settings())
		}
		var lateErr error
		if !options.DryRun {
			lateErr = r.CatchUp()
		}
		ui.ProgressAtOnce("sending checkpoints")
		pushed, err := share.Remote{Repo: repo, Name: remote}.Push(options)
		if err != nil {
			return err
		}
		return errors.Join(lateErr, c.report(pushed, func() { c.printPushed(pushed) }))
	})
}

func (c *call) printPushed(p *share.Pushed) {
	for _, sent := range p.Checkpoints {
		subject := c.fit(sent.Subject, len(sent.Checkpoint)+9)
		c.Printf("%s %s %s\n", c.Paint(ui.Dim, sent.Checkpoint), c.Paint(ui.Yellow, ui.Short(sent.Commit)), subject)
	}
	verb := "sent"
	if p.DryRun {
		verb = "would send"
	}
	c.Printf("%s %s%s to %s.\n", verb, ui.Count(len(p.Checkpoints), "checkpoint"), andLinks(p.Marks), p.Remote)
	if p.Earlier > 0 {
		c.Printf("a transcript goes from its start, so that includes the turns behind %s.\n",
			ui.Count(p.Earlier, "earlier, unpushed commit"))
	}
	if p.Held > 0 {
		c.Printf("the later work of %s stays here until its commits are pushed.\n", ui.Count(p.Held, "session"))
	}
	for _, waiting := range p.Waiting {
		c.Printf("%s.\n", waiting.String())
	}
	if len(p.Waiting) > 0 {
		c.Printf("'--include-unpushed' sends what waits, with those turns.\n")
	}
}

func andLinks(count int) string {
	if count == 0 {
		return ""
	}
	return " and " + ui.Count(count, "link")
}

func fetchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "fetch [REMOTE]",
		Short:             "Get checkpoints from a remote: push.remote if that is set, or else origin",
		Example:           "  onrecord fetch\n  onrecord fetch ../transcripts.git",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRemotes,
	}
	return inRepo(cmd, func(c *call, repo *gitrepo.Repo) error {
		remote := c.arg(cmp.Or(recorder(repo).Settings.PushRemote, "origin"))
		ui.ProgressAtOnce("fetching checkpoints")
		fetched, err := share.Remote{Repo: repo, Name: remote}.Fetch()
		if err != nil {
			return err
		}
		return c.report(fetched, func() {
			c.Printf("fetched %s%s from %s.\n", ui.Count(fetched.Sessions, "session"), andLinks(fetched.Marks), remote)
		})
	})
}
