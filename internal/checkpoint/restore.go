package checkpoint

import (
	"onrecord/internal/gitrepo"
)

// Restore puts back a chain's ref that is gone, and reports whether it could: git has to have the records still.
func (b Bookmark) Restore(repo *gitrepo.Repo) bool {
	if b.Tip == "" {
		return false
	}
	creation := "create " + SessionRefs + b.Chain + " " + b.Tip
	_, err := repo.Feed([]string{creation}, append(options(""), "update-ref", "--stdin")...)
	return err == nil
}

// Unmark deletes refs that Mark made.
func Unmark(repo *gitrepo.Repo, refs ...string) error {
	if len(refs) == 0 {
		return nil
	}
	deletions := make([]string, len(refs))
	for i, ref := range refs {
		deletions[i] = "delete " + ref
	}
	_, err := repo.Feed(deletions, append(options(""), "update-ref", "--stdin")...)
	return err
}
