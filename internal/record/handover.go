package record

import (
	"os"
	"slices"

	"onrecord/internal/attribution"
	"onrecord/internal/attribution/observe"
	"onrecord/internal/checkpoint"
	"onrecord/internal/disk"
	"onrecord/internal/state"
)

// A handover is what the hooks before a commit leave for those after it.
type handover struct {
	disk.Format
	Picked   string    `json:"picked,omitempty"`
	Squashed []string  `json:"squashed,omitempty"`
	Template string    `json:"template,omitempty"` // digest of the message, if it is only a template
	Prepared *prepared `json:"prepared,omitempty"`
}

// prepared is set once every session that is owed a trailer has one.
type prepared struct {
	File        string             `json:"file"`              // with the message
	Comment     string             `json:"comment,omitempty"` // what starts the lines of it that git drops
	Trailers    []string           `json:"trailers,omitempty"`
	Spent       observe.Spent      `json:"spent,omitzero"`
	Unexplained []attribution.File `json:"unexplained,omitempty"`
}

// FormatVersion makes it a disk.Document.
func (*handover) FormatVersion() int { return state.HandoverVersion }

// outcome saves examining the commit again. It is false if that was not finished, or another hook has taken a trailer out.
func (h handover) outcome() (owed credit, named []checkpoint.ID, ok bool) {
	if h.Prepared == nil {
		return credit{}, nil, false
	}
	owed.Spent = h.Prepared.Spent
	owed.Unexplained.Files = h.Prepared.Unexplained
	text, _ := os.ReadFile(h.Prepared.File)
	for _, id := range checkpoint.InMessage(checkpoint.ParseMessage(string(text), h.Prepared.Comment).Body()) {
		if slices.Contains(h.Prepared.Trailers, id.String()) {
			named = append(named, id)
			owed.sessions = append(owed.sessions, id.Session())
		}
	}
	return owed, named, len(named) == len(h.Prepared.Trailers)
}

func (s *site) handover() (h handover) {
	_ = s.Repo.State().Handovers().Load(s.Repo.WorktreeKey(), &h)
	return h
}

func (s *site) saveHandover(h handover) error {
	return s.Repo.State().Handovers().Save(s.Repo.WorktreeKey(), &h)
}

func (s *site) dropHandover() { _ = s.Repo.State().Handovers().Remove(s.Repo.WorktreeKey()) }
