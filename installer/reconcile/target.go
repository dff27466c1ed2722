package reconcile

import (
	"fmt"
	"path/filepath"
	"strings"

	"onrecord/internal/disk"
)

// An Editor returns a file's text with our part in it, or without. It does no I/O and keeps
// every other byte. Empty text stands for no file.
type Editor func(text string, want bool) (string, error)

// A Target is a file of which a part is ours.
type Target struct {
	Side, Path string
	// Within is the worktree, for a file that a clone can bring and that must not lead out of it.
	Within string
	// InHome is set for a file that serves every repository of the user.
	InHome bool
	// Remembered keeps a receipt in any case, as proof of an install that no setting lists. InHome implies it.
	Remembered bool
	// Private is set for a file of our own that others must not read.
	Private bool
	// GitLocks is set for a file that git also writes, under a lock file.
	GitLocks bool
	Edit     Editor
}

// open reads the file that a target's path leads to.
func (t Target) open() (path string, found File, err error) {
	path = disk.Real(t.Path)
	if t.Within != "" {
		rel, inside := disk.Below(t.Within, path)
		if !inside || rel == ".git" || strings.HasPrefix(rel, ".git/") {
			return "", File{}, fmt.Errorf("a link leads it out of the worktree, to %s; put a real file there", path)
		}
	}
	found, err = Read(path)
	if found.Link() {
		err = fmt.Errorf("it links to %s, which does not exist", found.Text)
	}
	return path, found, err
}

// HoldsOurs reports whether the file has any of our entries.
func (t Target) HoldsOurs() bool {
	_, found, err := t.open()
	if err != nil || found.Absent() {
		return false
	}
	stripped, err := t.Edit(found.Text, false)
	return err == nil && stripped != found.Text
}

// MayHoldOurs is HoldsOurs for a file that may be broken.
func (t Target) MayHoldOurs() bool {
	_, found, _ := t.open()
	return strings.Contains(found.Text, "onrecord")
}

// Reconcile plans for our part of a target to be current, or gone. It is false if it cannot.
func (p *Plan) Reconcile(t Target, want bool) bool {
	c, err := p.changeBy(t, func(text string) (string, error) { return t.Edit(text, want) })
	if err != nil {
		p.Refuse(t.Side, t.Path, err)
		return false
	}
	if c.Before == c.After {
		return true
	}
	if !want {
		c.receipt = p.oldReceipt(t)
		c.After = c.receipt.original(c.Before, c.After.Text)
	} else if stripped, _ := t.Edit(c.Before.Text, false); stripped == c.Before.Text {
		undone, _ := t.Edit(c.After.Text, false)
		c.Missing = true
		c.receipt = p.newReceipt(t, c.path, c.Before, undone)
	}
	p.addFor(t, c)
	return true
}

// Rewrite plans an edit that is the user's own, so that no uninstall will take it back. It is false if it cannot.
func (p *Plan) Rewrite(t Target, edit func(text string) (string, error)) bool {
	c, err := p.changeBy(t, edit)
	if err != nil {
		p.Refuse(t.Side, t.Path, err)
		return false
	}
	p.addFor(t, c)
	return true
}

// changeBy returns the change that edit would make. It is empty if the file has one already, under another of its names.
func (p *Plan) changeBy(t Target, edit func(string) (string, error)) (Change, error) {
	path, found, err := t.open()
	if err != nil || p.changeOf(path) != nil {
		return Change{}, err
	}
	text, err := edit(found.Text)
	if err != nil {
		return Change{}, err
	}
	c := Change{Side: t.Side, Before: found, After: found.With(text), path: path, gitLocks: t.GitLocks}
	if t.Private && found.Absent() {
		c.After.Mode &^= 0o077
	}
	return c, nil
}

func (p *Plan) addFor(t Target, c Change) {
	if c.After.Absent() && filepath.Ext(c.path) == ".json" {
		if named, _ := Read(t.Path); named.Link() {
			c.After = c.Before.With("{}\n") // the link must not dangle
		}
	}
	p.add(c)
}

// Place plans for path, which holds before, to hold after, which has our part. missing is set if before has none.
// Unlike Reconcile, it replaces a link instead of following it.
func (p *Plan) Place(side, path string, before, after File, missing bool) {
	c := Change{Side: side, Missing: missing, Before: before, After: after, path: path}
	if missing {
		c.receipt = p.newReceipt(Target{Path: path}, path, before, before.Text)
	}
	p.add(c)
}

// Withdraw undoes Place: after has nothing of ours.
func (p *Plan) Withdraw(side, path string, before, after File) {
	if before != after {
		p.add(Change{Side: side, Before: before, After: after, path: path, receipt: p.oldReceipt(Target{Path: path})})
	}
}
