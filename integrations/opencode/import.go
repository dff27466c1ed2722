package opencode

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"onrecord/integrations/kit"
)

// An importer puts a restored session into a home's database, as one that began in dir.
type importer struct {
	program   Program
	home, dir string
	header    gjson.Result
	messages  []json.RawMessage
}

func (p Program) importSession(home, dir, id, file string) error {
	transcript, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	header, rest, _ := bytes.Cut(transcript, []byte("\n"))
	in := importer{program: p, home: home, dir: dir, header: gjson.ParseBytes(header), messages: []json.RawMessage{}}
	for line := range bytes.Lines(rest) {
		if json.Valid(line) && gjson.GetBytes(line, "info").IsObject() {
			in.messages = append(in.messages, line)
		}
	}
	err = in.importAs(id)
	if err != nil && strings.Contains(err.Error(), "already exists") && isPlain(id) { // Kilo adds nothing to a session
		return in.mergeInto(id)
	}
	return err
}

func (in importer) importAs(id string) error {
	info := kit.Object{"id": id}
	for _, key := range []string{"slug", "title", "version", "time"} { // not its permissions: it may be someone else's
		info[key] = in.header.Get("session." + key).Value()
	}
	session, err := json.Marshal(kit.Object{"info": info, "messages": in.messages})
	if err != nil {
		return err
	}
	return inScratch(func(scratch string) error {
		document := filepath.Join(scratch, "session.json")
		if err := os.WriteFile(document, session, 0o600); err != nil {
			return err
		}
		_, err := in.program.run(in.home, in.dir, scratch, "import", document)
		return err
	})
}

// mergeInto imports the messages that a session lacks as a session of their own, and then moves them over.
// The program runs one statement at a time. Whichever is the last, no message of the session is without its parts.
func (in importer) mergeInto(id string) (err error) {
	carrier := id + "_onrecord"
	names := strings.NewReplacer("{id}", id, "{carrier}", carrier)
	query := func(text string) ([]gjson.Result, error) { return in.program.query(in.home, names.Replace(text)) }
	rows, err := query("select id from message where session_id = '{id}'")
	if err != nil {
		return err
	}
	present := map[string]bool{}
	for _, row := range rows {
		present[row.Get("id").Str] = true
	}
	isPresent := func(message json.RawMessage) bool { return present[gjson.GetBytes(message, "info.id").Str] }
	in.messages = slices.DeleteFunc(in.messages, isPresent)

	defer func() {
		_, left := query("delete from session where id = '{carrier}'")
		err = errors.Join(err, left)
	}()
	if err := in.importAs(carrier); err != nil {
		return err
	}
	for _, statement := range []string{
		"update part set session_id = '{id}' where session_id = '{carrier}'",
		"update message set session_id = '{id}' where session_id = '{carrier}'",
		`update session set (project_id, directory, path) =
			(select project_id, directory, path from session where id = '{carrier}') where id = '{id}'`,
	} {
		if _, err := query(statement); err != nil {
			return err
		}
	}
	return nil
}
