package redact

import "strings"

// maxJudged is how much of a value is read to judge it.
const maxJudged = 200

// secretsOfValue returns the secret parts of a literal value that goes by name.
func secretsOfValue(kind nameKind, name, value string) []span {
	switch {
	case kind == authorization:
		return credentialOf(value)
	case kind == cookie:
		return cookiesOf(value)
	case kind == seedPhrase:
		if len(value) <= 2*maxJudged && strings.Count(value, " ") >= 11 && all(value, lower.or(blank)) {
			return []span{{end: len(value)}}
		}
	case isSecret(kind, name, value):
		return []span{{end: len(value)}}
	}
	return nil
}

// isSecret judges a literal value by the kind of its name.
func isSecret(kind nameKind, name, value string) bool {
	value = upTo(value, maxJudged)
	if kind == ordinary || len(value) < 4 || isPlaceholder(value) || endsInVersion(value) || isFigure(value) {
		return false
	}
	if strings.HasPrefix(value, "-----BEGIN") || strings.HasPrefix(value, "urn:") || strings.HasPrefix(value, "arn:") {
		return false
	}
	switch kind {
	case weak:
		return len(value) >= 16 && all(value, wordChar) && looksRandom(value)
	case token:
		if len(value) < 8 || some(value, space) || !some(value, alnum) {
			return false
		}
		if isSelector(value) || isConstantName(value) {
			return false
		}
		if strings.HasSuffix(name, "signingkey") && len(value) <= 40 && all(value, hexDigit) { // in git's settings, a key's id
			return false
		}
		if endsFold(name, "token") && len(value) == len("0x")+40 && strings.HasPrefix(value, "0x") { // a contract's address
			return false
		}
		isSlug := len(value) < 32 && strings.Contains(value, "-") && all(value, lower.or(setOf("-")))
		return looksRandom(value) && !isSlug || some(value, digit) && (len(value) >= 12 || !all(value, nameChar)) ||
			isConstantName(name) && (some(value, digit) || len(value) >= 16 && !mentionsSecret(value))
	}
	if some(value, space) { // a passphrase, unless it reads like a label or message
		return !mentionsSecret(value) && !containsAny(value, "must ", "should ", "required", "invalid", "too short", "not match") &&
			alnum.has(value[0]) && alnum.has(value[len(value)-1]) && !strings.ContainsAny(value, "\n,(=:") &&
			strings.Count(value, " ") < 8 && (!upper.has(value[0]) || some(value, digit))
	}
	// A word that repeats the name is a label or a field's name.
	isLabel := all(value, letter.or(setOf("_-.:/"))) && mentionsSecret(value) && (len(value) < 20 || !all(value, letter) || isWordy(value)) &&
		!containsAny(strings.ToLower(value), "super", "my", "very", "top")
	return some(value, alnum) && !isLabel && !isTypeName(value)
}

// isPassword judges a value whose position alone marks it as a password.
func isPassword(value string) bool {
	return isSecret(password, "", value)
}

func mentionsSecret(s string) bool {
	return containsAny(strings.ToLower(s), "pass", "pwd", "secret", "token", "key", "credential", "auth")
}

func isTypeName(s string) bool {
	switch strings.ToLower(s) {
	case "null", "none", "true", "false", "undefined", "string", "bool", "boolean", "number", "bytes", "text", "object", "unknown",
		"required", "optional", "hidden", "masked", "empty", "unset", "missing", "invalid", "incorrect", "default", "value", "void",
		"never", "await", "async", "function", "func", "this", "self", "typeof", "prompt", "stdin", "inherit", "include", "todo", "test":
		return true
	}
	return false
}
