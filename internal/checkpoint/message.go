package checkpoint

import (
	"cmp"
	"slices"
	"strings"
)

// Trailer is the key of the commit trailer that names a checkpoint.
const Trailer = "Onrecord-Checkpoint"

// InMessage returns the checkpoints that a commit message names. A squash lists the
// original messages, perhaps indented, so a trailer counts on any line of its own.
func InMessage(message string) (ids []ID) {
	seen := map[ID]bool{}
	for _, value := range Trailers(message, Trailer) {
		if id, ok := ParseID(value); ok && !seen[id] {
			ids, seen[id] = append(ids, id), true
		}
	}
	return ids
}

// Trailers returns the values of the lines of message that start with key.
func Trailers(message, key string) (values []string) {
	for line := range strings.Lines(message) {
		if name, value, ok := strings.Cut(line, ":"); ok && strings.EqualFold(strings.TrimLeft(name, " \t*->"), key) {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// Message is a commit message before git cleans it up.
type Message struct {
	body    []string // up to the last line that git will keep
	rest    string
	comment string
}

const scissors = " ------------------------ >8 ------------------------"

// ParseMessage splits a message file. comment starts the lines that git will drop, if any.
func ParseMessage(text, comment string) Message {
	lines := slices.Collect(strings.Lines(text))
	end := len(lines)
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(strings.TrimRight(line, "\r\n"), scissors) }); i >= 0 {
		end = i
	}
	for end > 0 && (blank(lines[end-1]) || comment != "" && strings.HasPrefix(lines[end-1], comment)) {
		end--
	}
	return Message{lines[:end], strings.Join(lines[end:], ""), comment}
}

func blank(line string) bool { return strings.TrimSpace(line) == "" }

// Body returns the message without the comments after it.
func (m Message) Body() string { return strings.Join(m.body, "") }

// Empty reports whether git will abort the commit for want of a message.
func (m Message) Empty() bool {
	return !slices.ContainsFunc(m.body, func(line string) bool {
		return !blank(line) && !strings.HasPrefix(line, "Signed-off-by: ") && (m.comment == "" || !strings.HasPrefix(line, m.comment))
	})
}

// With returns the whole file with trailers for ids, and no other change.
func (m Message) With(ids []ID) string {
	text := m.Body()
	newline := "\n"
	if strings.HasSuffix(text, "\r\n") {
		newline = "\r\n"
	} else if !strings.HasSuffix(text, "\n") {
		text += newline
	}
	if !m.endsInTrailers() {
		text += newline
	}
	for _, id := range ids {
		text += Trailer + ": " + id.String() + newline
	}
	return text + m.rest
}

// endsInTrailers follows git: the last paragraph, if it is not the first, holds trailers
// alone, or is at least a quarter trailers and has one that git writes itself.
func (m Message) endsInTrailers() bool {
	trailers, others, indented, gits := 0, 0, 0, false
	for i, line := range slices.Backward(m.body) {
		key, _, found := strings.Cut(line, ":")
		switch {
		case blank(line):
			afterTitle := slices.ContainsFunc(m.body[:i], func(line string) bool { return !blank(line) })
			return afterTitle && trailers > 0 && (others+indented == 0 || gits && trailers*3 >= others+indented)
		case line[0] == ' ' || line[0] == '\t': // it may continue a trailer
			indented++
			continue
		case strings.HasPrefix(line, cmp.Or(m.comment, "#")):
			others += indented
		case strings.HasPrefix(line, "Signed-off-by: ") || strings.HasPrefix(line, "(cherry picked from commit "):
			trailers, gits = trailers+1, true
		case found && key != "" && strings.Trim(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz0123456789-") == "":
			trailers++
		default:
			others += indented + 1
		}
		indented = 0
	}
	return false
}
