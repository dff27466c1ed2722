package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"onrecord/installer"
	"onrecord/installer/reconcile"
	"onrecord/integrations"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/settings"
	"onrecord/internal/ui"
)

// Configuration is what config reports.
type Configuration struct {
	Settings []settings.Value `json:"settings" jsonschema:"the values asked for, or after a change those of its key that are in force; a list has one for each item"`
	reconcile.Plan
}

type configFlags struct{ project, user, unset bool }

func (f *configFlags) layer() settings.Layer {
	switch {
	case f.project:
		return settings.Project
	case f.user:
		return settings.User
	}
	return settings.Clone
}

func configCommand() *cobra.Command {
	var f configFlags
	cmd := &cobra.Command{
		Use:   "config [KEY [VALUE]]",
		Short: "List, read or change settings",
		Long: "List, read or change settings. The clone's win over the project's, and those over the user's.\n" +
			"A change goes to the clone's file unless you name another, and the hooks follow at once.\n" +
			"For a list, VALUE is added to it, or with --unset taken from it.",
		Example: "  onrecord config\n  onrecord config push.remote origin\n" +
			"  onrecord config --project on_unrecorded block\n  onrecord config --unset push.remote",
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: completeConfig,
	}
	cmd.Flags().BoolVar(&f.project, "project", false, "use the project's file, which is meant to be committed")
	cmd.Flags().BoolVar(&f.user, "user", false, "use your own file, which serves all repositories")
	cmd.Flags().BoolVar(&f.unset, "unset", false, "remove the key, or one VALUE from its list")
	notBoth(cmd, "project", "user")
	return define(cmd, func(c *call) error {
		keys := settings.Keys()
		if len(c.args) > 0 {
			key, err := settings.KeyNamed(c.args[0])
			if err != nil {
				return usageError{err}
			}
			keys = []settings.Key{key}
		} else if f.unset {
			return usagef("--unset needs a key")
		}
		changing := f.unset || len(c.args) == 2
		repo, err := findRepo(f.user || !changing && !f.project)
		if err != nil {
			return err
		}
		if changing {
			return c.changeSetting(repo, installer.Setting{Layer: f.layer(), Key: keys[0], Unset: f.unset})
		}
		return c.showSettings(repo, f.layer(), keys)
	})
}

// showSettings prints what the project's or the user's file says, or otherwise all that is in force.
func (c *call) showSettings(repo *gitrepo.Repo, layer settings.Layer, keys []settings.Key) (err error) {
	sources, values := settings.Sources(repo), settings.InForce(repo, keys)
	if layer != settings.Clone {
		sources = []settings.Source{layer.Read(repo)}
		values = sources[0].Values(keys)
	}
	listing := len(c.args) == 0
	for _, source := range sources {
		err = errors.Join(err, source.Err)
		if listing && source.Ignored != nil {
			ui.Warnf("%s: ignored: %s", source.Path, strings.Join(source.Ignored, "; "))
		}
	}
	if err == nil && !listing && len(values) == 0 {
		err = errFound // as git config does
	}
	printed := c.report(Configuration{Settings: values, Plan: *reconcile.New(repo)}, func() {
		if listing {
			c.printSettings(repo, values)
			return
		}
		for _, v := range values {
			c.Printf("%s\n", fmt.Sprint(v.Value))
		}
	})
	return errors.Join(printed, err)
}

func (c *call) printSettings(repo *gitrepo.Repo, values []settings.Value) {
	var pairs []string
	width := 0
	for _, v := range values {
		pair := ui.Line(fmt.Sprintf("%s=%v", v.Key, v.Value))
		pairs = append(pairs, pair)
		width = max(width, len(pair))
	}
	for i, v := range values {
		c.Printf("%-*s  %s\n", width, pairs[i], c.Paint(ui.Dim, settingOrigin(repo, v)))
	}
}

func settingOrigin(repo *gitrepo.Repo, v settings.Value) string {
	if v.File == "" {
		return string(v.Layer)
	}
	if repo != nil {
		if rel, inside := disk.Below(repo.Root, v.File); inside {
			v.File = rel
		}
	}
	return fmt.Sprintf("%s (%s)", v.Layer, v.File)
}

func (c *call) changeSetting(repo *gitrepo.Repo, s installer.Setting) (err error) {
	if len(c.args) == 2 {
		s.Values, err = settingValues(repo, s, c.args[1])
		if err != nil {
			return usageError{err}
		}
	}
	plan, err := installer.Configure(repo, s)
	if err != nil {
		return err
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	values := settings.InForce(repo, []settings.Key{s.Key})
	noteOutcome(repo, plan, s, values)
	err = c.report(Configuration{Settings: values, Plan: *plan}, func() {
		for _, change := range plan.Changes {
			c.printChange(change, true, false)
		}
		c.printNotes(plan.Notes)
	})
	return errors.Join(err, problemsError(plan.Problems))
}

// noteOutcome says when a change will not do what the user may expect.
func noteOutcome(repo *gitrepo.Repo, plan *reconcile.Plan, s installer.Setting, inForce []settings.Value) {
	switch {
	case len(plan.Problems) > 0:
	case s.Unset && len(plan.Changes) == 0:
		plan.Notef("the %s's settings did not have that", s.Layer)
	case !s.Unset && !s.Key.IsList() && len(inForce) == 1 && inForce[0].Value != s.Values[0]:
		plan.Notef("%s stays %v here, from %s", s.Key.Name, inForce[0].Value, settingOrigin(repo, inForce[0]))
	}
}

// settingValues checks what the user typed. For a list it may be several items, written as JSON.
func settingValues(repo *gitrepo.Repo, s installer.Setting, typed string) (values []any, err error) {
	if s.Unset && !s.Key.IsList() {
		return nil, fmt.Errorf("%s is not a list, so --unset takes no value", s.Key.Name)
	}
	var items []string
	if !s.Key.IsList() || json.Unmarshal([]byte(typed), &items) != nil || len(items) == 0 {
		items = []string{typed}
	}
	for _, item := range items {
		if s.Key.Name == "enabled_under" {
			item = s.Layer.Read(repo).AsListed(item)
		}
		var value any = item
		if !s.Unset { // a bad item has to be removable
			value, err = s.Key.Parse(s.Layer, item)
			if err == nil {
				err = checkName(repo, s, item)
			}
		}
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// checkName refuses an agent or a remote that does not exist.
func checkName(repo *gitrepo.Repo, s installer.Setting, name string) error {
	switch s.Key.Name {
	case "agents":
		if integrations.Named(name) == nil {
			return unknownAgent(name)
		}
	case "push.remote":
		isAddress := strings.ContainsAny(name, `:/\`)
		if strings.HasPrefix(name, "-") {
			return fmt.Errorf("push.remote is %q, not a remote or a URL", name)
		}
		if name != "" && !isAddress && s.Layer == settings.Clone && !slices.Contains(remoteNames(repo), name) {
			return fmt.Errorf("this repository has no remote %q; add it with 'git remote add', or give a URL", name)
		}
	}
	return nil
}

func remoteNames(repo *gitrepo.Repo) []string {
	out, _ := repo.Git("remote")
	return strings.Fields(out)
}

func completeConfig(_ *cobra.Command, args []string, _ string) (words []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, key := range settings.Keys() {
			words = append(words, cobra.CompletionWithDesc(key.Name, key.Help))
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
	key, err := settings.KeyNamed(args[0])
	switch {
	case err != nil || len(args) > 1:
	case key.Name == "enabled_under":
		return nil, cobra.ShellCompDirectiveFilterDirs
	case key.Name == "agents":
		words = integrations.Names()
	case key.Name == "push.remote":
		if repo, err := gitrepo.Find("."); err == nil {
			words = remoteNames(repo)
		}
	default:
		words = key.Choices()
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}
