// Package ui puts text on a terminal safely, and pages and colours it as git does.
package ui

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// Clean makes text from a transcript, commit or file name safe to print: control
// characters other than newline and tab become visible.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Line is Clean for text that has to stay on one line.
func Line(text string) string { return strings.Join(strings.Fields(Clean(text)), " ") }

// Quote returns text as one word of a shell command.
func Quote(text string) string {
	quoted, err := syntax.Quote(text, syntax.LangBash)
	if err != nil {
		return fmt.Sprintf("%q", text)
	}
	return quoted
}

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "s"):
		return fmt.Sprintf("%d %ses", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Ago says roughly how long ago t was.
func Ago(t time.Time) string {
	switch age := time.Since(t); {
	case t.IsZero():
		return "never"
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return Count(int(age.Minutes()), "minute") + " ago"
	case age < 48*time.Hour:
		return Count(int(age.Hours()), "hour") + " ago"
	default:
		return Count(int(age.Hours()/24), "day") + " ago"
	}
}

// Short abbreviates a commit hash.
func Short(hash string) string { return hash[:min(len(hash), 7)] }
