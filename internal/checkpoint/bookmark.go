package checkpoint

import (
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"

	"onrecord/internal/disk"
)

// ErrForgotten means that the user had this session forgotten.
var ErrForgotten = errors.New("the session was forgotten")

// Bookmark is what a writer needs to know about its chain. It can be rebuilt from the ref.
type Bookmark struct {
	Chain   string            `json:"chain,omitempty"`
	Tip     string            `json:"tip,omitempty"`
	Count   int               `json:"count,omitempty" jsonschema:"records written"`
	Settled int               `json:"settled,omitempty" jsonschema:"records that belong to a finished commit"`
	Model   string            `json:"model,omitempty"`
	Prompt  string            `json:"prompt,omitempty"`
	Floor   time.Time         `json:"floor,omitzero" jsonschema:"earlier entries were recorded in another clone"`
	Cursors map[string]Cursor `json:"cursors,omitempty"`
}

// add notes a record that is the chain's new tip.
func (b *Bookmark) add(tip string, r *Record) {
	b.Tip = tip
	b.Count = r.Number
	b.Model = r.Model
	b.Prompt = r.LastPrompt
	for _, part := range r.Parts {
		b.Cursors[part.Name] = part.Cursor
	}
}

// copy returns a bookmark that can be changed without changing b.
func (b Bookmark) copy() Bookmark {
	cursors := map[string]Cursor{}
	maps.Copy(cursors, b.Cursors)
	b.Cursors = cursors
	return b
}

// Owns is false for a bookmark that is empty, or is that of the clone which this one was copied from.
func (w *Writer) Owns(b Bookmark) bool { return b.Count > 0 && w.clone.writes(b.Chain) }

// handedOver returns what a copy keeps of the original's bookmark. The transcript is stored again,
// but what the original has recorded is neither shown nor counted twice.
func (b Bookmark) handedOver() Bookmark {
	floor := b.Floor
	for _, cursor := range b.Cursors {
		if latest := cursor.Reader.Latest; latest.After(floor) {
			floor = latest.Add(1)
		}
	}
	return Bookmark{Floor: floor}
}

// Rebuild reads the bookmark from git. If the chain has lost records, their ids must not be given out again,
// so it returns the bookmark of a chain with a new name.
func (w *Writer) Rebuild(old Bookmark) (Bookmark, error) {
	if !w.Owns(old) {
		old = old.handedOver()
	}
	session := w.source.Key()
	index, err := ReadIndex(w.repo, SessionRefs+session+"*", ForgottenRefs+session+"*")
	if err != nil {
		return old, err
	}
	for chain := range index.Forgotten {
		if writtenBy(w.clone.lineage()...)(chain) {
			return old, ErrForgotten
		}
	}
	name := func(restarts int) string { return session + suffix(w.clone.writer, restarts) }
	begun := func(chain string) bool { return index.Tips[chain] != "" || chain == old.Chain || w.issued(chain) > 0 }
	restarts := 0
	for begun(name(restarts + 1)) {
		restarts++
	}
	chains, err := index.Chains(name(restarts))
	if err != nil {
		return old, err
	}
	b, err := replay(name(restarts), chains[name(restarts)], old)
	if errors.Is(err, disk.ErrNewer) {
		return old, err
	}
	if err == nil && w.intact(b, chains[b.Chain], old) {
		return b, nil
	}
	if restarts+1 >= maxRestarts {
		return old, fmt.Errorf("the session's ref has been lost %d times", maxRestarts)
	}
	// Keeps the lost chain in the row of names, even if nothing else remembers it.
	err = w.noteIssued(b.Chain, max(1, w.issued(b.Chain), old.Count))
	return Bookmark{Chain: name(restarts + 1), Floor: old.Floor}, err
}

// replay returns the bookmark of a chain, which is nil if it has no ref.
func replay(name string, chain *Chain, old Bookmark) (Bookmark, error) {
	b := Bookmark{Chain: name, Floor: old.Floor, Cursors: map[string]Cursor{}}
	for n := 1; n <= chain.Len(); n++ {
		record, err := chain.Record(n)
		if err != nil {
			return b, err
		}
		b.add(chain.Hash(n), record)
	}
	b.Settled = b.Count
	if old.Chain == name && old.Count > 0 {
		b.Settled = min(old.Settled, b.Count)
	}
	return b, nil
}

// intact reports whether a chain still has all that was written to it.
func (w *Writer) intact(b Bookmark, chain *Chain, old Bookmark) bool {
	rewritten := old.Chain == b.Chain && old.Count > 0 && chain.Number(old.Tip) == 0
	if rewritten || b.Count < w.issued(b.Chain) {
		return false
	}
	// A filter that was run over the repository's history keeps the records and drops their files.
	for n := 1; n <= b.Count; n++ {
		if record, err := chain.Record(n); err == nil && len(record.Parts) > 0 {
			_, err = w.repo.Git("cat-file", "-e", b.Tip+":"+record.Parts[0].chunkPath(n, 0, 0))
			return err == nil
		}
	}
	return true
}

// issued returns the last number that this clone gave out on a chain.
func (w *Writer) issued(chain string) int {
	text, _ := disk.Read(w.repo.State().Issued().Path(chain))
	number, _ := strconv.Atoi(string(text))
	return number
}

func (w *Writer) noteIssued(chain string, number int) error {
	return disk.Write(w.repo.State().Issued().Path(chain), []byte(strconv.Itoa(number)))
}
