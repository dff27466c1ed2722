package opencode

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"onrecord/internal/agent"
	"onrecord/internal/disk"
)

// These queries give the lines that the plugin writes.
const (
	headersQuery = `
with recursive family(id, root, start) as (
  select id, id, directory from session where parent_id is null
  union select s.id, f.root, f.start from session s join family f on s.parent_id = f.id)
select start, (select max(time_updated) from message where session_id = s.id) as updated,
  json_object('root', root, 'session', json_object('id', id, 'parentID', parent_id, 'directory', directory, 'slug', slug,
    'title', title, 'version', version, 'time', json_object('created', time_created, 'updated', time_updated))) as line
from session s join family using (id)`

	messagesQuery = `
select session_id, id, json_object(
  'timestamp', strftime('%Y-%m-%dT%H:%M:%fZ', time_created / 1000.0, 'unixepoch'),
  'info', json_set(data, '$.id', id, '$.sessionID', session_id),
  'parts', (select json_group_array(json_set(data, '$.id', id, '$.sessionID', session_id, '$.messageID', message_id) order by id)
    from part where message_id = m.id)) as line
from message m
where session_id in ('{ids}') and (data ->> 'role' = 'user' or data ->> '$.time.completed' is not null
  or exists (select 1 from message where session_id = m.session_id and id > m.id and data ->> 'role' = 'assistant'))
order by time_created, id`
)

// A Program is the name of OpenCode or a fork of it, which is also that of its folders and the start of its variables.
type Program string

// export writes the transcripts that the plugin would have written, had it been loaded.
func (p Program) export(home, into string, wanted func(start string) bool) error {
	return p.exportWhere(home, into, func(_, start string) bool { return wanted(start) })
}

func (p Program) refresh(home, id string) error {
	return p.exportWhere(home, home, func(root, _ string) bool { return root == id })
}

func (p Program) exportWhere(home, into string, wanted func(root, start string) bool) error {
	if len(agent.Glob(home, "*.db")) == 0 {
		return nil
	}
	sessions, err := p.query(home, headersQuery)
	headers := map[string]gjson.Result{}
	for _, row := range sessions {
		header := gjson.Parse(row.Get("line").Str)
		file, ok := transcriptPath(into, header)
		stale := disk.ModTime(file).UnixMilli() <= row.Get("updated").Int()
		if ok && stale && wanted(header.Get("root").Str, row.Get("start").Str) {
			headers[header.Get("session.id").Str] = header
		}
	}
	const sessionsPerQuery = 50
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(headers)), sessionsPerQuery) {
		messages, failed := p.query(home, strings.Replace(messagesQuery, "{ids}", strings.Join(ids, "','"), 1))
		if failed != nil {
			return failed
		}
		for _, id := range ids {
			err = errors.Join(err, appendMessages(into, headers[id], messages))
		}
	}
	return err
}

// transcriptPath is false for ids that are not safe in a path and in a query.
func transcriptPath(home string, header gjson.Result) (string, bool) {
	root, id := header.Get("root").Str, header.Get("session.id").Str
	plain := isPlain(root + id)
	if id == root {
		root = ""
	}
	return filepath.Join(home, storeName, root, id+".jsonl"), plain
}

func isPlain(id string) bool {
	return !strings.ContainsFunc(id, func(r rune) bool {
		return !strings.ContainsRune("_0123456789", r) && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}

// appendMessages adds those of a session's messages that its transcript lacks.
func appendMessages(home string, header gjson.Result, messages []gjson.Result) error {
	file, _ := transcriptPath(home, header)
	old, _ := os.ReadFile(file)
	var added []byte
	if len(old) == 0 {
		added = []byte(header.Raw + "\n")
	}
	id := header.Get("session.id").Str
	for _, row := range messages {
		if row.Get("session_id").Str == id && !bytes.Contains(old, []byte(`"id":`+row.Get("id").Raw)) {
			added = append(added, row.Get("line").Str+"\n"...)
		}
	}
	return disk.Append(file, added)
}

func (p Program) query(home, query string) (rows []gjson.Result, err error) {
	err = inScratch(func(scratch string) error {
		out, err := p.run(home, scratch, scratch, "db", "--format=json", strings.Join(strings.Fields(query), " "))
		rows = gjson.ParseBytes(out).Array()
		return err
	})
	return rows, err
}

// run runs the program on a home's database, offline and with none of the user's or the project's
// settings. Otherwise it starts to install packages, and leaves a lock that stalls its next start for a minute.
func (p Program) run(home, dir, scratch string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, string(p), args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "XDG_CONFIG_HOME="+scratch, "XDG_STATE_HOME="+scratch)
	cmd.Env = append(cmd.Env, "npm_config_offline=true", "NO_COLOR=1")
	for _, name := range []string{
		"PURE", "DISABLE_PROJECT_CONFIG", "DISABLE_MODELS_FETCH", "DISABLE_AUTOUPDATE",
		"DISABLE_SESSION_INGEST", // Kilo would upload what it imports
	} {
		cmd.Env = append(cmd.Env, p.variable(name)+"=1")
	}
	cmd.Env = append(cmd.Env, p.variable("TELEMETRY_LEVEL")+"=off")
	if parent, name := filepath.Split(home); name == string(p) { // else it is what the active home links to
		cmd.Env = append(cmd.Env, "XDG_DATA_HOME="+parent)
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("'%s %s' failed for %s: %w %s", p, args[0], home, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

func (p Program) variable(name string) string { return strings.ToUpper(string(p)) + "_" + name }

func inScratch(work func(dir string) error) error {
	dir, err := os.MkdirTemp("", "onrecord-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	return work(dir)
}
