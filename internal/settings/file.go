package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

// Version is the version of the settings format.
const Version = 1

// File is one settings file.
type File struct {
	Schema       string   `json:"$schema,omitempty" jsonschema:"where an editor finds this schema"`
	Version      int      `json:"version,omitempty" jsonschema:"version of this format"`
	Enabled      *bool    `json:"enabled,omitempty" jsonschema:"record sessions in this repository"`
	EnabledUnder []string `json:"enabled_under,omitempty" jsonschema:"record in every repository below these folders; the user's settings only"`
	Agents       []string `json:"agents,omitempty" jsonschema:"the agents whose hooks install, repair and doctor look after; the clone's settings add those installed with --local"`
	Trailers     *bool    `json:"trailers,omitempty" jsonschema:"name the checkpoint in the commit's message (default true)"`
	Warnings     struct {
		UnrecordedAgentCommit *bool `json:"unrecorded_agent_commit,omitempty" jsonschema:"warn when an agent commits and no session is being recorded (default true)"`
	} `json:"warnings,omitzero"`
	OnUnrecorded Policy `json:"on_unrecorded,omitempty" jsonschema:"what to do about an unrecorded agent commit (default note)"`
	LiveWindow   string `json:"live_window,omitempty" jsonschema:"how long a silent session counts as live, such as 30m (the default) or 2h"`
	Redact       struct {
		Patterns []string `json:"patterns,omitempty" jsonschema:"regular expressions to redact besides the built-in rules"`
	} `json:"redact,omitzero"`
	Push struct {
		Remote *string `json:"remote,omitempty" jsonschema:"remote that gets checkpoints after each git push; never in the project's settings"`
	} `json:"push,omitzero"`
}

// Layer says whose settings a file holds.
type Layer string

// The layers. Each wins over those before it.
const (
	Default Layer = "default"
	User    Layer = "user"
	Project Layer = "project" // meant to be committed
	Clone   Layer = "clone"
)

// UserDir returns the folder of the user's own onrecord files.
func UserDir() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "onrecord"), err
}

// Path returns the layer's file, or "" if there can be none. repo is nil outside a repository.
func (l Layer) Path(repo *gitrepo.Repo) string {
	switch {
	case l == User:
		if dir, err := UserDir(); err == nil {
			return filepath.Join(dir, "settings.json")
		}
	case repo == nil:
	case l == Project:
		return filepath.Join(repo.Root, ".onrecord", "settings.json")
	case l == Clone:
		return repo.State().Settings()
	}
	return ""
}

// A Source is a layer's file as it was read. File has only the values that count.
type Source struct {
	File
	Layer Layer
	Path  string
	// Ignored describes the keys and values that were left out.
	Ignored []string
	Err     error
}

// A Reader returns a file's content, as disk.Read does.
type Reader func(path string) ([]byte, error)

// Read returns one layer's settings. repo is nil outside a repository.
func (l Layer) Read(repo *gitrepo.Repo) Source { return l.ReadWith(repo, disk.Read) }

// ReadWith is Read for a file as read gives it.
func (l Layer) ReadWith(repo *gitrepo.Repo, read Reader) Source {
	s := Source{Layer: l, Path: l.Path(repo)}
	if s.Path == "" {
		return s
	}
	text, err := read(s.Path)
	if err == nil {
		err = s.parse(text)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.Err = fmt.Errorf("%s: %w", s.Path, err)
	}
	// An agent can take XDG_CONFIG_HOME from a checked-in file, and so pass off another as the user's.
	if l == User && s.Push.Remote != nil && repo != nil && inWorktree(repo, s.Path) {
		s.Push.Remote = nil
		s.ignore("push.remote does not count in a file inside the worktree")
	}
	return s
}

func inWorktree(repo *gitrepo.Repo, path string) bool {
	_, named := disk.Below(repo.Root, path)
	_, linked := disk.Below(repo.Root, disk.Real(path))
	return named || linked
}

func (s *Source) ignore(format string, args ...any) {
	s.Ignored = append(s.Ignored, fmt.Sprintf(format, args...))
}

func (s *Source) parse(text []byte) error {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil
	}
	text, err := disk.PlainJSON(text)
	if err != nil {
		return err
	}
	err = s.decode(gjson.ParseBytes(text), reflect.ValueOf(&s.File).Elem(), "")
	s.dropMisplaced()
	s.foldCase()
	s.dropInvalid()
	return err
}

// decode fills in one key at a time, so that a key from a later release, or a slip in
// one value, does not stop recording. Only unreadable redaction rules do.
func (s *Source) decode(value gjson.Result, into reflect.Value, key string) (err error) {
	if into.Kind() != reflect.Struct || !value.IsObject() {
		return s.decodeValue(value, into, key)
	}
	for name, member := range value.ForEach {
		inner := strings.TrimPrefix(key+"."+name.Str, ".")
		field := fieldNamed(into, name.Str)
		if !field.IsValid() {
			s.ignore("unknown key %q", inner)
			continue
		}
		err = cmp.Or(err, s.decode(member, field, inner))
	}
	return err
}

// fieldNamed returns the field for a key, or the zero Value. The key may have dots, as the manual writes it.
func fieldNamed(object reflect.Value, key string) reflect.Value {
	if object.Kind() != reflect.Struct {
		return reflect.Value{}
	}
	name, rest, dotted := strings.Cut(key, ".")
	i := slices.IndexFunc(reflect.VisibleFields(object.Type()), func(f reflect.StructField) bool { return jsonName(f) == name })
	switch {
	case i < 0:
		return reflect.Value{}
	case dotted:
		return fieldNamed(object.Field(i), rest)
	}
	return object.Field(i)
}

func (s *Source) decodeValue(value gjson.Result, into reflect.Value, key string) error {
	decoded := reflect.New(into.Type())
	err := json.Unmarshal([]byte(value.Raw), decoded.Interface())
	switch {
	case err == nil && into.Kind() == reflect.Slice: // a list that is given twice, as after a merge, adds up
		into.Set(reflect.AppendSlice(into, decoded.Elem()))
	case err == nil:
		into.Set(decoded.Elem())
	case key == "":
		return errors.New("not a JSON object")
	case strings.HasPrefix(key, "redact"):
		return errors.New("redact.patterns has to be a list of strings")
	default:
		s.ignore("%s has a value of the wrong type", key)
	}
	return nil
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// dropMisplaced leaves out the keys that are not this layer's to set.
func (s *Source) dropMisplaced() {
	if s.Push.Remote != nil && s.Layer == Project {
		s.Push.Remote = nil
		s.ignore("push.remote counts only in personal settings, the clone's or the user's")
	}
	if s.EnabledUnder != nil && s.Layer != User {
		s.EnabledUnder = nil
		s.ignore("enabled_under counts only in the user's settings")
	}
	if s.Agents != nil && s.Layer == User {
		s.Agents = nil
		s.ignore("agents counts only in the project's or the clone's settings")
	}
}

// foldCase respells the values that are one of our own words.
func (s *Source) foldCase() {
	s.OnUnrecorded = Policy(fold(string(s.OnUnrecorded)))
	for i, name := range s.Agents {
		s.Agents[i] = fold(name)
	}
}

func fold(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

func (s *Source) dropInvalid() {
	if !slices.Contains([]Policy{"", Note, Recover, Block}, s.OnUnrecorded) {
		s.ignore("on_unrecorded is %q, not note, recover or block", s.OnUnrecorded)
		s.OnUnrecorded = ""
	}

	if window, _ := time.ParseDuration(s.LiveWindow); s.LiveWindow != "" && window <= 0 {
		s.ignore("live_window is %q, not a duration such as 30m", s.LiveWindow)
		s.LiveWindow = ""
	}

	var folders []string
	for _, folder := range s.EnabledUnder {
		if filepath.IsAbs(ExpandHome(folder)) {
			folders = append(folders, folder)
		} else {
			s.ignore("enabled_under has %q, which is not a full path", folder)
		}
	}
	s.EnabledUnder = folders
}

// AsListed returns a folder as enabled_under spells it, or unchanged if it is not in that list.
func (f File) AsListed(folder string) string {
	for _, listed := range f.EnabledUnder {
		if SameItem("enabled_under", listed, folder) {
			return listed
		}
	}
	return folder
}

// ExpandHome returns a folder of enabled_under with the user's home in place of a leading ~.
func ExpandHome(folder string) string {
	home, err := os.UserHomeDir()
	if err != nil || folder != "~" && !strings.HasPrefix(folder, "~/") {
		return folder
	}
	return filepath.Join(home, folder[1:])
}
