package checkpoint

import (
	"fmt"
	"slices"
	"strings"

	"onrecord/internal/gitrepo"
)

// Index is a listing of onrecord's refs, here or on a remote.
type Index struct {
	Tips      map[string]string // by chain
	Links     map[string][]ID   // by commit
	Forgotten map[string]bool   // by chain

	repo *gitrepo.Repo
}

// ReadIndex lists the refs that match patterns, or all of onrecord's.
func ReadIndex(repo *gitrepo.Repo, patterns ...string) (*Index, error) {
	if len(patterns) == 0 {
		patterns = []string{Refs}
	}
	out, err := repo.Git(append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, patterns...)...)
	return ParseIndex(repo, out), err
}

// ParseIndex reads lines of a hash and a ref. It leaves out names that onrecord would not write.
func ParseIndex(repo *gitrepo.Repo, listing string) *Index {
	index := &Index{Tips: map[string]string{}, Links: map[string][]ID{}, Forgotten: map[string]bool{}, repo: repo}
	for line := range strings.Lines(listing) {
		f := strings.Fields(line)
		if len(f) != 2 || !gitrepo.IsHash(f[0]) {
			continue
		}
		if chain, ok := strings.CutPrefix(f[1], SessionRefs); ok && validChain(chain) {
			index.Tips[chain] = f[0]
		} else if chain, ok := strings.CutPrefix(f[1], ForgottenRefs); ok && validChain(chain) {
			index.Forgotten[chain] = true
		} else if link, ok := strings.CutPrefix(f[1], LinkRefs); ok {
			commit, text, _ := strings.Cut(link, "/")
			if id, ok := ParseID(text); ok && gitrepo.IsHash(commit) {
				index.Links[commit] = append(index.Links[commit], id)
			}
		}
	}
	return index
}

// Of returns the checkpoints of a commit, by trailer or link.
func (x *Index) Of(commit gitrepo.Commit) []ID {
	ids := InMessage(commit.Message)
	for _, id := range x.Links[commit.Hash] {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return append(ids, x.borneOut(commit, ids)...)
}

// ChainsOf returns the chains, from any clone, of the session with that key.
func (x *Index) ChainsOf(session string) (chains []string) {
	for chain := range x.Tips {
		if SessionOf(chain) == session {
			chains = append(chains, chain)
		}
	}
	slices.Sort(chains)
	return chains
}

// LinkRef names the ref that ties a commit without a trailer to a checkpoint.
func LinkRef(commit string, id ID) string { return LinkRefs + commit + "/" + id.String() }

// Mark makes refs whose names say everything. They point at an empty commit, which keeps nothing else alive.
// Push and fetch compare them by name alone, so it does not matter whose commit it is.
func Mark(repo *gitrepo.Repo, refs ...string) error {
	if len(refs) == 0 {
		return nil
	}
	who := committer(repo)
	var input strings.Builder
	for _, ref := range slices.Compact(slices.Sorted(slices.Values(refs))) {
		fmt.Fprintf(&input, "commit %s\ncommitter %s 0 +0000\ndata 9\nonrecord\n\n", ref, who)
	}
	_, err := fastImport(repo, strings.NewReader(input.String()), 0, "--force")
	if !refused(err) {
		return err
	}
	for _, ref := range refs {
		clearDebris(repo, ref, false)
	}
	_, err = fastImport(repo, strings.NewReader(input.String()), 0, "--force")
	return err
}

// Forget deletes a session's chains, and leaves a mark that keeps this clone from writing another.
// It returns the refs that it deleted.
func Forget(repo *gitrepo.Repo, session string) ([]string, error) {
	clone, err := enrol(repo)
	if err != nil {
		return nil, err
	}
	index, err := ReadIndex(repo, SessionRefs+session+"*")
	if err != nil {
		return nil, err
	}
	marks := []string{ForgottenRefs + session + clone.writer}
	refs := []string{}
	var deletions []string
	for _, chain := range index.ChainsOf(session) {
		marks = append(marks, ForgottenRefs+chain)
		refs = append(refs, SessionRefs+chain)
		deletions = append(deletions, "delete "+SessionRefs+chain)
	}
	if err := Mark(repo, marks...); err != nil {
		return nil, err
	}
	_, err = repo.Feed(deletions, append(options(""), "update-ref", "--stdin")...)
	return refs, err
}
