// Package homes decides which agent homes may be read: the active one, and those seen in the user's own environment.
package homes

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"onrecord/internal/agent"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/settings"
)

const maxPerAgent = 32

// File is agent_homes.json.
type File struct {
	disk.Format
	Homes map[string][]string `json:"homes" jsonschema:"each agent's homes, with links resolved, the newest last"`
}

// FormatVersion makes it a disk.Document.
func (*File) FormatVersion() int { return 1 }

// Path returns where the file is kept.
func Path() (string, error) {
	dir, err := settings.UserDir()
	return filepath.Join(dir, "agent_homes.json"), err
}

func read(path string) (File, error) {
	f := File{Homes: map[string][]string{}}
	text, err := disk.Read(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(text)) == 0 {
		return f, nil
	}
	if err == nil {
		err = disk.Decode(text, &f)
	}
	if err != nil {
		return File{}, fmt.Errorf("%s cannot be read, and was left as it is: %w", path, err)
	}
	if f.Homes == nil {
		f.Homes = map[string][]string{}
	}
	return f, nil
}

// Active returns the home of an agent started in dir with this process's environment, if it has one.
func Active(integration *agent.Integration, dir string) string {
	if integration.Home == (agent.Home{}) {
		return ""
	}
	return disk.Real(integration.Home.Active(os.Getenv, dir))
}

// Remember trusts the agent's active home from now on. Only a hook, running in repo, may call it.
func Remember(integration *agent.Integration, repo *gitrepo.Repo, dir string) error {
	home := Active(integration, dir)
	path, err := Path()
	if err != nil {
		return err
	}
	// An agent can take variables from a checked-in file, which could name a checked-in folder.
	_, inside := disk.Below(repo.Root, home)
	if inside && !repo.Bare && os.Getenv(integration.Home.Env) != "" {
		return nil
	}
	if f, err := read(path); err != nil || slices.Contains(f.Homes[integration.Name], home) {
		return err
	}
	unlock, err := disk.Lock(path + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	f, err := read(path)
	if err != nil {
		return err
	}
	known := slices.DeleteFunc(f.Homes[integration.Name], func(other string) bool { return disk.SameSpelling(other, home) })
	known = append(known, home)
	f.Homes[integration.Name] = known[max(0, len(known)-maxPerAgent):]
	return disk.Save(path, &f)
}

// Trusted returns the agent's trusted homes, the active one first. With an error, that is the only one.
func Trusted(integration *agent.Integration, dir string) ([]string, error) {
	trusted := []string{Active(integration, dir)}
	path, err := Path()
	if err != nil {
		return trusted, err
	}
	f, err := read(path)
	for _, home := range f.Homes[integration.Name] {
		if filepath.IsAbs(home) && !slices.Contains(trusted, home) {
			trusted = append(trusted, home)
		}
	}
	return trusted, err
}

// Match returns the trusted spelling of a home that untrusted state names.
// It goes by spelling, so that naming a path cannot make us touch it.
func Match(integration *agent.Integration, dir, claimed string) (string, error) {
	trusted, unreadable := Trusted(integration, dir)
	if disk.SameSpelling(claimed, integration.Home.Active(os.Getenv, dir)) {
		return trusted[0], nil
	}
	if i := slices.IndexFunc(trusted, func(home string) bool { return disk.SameSpelling(home, claimed) }); i >= 0 {
		return trusted[i], nil
	}
	return "", errors.Join(fmt.Errorf("the %s home %s is not trusted: "+
		"it is not the active one, and no hook of yours has run under it.\nif it is yours, set %s to use it and try again",
		integration.Title, claimed, integration.Home.Env), unreadable)
}
