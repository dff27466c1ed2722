package redact

import "strings"

const byteOrderMark = "\ufeff"

// A jsonWalk reads JSON token by token. It checks no grammar and keeps no
// stack, so any nesting is safe and a half-written line reads like a whole one.
type jsonWalk struct {
	*Redactor
	depth int
	spans []span

	key      string   // of the member being read; an array's elements share it
	kind     nameKind // of key
	previous string   // the last string value, if it is short and could name the next
	inArray  bool
	command  command // what the array's elements spell so far
	inKey    bool    // the array's elements are the lines of a private key
}

// findInJSON returns the secrets in s, in order and apart, unless s has a token that JSON lacks.
func (r *Redactor) findInJSON(s string, depth int) (spans []span, isJSON bool) {
	w := jsonWalk{Redactor: r, depth: depth}
	i := skip(s, len(s)-len(strings.TrimPrefix(s, byteOrderMark)), space)
	for ; i < len(s); i = skip(s, i, space) {
		switch c := s[i]; c {
		case '"':
			end := stringEnd(s, i+1)
			next := skip(s, min(end+1, len(s)), space)
			w.spans = append(w.spans, shift(w.readString(s[i+1:end], at(s, next) == ':'), i+1)...)
			i = next
		case '[':
			w.inArray, w.inKey, w.command, w.previous = true, false, command{}, ""
			i++
		case '{', '}', ']':
			w.key, w.kind, w.previous, w.inArray = "", ordinary, "", c != '{'
			i++
		case ':', ',':
			i++
		default:
			end := skip(s, i, numberChar.or(lower))
			if !isScalar(s[i:end]) {
				return nil, false
			}
			if w.kind == password && w.key != "pass" && end-i >= 4 && all(s[i:end], digit) {
				w.spans = append(w.spans, span{start: i, end: end, quote: `"`})
			}
			i = end
		}
	}
	return w.spans, true
}

func isScalar(s string) bool {
	return s == "true" || s == "false" || s == "null" || some(s, digit) && all(s, numberChar)
}

// stringEnd returns the position of the quote that closes the string begun before i, or len(s).
func stringEnd(s string, i int) int {
	for ; ; i++ {
		n := strings.IndexByte(s[i:], '"')
		if n < 0 {
			return len(s)
		}
		i += n
		if backslashes := i - skipBack(s, i, setOf(`\`)); backslashes%2 == 0 {
			return i
		}
	}
}

// readString returns the secrets in a key or value, given without its quotes.
func (w *jsonWalk) readString(raw string, isKey bool) []span {
	s := w.decode(raw, w.depth)
	// What outlives this string must not point into the decoding buffer.
	lasting := upTo(s, maxNameLength+1)
	if len(s) != len(raw) {
		lasting = strings.Clone(lasting)
	}
	var spans []span
	if isKey {
		w.key, w.inArray = lasting, false
		if isValueField(lasting) && w.previous != "" { // {"name": "DB_PASSWORD", "value": …}
			w.key = w.previous[strings.LastIndexByte(w.previous, '/')+1:]
		}
		w.kind = classify(w.key)
		spans = w.findInText(s, w.depth+1)
	} else {
		spans = w.findInValue(s)
		if w.inArray || w.previous == "" || !strings.EqualFold(w.key, "type") {
			w.previous = lasting
		}
	}
	return locateInEscaped(raw, spans)
}

func (w *jsonWalk) findInValue(s string) []span {
	// JSON inside a string has to stay valid too: it holds the arguments of tool calls.
	if c := at(s, 0); (c == '{' || c == '[') && w.depth+1 < maxDepth && !w.coarse {
		if spans, isJSON := w.findInJSON(s, w.depth+1); isJSON {
			if len(spans) == 0 { // a configured secret may be a number, or span several tokens
				return w.tidy(s, w.findConfigured(s))
			}
			return spans
		}
	}
	var spans []span
	if w.isOpaque(s) {
		// Somewhere in enough random bytes every short prefix occurs, so only the start counts.
		spans = append(w.scanner.scan(s, 8), w.findConfigured(s)...)
	} else {
		spans = w.findInText(s, w.depth+1)
	}
	spans = append(spans, secretsOfValue(w.kind, w.key, s)...)
	spans = append(spans, w.findByRuleOnKey(s)...)
	if w.inArray {
		spans = append(spans, w.findInElement(s)...)
	}
	return w.tidy(s, spans)
}

// isOpaque reports whether s is an image, a signature or ciphertext, which must come back intact.
func (w *jsonWalk) isOpaque(s string) bool {
	if len(s) < 100 {
		return false
	}
	if strings.HasPrefix(s, "data:") {
		s = s[strings.IndexByte(upTo(s, 100), ',')+1:]
	}
	return (len(s) >= 2048 || containsAny(strings.ToLower(w.key), "signature", "encrypted", "opaque")) &&
		looksRandom(upTo(s, 2048)) && all(s, blobChar)
}

// findByRuleOnKey gives the rules that need a name in front of the value their chance.
func (w *jsonWalk) findByRuleOnKey(s string) []span {
	if w.key == "" || len(s) < 10 || len(s) > 512 || endsFold(w.key, "id") || !all(s, wordChar) {
		return nil
	}
	w.member = append(append(append(append(w.member[:0], w.key...), `:"`...), s...), '"')
	lead := len(w.key) + len(`:"`)
	spans := shift(w.scanner.scan(view(w.member), len(w.key)), -lead)
	for i, sp := range spans {
		spans[i].start, spans[i].end = max(sp.start, 0), min(sp.end, len(s))
	}
	return spans
}

// findInElement finds what only the elements before s give away: an argument
// vector, a header's name and value, or a private key split into lines.
func (w *jsonWalk) findInElement(s string) (spans []span) {
	spans = append(w.command.next(s), secretsOfValue(classify(w.previous).doubted(), w.previous, s)...)
	if strings.Contains(s, "-----") {
		w.inKey = strings.Contains(s, "BEGIN") && strings.Contains(s, "PRIVATE KEY") && !strings.Contains(s, "-----END")
	} else if line := strings.Trim(s, "- \t\r\n"); w.inKey && line != "" && all(line, base64Char) {
		start := strings.Index(s, line)
		spans = append(spans, span{start: start, end: start + len(line)})
	}
	return spans
}
