// Package jsonedit edits JSON, perhaps with comments, by splicing its text, so that every byte outside an edit stays.
package jsonedit

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"onrecord/internal/disk"
)

const (
	bom    = "\ufeff"
	blanks = " \t\r\n"
)

// Document is a JSON object and its text.
type Document struct {
	bom, text string
	plain     string // text with its comments and trailing commas blanked
	root      *hujson.Value
}

// A Route leads from the root to a value: a string is a key, an int a position. The root's is empty.
type Route []any

// To returns a longer route.
func (r Route) To(steps ...any) Route { return append(slices.Clip(r), steps...) }

// Parent returns the route to the object or list that holds r's value.
func (r Route) Parent() Route { return r[:len(r)-1] }

// Parse reads an object. Blank text counts as an empty one.
func Parse(text string) (*Document, error) {
	d := &Document{}
	if strings.HasPrefix(text, bom) {
		d.bom = bom
		text = text[len(bom):]
	}
	if strings.Trim(text, blanks) == "" {
		text = "{}\n"
	}
	if err := d.load(text); err != nil {
		return nil, err
	}
	if !d.IsObject(nil) {
		return nil, d.Errorf(nil, "it is not a JSON object")
	}
	return d, nil
}

func (d *Document) load(text string) error {
	root, err := disk.ParseJSONC([]byte(text))
	if err != nil {
		return err
	}
	plain := root.Clone()
	plain.Standardize()
	d.text = text
	d.plain = plain.String()
	d.root = &root
	return nil
}

// Edit returns text after change has edited it. If that leaves only blank, the JSON that a new
// file starts from, and no comment, the result is empty.
func Edit(text, blank string, change func(*Document) error) (string, error) {
	d, err := Parse(text)
	if err != nil {
		return "", err
	}
	before := d.text
	if err := change(d); err != nil {
		return "", err
	}
	commented := strings.TrimSpace(d.plain) != strings.TrimSpace(d.text)
	switch {
	case d.text == before:
		return text, nil
	case d.Equal(nil, json.RawMessage(blank)) && !commented:
		return "", nil
	}
	return d.bom + d.text, nil
}

// Has reports whether a route leads to a value.
func (d *Document) Has(r Route) bool { return d.at(r) != nil }

// IsObject reports whether a route leads to an object.
func (d *Document) IsObject(r Route) bool { return d.Has(r) && d.at(r).Value.Kind() == '{' }

// IsList reports whether a route leads to a list.
func (d *Document) IsList(r Route) bool { return d.Has(r) && d.at(r).Value.Kind() == '[' }

// Len returns the number of items in an object or a list, and otherwise 0.
func (d *Document) Len(r Route) int { return len(items(d.at(r))) }

// Keys returns an object's keys in order, repeated ones too.
func (d *Document) Keys(r Route) (keys []string) {
	for _, it := range items(d.at(r)) {
		keys = append(keys, it.key)
	}
	return keys
}

// JSON returns a value as plain JSON, or nothing if there is none.
func (d *Document) JSON(r Route) json.RawMessage {
	node := d.at(r)
	if node == nil {
		return nil
	}
	return json.RawMessage(d.plain[node.StartOffset:node.EndOffset])
}

// Equal reports whether the value at r means the same as value, however it is laid out.
func (d *Document) Equal(r Route, value any) bool {
	var have, want any
	if json.Unmarshal(d.JSON(r), &have) != nil || json.Unmarshal(marshal(value), &want) != nil {
		return false
	}
	return reflect.DeepEqual(have, want)
}

// Hollow reports whether the object or list at r has neither items nor comments.
func (d *Document) Hollow(r Route) bool {
	container := d.at(r)
	return strings.Trim(d.text[container.StartOffset+1:container.EndOffset-1], blanks) == ""
}

// Errorf returns an error that names the line of the value at r.
func (d *Document) Errorf(r Route, format string, args ...any) error {
	return d.errorAt(d.at(r).StartOffset, fmt.Sprintf(format, args...))
}

func (d *Document) errorAt(offset int, message string) error {
	return fmt.Errorf("line %d: %s", 1+strings.Count(d.text[:offset], "\n"), message)
}

// CheckCommas returns an error for a trailing comma, which plain JSON does not allow.
func (d *Document) CheckCommas() error {
	for node := range d.root.All() {
		if all := items(node); len(all) > 0 && d.commaAfter(all[len(all)-1].Value) >= 0 {
			return d.errorAt(all[len(all)-1].EndOffset, "a comma follows the last item")
		}
	}
	return nil
}

// An item is a member of an object or an element of a list.
type item struct {
	key   string
	start int
	*hujson.Value
}

func items(container *hujson.Value) (all []item) {
	if container == nil {
		return nil
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i, m := range c.Members {
			all = append(all, item{m.Name.Value.(hujson.Literal).String(), m.Name.StartOffset, &c.Members[i].Value})
		}
	case *hujson.Array:
		for i, element := range c.Elements {
			all = append(all, item{"", element.StartOffset, &c.Elements[i]})
		}
	}
	return all
}

// position returns where step is among a container's items, or -1. Of equal keys the last counts.
func position(container *hujson.Value, step any) int {
	found := -1
	for i, it := range items(container) {
		if step == i || step == it.key {
			found = i
		}
	}
	return found
}

// at returns the node at the end of a route, or nil. An edit makes it stale.
func (d *Document) at(r Route) *hujson.Value {
	node := d.root
	for _, step := range r {
		if list, ok := node.Value.(*hujson.Array); ok {
			if i, ok := step.(int); ok && i < len(list.Elements) {
				node = &list.Elements[i] // without a search, as a list can be long
				continue
			}
		}
		i := position(node, step)
		if i < 0 {
			return nil
		}
		node = items(node)[i].Value
	}
	return node
}

// commaAfter returns the offset of the comma that follows a node, or -1.
func (d *Document) commaAfter(node *hujson.Value) int {
	if at := node.EndOffset + len(node.AfterExtra); at < len(d.text) && d.text[at] == ',' {
		return at
	}
	return -1
}
