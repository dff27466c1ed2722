package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"onrecord/integrations"
	"onrecord/internal/gitrepo"
	"onrecord/internal/session"
	"onrecord/internal/ui"
)

// Forgot is what session forget reports.
type Forgot struct {
	Agent   string   `json:"agent"`
	Session string   `json:"session"`
	Refs    []string `json:"refs" jsonschema:"the refs that were deleted here, which a remote may still have"`
}

func forgetCommand() *cobra.Command {
	cmd := oneSession("forget ID", "Delete a session's checkpoints and stop recording it", "  onrecord session forget 27ff6e0c")
	return inRepo(cmd, func(c *call, repo *gitrepo.Repo) error {
		s, err := findSession(repo, c.args[0])
		if err != nil {
			return err
		}
		refs, err := session.Forget(repo, s)
		err = errors.Join(err, repo.State().Derived().Remove(s.Key()))
		if err != nil {
			return errors.Join(err, errors.New("run this again to finish"))
		}
		return c.report(Forgot{s.Agent, s.Session, refs}, func() {
			c.Printf("forgot %s session %s; it is no longer recorded here.\n", integrations.Title(s.Agent), ui.Line(s.Session))
			if len(refs) > 0 {
				c.Printf("its objects stay on disk until git collects them:\n  git gc --prune=now\n"+
					"a remote that it was pushed to keeps its copy, as do clones that fetched it:\n"+
					"  git push REMOTE --delete %s\n",
					strings.Join(refs, " "))
			}
			c.Printf("the agent's own transcript is untouched.\n")
		})
	})
}
