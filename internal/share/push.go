package share

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
	"onrecord/internal/ui"
)

// PushOptions are the choices for one push.
type PushOptions struct {
	DryRun          bool
	IncludeUnpushed bool // nothing waits for a commit on an unpushed branch

	recentOnly bool // older history is not read
}

// Pushed is what a push sent, or would send.
type Pushed struct {
	Remote      string    `json:"remote"`
	DryRun      bool      `json:"dry_run"`
	Checkpoints []Sent    `json:"checkpoints"`
	Waiting     []Waiting `json:"waiting" jsonschema:"checkpoints of pushed commits that stay here, because they carry the turns of unpushed ones"`
	Earlier     int       `json:"earlier" jsonschema:"checkpoints that go along because a later one of their session does"`
	Marks       int       `json:"marks" jsonschema:"links and marks of forgotten sessions"`
	Held        int       `json:"held" jsonschema:"sessions with records that stay here, because their commits have not been pushed"`

	refspecs []string
}

// Sent is one checkpoint of a pushed commit.
type Sent struct {
	Checkpoint string `json:"checkpoint"`
	Commit     string `json:"commit"`
	Subject    string `json:"subject"`
}

// Waiting is a checkpoint that is held back.
type Waiting struct {
	Sent
	WaitsFor []Unpushed `json:"waits_for" jsonschema:"oldest first"`
}

// Unpushed is a commit that is on a local branch, and on no remote.
type Unpushed struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
}

func (w Waiting) String() string {
	first := w.WaitsFor[0]
	text := fmt.Sprintf("the checkpoint of %s waits for unpushed commit %s (%s)",
		ui.Short(w.Commit), ui.Short(first.Commit), ui.Fit(first.Subject, 50))
	if more := len(w.WaitsFor) - 1; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text + ", whose turns it carries"
}

// Few enough for a command line on any system.
const refspecsAtOnce = 150

// Push sends this clone's checkpoints of commits that have been pushed. The caller catches up on late transcripts first.
func (r Remote) Push(options PushOptions) (*Pushed, error) {
	known, err := r.gather(options)
	if err != nil {
		return nil, err
	}
	p := known.plan()
	p.Remote = r.Name
	p.DryRun = options.DryRun
	if options.DryRun {
		return p, nil
	}
	// The user's own pre-push hook is about their code, and has run for it.
	flags := []string{"--quiet", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"}
	for refspecs := range slices.Chunk(p.refspecs, refspecsAtOnce) {
		if _, err := gitrepo.Output(r.command("push", flags, refspecs)); err != nil {
			return nil, fmt.Errorf("%s refused the checkpoints: %w", r.Name, err)
		}
	}
	_ = saveLastPush(r.Repo, known, p.refspecs) // without it, status counts too many until the next push
	return p, nil
}

func (r Remote) gather(options PushOptions) (f facts, err error) {
	listing, err := r.list("refs/heads/*", "refs/tags/*", checkpoint.Refs+"*")
	if err != nil {
		return f, err
	}
	f.theirs = checkpoint.ParseIndex(r.Repo, listing)
	if err := f.readOurs(r.Repo); err != nil {
		return f, err
	}
	err = f.readCommits(r.Repo, codeTips(listing), options)
	return f, err
}

// readOurs adds what this clone has to what the destination has.
func (f *facts) readOurs(repo *gitrepo.Repo) (err error) {
	f.own = checkpoint.Ours(repo)
	f.ours, err = checkpoint.ReadIndex(repo)
	if err != nil {
		return err
	}
	differing := slices.DeleteFunc(slices.Collect(maps.Keys(f.ours.Tips)), func(chain string) bool {
		return !f.own(chain) || f.theirs.Tips[chain] == f.ours.Tips[chain]
	})
	f.chains, err = f.ours.Chains(differing...)
	inherited := checkpoint.Inherited(repo)
	maps.DeleteFunc(f.chains, func(chain string, _ *checkpoint.Chain) bool {
		overtaken := f.theirs.Tips[chain] != "" && f.received(chain) == 0
		return inherited(chain) && overtaken // by the clone that this one was copied from
	})
	return err
}

// codeTips returns the commits of a remote's branches and tags.
func codeTips(listing string) (tips []string) {
	for line := range strings.Lines(listing) {
		if hash, ref, _ := strings.Cut(line, "\t"); gitrepo.IsHash(hash) && !strings.HasPrefix(ref, checkpoint.Refs) {
			tips = append(tips, hash)
		}
	}
	return tips
}

// readCommits adds the commits that a tracked remote or the destination, which has tips, is known to have,
// and the other commits of the local branches.
func (f *facts) readCommits(repo *gitrepo.Repo, tips []string, options PushOptions) (err error) {
	repo = repo.Ungrafted()
	flags := []string{"--remotes", "--ignore-missing", "--reverse"}
	if options.recentOnly {
		flags = append(flags, "--since=90.days")
	}
	f.published, err = repo.Commits(tips, flags...)
	if err != nil || len(f.chains) == 0 || options.IncludeUnpushed {
		return err
	}
	var excluded []string
	for _, tip := range tips {
		excluded = append(excluded, "^"+tip)
	}
	f.unpushed, err = repo.Commits(excluded, "--not", "--remotes", "--not", "--branches", "--ignore-missing", "--reverse")
	return err
}
