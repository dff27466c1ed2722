package installer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/tailscale/hujson"

	"onrecord/internal/disk"
)

const (
	bom    = "\ufeff"
	blanks = " \t\r\n"
)

// document is JSON, perhaps with comments, that is edited by splicing its text, so
// that every byte outside an edit stays. An edit makes earlier nodes stale.
type document struct {
	bom, text string
	plain     string // text with its comments and trailing commas blanked
	root      *hujson.Value
}

func parseDocument(text string) (*document, error) {
	d := &document{}
	if rest, ok := strings.CutPrefix(text, bom); ok {
		d.bom, text = bom, rest
	}
	if strings.Trim(text, blanks) == "" {
		text = "{}\n"
	}
	if err := d.load(text); err != nil {
		return nil, err
	}
	if d.root.Value.Kind() != '{' {
		return nil, d.errorAt(d.root.StartOffset, "it is not a JSON object")
	}
	return d, nil
}

func (d *document) load(text string) error {
	root, err := disk.ParseJSONC([]byte(text))
	if err != nil {
		return err
	}
	plain := root.Clone()
	plain.Standardize()
	d.text, d.plain, d.root = text, plain.String(), &root
	return nil
}

func (d *document) String() string { return d.bom + d.text }

func (d *document) errorAt(offset int, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", 1+strings.Count(d.text[:offset], "\n"), fmt.Sprintf(format, args...))
}

func (d *document) splice(from, to int, text string) {
	if err := d.load(d.text[:from] + text + d.text[to:]); err != nil {
		panic(fmt.Sprintf("an edit broke the JSON: %v", err))
	}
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

// A route leads from the root to a node: a string is a key, an int a position.
type route []any

func (r route) to(steps ...any) route { return append(r[:len(r):len(r)], steps...) }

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

// at returns the node at the end of a route, or nil.
func (d *document) at(r route) *hujson.Value {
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

// json returns a node as plain JSON, or nothing for nil.
func (d *document) json(node *hujson.Value) []byte {
	if node == nil {
		return nil
	}
	return []byte(d.plain[node.StartOffset:node.EndOffset])
}

// equal reports whether a node means the same as value, however it is laid out.
func (d *document) equal(node *hujson.Value, value any) bool {
	var have, want any
	return json.Unmarshal(d.json(node), &have) == nil && json.Unmarshal(marshal(value), &want) == nil && reflect.DeepEqual(have, want)
}

// trailingComma returns an error for a comma that plain JSON does not allow.
func (d *document) trailingComma() error {
	for node := range d.root.All() {
		if all := items(node); len(all) > 0 && d.commaAfter(all[len(all)-1].Value) >= 0 {
			return d.errorAt(all[len(all)-1].EndOffset, "a comma follows the last item")
		}
	}
	return nil
}

// hollow reports whether a container has neither items nor comments.
func (d *document) hollow(container *hujson.Value) bool {
	return strings.Trim(d.text[container.StartOffset+1:container.EndOffset-1], blanks) == ""
}

// commaAfter returns the offset of the comma that follows a node, or -1.
func (d *document) commaAfter(node *hujson.Value) int {
	if at := node.EndOffset + len(node.AfterExtra); at < len(d.text) && d.text[at] == ',' {
		return at
	}
	return -1
}

// set gives an object's key a value, in place if the key is there.
func (d *document) set(object route, key string, value any) {
	if node := d.at(object.to(key)); node == nil {
		d.add(object, key, value)
	} else if !d.equal(node, value) {
		d.replace(node, value)
	}
}

func (d *document) replace(node *hujson.Value, value any) {
	d.splice(node.StartOffset, node.EndOffset, d.render(value, d.indentAt(node.StartOffset), d.multiline(node)))
}

// add appends value to a container, laid out like its surroundings. key is empty for a list.
func (d *document) add(r route, key string, value any) {
	container := d.at(r)
	all, closer := items(container), container.EndOffset-1
	end := len(strings.TrimRight(d.text[:closer], blanks)) // past any comment on the last item
	outer := d.indentAt(container.StartOffset)
	indent := outer + d.unit()
	multiline := d.multiline(container) || len(all) == 0 && (d.multiline(d.root) || container == d.root)
	if len(all) > 0 && d.indentAt(all[0].start) != outer {
		indent = d.indentAt(all[0].start)
	}
	text := d.render(value, indent, multiline)
	if key != "" && multiline {
		text = string(marshal(key)) + ": " + text
	} else if key != "" {
		text = string(marshal(key)) + ":" + text
	}
	if multiline {
		text = d.newline() + indent + text
	}
	switch {
	case len(all) == 0 && multiline:
		d.splice(end, closer, text+d.newline()+outer)
	case len(all) == 0:
		d.splice(end, end, text)
	case d.commaAfter(all[len(all)-1].Value) >= 0:
		d.splice(end, end, text+",")
	default:
		last := all[len(all)-1].EndOffset
		d.splice(last, end, ","+d.text[last:end]+text)
	}
}

// remove undoes add for the item at the end of a route, if there is one. Comments stay.
func (d *document) remove(r route) {
	container := d.at(r[:len(r)-1])
	all, i := items(container), position(container, r[len(r)-1])
	if i < 0 {
		return
	}
	from, to := len(strings.TrimRight(d.text[:all[i].start], blanks)), all[i].EndOffset
	var kept string
	if comma := d.commaAfter(all[i].Value); comma >= 0 {
		kept, to = d.text[to:comma], comma+1
	}
	comments := hujson.Extra(d.text[len(strings.TrimRight(d.plain[:from], blanks)):from])
	if !comments.IsValid() && !strings.HasPrefix(strings.TrimLeft(kept+d.text[to:], " \t\r"), "\n") {
		from = all[i].start // a line comment needs its line break
	}
	if i > 0 && to == all[i].EndOffset {
		comma := d.commaAfter(all[i-1].Value)
		from, kept = comma, d.text[comma+1:from]
	}
	d.splice(from, to, kept)
}

func (d *document) multiline(node *hujson.Value) bool {
	return strings.Contains(d.text[node.StartOffset:node.EndOffset], "\n")
}

func (d *document) newline() string { return lineEnd(d.text) }

func lineEnd(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// indentAt returns the indentation of the line that holds an offset.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// unit returns one level of the document's indentation.
func (d *document) unit() (unit string) {
	if all := items(d.root); len(all) > 0 {
		unit = d.indentAt(all[0].start)
	}
	return cmp.Or(unit, "  ")
}

func (d *document) render(value any, indent string, multiline bool) string {
	if !multiline {
		return string(marshal(value))
	}
	var text bytes.Buffer
	_ = json.Indent(&text, marshal(value), indent, d.unit()) // marshal's output is valid
	return strings.ReplaceAll(text.String(), "\n", d.newline())
}

func marshal(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // only our own plain values get here
	return bytes.TrimSpace(text.Bytes())
}
