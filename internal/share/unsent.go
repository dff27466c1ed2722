package share

import (
	"maps"
	"strings"

	"onrecord/internal/checkpoint"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/state"
)

// lastPush holds the tips of this clone's chains as the latest push left them at its destination.
type lastPush struct {
	disk.Format
	Tips map[string]string `json:"tips"`
}

// FormatVersion makes it a disk.Document.
func (*lastPush) FormatVersion() int { return state.SentVersion }

func saveLastPush(repo *gitrepo.Repo, f facts, refspecs []string) error {
	s := lastPush{Tips: maps.Clone(f.theirs.Tips)}
	maps.DeleteFunc(s.Tips, func(chain, _ string) bool { return !f.own(chain) })
	for _, refspec := range refspecs {
		if hash, chain, ok := strings.Cut(refspec, ":"+checkpoint.SessionRefs); ok {
			s.Tips[chain] = hash
		}
	}
	return disk.Save(repo.State().Sent(), &s)
}

// Unsent counts the checkpoints of lately pushed commits that a push would send now. It does not use the network.
func Unsent(repo *gitrepo.Repo) (int, error) {
	var last lastPush
	_ = disk.Load(repo.State().Sent(), &last) // without it, nothing is known to have gone
	f := facts{theirs: &checkpoint.Index{Tips: last.Tips}}
	if err := f.readOurs(repo); err != nil || len(f.chains) == 0 {
		return 0, err
	}
	if err := f.readCommits(repo, nil, PushOptions{recentOnly: true}); err != nil {
		return 0, err
	}
	return len(f.plan().Checkpoints), nil
}
