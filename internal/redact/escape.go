package redact

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// readEscape returns the character that the backslash at the start of s stands
// for, and the length of its escape. A stray backslash stands for itself.
func readEscape(s string) (c rune, size int) {
	if len(s) < 2 {
		return '\\', 1
	}
	switch s[1] {
	case '"', '\\', '/':
		return rune(s[1]), 2
	case 'n':
		return '\n', 2
	case 't':
		return '\t', 2
	case 'r':
		return '\r', 2
	case 'b':
		return '\b', 2
	case 'f':
		return '\f', 2
	}
	c, ok := readUnicodeEscape(s)
	if !ok {
		return '\\', 1
	}
	if !utf16.IsSurrogate(c) {
		return c, 6
	}
	low, _ := readUnicodeEscape(s[6:])
	if c = utf16.DecodeRune(c, low); c == utf8.RuneError {
		return c, 6
	}
	return c, 12
}

func readUnicodeEscape(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` || !all(s[2:6], hexDigit) {
		return 0, false
	}
	c, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(c), err == nil
}

// indexEscape returns the position of the first JSON escape in s, or -1.
func indexEscape(s string) int {
	for from := 0; ; from++ {
		i := strings.IndexByte(s[from:], '\\')
		if i < 0 {
			return -1
		}
		from += i
		if _, size := readEscape(s[from:]); size > 1 {
			return from
		}
	}
}

// stretchEnd returns the position of the first newline or unescaped quote from i on, or len(s).
func stretchEnd(s string, i int) int {
	for ; i < len(s) && s[i] != '"' && s[i] != '\n'; i++ {
		if s[i] == '\\' && at(s, i+1) != '\n' {
			i++
		}
	}
	return min(i, len(s))
}

// decode undoes one layer of escaping. The result lasts until the next call with that depth.
func (r *Redactor) decode(s string, depth int) string {
	i := strings.IndexByte(s, '\\')
	if i < 0 {
		return s
	}
	out := slices.Grow(r.decoded[depth][:0], len(s))
	for ; i >= 0; i = strings.IndexByte(s, '\\') {
		c, size := readEscape(s[i:])
		out = utf8.AppendRune(append(out, s[:i]...), c)
		s = s[i+size:]
	}
	r.decoded[depth] = append(out, s...)
	return view(r.decoded[depth])
}

// locateInEscaped turns ordered spans of the decoded form of raw into spans
// of raw. They never split an escape.
func locateInEscaped(raw string, spans []span) []span {
	rawAt, decodedAt := 0, 0
	advance := func(to int) int {
		for decodedAt < to {
			size, decodedSize := 1, 1
			if raw[rawAt] == '\\' {
				var c rune
				c, size = readEscape(raw[rawAt:])
				decodedSize = utf8.RuneLen(c)
			}
			rawAt += size
			decodedAt += decodedSize
		}
		return rawAt
	}
	for i, sp := range spans {
		spans[i].start, spans[i].end = advance(sp.start), advance(sp.end)
		if sp.quote != "" {
			spans[i].quote = strings.ReplaceAll(strings.ReplaceAll(sp.quote, `\`, `\\`), `"`, `\"`)
		}
	}
	return spans
}

// skipEscape returns the end of the escape at i, however many layers deep it is.
func skipEscape(s string, i int) int {
	i = skip(s, i, setOf(`\`)) - 1
	_, size := readEscape(s[i:])
	return i + size
}
