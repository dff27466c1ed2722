// Package journal keeps what doctor needs to know about past hook runs.
package journal

import (
	"fmt"
	"os"
	"time"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
	"onrecord/internal/redact"
)

// GitSide names git's hooks where an agent's name would stand.
const GitSide = "git"

const maxLogSize = 256 << 10

// Fired notes that a hook of side, an agent's name or GitSide, ran just now.
func Fired(repo *gitrepo.Repo, side string) { _ = disk.Touch(repo.State("fired", side)) }

// LastFired returns when a hook of side last ran, or the zero time.
func LastFired(repo *gitrepo.Repo, side string) time.Time {
	return disk.ModTime(repo.State("fired", side))
}

// Log appends a failure to the bounded log. There is nowhere to report that this failed too.
func Log(repo *gitrepo.Repo, failure error) {
	if failure == nil {
		return
	}
	path := repo.State("log")
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogSize {
		_ = os.Rename(path, path+".old")
	}
	_ = disk.Append(path, fmt.Appendf(nil, "%s %q\n", time.Now().UTC().Format(time.RFC3339), Redacted(failure)))
}

// Redacted returns an error's text, fit to be stored.
func Redacted(failure error) string {
	redactor, err := redact.New(nil, os.Environ())
	if err != nil {
		return err.Error()
	}
	return redactor.Text(failure.Error())
}
