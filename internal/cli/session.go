package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"onrecord/integrations"
	"onrecord/internal/gitrepo"
	"onrecord/internal/query"
	"onrecord/internal/session"
	"onrecord/internal/ui"
)

func sessionCommand() *cobra.Command {
	return group("session", "List, show, resume, adopt and forget agent sessions",
		"  onrecord session list\n  onrecord session resume HEAD",
		sessionListCommand(), sessionShowCommand(), resumeCommand(), adoptCommand(), forgetCommand())
}

// Sessions is what session list reports.
type Sessions struct {
	Sessions []SessionOverview `json:"sessions"`
}

// SessionOverview joins what this clone's state and its history say of a session.
type SessionOverview struct {
	session.Info
	Person string `json:"person,omitempty" jsonschema:"the git name of whoever ran it"`
	Branch string `json:"branch,omitempty" jsonschema:"the nearest branch with its latest commit, or where a live session with none works"`
}

// describeSession takes a session with state here, and nothing stored yet, for the user's own.
func describeSession(repo *gitrepo.Repo, info session.Info, footprint query.Footprint, user string) SessionOverview {
	s := SessionOverview{Info: info, Person: footprint.Person, Branch: footprint.Branch}
	if info.Status != session.StatusStored {
		s.Person = cmp.Or(s.Person, user)
	}
	if info.Status != session.StatusStored && s.Prompt == "" {
		s.Prompt = session.Load(repo, info.Key()).Prompt
	}
	if info.Status == session.StatusLive && s.Branch == "" {
		s.Branch = currentBranch(info.Worktree)
	}
	return s
}

func userName(repo *gitrepo.Repo) string {
	name, _ := repo.Git("config", "user.name")
	return strings.TrimSpace(name)
}

func currentBranch(worktree string) string {
	repo := gitrepo.At(worktree)
	if repo == nil || repo.Bare {
		return ""
	}
	name, _ := repo.Git("branch", "--show-current")
	return strings.TrimSpace(name)
}

func sessionListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List this clone's sessions and the fetched ones, the latest first",
		Example: "  onrecord session list",
		Args:    cobra.NoArgs,
	}
	return reading(cmd, func(c *call, repo *gitrepo.Repo, history *query.Reader) error {
		known, err := recorder(repo).Known()
		if err != nil {
			return err
		}
		footprints, err := history.Footprints()
		if err != nil {
			return err
		}
		user := userName(repo)
		list := []SessionOverview{}
		for _, info := range known {
			list = append(list, describeSession(repo, info, footprints[info.Key()], user))
		}
		slices.SortStableFunc(list, func(a, b SessionOverview) int { return b.Active.Compare(a.Active) })
		return c.report(Sessions{list}, func() { c.printSessions(list) })
	})
}

func (c *call) printSessions(list []SessionOverview) {
	if len(list) == 0 {
		ui.Warnf("no sessions yet; start an agent in this repository, or get a teammate's with 'onrecord fetch'")
	}
	for _, s := range list {
		c.Printf("%s  %-8s  %-9s  %s\n", c.Paint(ui.Yellow, ui.Line(s.Session)), ui.Line(s.Agent), s.Status, ui.Ago(s.Active))
		about := cmp.Or(s.Person, "someone")
		if s.Branch != "" {
			about += " on " + s.Branch
		}
		if s.Prompt != "" {
			about += ": " + s.Prompt
		}
		c.Printf("    %s\n", c.fit(about, 4))
	}
}

func findSession(repo *gitrepo.Repo, id string) (session.Info, error) {
	known, err := recorder(repo).Known()
	if err != nil {
		return session.Info{}, err
	}
	return session.Pick(known, id)
}

func completeSessions(_ *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if repo, err := gitrepo.Find("."); err == nil && len(args) == 0 {
		known, _ := recorder(repo).Known()
		for _, s := range known {
			ids = append(ids, cobra.CompletionWithDesc(ui.Line(s.Session), ui.Line(s.Agent+", "+ui.Ago(s.Active))))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// oneSession describes a command that takes a session's id.
func oneSession(use, short, example string) *cobra.Command {
	args := needs("one session; 'onrecord session list' shows their ids")
	return &cobra.Command{Use: use, Short: short, Example: example, Args: args, ValidArgsFunction: completeSessions}
}

// SessionDetail is what session show reports.
type SessionDetail struct {
	SessionOverview
	Commits     []query.SessionCommit `json:"commits" jsonschema:"those on HEAD or any branch, oldest first"`
	Checkpoints []query.Summary       `json:"checkpoints"`
}

func sessionShowCommand() *cobra.Command {
	cmd := oneSession("show ID", "Show one session, its commits and its checkpoints", "  onrecord session show 27ff6e0c")
	return reading(cmd, func(c *call, repo *gitrepo.Repo, history *query.Reader) error {
		info, err := findSession(repo, c.args[0])
		if err != nil {
			return err
		}
		checkpoints, err := history.OfSession(info.Key())
		if err != nil {
			return err
		}
		footprints, err := history.Footprints()
		if err != nil {
			return err
		}
		footprint := footprints[info.Key()]
		detail := SessionDetail{
			SessionOverview: describeSession(repo, info, footprint, userName(repo)),
			Commits:         append([]query.SessionCommit{}, footprint.Commits...),
			Checkpoints:     checkpoints,
		}
		return c.report(detail, func() {
			c.printSessionHeader(detail.SessionOverview)
			c.printSessionWork(detail)
		})
	})
}

func (c *call) printSessionHeader(s SessionOverview) {
	c.Printf("%s\n", c.Paint(ui.Yellow, "session "+ui.Line(s.Session)))
	c.field("Person", s.Person)
	c.field("Agent", integrations.Title(s.Agent))
	c.field("Model", s.Model)
	c.field("Branch", s.Branch)
	c.field("Status", fmt.Sprintf("%s; last heard of %s", s.Status, ui.Ago(s.Active)))
	c.field("Moved", s.MovedTo)
	if s.Start != "" {
		c.field("Began", s.Began.Local().Format(time.DateTime)+" in "+s.Start)
	}
	c.field("Home", s.Home)
	c.field("File", strings.Join(append([]string{s.Transcript}, s.Subagents...), "\n"))
}

func (c *call) printSessionWork(detail SessionDetail) {
	c.Printf("\n%s\n", ui.Count(len(detail.Commits), "commit"))
	for _, commit := range detail.Commits {
		c.Printf("  %s  %s\n", c.Paint(ui.Yellow, ui.Short(commit.Hash)), c.fit(commit.Subject, 11))
	}
	c.Printf("\n%s\n", ui.Count(len(detail.Checkpoints), "checkpoint"))
	for _, k := range detail.Checkpoints {
		c.Printf("  %s  %s\n", k.ID, c.fit(cmp.Or(k.Problem, k.Prompt), len(k.ID)+4))
	}
	c.explainGaps(detail.Checkpoints)
}
