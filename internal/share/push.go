// Package share sends checkpoints to a remote and gets them from one, through the user's own git.
package share

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
	"onrecord/internal/session"
)

// A Remote is the place that the user named.
type Remote struct {
	Repo *gitrepo.Repo
	Name string

	unattended context.Context // bounds a run that nobody is watching
}

func (r Remote) command(verb string, options, refspecs []string) *exec.Cmd {
	args := slices.Concat([]string{"-c", "remote." + r.Name + ".mirror=false", verb}, options, []string{"--", r.Name}, refspecs)
	if strings.Contains(r.Name, "=") { // a URL, which -c would misread
		args = args[2:]
	}
	if r.unattended == nil {
		return r.Repo.Command(context.Background(), args...)
	}
	cmd := r.Repo.Command(r.unattended, args...)
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
	cmd.WaitDelay = time.Second / 4
	gitrepo.Detach(cmd)
	return cmd
}

// list returns the remote's refs that match patterns.
func (r Remote) list(patterns ...string) (string, error) {
	out, err := gitrepo.Output(r.command("ls-remote", []string{"--refs"}, patterns))
	if err != nil {
		return "", fmt.Errorf("cannot reach %s: %w", r.Name, err)
	}
	return out, nil
}

// Pushed is what a push sent, or would send.
type Pushed struct {
	Remote      string `json:"remote"`
	DryRun      bool   `json:"dry_run"`
	Checkpoints []Sent `json:"checkpoints"`
	Earlier     int    `json:"earlier" jsonschema:"checkpoints that go along because a later one of their session does"`
	Marks       int    `json:"marks" jsonschema:"links and marks of forgotten sessions"`
	Held        int    `json:"held" jsonschema:"sessions with records that stay here, because their commits have not been pushed"`

	refspecs []string
}

// Sent is one checkpoint of a pushed commit.
type Sent struct {
	Checkpoint string `json:"checkpoint"`
	Commit     string `json:"commit"`
	Subject    string `json:"subject"`
}

// Few enough for a command line on any system.
const refspecsAtOnce = 150

// Push sends this clone's checkpoints of commits that have been pushed.
func (r Remote) Push(recorder session.Recorder, dryRun bool) (*Pushed, error) {
	var err error
	if !dryRun {
		err = recorder.CatchUp()
	}
	p, planErr := r.plan()
	if planErr != nil {
		return nil, planErr
	}
	if p.DryRun = dryRun; dryRun {
		return p, nil
	}
	for refspecs := range slices.Chunk(p.refspecs, refspecsAtOnce) {
		// The user's own pre-push hook is about their code, and has run for it.
		options := []string{"--quiet", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"}
		if _, err := gitrepo.Output(r.command("push", options, refspecs)); err != nil {
			return nil, fmt.Errorf("%s refused the checkpoints: %w", r.Name, err)
		}
	}
	return p, err
}

func (r Remote) plan() (*Pushed, error) {
	listing, err := r.list("refs/heads/*", "refs/tags/*", checkpoint.Refs+"*")
	if err != nil {
		return nil, err
	}
	theirs := checkpoint.ParseIndex(r.Repo, listing)
	ours, indexErr := checkpoint.ReadIndex(r.Repo)
	published, err := r.published(listing)
	own := checkpoint.Ours(r.Repo)
	chains, chainErr := ours.Chains(slices.DeleteFunc(slices.Collect(maps.Keys(ours.Tips)), func(chain string) bool {
		return !own(chain) || theirs.Tips[chain] == ours.Tips[chain]
	})...)
	if err := errors.Join(indexErr, err, chainErr); err != nil {
		return nil, err
	}

	p := &Pushed{Remote: r.Name, Checkpoints: []Sent{}}
	marks, upTo, listed := map[string]bool{}, map[string]int{}, map[checkpoint.ID]bool{}
	for _, commit := range slices.Backward(published) {
		for _, id := range ours.Of(commit) {
			if slices.Contains(ours.Links[commit.Hash], id) && !slices.Contains(theirs.Links[commit.Hash], id) {
				marks[checkpoint.LinkRef(commit.Hash, id)] = true
			}
			if ours.Forgotten[id.Chain] && own(id.Chain) && !theirs.Forgotten[id.Chain] {
				marks[checkpoint.ForgottenRefs+id.Chain] = true
			}
			chain := chains[id.Chain]
			if end := publishable(chain, id); end > chain.Number(theirs.Tips[id.Chain]) {
				upTo[id.Chain], listed[id] = max(upTo[id.Chain], end), true
				p.Checkpoints = append(p.Checkpoints, Sent{id.String(), commit.Hash, commit.Subject()})
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(chains)) {
		if upTo[name] > 0 {
			p.refspecs = append(p.refspecs, chains[name].Hash(upTo[name])+":"+checkpoint.SessionRefs+name)
		}
		for n := chains[name].Number(theirs.Tips[name]) + 1; n <= upTo[name]; n++ {
			if record, err := chains[name].Record(n); err == nil && record.Extends == 0 && !listed[checkpoint.ID{Chain: name, Number: n}] {
				p.Earlier++
			}
		}
		if upTo[name] < chains[name].Len() {
			p.Held++
		}
	}
	for _, ref := range slices.Sorted(maps.Keys(marks)) {
		p.refspecs, p.Marks = append(p.refspecs, ref+":"+ref), p.Marks+1
	}
	return p, nil
}

// published returns the commits that some remote is known to have.
func (r Remote) published(listing string) ([]gitrepo.Commit, error) {
	var tips []string
	for line := range strings.Lines(listing) {
		if hash, ref, _ := strings.Cut(line, "\t"); gitrepo.IsHash(hash) && !strings.HasPrefix(ref, checkpoint.Refs) {
			tips = append(tips, hash)
		}
	}
	options := []string{"--remotes", "--ignore-missing"}
	if r.unattended != nil {
		options = append(options, "--since="+unattendedReach)
	}
	return r.Repo.Commits(tips, options...)
}

// publishable returns the last record that may go with a pushed commit's checkpoint: its tail
// goes too, unless that shows later work or lies beyond the record of another commit.
func publishable(chain *checkpoint.Chain, id checkpoint.ID) (end int) {
	if chain == nil {
		return 0
	}
	k, err := chain.Checkpoint(id.Number)
	if err != nil {
		return 0
	}
	for _, record := range k.Records {
		if record.Number > id.Number && (record.LaterWork || record.Extends != id.Number || record.Number != end+1) {
			break
		}
		end = record.Number
	}
	return end
}
