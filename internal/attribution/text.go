package attribution

import (
	"slices"
	"strings"
)

// CommandLines returns, sorted, the lines that a command or script with these texts holds ready to write.
func CommandLines(texts []string) []Key {
	keys := slices.Concat(commandPieces(texts)...)
	slices.Sort(keys)
	return slices.Compact(keys)
}

// commandPieces returns each run of lines in texts once, however many ways there are to read it.
func commandPieces(texts []string) (all [][]Key) {
	seen := map[Key]bool{}
	for _, text := range texts {
		for _, piece := range pieces(text) {
			keys := Keys(piece)
			var digest Key
			for _, key := range keys {
				digest = digest*hashBase + key + 1
			}
			if !seen[digest] {
				seen[digest] = true
				all = append(all, keys)
			}
		}
	}
	return all
}

// pieces returns the runs of lines in a text: its own, what a patch in it adds, and those of the strings that it quotes.
func pieces(text string) [][]string {
	lines := Split(text)
	all := [][]string{lines}
	var added []string
	for _, line := range lines {
		if rest, ok := strings.CutPrefix(line, "+"); ok {
			added = append(added, rest)
		}
	}
	if added != nil {
		all = append(all, added)
	}
	if strings.Contains(text, `\n`) {
		all = append(all, Split(unescape(text)))
	}
	for _, literal := range quoted(text) {
		all = append(all, Split(unescape(literal)))
	}
	return all
}

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\'`, "'", `\\`, `\`).Replace(text)
}

// quoted returns the contents of the strings in source code of any common language.
func quoted(text string) (literals []string) {
	for {
		start := strings.IndexAny(text, "\"'`")
		if start < 0 {
			return literals
		}
		quote := text[start : start+1]
		if triple := strings.Repeat(quote, 3); strings.HasPrefix(text[start:], triple) {
			quote = triple
		}
		text = text[start+len(quote):]
		end := closing(text, quote)
		if end > 0 {
			literals = append(literals, text[:end])
		}
		if end >= 0 {
			text = text[end+len(quote):]
		}
	}
}

// closing returns where a string ends, or -1 if its quote was only an apostrophe.
func closing(text, quote string) int {
	oneLine := quote == `"` || quote == "'"
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], quote):
			return i
		case text[i] == '\n' && oneLine:
			return -1
		}
	}
	return -1
}

// search is strings.Index, which is many times slower for a part that is longer than the processor compares at once.
func search(text, part string) int {
	const atOnce, attempts = 31, 32
	start := part[:min(len(part), atOnce)]
	from := 0
	for range attempts {
		at := strings.Index(text[from:], start)
		if at < 0 {
			return -1
		}
		if strings.HasPrefix(text[from+at:], part) {
			return from + at
		}
		from += at + 1
	}
	if at := strings.Index(text[from:], part); at >= 0 {
		return from + at
	}
	return -1
}

// keysOfBoth returns the keys of two versions of a text. The lines that both begin or end with are hashed once.
func keysOfBoth(old, changed string) (before, after []Key) {
	oldLines, lines := Split(old), Split(changed)
	before = Keys(oldLines)
	after = make([]Key, len(lines))
	shift := len(oldLines) - len(lines)
	for i, line := range lines {
		switch {
		case i < len(oldLines) && line == oldLines[i]:
			after[i] = before[i]
		case i+shift >= 0 && line == oldLines[i+shift]:
			after[i] = before[i+shift]
		default:
			after[i] = KeyOf(line)
		}
	}
	return before, after
}
