package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	html := cmd.Flags().String("html", "", "write a page with the diff and the conversations to `FILE` (- for standard output)")
	return reading(cmd, func(c *call, _ *gitrepo.Repo, history *query.Reader) error {
		if err := checkPageName(*html, c.json); err != nil {
			return err
		}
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
			return c.writePage(*html, review)
		}
		return c.report(review, func() { _ = c.Raw(report.Markdown(review)) }) // Close reports a failed write
	})
}

// checkPageName refuses what is most likely a slip: a range in the place of the file, or a file of another kind.
func checkPageName(file string, json bool) error {
	info, err := os.Stat(file)
	isPage := slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(file)))
	switch {
	case file == "-" && json:
		return usagef("standard output can take only one of --json and the page")
	case isPage:
	case err == nil && info.Mode().IsRegular() && info.Size() > 0 && !page.IsOurs(file):
		return usagef("%s exists, and is not a page; name a new file, or one that ends in .html", file)
	case strings.Contains(strings.ReplaceAll("/"+filepath.ToSlash(file), "/..", ""), ".."):
		return usagef("--html takes a file, and %s looks like a range; try '%[1]s --html review.html'", file)
	}
	return nil
}

func (c *call) writePage(file string, review query.Review) error {
	var text bytes.Buffer
	if err := page.Write(&text, review); err != nil {
		return err
	}
	if file == "-" {
		return c.report(review, func() { _ = c.Raw(text.String()) })
	}
	if err := os.WriteFile(file, text.Bytes(), 0o666); err != nil {
		return err
	}
	return c.report(review, func() { c.Printf("wrote %s. whoever gets it can read the conversations.\n", file) })
}
