package checkpoint

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/state"
)

// maxRestarts is how often a session can lose its chain in one clone.
const maxRestarts = 256

// A location is where a clone lies. A move within a file system keeps Inode and Changed, and no copy does.
type location struct {
	Host    string `json:"host"`
	Path    string `json:"path"`
	Device  uint64 `json:"device"`
	Inode   uint64 `json:"inode"`   // of the common git folder
	Changed int64  `json:"changed"` // when the key file was put there
}

// sameClone reports whether the clone that is here now is the one that was at l, and not a copy of it.
// vacated says that nothing is left at l's path.
func (l location) sameClone(here location, vacated bool) bool {
	if l.Inode == here.Inode && l.Changed == here.Changed {
		return true
	}
	return vacated && l.Host == here.Host && l.Device != here.Device
}

type namedLocation struct {
	Name string `json:"name"`
	location
}

// writers lists the names that chains have been written under, here and in the clones that this one was copied from.
type writers struct {
	disk.Format
	All []namedLocation `json:"writers"`
}

// FormatVersion makes it a disk.Document.
func (*writers) FormatVersion() int { return state.WritersVersion }

// A clone is this repository as a writer of chains.
type clone struct {
	key     string // random, and never leaves the machine
	writer  string // its name in its chains' names
	known   writers
	changed bool // known differs from what is on disk
}

// identify works out which writer the clone is, and writes nothing.
func identify(repo *gitrepo.Repo) (clone, error) {
	key, err := KeyOf(repo.State())
	if err != nil {
		return clone{}, err
	}
	c := clone{key: key}
	here, err := locate(repo.CommonDir, repo.State().CloneKey())
	if err != nil {
		return clone{}, err
	}
	here.Host, _ = os.Hostname()
	if err := disk.Load(repo.State().Writers(), &c.known); errors.Is(err, disk.ErrNewer) {
		return clone{}, err
	}
	for i, known := range slices.Backward(c.known.All) {
		// Only the latest writer can have moved here. The others are its ancestors.
		vacated := i == len(c.known.All)-1 && known.Path != here.Path && disk.ModTime(state.Of(known.Path).CloneKey()).IsZero()
		if len(known.Name) == writerDigits && known.sameClone(here, vacated) {
			c.writer = known.Name
			c.changed = known.location != here
			c.known.All[i].location = here
			return c, nil
		}
	}
	c.writer = disk.Key(c.key)[:writerDigits]
	if len(c.known.All) > 0 {
		c.writer = disk.Key(rand.Text())[:writerDigits]
	}
	c.known.All = append(c.known.All, namedLocation{c.writer, here})
	c.changed = true
	return c, nil
}

// enrol is identify for a clone that is about to write. It gives the clone a key, and notes its name.
func enrol(repo *gitrepo.Repo) (clone, error) {
	c, err := identify(repo)
	if err == nil && !c.changed {
		return c, nil
	}
	unlock, err := repo.State().LockWriters()
	if err != nil {
		return clone{}, err
	}
	defer unlock()
	err = disk.Create(repo.State().CloneKey(), strings.NewReader(rand.Text()))
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return clone{}, err
	}
	c, err = identify(repo)
	if err != nil {
		return clone{}, err
	}
	return c, disk.Save(repo.State().Writers(), &c.known)
}

// Key returns the clone's random key, which it is given if it has none.
func Key(repo *gitrepo.Repo) (string, error) {
	c, err := enrol(repo)
	return c.key, err
}

// KeyOf returns the key of the clone with that state folder.
func KeyOf(dir state.Dir) (string, error) {
	text, err := disk.Read(dir.CloneKey())
	return strings.TrimSpace(string(text)), err
}

// suffix ends the name of a writer's chain for a session that has lost so many chains before.
func suffix(writer string, restarts int) string {
	if restarts == 0 {
		return writer
	}
	return disk.Key(writer, strconv.Itoa(restarts))[:writerDigits]
}

func writtenBy(names ...string) func(chain string) bool {
	suffixes := map[string]bool{}
	for _, writer := range names {
		for restarts := range maxRestarts {
			suffixes[suffix(writer, restarts)] = true
		}
	}
	return func(chain string) bool { return suffixes[chain[sessionDigits:]] }
}

func (c clone) writes(chain string) bool {
	for restarts := range maxRestarts {
		if strings.HasSuffix(chain, suffix(c.writer, restarts)) {
			return true
		}
	}
	return false
}

func (c clone) lineage() (names []string) {
	for _, known := range c.known.All {
		names = append(names, known.Name)
	}
	return names
}

// Ours returns a test for the chains that this clone writes, or inherited by being a copy of their writer.
func Ours(repo *gitrepo.Repo) func(chain string) bool {
	c, _ := identify(repo) // without a key it has written nothing
	return writtenBy(c.lineage()...)
}

// Inherited returns a test for those of our chains that another clone may go on writing.
func Inherited(repo *gitrepo.Repo) func(chain string) bool {
	c, _ := identify(repo)
	return writtenBy(slices.DeleteFunc(c.lineage(), func(name string) bool { return name == c.writer })...)
}
