// Package query is the read-only way into a repository's history: commits, their checkpoints and conversations, and totals.
//
// It returns values and writes nothing, so it sees only what is stored: the caller catches up on late transcripts first.
// Its values and errors say what is wrong, and leave what to run about it to the caller.
package query

import (
	"context"
	"sync"

	"onrecord/internal/checkpoint"
	"onrecord/internal/derived"
	"onrecord/internal/gitrepo"
)

// A Reader reads one repository. The number of git processes for a question does not depend on the size of its answer.
// It is for one goroutine.
type Reader struct {
	// Live reports whether the session with that key may still write its transcript. If it is nil, none may.
	Live func(key string) bool
	// Progress is told how far a step of a question has come. A step may come round again.
	Progress func(step string, done, total int)
	// Cache, if set, is given what had to be worked out from transcripts. It is the caller's to save.
	Cache *derived.Cache

	ctx   context.Context
	repo  *gitrepo.Repo
	blobs *gitrepo.Blobs
	// isPartial reports whether reading a blob may download it, which a mere listing should not do.
	isPartial func() bool
	folders   func() string // HEAD's, each ended by a NUL

	replayer *checkpoint.Replayer
	links    *checkpoint.Index           // of all commits, once those have been listed
	chains   map[string]storedChain      // those that have been looked up, by name
	starts   map[string]string           // where sessions began, by chain
	origins  map[originKey]*Conversation // those that Origin has read
}

// Open returns a reader that works until ctx is done. The caller has to close it.
func Open(ctx context.Context, repo *gitrepo.Repo) *Reader {
	repo = repo.WithContext(ctx)
	folders := sync.OnceValue(func() string {
		names, _ := repo.Git("ls-tree", "-drz", "--name-only", "--full-tree", "HEAD")
		return names
	})
	blobs := repo.Blobs()
	return &Reader{
		Progress: func(string, int, int) {},
		ctx:      ctx, repo: repo, blobs: blobs, isPartial: sync.OnceValue(repo.Partial), folders: folders,
		replayer: &checkpoint.Replayer{Blobs: blobs}, chains: map[string]storedChain{},
		starts: map[string]string{}, origins: map[originKey]*Conversation{},
	}
}

// Close stops the reader's git processes.
func (r *Reader) Close() { r.blobs.Close() }
