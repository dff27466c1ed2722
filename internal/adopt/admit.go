package adopt

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"onrecord/internal/agent"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/homes"
	"onrecord/internal/session"
	"onrecord/internal/transcript"
)

// Dropped is a subagent transcript that was not adopted.
type Dropped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// An inspector checks the paths in another repository's state, which anyone may have written.
// No file is touched until its spelling puts it where a trusted home keeps that worktree's sessions.
type inspector struct {
	session.State
	agent   *agent.Integration
	source  *gitrepo.Repo
	claimed string // the home as the state spells it
	home    string // as we trust it
}

// admit returns the transcripts of a session that may be read.
func admit(state session.State, source *gitrepo.Repo) (transcript.Source, []Dropped, error) {
	in := inspector{State: state, agent: state.Integration(), source: source}
	admitted := transcript.Source{Agent: state.Agent, Session: state.Session}
	dropped := []Dropped{}
	main, err := in.admitMain()
	if err != nil {
		return admitted, nil, err
	}
	admitted.Home = main.Home
	admitted.Transcript = main.Path
	for _, path := range state.Subagents {
		if f, err := in.admitSubagent(main, path); err != nil {
			dropped = append(dropped, Dropped{path, err.Error()})
		} else {
			admitted.Subagents = append(admitted.Subagents, f.Path)
		}
	}
	admitted.Remember(admitted.Files()) // with those that have moved, or were never listed
	return admitted, dropped, nil
}

// admitMain returns the main transcript, or the zero File if there is none yet. It also chooses the home.
func (in *inspector) admitMain() (none agent.File, err error) {
	if in.Transcript == "" {
		return none, nil
	}
	layout := in.agent.Layout
	placed, fits := layout.Place(in.Transcript, in.Session, false)
	store := in.agent.FlatStore(os.Getenv, in.source.Root)
	flat := store != "" && disk.SameSpelling(store, filepath.Dir(placed.Path))
	named := layout.Named(placed.Path, in.Session)
	switch {
	case named && flat:
		return in.vet(agent.File{Store: store, Path: filepath.Join(store, filepath.Base(placed.Path))})
	case named && !fits && layout.Elsewhere != "":
		return none, fmt.Errorf("%s is kept outside the %s home, "+
			"so it can be adopted only where that session store is the active one",
			in.Transcript, in.agent.Title)
	}
	if err := in.chooseHome(placed.Home); err != nil {
		return none, err
	}
	f, fits := in.inHome(in.Transcript, false)
	if !fits || !in.keepsSessionsIn(f.Store) {
		return none, in.outside(in.Transcript)
	}
	if disk.ModTime(f.Path).IsZero() { // archived, compressed or moved
		foreign := func(f agent.File) bool { return !in.keepsSessionsIn(f.Store) }
		moved := slices.DeleteFunc(layout.Find(in.home, in.Session), foreign)
		if len(moved) == 0 {
			return none, nil
		}
		f = moved[len(moved)-1]
	}
	return in.vet(f)
}

// chooseHome finds the trusted home that the state names, or that its transcript is spelled to be in.
func (in *inspector) chooseHome(spelled string) (err error) {
	active := homes.Active(in.agent, in.source.Root)
	in.claimed = cmp.Or(in.Home, spelled, active)
	in.home, err = homes.Match(in.agent, in.source.Root, in.claimed)
	if err == nil && in.Home == "" && in.home != active {
		return fmt.Errorf("the %s home %s is not trusted for this session: "+
			"its state names no home, so only the active one counts.\n"+
			"if it is yours, set %s to use it and try again", in.agent.Title, in.claimed, in.agent.Home.Env)
	}
	return err
}

func (in *inspector) outside(path string) error {
	return fmt.Errorf("%s is outside the folder where %s keeps the sessions of %s", path, in.agent.Title, in.source.Root)
}

// inHome respells path in the trusted home, and places it in the agent's layout.
func (in *inspector) inHome(path string, subagent bool) (agent.File, bool) {
	inside, below := disk.Below(in.claimed, path)
	f, fits := in.agent.Layout.Place(filepath.Join(in.home, inside), in.Session, subagent)
	return f, below && fits && f.Home == in.home
}

// inSource reports whether dir, by its spelling, is in the source worktree or is its layout's root.
func (in *inspector) inSource(dir string) bool {
	_, inside := disk.Below(in.source.Root, dir)
	main := in.source.Main()
	return inside || main != nil && main.Bare && disk.SameSpelling(main.Root, dir)
}

func (in *inspector) keepsSessionsIn(store string) bool {
	folder := in.agent.Layout.Folder
	if folder == nil || store == folder(in.home, in.source.Root) {
		return true
	}
	return in.inSource(in.Start) && store == folder(in.home, in.Start)
}

func (in *inspector) vet(f agent.File) (agent.File, error) {
	if disk.ModTime(f.Path).IsZero() {
		return agent.File{}, nil
	}
	header, err := transcript.Vet(in.agent, in.Session, f)
	if err != nil {
		return f, err
	}
	// Folder names are lossy, so the header has to agree. A transcript that moved with its
	// session to another worktree still names the first.
	moved := in.agent.Layout.Folder != nil && f.Home != "" && in.source.Holds(header.Dir)
	if !moved && !in.beganInSource(header.Dir) {
		return f, fmt.Errorf("%w: its header says that it began in %s", in.outside(f.Path), header.Dir)
	}
	return f, nil
}

func (in *inspector) beganInSource(dir string) bool {
	began, err := gitrepo.Find(dir)
	if err != nil || !in.inSource(disk.Real(dir)) {
		return false
	}
	return began.Root == in.source.Root || began.Bare
}

func (in *inspector) admitSubagent(main agent.File, path string) (agent.File, error) {
	if main.Home == "" {
		return main, errors.New("no home that holds the main transcript vouches for it")
	}
	f, fits := in.inHome(path, true)
	if !fits || in.agent.Layout.Folder != nil && f.Store != main.Store {
		return f, fmt.Errorf("it is not where %s keeps this session's subagents", in.agent.Title)
	}
	if disk.ModTime(f.Path).IsZero() {
		return f, nil
	}
	_, err := transcript.Vet(in.agent, in.Session, f)
	return f, err
}
