package cli

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"onrecord/internal/gitrepo"
	"onrecord/internal/query"
	"onrecord/internal/ui"
)

func statsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stats [RANGE] [-- PATH...]",
		Short: "Count the lines that agents and people wrote",
		Long: "Count the new lines of a range's commits by who wrote them, how many of the agents' lines are still there\n" +
			"at its end, and the tokens spent. The default range is all of HEAD's history.",
		Example: "  onrecord stats\n  onrecord stats main..HEAD --by model\n" +
			"  onrecord stats --since '3 months ago' --by week -- src",
	}
	since := cmd.Flags().String("since", "", "only commits after `DATE`, as for git log")
	by := cmd.Flags().String("by", string(query.PerAgent), "group by `KIND`: agent, model, author, dir or week")
	var q query.StatsQuery
	cmd.Args = func(_ *cobra.Command, args []string) (err error) {
		q.Since = *since
		q.By = query.Grouping(*by)
		if !slices.Contains(query.Groupings(), q.By) {
			return usagef("--by takes agent, model, author, dir or week, not %q", *by)
		}
		q.Revisions, q.Pathspecs, err = rangeAndPaths(cmd, args)
		return err
	}
	return reading(cmd, func(c *call, _ *gitrepo.Repo, history *query.Reader) error {
		q.Dir, _ = os.Getwd() // if it fails, git starts where we are
		stats, err := history.Stats(q)
		if err != nil {
			return hintPath(err, q.Revisions)
		}
		return c.report(stats, func() { c.printStats(stats) })
	})
}

func (c *call) printStats(s query.Stats) {
	total := s.Lines.Total()
	c.Printf("%s in %s\n", ui.Count(total, "new line"), ui.Count(s.Commits, "commit"))
	if total > 0 {
		c.printShares(s.Tally)
	}
	if s.Tokens.Total() > 0 {
		c.Printf("Tokens: %s in, %s out, %s cache\n",
			ui.Number(s.Tokens.Input), ui.Number(s.Tokens.Output), ui.Number(s.Tokens.CacheRead+s.Tokens.CacheWrite))
	}
	if len(s.Groups) > 0 {
		c.Printf("\n")
		c.printGroups(s)
	}
	c.Printf("\n")
	for _, remark := range statsRemarks(s) {
		c.Printf("%s\n", strings.Join(ui.Wrap(remark, c.room(0)), "\n"))
	}
}

func (c *call) printShares(t query.Tally) {
	const barWidth = 30
	total := t.Lines.Total()
	for _, share := range []struct {
		by    query.By
		lines query.LineCounts
	}{
		{query.ByAgent, query.LineCounts{Agent: t.Lines.Agent}},
		{query.ByPerson, query.LineCounts{Person: t.Lines.Person}},
		{query.ByUnknown, query.LineCounts{Unknown: t.Lines.Unknown}},
	} {
		lines := share.lines.Total()
		bar := c.bar(share.lines, total, barWidth)
		c.Printf("  %-7s %*d %4s%s\n", share.by, len(strconv.Itoa(total)), lines, sharePercent(lines, total), bar)
	}
	if t.Lines.Agent > 0 {
		c.Printf("Still there: %d of the agents' %d (%s)\n", t.Surviving, t.Lines.Agent, sharePercent(t.Surviving, t.Lines.Agent))
	}
}

// sharePercent keeps 0% and 100% for none and all.
func sharePercent(part, whole int) string {
	rounded := (200*part + whole) / (2 * whole)
	switch {
	case rounded == 0 && part > 0:
		return "<1%"
	case rounded == 100 && part < whole:
		return ">99%"
	}
	return fmt.Sprint(rounded, "%")
}

func (c *call) printGroups(s query.Stats) {
	const longestName, longestBar = 32, 24
	rows := [][]string{{"by " + string(s.By), "commits", "agent", "person", "unknown", "still there", "tokens"}}
	largest := 0
	for _, g := range s.Groups {
		row := []string{ui.Fit(g.Name, longestName)}
		for _, n := range []int{g.Commits, g.Lines.Agent, g.Lines.Person, g.Lines.Unknown, g.Surviving} {
			row = append(row, strconv.Itoa(n))
		}
		rows = append(rows, append(row, ui.Number(g.Tokens.Total())))
		largest = max(largest, g.Lines.Total())
	}
	if s.By == query.PerDir {
		for i, row := range rows {
			rows[i] = row[:len(row)-1]
		}
	}
	lines := alignFigures(rows)
	width := min(longestBar, c.Width-utf8.RuneCountInString(lines[0])-2)
	c.Printf("%s\n", c.Paint(ui.Dim, lines[0]))
	for i, g := range s.Groups {
		c.Printf("%s%s\n", lines[i+1], c.bar(g.Lines, largest, width))
	}
}

// alignFigures lines up the first column on the left, and the others on the right.
func alignFigures(rows [][]string) (lines []string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, text := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	for _, row := range rows {
		line := fmt.Sprintf("%-*s", widths[0], row[0])
		for i, text := range row[1:] {
			line += fmt.Sprintf("  %*s", widths[i+1], text)
		}
		lines = append(lines, line)
	}
	return lines
}

// bar draws lines on a terminal, in width columns for so many. Each kind has a shade as well as a colour.
func (c *call) bar(lines query.LineCounts, full, width int) ui.Styled {
	if !c.Terminal || width <= 0 || lines.Total() == 0 {
		return ""
	}
	columns := func(n int) int { return (2*n*width + full) / (2 * full) }
	agentEnd, personEnd, end := columns(lines.Agent), columns(lines.Agent+lines.Person), columns(lines.Total())
	return "  " + c.Paint(ui.Cyan, strings.Repeat("█", agentEnd)) + c.Paint(ui.Green, strings.Repeat("▒", personEnd-agentEnd)) +
		c.Paint(ui.Red, strings.Repeat("░", end-personEnd))
}

func statsRemarks(s query.Stats) (remarks []string) {
	if apart := s.Apart; apart.Files > 0 {
		remarks = append(remarks, fmt.Sprintf("Counted apart: %s in %s (%d agent, %d person, %d unknown).",
			ui.Count(apart.Lines.Total(), "line"), ui.Count(apart.Files, "generated, vendored or lock file"),
			apart.Lines.Agent, apart.Lines.Person, apart.Lines.Unknown))
	}
	var left []string
	if n := s.NotCounted.Moved; n > 0 {
		left = append(left, ui.Count(n, "moved or reformatted line"))
	}
	if n := s.NotCounted.Binary; n > 0 {
		left = append(left, ui.Count(n, "change")+" to binary or very large files")
	}
	if n := s.NotCounted.Missing; n > 0 {
		left = append(left, "the tokens of "+ui.Count(n, "commit")+" with a missing record (see 'onrecord audit')")
	}
	left = append(left, "deleted lines", "work that was never committed")
	return append(remarks, "Not counted: "+strings.Join(left, "; ")+".")
}
