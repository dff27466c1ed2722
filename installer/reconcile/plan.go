// Package reconcile turns what files should hold into a Plan of changes, and applies it without
// losing a byte of the user's. It knows nothing of agents or hooks.
package reconcile

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

// Plan is the difference between what is there and what is wanted.
type Plan struct {
	Changes  []Change  `json:"changes"`
	Problems []Problem `json:"problems" jsonschema:"files that were left alone"`
	Notes    []string  `json:"notes" jsonschema:"what is left for the user to know or do"`

	repo     *gitrepo.Repo // nil outside a repository
	disowned []receipt
}

// Change is the edit of one file.
type Change struct {
	Path    string `json:"path" jsonschema:"relative to the worktree if it lies inside"`
	Side    string `json:"side" jsonschema:"an agent's name, git, settings or skill"`
	Action  string `json:"action" jsonschema:"create, update or remove"`
	Missing bool   `json:"missing" jsonschema:"the file has none of onrecord's entries yet"`
	Diff    string `json:"diff" jsonschema:"the edit as a unified diff"`
	Before  File   `json:"-"`
	After   File   `json:"-"`

	path     string
	gitLocks bool
	receipt  receipt
}

// FullPath returns the file's absolute path.
func (c Change) FullPath() string { return c.path }

// Problem is a file that cannot be edited safely.
type Problem struct {
	Path  string `json:"path"`
	Side  string `json:"side" jsonschema:"an agent's name, git, settings or skill"`
	Cause string `json:"cause"`
}

// New returns an empty plan. repo is nil outside a repository.
func New(repo *gitrepo.Repo) *Plan {
	return &Plan{Changes: []Change{}, Problems: []Problem{}, Notes: []string{}, repo: repo}
}

func (p *Plan) add(c Change) {
	switch {
	case c.Before == c.After, p.changeOf(c.path) != nil:
		return
	case c.Before.Absent():
		c.Action = "create"
	case c.After.Absent():
		c.Action = "remove"
	default:
		c.Action = "update"
	}
	c.Path = p.show(c.path)
	c.Diff = udiff.Unified(c.Path, c.Path, c.Before.Text, c.After.Text)
	p.Changes = append(p.Changes, c)
}

func (p *Plan) changeOf(path string) *Change {
	if i := slices.IndexFunc(p.Changes, func(c Change) bool { return c.path == path }); i >= 0 {
		return &p.Changes[i]
	}
	return nil
}

// Include adds the changes and problems of another repository's plan.
func (p *Plan) Include(other *Plan) {
	for _, c := range other.Changes {
		p.add(c)
	}
	for _, problem := range other.Problems {
		p.Refuse(problem.Side, disk.Resolve(other.repo.Root, problem.Path), errors.New(problem.Cause))
	}
}

// Drop takes out the changes for which unwanted is true.
func (p *Plan) Drop(unwanted func(Change) bool) { p.Changes = slices.DeleteFunc(p.Changes, unwanted) }

// Refuse notes a file that has to be left alone.
func (p *Plan) Refuse(side, path string, cause error) {
	if pathErr, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathErr.Err
	}
	problem := Problem{Path: p.show(path), Side: side, Cause: cause.Error()}
	if !slices.Contains(p.Problems, problem) {
		p.Problems = append(p.Problems, problem)
	}
}

// Notef adds a note, once.
func (p *Plan) Notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, note) {
		p.Notes = append(p.Notes, note)
	}
}

func (p *Plan) show(path string) string {
	if p.repo != nil {
		if rel, ok := disk.Below(p.repo.Root, path); ok {
			return rel
		}
	}
	return filepath.ToSlash(path)
}

// Preview returns what disk.Read will, once the plan is applied.
func (p *Plan) Preview(path string) ([]byte, error) {
	c := p.changeOf(disk.Real(path))
	switch {
	case c == nil:
		return disk.Read(path)
	case c.After.Absent():
		return nil, fs.ErrNotExist
	}
	return disk.TrimBOM([]byte(c.After.Text)), nil
}

// Apply makes the changes in order, each in one step. It stops at the first that fails.
func (p *Plan) Apply() error {
	if slices.ContainsFunc(p.Changes, p.needsState) {
		if err := p.repo.State().Create(); err != nil { // private, unlike other folders we make
			return err
		}
	}
	for _, c := range p.Changes {
		if err := c.apply(); err != nil {
			return fmt.Errorf("cannot write %s: %w", c.Path, err)
		}
	}
	for _, r := range p.disowned {
		if err := r.discard(); err != nil {
			return err
		}
	}
	return nil
}

// needsState reports whether a change writes to the state folder, or puts our entries where there were none.
func (p *Plan) needsState(c Change) bool {
	if p.repo == nil || c.After.Absent() {
		return false
	}
	_, inState := disk.Below(string(p.repo.State()), c.path)
	return inState || c.Missing
}

func (c Change) apply() error {
	if err := c.receipt.save(); err != nil {
		return err
	}
	if err := replace(c.path, c.Before, c.After, c.gitLocks); err != nil {
		return err
	}
	if c.After.Absent() {
		prune(filepath.Dir(c.path), c.receipt.Folder)
	}
	return c.receipt.discard()
}
