// Package state is the one place that knows a clone's state folder: its names, locks, format versions and clean-up.
// What the files mean is left to the packages that use them.
package state

import (
	"os"
	"path/filepath"
)

// Dir is a clone's state folder, which all of its worktrees share.
type Dir string

// Of returns the state folder of the clone with that common git folder.
func Of(commonDir string) Dir { return Dir(filepath.Join(commonDir, "onrecord")) }

// Create makes the folder, private to the user.
func (d Dir) Create() error { return os.MkdirAll(string(d), 0o700) }

// Settings is the path of the clone's personal settings.
func (d Dir) Settings() string { return d.file("settings.json") }

// CloneKey is the path of the clone's random key.
// It lies beside the folder, so that wiping state does not fork every session's ref.
func (d Dir) CloneKey() string { return string(d) + ".id" }

// Writers is the path of the names under which the clone, and those that it was copied from, write chains.
func (d Dir) Writers() string { return string(d) + ".writers" }

// Issued holds the last number that was given out on each chain. It lies beside the folder, as the key does.
func (d Dir) Issued() Folder { return Folder{dir: string(d) + ".issued"} }

// Committers caches the user's git identity, by a digest of what git takes it from.
func (d Dir) Committers() Folder { return d.markers("committers") }

// Patterns is the path of the redaction patterns that have been seen in the clone's checkouts.
func (d Dir) Patterns() string { return d.file("patterns.json") }

// Subagents holds how far each of a session's old subagent transcripts has been stored, by its name.
func (d Dir) Subagents(session string) Folder {
	return d.documents(filepath.Join("subagents", session))
}

// Pushing is the path of the note that a push is under way.
func (d Dir) Pushing() string { return d.file("pushing.json") }

// Sent is the path of the note of how much of each chain the last destination has.
func (d Dir) Sent() string { return d.file("sent.json") }

// Sessions holds each session's state, by its key.
func (d Dir) Sessions() Folder { return d.documents("sessions") }

// Live marks when each session that has not ended was last heard of.
func (d Dir) Live() Folder { return d.markers("live") }

// Working marks when each session's state last took in a tool call.
func (d Dir) Working() Folder { return d.markers("working") }

// Tails marks the sessions that have the end of a turn still to be stored.
func (d Dir) Tails() Folder { return d.markers("tails") }

// Spool holds a record while git reads it, by session.
func (d Dir) Spool() Folder { return d.markers("spool") }

// Calls holds the tool calls in progress.
func (d Dir) Calls() Folder { return d.documents("calls") }

// Handovers holds what the hooks before a commit leave for those after it, by worktree.
func (d Dir) Handovers() Folder { return d.documents("drafts") }

// Seen marks the commits that one of the hooks has dealt with.
func (d Dir) Seen() Folder { return d.markers("seen") }

// Misses holds the agent commits that went unrecorded.
func (d Dir) Misses() Folder { return d.documents("misses") }

// Warned marks the worktrees that have had their warning.
func (d Dir) Warned() Folder { return d.markers("warned") }

// Failures holds the latest failure of each thing that hooks do, until it works again.
func (d Dir) Failures() Folder { return d.documents("failures") }

// Fired marks when git's hooks, and each agent's, last ran.
func (d Dir) Fired() Folder { return d.markers("fired") }

// Receipts holds what uninstall needs to give each file its bytes back.
func (d Dir) Receipts() Folder { return d.documents("receipts") }

// ReflogEnds caches where each worktree's reflog ends, in a repository whose reflog only git can read.
func (d Dir) ReflogEnds() Folder { return d.markers("reflog") }

// Tips holds where the branches were last seen, by worktree, for the sake of clients that run no hooks.
func (d Dir) Tips() Folder { return d.documents("tips") }

// Unwatched marks the sessions that worked before hooks saw them, until they have a checkpoint.
func (d Dir) Unwatched() Folder { return d.markers("unwatched") }

// Derived caches what commands have worked out from each session's stored transcripts, by its key. Hooks never read it.
func (d Dir) Derived() Folder { return d.documents("derived") }

// Briefings holds what has been written about a session for other agents to read, by checkpoint.
func (d Dir) Briefings(session string) Folder {
	return Folder{dir: d.file(filepath.Join("briefings", session)), suffix: ".md"}
}

func (d Dir) file(name string) string { return filepath.Join(string(d), name) }

func (d Dir) documents(name string) Folder { return Folder{dir: d.file(name), suffix: ".json"} }

func (d Dir) markers(name string) Folder { return Folder{dir: d.file(name)} }
