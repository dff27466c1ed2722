package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"onrecord/integrations"
	"onrecord/internal/gitrepo"
	"onrecord/internal/miss"
	"onrecord/internal/recovery"
	"onrecord/internal/ui"
)

func recoverCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "recover [SESSION]",
		Short: "Save the sessions behind commits that went unrecorded",
		Long: "Save the sessions behind commits that went unrecorded, and record their later commits.\n" +
			"No commit is changed. SESSION is a session id, or its start; without it all are saved.",
		Example:           "  onrecord recover\n  onrecord recover --scan --dry-run\n  onrecord recover --dismiss 27ff6e0c",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeMisses,
	}
	var o recovery.Options
	cmd.Flags().BoolVar(&o.Scan, "scan", false, "also search transcripts and stored sessions for commits that no hook saw")
	cmd.Flags().BoolVar(&o.DryRun, "dry-run", false, "say what would be done and do nothing")
	dismiss := cmd.Flags().Bool("dismiss", false, "drop the misses and the failures of hooks, and save nothing")
	notBoth(cmd, "scan", "dismiss")
	return inRepo(cmd, func(c *call, repo *gitrepo.Repo) (err error) {
		o.Session = c.arg("")
		o.Progress = ui.Progress
		var result *recovery.Result
		switch r := recorder(repo); {
		case *dismiss:
			result, err = recovery.Dismiss(repo, o)
		case !r.Settings.Recording.On:
			return errors.New("recording is off here; run 'onrecord install' first")
		default:
			result, err = recovery.Recover(r, o)
		}
		if err != nil {
			return err
		}
		if err := c.report(result, func() { c.printRecovery(result, o) }); err != nil || len(result.Left) == 0 {
			return err
		}
		return errFound
	})
}

func (c *call) printSaved(s *recovery.Saved, dryRun bool) {
	saved, linked := "saved", "linked stored"
	if dryRun {
		saved, linked = "would save", "would link stored"
	}
	if s.Transcript == "" {
		c.Printf("%s %s session %s\n", linked, integrations.Title(s.Agent), ui.Line(s.Session))
	} else {
		c.Printf("%s %s session %s\n  began in %s\n", saved, integrations.Title(s.Agent), ui.Line(s.Session), s.Start)
		if s.Outside {
			c.Printf("  %s\n", c.Paint(ui.Yellow, "that is outside this repository, so the transcript may cover other work"))
		}
		c.Printf("  from %s\n", s.Transcript)
	}
	for _, commit := range s.Commits {
		c.Printf("  %s %s\n", c.Paint(ui.Yellow, ui.Short(commit.Commit)), ui.Line(commit.Subject))
	}
}

func (c *call) printRecovery(r *recovery.Result, o recovery.Options) {
	dismissed := "dismissed"
	if r.DryRun {
		dismissed = "would dismiss"
	}
	if r.Unsearched != "" {
		ui.Warnf("not everything was searched: %s", r.Unsearched)
	}
	for _, s := range r.Sessions {
		c.printSaved(s, r.DryRun)
	}
	if len(r.Sessions) > 0 && !r.DryRun {
		c.Printf("no commit was changed. 'onrecord checkpoint show COMMIT' reads a session back.\n")
	}
	for _, m := range r.Dismissed {
		c.Printf("%s %s %s\n", dismissed, c.Paint(ui.Yellow, ui.Short(m.Commit)), ui.Line(m.Subject))
	}
	for _, f := range r.Failures {
		c.Printf("%s the failure to %s\n", dismissed, ui.Line(string(f.Task)))
	}
	for _, left := range r.Left {
		heading := fmt.Sprintf("%s %s (%s)", ui.Short(left.Commit), ui.Line(left.Subject), left.Who)
		c.bullet(c.Paint(ui.Red, "✗"), heading+"\n"+left.Reason)
	}
	switch {
	case len(r.Left) > 0:
		c.Printf("'onrecord recover --dismiss' drops the misses that cannot be saved.\n")
	case len(r.Sessions)+len(r.Dismissed)+len(r.Failures) > 0:
	case o.Scan:
		c.Printf("nothing to recover: no transcript proves an unrecorded commit.\n")
	case o.Session != "":
		c.Printf("nothing to recover: session %s has no open miss. '--scan' looks for commits that no hook saw.\n", o.Session)
	default:
		c.Printf("nothing to recover. '--scan' looks for commits that no hook saw.\n")
	}
}

func completeMisses(_ *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if repo, err := gitrepo.Find("."); err == nil && len(args) == 0 {
		for _, m := range miss.Open(repo) {
			if id := m.Suspects[0].Session; id != "" {
				ids = append(ids, cobra.CompletionWithDesc(ui.Line(id), ui.Line(m.Subject)))
			}
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
