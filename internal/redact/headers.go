package redact

import "strings"

// maxHeader is the longest header value that is read; servers accept less.
const maxHeader = 32 << 10

// credentialOf returns the secret in the value of an Authorization header.
func credentialOf(value string) []span {
	start, end := 0, skip(value, 0, wordChar)
	hasScheme := at(value, end) == ' ' && end <= 20 && letter.has(value[0])
	if hasScheme {
		start = skip(value, end, blank)
		end = skip(value, start, wordChar.or(setOf("!#$*&^")))
	}
	credential, kind := value[start:end], token
	if hasScheme && (startsFold(value, "basic ") || startsFold(value, "bearer ")) && (some(credential, digit) || some(credential, upper) && some(credential[1:], lower) && !mentionsSecret(credential) && len(credential) >= 12) {
		kind = password
	}
	if at(value, end) == '(' || at(value, end) == '{' || !isSecret(kind, "", credential) {
		return nil
	}
	return []span{{start: start, end: end}}
}

// cookiesOf returns the values in a Cookie or Set-Cookie header that could identify a session.
func cookiesOf(header string) (spans []span) {
	if len(header) >= 16 && all(header, slugChar) && isSecret(weak, "", header) {
		return []span{{end: len(header)}}
	}
	for i := 0; i < len(header); i = skip(header, i, setOf("; ")) {
		equals := skip(header, i, nameChar)
		if equals == i || at(header, equals) != '=' {
			if i = seek(header, equals, setOf(";")); len(spans) == 0 {
				break
			}
			continue
		}
		name, end := header[i:equals], seek(header, equals, space.or(setOf(";")))
		if !isCookieAttribute(name) && isSecret(token, name, header[equals+1:end]) {
			spans = append(spans, span{start: equals + 1, end: end})
		}
		i = seek(header, end, setOf(";"))
	}
	return spans
}

func isCookieAttribute(name string) bool {
	switch strings.ToLower(name) {
	case "path", "domain", "expires", "max-age", "samesite":
		return true
	}
	return false
}

// bearer finds a bearer token that no header's name precedes.
func (sc *scanner) bearer(_, end int) (resume int) {
	resume = skip(sc.text, end, tokenChar)
	if isSecret(weak, "", sc.text[end:resume]) {
		sc.report(end, resume)
		return resume
	}
	return 0
}
