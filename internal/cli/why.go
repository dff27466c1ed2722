package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"onrecord/installer/reconcile"
	"onrecord/internal/gitrepo"
	"onrecord/internal/query"
)

func whyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "why FILE:LINE[-LINE]",
		Short:   "Say why some lines are there: who asked for what, the edit, and the checks after it",
		Example: "  onrecord why src/limiter.go:42\n  onrecord why src/limiter.go:40-60",
		Args:    needs("one place, as FILE:LINE"),
	}
	return reading(cmd, func(c *call, repo *gitrepo.Repo, history *query.Reader) error {
		given, from, to, err := parsePlace(c.args[0])
		if err != nil {
			return err
		}
		file, err := inWorktree(repo, given)
		if err != nil {
			return err
		}
		why, err := history.Why(file, from, to)
		if err != nil && reconcile.Exists(given) && !repo.Tracks(file) {
			why = query.Why{File: file, Reasons: []query.Reason{}}
		} else if err != nil {
			return err
		}
		return c.report(why, func() { c.printWhy(why) })
	})
}

// parsePlace reads FILE:LINE[-LINE]. The file's name may have colons too.
func parsePlace(place string) (file string, from, to int, err error) {
	file, lines, _ := strings.CutLast(place, ":")
	first, last, isRange := strings.Cut(lines, "-")
	if !isRange {
		last = first
	}
	from, fromErr := strconv.Atoi(first)
	to, toErr := strconv.Atoi(last)
	if file == "" || cmp.Or(fromErr, toErr) != nil || from < 1 || to < from {
		return "", 0, 0, usagef("%q is not FILE:LINE or FILE:LINE-LINE, with lines counted from 1 and in order", place)
	}
	return file, from, to, nil
}
