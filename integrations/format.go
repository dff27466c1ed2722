package integrations

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Format interprets one line of a transcript. memo is the format's own note to
// itself, kept from line to line. A line that it does not know gives no entries.
type Format func(line gjson.Result, memo *string) []Entry

// EntryKind says what an Entry is.
type EntryKind string

// The kinds of entry.
const (
	Prompt EntryKind = "prompt"
	Answer EntryKind = "reply"
	Call   EntryKind = "tool"
	Result EntryKind = "result"
	Usage  EntryKind = "usage"
	Child  EntryKind = "child" // ID names a subagent that has a transcript of its own
)

// Entry is one thing that happened in a session.
type Entry struct {
	Kind EntryKind
	ID   string // a second entry of the same kind and ID is a repeat; a Result has its Call's
	Time time.Time

	// Text is the prompt or reply, what a call works on, or a result as raw JSON.
	Text     string
	Tool     string
	Shell    bool   // Text is a shell command
	Edit     bool   // the call changes files
	Dir      string // where the command ran, if not where the session began
	Subagent bool
	// Inherited is set in a fork, for a call that the original session made.
	Inherited bool

	Model  string
	Tokens Tokens
}

// Tokens counts each token in exactly one field.
type Tokens struct {
	Input      int64 `json:"input" jsonschema:"input that was not read from or written to the cache"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
	Output     int64 `json:"output" jsonschema:"reasoning included"`
}

// Plus returns the sum of two counts.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite, t.Output + u.Output}
}

// Total returns the number of tokens of all kinds.
func (t Tokens) Total() int64 { return t.Input + t.CacheRead + t.CacheWrite + t.Output }

// Reader carries what is needed to go on reading a transcript from where it left off.
type Reader struct {
	Memo   string    `json:"memo,omitempty"`
	Recent []uint32  `json:"recent,omitempty" jsonschema:"checksums of the latest entries, to tell repeats"`
	Latest time.Time `json:"latest,omitzero"`
	Floor  time.Time `json:"floor,omitzero" jsonschema:"earlier entries were counted before the transcript was rewritten"`
}

// Agents repeat an entry only while its response is under way.
const recentEntries = 48

// Rewound returns a reader for the start of a transcript that was rewritten.
func (r Reader) Rewound() Reader { return Reader{Recent: r.Recent, Latest: r.Latest, Floor: r.Latest} }

// Read returns the new entries in the next line of a's transcript.
func (r *Reader) Read(a *Integration, line string) []Entry {
	parsed := gjson.Parse(strings.TrimPrefix(line, "\ufeff"))
	if !parsed.IsObject() {
		return nil
	}
	entries := a.Format(parsed, &r.Memo)
	if len(entries) == 0 {
		return nil
	}
	written := timestamp(parsed)
	if !written.IsZero() && written.Before(r.Floor) {
		return nil
	}
	if written.After(r.Latest) {
		r.Latest = written
	}
	fresh := entries[:0]
	for _, entry := range entries {
		entry.Time = cmp.Or(entry.Time, written)
		if empty := entry.Text == "" && (entry.Kind == Prompt || entry.Kind == Answer); !empty && !r.repeats(entry) {
			fresh = append(fresh, entry)
		}
	}
	return fresh
}

func (r *Reader) repeats(e Entry) bool {
	if e.ID == "" {
		return false
	}
	sum := crc32.ChecksumIEEE([]byte(string(e.Kind) + e.ID))
	if slices.Contains(r.Recent, sum) {
		return true
	}
	// A new slice, because copies of the reader share the old one.
	r.Recent = append(slices.Clip(r.Recent[max(0, len(r.Recent)-recentEntries+1):]), sum)
	return false
}

func timestamp(object gjson.Result) time.Time {
	t, _ := time.Parse(time.RFC3339Nano, object.Get("timestamp").Str)
	return t.UTC()
}

// texts returns content's text, whether it is a string or a list of parts.
func texts(content gjson.Result) string {
	if content.Type == gjson.String {
		return content.Str
	}
	var parts []string
	for _, part := range content.Array() {
		if text := part.Get("text").Str; text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}

// tools names the tools of an agent that can change a repository.
type tools struct {
	shell, edit []string
}

// use describes a call of the named tool.
func (t tools) use(name string, input gjson.Result) Tool {
	switch {
	case slices.Contains(t.shell, name):
		return Tool{Command: input.Get("command").Str, Dir: first(input, "dir_path", "workdir")}
	case slices.Contains(t.edit, name):
		if file := first(input, "file_path", "filePath", "notebook_path", "path"); file != "" {
			return Tool{Files: []string{file}}
		}
		return Tool{Files: patchedFiles(cmp.Or(input.Str, first(input, "command", "input", "patchText")))}
	}
	return Tool{}
}

// call is the transcript entry for a call of the named tool.
func (t tools) call(id, name string, input gjson.Result) Entry {
	use := t.use(name, input)
	subject := cmp.Or(use.Command, strings.Join(use.Files, " "))
	if subject == "" {
		subject = first(input, "file_path", "filePath", "pattern", "path", "url", "query", "description", "prompt", "task")
	}
	return Entry{Kind: Call, ID: id, Tool: name, Text: subject, Shell: use.Command != "", Edit: use.Files != nil, Dir: use.Dir}
}

// patchedFiles lists the files that an apply_patch text changes.
func patchedFiles(patch string) (files []string) {
	for line := range strings.Lines(patch) {
		for _, verb := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if file, ok := strings.CutPrefix(line, verb); ok {
				files = append(files, strings.TrimSpace(file))
			}
		}
	}
	return files
}

// first returns the first of an object's named members that holds text.
func first(object gjson.Result, keys ...string) string {
	for _, key := range keys {
		if text := object.Get(key).Str; text != "" {
			return text
		}
	}
	return ""
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
