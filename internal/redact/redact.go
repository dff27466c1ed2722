// Package redact replaces the secrets in transcript lines and plain text.
//
// This package is the engine: it decodes each layer of escaping, asks package detect
// for the secrets there, and cuts them out of the original, so no other byte changes.
package redact

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"onrecord/internal/redact/detect"
	"onrecord/internal/redact/escape"
)

// Mask stands in for each secret.
const Mask = detect.Mask

const (
	// maxDepth is how many layers of escaping are undone.
	maxDepth = 8
	// maxPasses is how often masking may uncover further matches before whole strings go.
	maxPasses = 4
)

// A Redactor must not be used by two goroutines at once.
type Redactor struct {
	patterns    []*regexp.Regexp
	literals    []string      // secrets from the environment
	recognisers []*recogniser // of secrets from other environments

	decoded [maxDepth][]byte // one buffer for each layer of escaping
	scanner detect.Scanner
	coarse  bool // mask the whole of any string that holds a secret
}

// New returns a Redactor that also masks matches of patterns and the values
// of the secret-named variables in environ, which has the form of os.Environ.
func New(patterns []string, environ []string) (*Redactor, error) {
	r := &Redactor{literals: detect.InEnvironment(environ)}
	for _, pattern := range patterns {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("redaction pattern %#q: %w", pattern, err)
		}
		r.patterns = append(r.patterns, re)
	}
	return r, nil
}

// Line returns one transcript line with its secrets masked. Valid JSON stays valid; any other line is redacted as text.
func (r *Redactor) Line(line string) (redacted string, err error) {
	defer func() {
		// The panic's value could quote the line, so only its type is reported.
		if failure := recover(); failure != nil {
			err = fmt.Errorf("redaction failed on a line of %d bytes: %T", len(line), failure)
		}
	}()
	return r.redact(line, true), nil
}

// Text returns s with its secrets masked.
func (r *Redactor) Text(s string) string {
	return r.redact(s, false)
}

// redact repeats until nothing is found, since a mask changes the context of
// its neighbours and redacting twice must change nothing more.
func (r *Redactor) redact(s string, maybeJSON bool) string {
	for pass := 0; ; pass++ {
		r.coarse = pass >= maxPasses
		var spans []span
		isJSON := false
		if maybeJSON {
			spans, isJSON = r.findInJSON(s, 0)
		}
		if !isJSON {
			spans = r.findInText(s, 0)
		}
		if len(spans) == 0 {
			return s
		}
		s = mask(s, spans)
	}
}

// findInText returns the secrets in s, in order and apart.
func (r *Redactor) findInText(s string, depth int) []span {
	spans := append(spansOf(r.scanner.Scan(s)), r.findConfigured(s)...)
	// A stretch with escapes, such as a string of JSON quoted in a log, is read again decoded.
	for from := 0; depth < maxDepth; {
		i := escape.Index(s[from:])
		if i < 0 {
			break
		}
		start := from + strings.LastIndexAny(s[from:from+i], "\"\n") + 1
		from = escape.StretchEnd(s, from+i)
		raw := s[start:from]
		inner := r.findInText(r.decode(raw, depth), depth+1)
		spans = append(spans, shift(locateInEscaped(raw, inner), start)...)
	}
	return r.tidy(s, spans)
}

// findConfigured returns the matches of the user's patterns and environment.
func (r *Redactor) findConfigured(s string) (spans []span) {
	for _, literal := range r.literals {
		for from := 0; ; {
			i := strings.Index(s[from:], literal)
			if i < 0 {
				break
			}
			start := from + i
			from = start + len(literal)
			spans = append(spans, span{start: start, end: from})
		}
	}
	for _, rec := range r.recognisers {
		spans = append(spans, rec.find(s)...)
	}
	for _, re := range r.patterns {
		for _, m := range re.FindAllStringIndex(s, -1) {
			spans = append(spans, span{start: m[0], end: m[1]})
		}
	}
	return spans
}

// tidy sorts and merges spans, and drops those with nothing but masks in them.
func (r *Redactor) tidy(s string, spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	kept := spans[:0]
	for _, sp := range spans {
		sp = trimMasks(s, sp)
		switch last := len(kept) - 1; {
		case sp.start >= sp.end:
		case r.coarse:
			return []span{{end: len(s)}}
		case last >= 0 && sp.start <= kept[last].end:
			kept[last].end = max(kept[last].end, sp.end)
		default:
			kept = append(kept, sp)
		}
	}
	return kept
}

// decode undoes one layer of escaping. The result lasts until the next call with that depth.
func (r *Redactor) decode(s string, depth int) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	r.decoded[depth] = escape.AppendDecoded(r.decoded[depth][:0], s)
	return view(r.decoded[depth])
}

// view reads b as a string without copying it: lines reach tens of megabytes.
// The string must be dropped before b changes.
func view(b []byte) string {
	return unsafe.String(unsafe.SliceData(b), len(b))
}
