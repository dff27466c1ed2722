package share

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
)

// Fetched is what a fetch brought.
type Fetched struct {
	Remote   string `json:"remote"`
	Sessions int    `json:"sessions" jsonschema:"sessions that are new or have grown"`
	Marks    int    `json:"marks" jsonschema:"links and marks of forgotten sessions"`
}

// Fetch gets the checkpoints that this clone lacks. It never rewinds a ref, nor brings back a forgotten session.
func (r Remote) Fetch() (*Fetched, error) {
	listing, err := r.list(checkpoint.Refs + "*")
	if err != nil {
		return nil, err
	}
	theirs, own := checkpoint.ParseIndex(r.Repo, listing), checkpoint.Ours(r.Repo)
	ours, indexErr := checkpoint.ReadIndex(r.Repo)
	differing := slices.DeleteFunc(slices.Sorted(maps.Keys(theirs.Tips)), func(chain string) bool {
		return theirs.Tips[chain] == ours.Tips[chain] || own(chain) && ours.Tips[chain] != ""
	})
	chains, err := ours.Chains(differing...)
	if err := errors.Join(indexErr, err); err != nil {
		return nil, err
	}
	forgotten := map[string]bool{}
	for chain := range ours.Forgotten {
		forgotten[checkpoint.SessionOf(chain)] = forgotten[checkpoint.SessionOf(chain)] || own(chain)
	}
	var refs []string
	for _, chain := range differing {
		if !forgotten[checkpoint.SessionOf(chain)] && chains[chain].Number(theirs.Tips[chain]) == 0 {
			refs = append(refs, checkpoint.SessionRefs+chain)
		}
	}
	f := &Fetched{Remote: r.Name, Sessions: len(refs)}
	for chain := range theirs.Forgotten {
		if !ours.Forgotten[chain] && !own(chain) { // a remote cannot stop our recording
			refs = append(refs, checkpoint.ForgottenRefs+chain)
		}
	}
	for commit, ids := range theirs.Links {
		for _, id := range ids {
			if !slices.Contains(ours.Links[commit], id) {
				refs = append(refs, checkpoint.LinkRef(commit, id))
			}
		}
	}
	if f.Marks = len(refs) - f.Sessions; len(refs) == 0 {
		return f, nil
	}
	var refspecs strings.Builder
	for _, ref := range refs {
		refspecs.WriteString(ref + ":" + ref + "\n")
	}
	cmd := r.command("fetch", strings.Fields("--stdin --refmap= --no-tags --no-prune --no-filter --no-write-fetch-head --no-recurse-submodules --no-auto-gc"), nil)
	cmd.Stdin = strings.NewReader(refspecs.String())
	if _, err := gitrepo.Output(cmd); err != nil {
		return nil, fmt.Errorf("not everything could be fetched from %s: %w", r.Name, err)
	}
	return f, nil
}
