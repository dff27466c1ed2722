package jsonedit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// Set puts value at r, in place if something is there. Objects on the way are made as needed.
func (d *Document) Set(r Route, value any) {
	if node := d.at(r); node != nil {
		if !d.Equal(r, value) {
			text := d.render(value, d.indentAt(node.StartOffset), d.multiline(node))
			d.splice(node.StartOffset, node.EndOffset, text)
		}
		return
	}
	key := r[len(r)-1].(string)
	if d.IsObject(r.Parent()) {
		d.add(r.Parent(), key, value)
	} else {
		d.Set(r.Parent(), map[string]any{key: value})
	}
}

// Append adds value to the end of the list at r, which is made as needed.
func (d *Document) Append(r Route, value any) {
	if d.IsList(r) {
		d.add(r, "", value)
	} else {
		d.Set(r, []any{value})
	}
}

// add appends value to a container, laid out like its surroundings. key is empty for a list.
func (d *Document) add(r Route, key string, value any) {
	container := d.at(r)
	all := items(container)
	multiline := d.multiline(container)
	outer := d.indentAt(container.StartOffset)
	indent := outer + d.unit()
	if len(all) == 0 {
		multiline = d.multiline(d.root) || container == d.root
	} else if first := d.indentAt(all[0].start); first != outer {
		indent = first
	}
	text := d.renderItem(key, value, indent, multiline)

	closer := container.EndOffset - 1
	end := len(strings.TrimRight(d.text[:closer], blanks)) // past any comment on the last item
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

// Remove takes out the item at r, if there is one. Comments stay.
func (d *Document) Remove(r Route) {
	container := d.at(r.Parent())
	all, i := items(container), position(container, r[len(r)-1])
	if i < 0 {
		return
	}
	from, to := len(strings.TrimRight(d.text[:all[i].start], blanks)), all[i].EndOffset
	var kept string // comments between an item and the comma that goes with it
	ownComma := d.commaAfter(all[i].Value)
	if ownComma >= 0 {
		kept = d.text[to:ownComma]
		to = ownComma + 1
	}
	breakFollows := strings.HasPrefix(strings.TrimLeft(kept+d.text[to:], " \t\r"), "\n")
	if d.endsLineComment(from) && !breakFollows {
		from = all[i].start // that comment needs its line break
	}
	if i > 0 && ownComma < 0 {
		comma := d.commaAfter(all[i-1].Value)
		kept = d.text[comma+1 : from]
		from = comma
	}
	d.splice(from, to, kept)
}

// Prune is Remove that also takes out each object and list that held nothing else.
func (d *Document) Prune(r Route) {
	if !d.Has(r) {
		return
	}
	d.Remove(r)
	if len(r) > 1 && d.Hollow(r.Parent()) {
		d.Prune(r.Parent())
	}
}

func (d *Document) endsLineComment(offset int) bool {
	comments := d.text[len(strings.TrimRight(d.plain[:offset], blanks)):offset]
	return !hujson.Extra(comments).IsValid()
}

func (d *Document) splice(from, to int, text string) {
	if err := d.load(d.text[:from] + text + d.text[to:]); err != nil {
		panic(fmt.Sprintf("an edit broke the JSON: %v", err))
	}
}

func (d *Document) multiline(node *hujson.Value) bool {
	return strings.Contains(d.text[node.StartOffset:node.EndOffset], "\n")
}

func (d *Document) newline() string {
	if strings.Contains(d.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// indentAt returns the indentation of the line that holds an offset.
func (d *Document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// unit returns one level of the document's indentation.
func (d *Document) unit() (unit string) {
	if all := items(d.root); len(all) > 0 {
		unit = d.indentAt(all[0].start)
	}
	return cmp.Or(unit, "  ")
}

func (d *Document) renderItem(key string, value any, indent string, multiline bool) string {
	lead, colon := "", ":"
	if multiline {
		lead, colon = d.newline()+indent, ": "
	}
	if key != "" {
		lead += string(marshal(key)) + colon
	}
	return lead + d.render(value, indent, multiline)
}

func (d *Document) render(value any, indent string, multiline bool) string {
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
