package redact

import "strings"

// bareSecrets judges a value without quotes, which is a literal in a shell or
// configuration file but an expression in a program.
func (a *assignment) bareSecrets() (spans []span, resume int) {
	s, start := a.text, a.value
	end := a.bareEnd(upTo(s, start+maxJudged), start)
	value := s[start:end]
	if len(value) < 4 || !a.isLiteral(value, end) || !isSecret(a.kind, a.name, value) {
		return nil, 0
	}
	if end-start > maxJudged/2 {
		end = a.bareEnd(s, start)
	}
	if rest := seek(upTo(s, end+maxJudged), end, setOf("\r\n#\\")); a.continuesPhrase(s[end:rest]) {
		end = skipBack(s, rest, blank)
	}
	return []span{{start: start, end: end}}, end
}

// continuesPhrase reports whether rest holds the further words of a passphrase in a configuration file.
func (a *assignment) continuesPhrase(rest string) bool {
	return endsFold(a.name, "passphrase") && a.op == assigns && all(rest, alnum.or(blank)) && a.startsLine()
}

// bareEnd returns the end of an unquoted value. Punctuation belongs to it,
// as passwords have plenty, unless it plainly leads on to something else.
func (a *assignment) bareEnd(s string, start int) int {
	inQuery := a.inQuery()
	end := start
scan:
	for ; end < len(s); end++ {
		switch c := s[end]; {
		case c <= ' ', c == '"', c == '`', c == '&' && (inQuery || at(s, end+1) == '&' && at(s, end+2) <= ' '), c == '<' && at(s, end+1) == '/':
			break scan
		case c == '\'' && (!alnum.has(at(s, end+1)) || !alnum.has(at(s, end-1))):
			break scan
		case c == '\\' && (end == start || strings.IndexByte("nrtu\"\\\n", at(s, end+1)) >= 0):
			break scan
		case c == '&' || c == ';' || c == ',':
			next := skip(upTo(s, end+32), end+1, letter.or(setOf("_. ")))
			if next > end+2 && (at(s, next) == '=' || at(s, next) == ':' && c == ',') {
				break scan
			}
		}
	}
	trailing := ",;)}]."
	if a.isVariable() && a.startsLine() {
		trailing = ";"
	}
	return start + len(strings.TrimRight(s[start:end], trailing))
}

// isVariable reports whether the assignment has the form NAME=value.
func (a *assignment) isVariable() bool {
	return a.value == a.end+1 && a.text[a.end] == '=' && !some(a.name, lower)
}

// isLiteral reports whether value, which ends at end, is data rather than code or prose.
func (a *assignment) isLiteral(value string, end int) bool {
	s := a.text
	switch previous := at(s, a.start-1); {
	case (previous == '/' || previous == ':' && digit.has(at(s, a.start-2)) && !space.has(at(s, a.value-1))) && s[a.end] != '=':
		// The name is part of a path, an image's name or a resource's.
		return len(value) >= 16 && all(value, slugChar) && looksRandom(value)
	case a.op == adjoins && a.isFlag():
		return value[0] != '-' && !isConstantName(value) && !all(value, upper) && (!all(value, letter) || a.inCommand())
	case a.op == adjoins:
		return a.isNetrcPassword(end) || a.isStatedSecret(value, end, endsLine(s, end))
	case a.isVariable():
		return !isSelector(value) || !mentionsSecret(value)
	case isCode(value, at(s, end)), a.kind != password && all(value, digit):
		return false
	case !all(value, identChar) || some(value, digit) && !mentionsSecret(value) || len(value) >= 16 && looksRandom(value):
		return true
	}
	// A plain word is a variable, unless it stands where configuration would have it.
	if a.value == a.end+1 && s[a.end] == '=' {
		inCall := strings.IndexByte(",)", at(s, end)) >= 0 && !a.inCommand()
		return a.isFlag() || a.inQuery() || !inCall && !mentionsSecret(value) || some(value, digit)
	}
	isMember := strings.HasPrefix(a.name, "self.") || strings.HasPrefix(a.name, "this.") || strings.IndexByte(a.name, '.') == 1
	return !isMember && (all(value, lower) || some(value, digit)) && a.startsLine() && (endsLine(s, end) || endsFold(a.name, "passphrase"))
}

// inCommand tells "tool --password word" from "--password sets the …".
func (a *assignment) inCommand() bool {
	lead := lineBefore(a.text, a.start, maxJudged)
	return some(lead, letter) && strings.Contains(lead, " -") && !strings.HasSuffix(lead, ", ")
}

func (a *assignment) isNetrcPassword(end int) bool {
	if a.name != "password" {
		return false
	}
	lead := before(a.text, a.start, maxNameLength)
	fields := strings.Fields(lead[strings.LastIndexByte(lead, '"')+1:])
	n := len(fields)
	if n < 3 || fields[n-2] != "login" && fields[n-2] != "machine" {
		return n == 2 && fields[0] == "machine"
	}
	return endsLine(a.text, end) || fields[n-2] == "machine" || n >= 4 && fields[n-4] == "machine"
}

// isCode reports whether value, which next follows, is an expression.
func isCode(value string, next byte) bool {
	if containsAny(value, "===", "!==", "=>", "?.", ")?") && strings.Trim(value, "=") == value && (len(value) > 24 || !some(value, digit) || isWordy(value)) {
		return true
	}
	if strings.HasPrefix(value, "&[") || strings.Contains(value, "::") && !some(value, digit) {
		return true
	}
	operand := strings.TrimLeft(value, "!&*([{]<-.#$")
	end := skip(operand, 0, identChar.or(setOf(".$?#")))
	head, rest := strings.TrimRight(operand[:end], "?"), operand[end:]
	if strings.Contains(head, ".") && at(rest, 0) == '(' && !some(head, digit) {
		return true
	}
	if len(head) > 10 && !isWordy(head) && !isSelector(head) && !all(head, lower.or(setOf("_"))) {
		return false
	}
	if rest == "" {
		return isSelector(head) || len(operand) < len(value) && !some(head, digit) || strings.Contains(head, ".#")
	}
	// A bracket that nothing opened, or that the value's end leaves open, is one of a password's symbols.
	isCutOff := next != ' ' && strings.IndexByte(")]},;", next) < 0 && alnum.has(rest[len(rest)-1])
	if rest[0] == ')' && alnum.has(at(rest, 1)) || rest[0] == '(' && isCutOff && looksChosen(value) {
		return false
	}
	if strings.IndexByte("([{<|,;):}]", rest[0]) < 0 && !strings.HasPrefix(rest, "->") && !strings.HasPrefix(rest, "&&") && !strings.HasPrefix(rest, "==") {
		return isSelector(head) && mentionsSecret(head)
	}
	return isSelector(head) || isWordy(value) || strings.IndexByte(")]},;\"'`", next) >= 0 || !some(value, digit) && len(value) < 12 ||
		strings.ContainsAny(rest, ")]") && all(value, nameChar.or(setOf("()[]{},;:=|&?!")))
}
