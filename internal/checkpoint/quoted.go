package checkpoint

import (
	"slices"

	"onrecord/internal/attribution"
	"onrecord/internal/gitrepo"
)

// borneOut returns the checkpoints that a message seems only to quote, but whose work the commit has.
// A squash can leave a trailer in the middle of a message, where it looks like a quotation.
func (x *Index) borneOut(commit gitrepo.Commit, linked []ID) []ID {
	var quoted []ID
	for _, value := range Trailers(commit.Message, Trailer) {
		id, valid := ParseID(value)
		if valid && !slices.Contains(linked, id) && !slices.Contains(quoted, id) {
			quoted = append(quoted, id)
		}
	}
	if quoted == nil {
		return nil
	}
	checkpoints, _ := Read(x.repo, quoted) // one that cannot be read stays a quotation
	if len(checkpoints) == 0 {
		return nil
	}
	var changes attribution.Commit
	_ = x.repo.Patches(x.repo.Context(), []gitrepo.Comparison{{Commit: commit.Hash}}, nil, func(patch gitrepo.Patch) {
		changes.Diffs = append(changes.Diffs, attribution.NewDiff(patch))
	})
	blobs := x.repo.Blobs()
	defer blobs.Close()
	return slices.DeleteFunc(quoted, func(id ID) bool {
		if checkpoints[id] == nil {
			return true
		}
		description, _ := checkpoints[id].Observed(blobs)
		return description == nil || attribution.Attribute(changes, description).Holds[description] == nil
	})
}
