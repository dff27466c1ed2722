package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"onrecord/internal/gitrepo"
	"onrecord/internal/query"
	"onrecord/internal/report"
	"onrecord/internal/report/page"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report [RANGE]",
		Short: "Sum up a branch for its reviewer, as Markdown or as a page",
		Long: "Sum up a range of commits for its reviewer: who wrote the lines, what was asked, and how the checks ended.\n" +
			"The default range is what this branch adds to the default branch.",
		Example: "  onrecord report | gh pr comment --body-file -\n  onrecord report v1.2..HEAD --html review.html",
		Args:    cobra.MaximumNArgs(1),
	}
	html := cmd.Flags().String("html", "", "write a page with the diff and the conversations to `FILE`")
	return reading(cmd, func(c *call, _ *gitrepo.Repo, history *query.Reader) error {
		review, err := history.Review(c.arg(""))
		switch {
		case errors.Is(err, query.ErrNoDefaultBranch):
			return fmt.Errorf("%w; fetch it, or name a range, as in 'onrecord report main..HEAD'", err)
		case errors.Is(err, query.ErrShallow):
			return fmt.Errorf("%w; run 'git fetch --unshallow'", err)
		case err != nil:
			return err
		}
		if *html != "" {
			if err := writePage(*html, review); err != nil {
				return err
			}
			return c.report(review, func() { c.Printf("Wrote %s\n", *html) })
		}
		return c.report(review, func() { _ = c.Raw(report.Markdown(review)) }) // Close reports a failed write
	})
}

func writePage(file string, review query.Review) error {
	var text bytes.Buffer
	if err := page.Write(&text, review); err != nil {
		return err
	}
	return os.WriteFile(file, text.Bytes(), 0o666)
}
