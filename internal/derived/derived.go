// Package derived keeps what is slow to work out from stored transcripts. Deleting any of it costs only time.
package derived

import (
	"encoding/json"
	"fmt"
	"os"

	"onrecord/internal/disk"
	"onrecord/internal/state"
)

// A Cache holds values by session. A nil one holds none.
type Cache struct {
	dir      state.Dir
	build    string
	sessions map[string]*document
}

type document struct {
	disk.Format
	Build  string                     `json:"build"`
	Values map[string]json.RawMessage `json:"values"`

	changed bool
}

func (*document) FormatVersion() int { return state.DerivedVersion }

// Open returns a clone's cache. What another build of onrecord left there is ignored, since its readers may differ.
func Open(dir state.Dir) *Cache {
	program, _ := os.Executable() // without it, Stat fails
	info, err := os.Stat(program)
	if err != nil {
		return nil
	}
	build := disk.Key(program, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
	return &Cache{dir: dir, build: build, sessions: map[string]*document{}}
}

// Key names a value of some kind by all that it depends on.
func Key(kind string, inputs ...string) string { return kind + " " + disk.Key(inputs...) }

// Remember returns the value that a session has under key, or else calls work, and keeps its result unless it fails.
func (c *Cache) Remember[T any](session, key string, work func() (T, error)) (T, error) {
	if known, found := c.Find[T](session, key); found {
		return known, nil
	}
	value, err := work()
	if err == nil {
		c.Keep(session, key, value)
	}
	return value, err
}

// Find returns the value that a session has under key.
func (c *Cache) Find[T any](session, key string) (value T, found bool) {
	if c == nil {
		return value, false
	}
	err := json.Unmarshal(c.document(session).Values[key], &value)
	return value, err == nil
}

// Keep adds a value, in memory.
func (c *Cache) Keep(session, key string, value any) {
	if c == nil {
		return
	}
	if encoded, err := json.Marshal(value); err == nil {
		d := c.document(session)
		d.Values[key] = encoded
		d.changed = true
	}
}

func (c *Cache) document(session string) *document {
	if d := c.sessions[session]; d != nil {
		return d
	}
	d := new(document)
	if err := c.dir.Derived().Load(session, d); err != nil || d.Build != c.build || d.Values == nil {
		d = &document{Build: c.build, Values: map[string]json.RawMessage{}}
	}
	c.sessions[session] = d
	return d
}

// Save writes what was added.
func (c *Cache) Save() {
	if c == nil {
		return
	}
	for session, d := range c.sessions {
		if d.changed {
			_ = c.dir.Derived().Save(session, d) // a read-only clone works it out each time
			d.changed = false
		}
	}
}
