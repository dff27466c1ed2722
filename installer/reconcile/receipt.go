package reconcile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"onrecord/internal/disk"
	"onrecord/internal/settings"
	"onrecord/internal/state"
)

// A receipt keeps what cannot be told from a file once our entries are in it: that an empty
// list, file or folder was there before. Most files need none.
type receipt struct {
	disk.Format
	// Stripped identifies the text that removing our entries leaves, and Edits turn it into the original.
	Stripped string       `json:"stripped,omitempty"`
	Edits    []udiff.Edit `json:"edits,omitempty"`
	// Folder was there and empty, so it stays when the file goes.
	Folder string `json:"folder,omitempty"`

	path string
	fate fate
}

// fate is what becomes of a receipt when its change is applied.
type fate int

const (
	untouched fate = iota
	written        // before the file changes
	discarded      // after the file has changed
)

// FormatVersion makes it a disk.Document.
func (*receipt) FormatVersion() int { return state.ReceiptVersion }

func (p *Plan) receiptPath(t Target) string {
	if t.InHome {
		return homeReceipt(t.Path)
	}
	return p.repo.State().Receipts().Path(disk.Key(p.show(t.Path)))
}

func homeReceipt(path string) string {
	dir, _ := settings.UserDir()
	return filepath.Join(dir, "receipts", disk.Key(path)+".json")
}

// InstalledInHome reports whether a file in the user's home was given our entries, even if it has lost them since.
func InstalledInHome(path string) bool { return Exists(homeReceipt(path)) }

// Remembers reports whether a target that is InHome or Remembered was installed, even if its file has gone since.
func (p *Plan) Remembers(t Target) bool { return Exists(p.receiptPath(t)) }

// Disown plans to delete a target's receipt, even if the file needs no change.
func (p *Plan) Disown(t Target) {
	p.disowned = append(p.disowned, receipt{path: p.receiptPath(t), fate: discarded})
}

// newReceipt records how a target was found at path, given what uninstalling would leave of it.
func (p *Plan) newReceipt(t Target, path string, found File, stripped string) receipt {
	r := receipt{path: p.receiptPath(t), fate: written}
	if stripped != found.Text || stripped == "" && !found.Absent() {
		r.Stripped = disk.Key(stripped)
		r.Edits = udiff.Lines(stripped, found.Text)
	}
	// A private file's folder is ours, even if a killed run left it empty.
	if dir := filepath.Dir(firstMissing(path)); isEmptyDir(dir) && !t.Private {
		r.Folder = dir
	}
	if r.Stripped == "" && r.Folder == "" && !t.InHome && !t.Remembered {
		r.fate = discarded
	}
	return r
}

// oldReceipt returns the receipt of a target whose entries are about to go.
func (p *Plan) oldReceipt(t Target) receipt {
	r := receipt{path: p.receiptPath(t), fate: discarded}
	_ = disk.Load(r.path, &r) // without one, uninstall removes whatever it leaves empty
	return r
}

// original returns the file as it was, or just found without our entries if it has been edited since.
func (r *receipt) original(found File, stripped string) File {
	if text, err := udiff.Apply(stripped, r.Edits); err == nil && r.Stripped == disk.Key(stripped) {
		return File{text, found.Mode}
	}
	return found.With(stripped)
}

func (r *receipt) save() error {
	if r.fate != written {
		return nil
	}
	return disk.Save(r.path, r)
}

func (r *receipt) discard() error {
	if r.fate != discarded {
		return nil
	}
	err := os.Remove(r.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	prune(filepath.Dir(r.path), "")
	return err
}
