package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

// A Key is a setting that a user can name.
type Key struct {
	Name string // with dots, as in push.remote
	Help string
	kind reflect.Kind
}

// Keys lists the settings in File.
func Keys() []Key { return keysOf(reflect.TypeFor[File](), "") }

func keysOf(object reflect.Type, prefix string) (keys []Key) {
	for _, field := range reflect.VisibleFields(object) {
		name, kind := prefix+jsonName(field), field.Type.Kind()
		if kind == reflect.Pointer {
			kind = field.Type.Elem().Kind()
		}
		switch {
		case name == "$schema", name == "version":
		case kind == reflect.Struct:
			keys = append(keys, keysOf(field.Type, name+".")...)
		default:
			keys = append(keys, Key{Name: name, Help: field.Tag.Get("jsonschema"), kind: kind})
		}
	}
	return keys
}

// KeyNamed returns the key of that name, in any case.
func KeyNamed(name string) (Key, error) {
	var names []string
	for _, key := range Keys() {
		if strings.EqualFold(key.Name, name) {
			return key, nil
		}
		names = append(names, key.Name)
	}
	return Key{}, fmt.Errorf("unknown key %q; the keys are %s", name, strings.Join(names, ", "))
}

// IsList reports whether the key holds a list, to which each layer adds.
func (k Key) IsList() bool { return k.kind == reflect.Slice }

// SameItem reports whether two items of a key's list mean the same.
func SameItem(key, a, b string) bool {
	switch key {
	case "agents":
		return fold(a) == fold(b)
	case "enabled_under":
		return disk.Same(ExpandHome(a), ExpandHome(b))
	}
	return a == b
}

// Choices returns the key's values, if they are few.
func (k Key) Choices() []string {
	switch {
	case k.kind == reflect.Bool:
		return []string{"true", "false"}
	case k.Name == "on_unrecorded":
		return []string{string(Note), string(Recover), string(Block)}
	}
	return nil
}

// Parse turns what a user typed into the key's value, or one item of its list.
// It refuses what reading that layer's file would ignore.
func (k Key) Parse(layer Layer, text string) (any, error) {
	value, err := k.typed(text)
	if err != nil {
		return nil, err
	}
	inFile := value
	if k.IsList() {
		inFile = []any{value}
	}
	file, err := sjson.SetBytes(nil, k.Name, inFile)
	if err != nil {
		return nil, err
	}
	source := Source{Layer: layer}
	if err := source.parse(file); err != nil {
		return nil, err
	}
	if source.Ignored != nil {
		return nil, errors.New(source.Ignored[0])
	}
	return source.values(k)[0].Value, nil
}

func (k Key) typed(text string) (any, error) {
	switch {
	case k.kind == reflect.Bool:
		word := fold(text)
		yes := slices.Contains([]string{"true", "yes", "on", "1"}, word)
		if !yes && !slices.Contains([]string{"false", "no", "off", "0"}, word) {
			return nil, fmt.Errorf("%s is %q, not true or false", k.Name, text)
		}
		return yes, nil
	case text == "" && k.Name != "push.remote": // there it overrides the user's remote with none
		return nil, fmt.Errorf("%s cannot be empty; --unset removes it", k.Name)
	case k.Name == "redact.patterns":
		_, err := regexp.Compile(text)
		return text, err
	}
	return text, nil
}

// A Value is what one layer gives a key. A list has one for each of its items.
type Value struct {
	Key   string `json:"key"`
	Value any    `json:"value" jsonschema:"a boolean or a string"`
	Layer Layer  `json:"layer" jsonschema:"default, user, project or clone"`
	File  string `json:"file,omitempty"`
}

func (s Source) values(key Key) (values []Value) {
	text, _ := json.Marshal(s.File) // it has only plain fields
	for _, item := range gjson.GetBytes(text, key.Name).Array() {
		values = append(values, Value{Key: key.Name, Value: item.Value(), Layer: s.Layer, File: s.Path})
	}
	return values
}

// Values returns what the source's own file says about keys.
func (s Source) Values(keys []Key) []Value {
	values := []Value{}
	for _, key := range keys {
		values = append(values, s.values(key)...)
	}
	return values
}

// Sources returns every layer, the weakest first. repo is nil outside a repository.
func Sources(repo *gitrepo.Repo) []Source { return readAll(repo, disk.Read) }

// InForce returns the values of keys that count in repo, which is nil outside a repository.
func InForce(repo *gitrepo.Repo, keys []Key) []Value {
	sources := Sources(repo)
	values := []Value{}
	for _, key := range keys {
		var all []Value
		for _, source := range sources {
			all = append(all, source.values(key)...)
		}
		if key.Name == "enabled" && repo != nil {
			all = append(all, decide(repo, sources, disk.Read).value())
		}
		if !key.IsList() && all != nil {
			all = all[len(all)-1:]
		}
		values = append(values, all...)
	}
	return values
}

// value returns the decision as the key "enabled".
func (d Decision) value() Value {
	v := Value{Key: "enabled", Value: d.On, Layer: d.Layer, File: d.File}
	switch d.reason {
	case notInstalled:
		v.Layer = Default
	case hooksInClone:
		v.Layer = Clone
	}
	return v
}
