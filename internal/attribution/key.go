// Package attribution tells who wrote the lines that a commit adds, by matching them with what is known of
// each session's edits. It is pure: package observe gathers that knowledge, and checkpoints keep it.
package attribution

import (
	"strings"
)

// A Key stands for a line's content, without its spacing and the punctuation that formatters add and drop.
// From the lowest bit it holds a hash, the number of bytes that were hashed, a weight and a kind.
// Keys are stored, so the way that they are computed never changes.
type Key uint64

const (
	hashBits, lengthBits, weightBits = 40, 12, 8

	lengthShift = hashBits
	weightShift = lengthShift + lengthBits
	kindShift   = weightShift + weightBits

	hashMask, maxLength, maxWeight = 1<<hashBits - 1, 1<<lengthBits - 1, 1<<weightBits - 1

	// The hash is a polynomial, so that the key of two joined lines follows from their own.
	hashBase = 0x9e3779b97f4a7c15
)

// The kinds of key. A blank line has none.
const (
	symbols Key = (iota + 1) << kindShift // only punctuation
	words
	// Start and End stand before and after a file's lines, so that its edges count as neighbours.
	Start
	End
	veiled // a line with a secret in it

	kindMask = 7 << kindShift
)

// KeyOf returns the key of a line.
func KeyOf(line string) Key {
	var hash uint64
	var kind Key
	length, weight, wordStart := 0, 0, 0
	for i := range len(line) {
		c := line[i]
		if !isLetter(c) {
			weight += weigh(line[wordStart:i])
			wordStart = i + 1
		}
		kind = max(kind, kindOf(c))
		if counts(c) {
			hash = hash*hashBase + uint64(c)
			length++
		}
	}
	weight += weigh(line[wordStart:])
	return newKey(kind, weight, length, hash)
}

func newKey(kind Key, weight, length int, hash uint64) Key {
	return kind | Key(min(weight, maxWeight))<<weightShift | Key(min(length, maxLength))<<lengthShift | Key(hash&hashMask)
}

func isLetter(c byte) bool {
	return c >= 0x80 || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_'
}

func kindOf(c byte) Key {
	switch {
	case c <= ' ':
		return 0
	case isLetter(c):
		return words
	}
	return symbols
}

// counts is false for what formatters change.
func counts(c byte) bool {
	switch c {
	case ';', ',', '(', ')', '\'', '"', '`':
		return false
	}
	return c > ' '
}

// weigh gives nothing for the words that anyone's code repeats.
func weigh(word string) int {
	switch word {
	case "if", "else", "elif", "then", "fi", "do", "done", "end", "esac", "try", "catch", "except", "finally", "default",
		"return", "break", "continue", "pass", "import", "err", "nil", "null", "None", "true", "false", "True", "False", "Ok":
		return 0
	}
	return len(word)
}

// Squeeze returns the bytes of text that count towards a key.
func Squeeze(text string) string {
	kept := make([]byte, 0, len(text))
	for i := range len(text) {
		if counts(text[i]) {
			kept = append(kept, text[i])
		}
	}
	return string(kept)
}

// Short reports whether anyone might have written the line, such as a blank, "}" or "return nil".
func (k Key) Short() bool { return k.weight() == 0 }

// Blank reports whether the line has nothing but spacing.
func (k Key) Blank() bool { return k == 0 }

// HasWords is false for a line of nothing but punctuation.
func (k Key) HasWords() bool { return k&kindMask == words }

func (k Key) edge() bool { return k == Start || k == End }

func (k Key) weight() int { return int(k >> weightShift & maxWeight) }

func (k Key) length() int { return int(k >> lengthShift & maxLength) }

// content is the part of a key that does not depend on where words were split.
func (k Key) content() Key { return k & (1<<weightShift - 1) }

// join returns the content of k's line followed by next's.
func (k Key) join(next Key) Key {
	hash, power := uint64(k), uint64(hashBase)
	for n := next.length(); n > 0; n >>= 1 {
		if n&1 == 1 {
			hash *= power
		}
		power *= power
	}
	return newKey(0, 0, k.length()+next.length(), hash+uint64(next))
}

// Split returns the lines of a text, without a byte-order mark.
func Split(text string) []string {
	text = strings.TrimPrefix(text, "\ufeff")
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Keys returns the keys of lines.
func Keys(lines []string) []Key {
	keys := make([]Key, len(lines))
	for i, line := range lines {
		keys[i] = KeyOf(line)
	}
	return keys
}

// FileKeys returns the keys of a whole file between Start and End, so that line n is at index n.
func FileKeys(lines []string) []Key {
	keys := make([]Key, 0, len(lines)+2)
	keys = append(keys, Start)
	keys = append(keys, Keys(lines)...)
	return append(keys, End)
}
