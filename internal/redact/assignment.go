package redact

import "strings"

// A link between a name and its value, by how surely the value is a literal.
type operator uint8

const (
	noOperator operator = iota
	assigns             // name=value, name: value
	inCode              // only a quoted value is a literal: name := "value", set("name", "value")
	compares            // name == "value"
	adjoins             // name value
	encloses            // <name>value</name>
)

// An assignment is a name in some text and the position of what may be its value.
type assignment struct {
	text       string
	name       string
	kind       nameKind
	op         operator
	start, end int // of the name
	value      int
}

// namedValue finds the value given to the name around a keyword.
func (sc *scanner) namedValue(start, end int) (resume int) {
	s := sc.text
	if !nameChar.has(s[start]) { // the keyword took in what precedes the name
		start++
	}
	a := assignment{text: s, end: skip(s, end-1, nameChar)}
	lead := before(s, start, maxNameLength)
	a.start = start - len(lead) + skipBack(lead, len(lead), nameChar)
	if at(s, a.start-2) == 0x1b && at(s, a.start-1) == '[' { // the tail of a colour code
		a.start = min(start, skip(s, a.start, digit)+1)
	}
	a.name = s[a.start:a.end]
	if a.readOperator(); a.op == noOperator {
		return a.end
	}
	if a.kind = a.kindInContext(); a.kind == ordinary {
		return a.end
	}
	spans, resume := a.secrets()
	if len(spans) == 0 && a.op == adjoins {
		spans = a.secretsInSentence()
	}
	sc.spans = append(sc.spans, spans...)
	return max(resume, a.end)
}

func (a *assignment) kindInContext() nameKind {
	switch lead := before(a.text, a.start, 17); {
	case strings.EqualFold(a.name, "key") && strings.HasSuffix(lead, " "): // as in "API key"
		return kindOfKey(lead[:len(lead)-1])
	case a.name == "AUTH" && strings.HasSuffix(lead, "> ") && digit.has(at(lead, len(lead)-3)): // at the prompt of redis-cli
		return password
	case a.inQuery() && isQueryCredential(a.name):
		return weak
	}
	return classify(a.name)
}

func (a *assignment) readOperator() {
	s := upTo(a.text, a.end+maxJudged)
	i := skipDecoration(s, a.end)
	quoted := quote.has(at(s, i))
	if quoted {
		i++
	}
	if at(s, i) == ']' {
		i++
	}
	gap := i
	i = skip(s, i, blank)
	set := func(op operator, size int) { a.op, a.value = op, skip(s, skipDecoration(s, i+size), blank) }
	if value := pairedValue(s, i); value > 0 {
		a.op, a.value = assigns, value
		return
	}
	if value := a.enclosedValue(s, i); value > 0 {
		a.op, a.value = encloses, value
		return
	}
	switch rest := s[i:]; {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "!="):
		set(compares, skip(rest, 1, setOf("=")))
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "||"), strings.HasPrefix(rest, "??"):
		set(inCode, 2)
	case strings.HasPrefix(rest, "?="), strings.HasPrefix(rest, ":-") && at(s, a.start-1) == '{':
		set(assigns, 2)
	case strings.HasPrefix(rest, "::"):
	case at(s, i) == '=':
		set(assigns, 1)
		if i == a.end && a.value > i+1 && !quote.has(at(s, a.value)) { // NAME= is empty
			a.op = noOperator
		}
	case at(s, i) == ':' && (i == gap || quoted || !isTernary(s, a.start)):
		set(assigns, 1)
		a.skipType()
		if next := skip(s, a.value, space); quoted && quote.has(at(s, next)) { // wrapped by a formatter
			a.value = next
		}
	case at(s, i) == '|' && i > gap && at(s, i+1) == ' ': // a table's next cell
		set(adjoins, 1)
	case at(s, i) == ',' && quoted && a.namesNextArgument():
		set(inCode, 1)
	case at(s, i) == ',' && quoted:
		set(compares, 1)
	case at(s, i) == '(' && i == a.end && isSetter(a.name):
		set(inCode, 1)
	case at(s, i) == ',' && at(s, a.start-1) == ' ' && at(s, i+1) == ' ': // a sentence goes on
		a.op, a.value = adjoins, i
	case i > gap && !quoted && i < len(s):
		set(adjoins, 0)
		a.skipType()
	}
}

// skipDecoration moves past a terminal's colour code or the end of Markdown's bold.
func skipDecoration(s string, i int) int {
	if strings.HasPrefix(s[i:], "\x1b[") {
		return min(len(s), skip(s, i+2, digit.or(setOf(";")))+1)
	}
	if strings.HasPrefix(s[i:], "** ") || strings.HasPrefix(s[i:], "**:") {
		return i + 2
	}
	return i
}

// namesNextArgument tells getenv("NAME", …), set("name", …) and fill("#name", …) from a list of names.
func (a *assignment) namesNextArgument() bool {
	isFirst := at(a.text, a.start-2) == '('
	return isFirst && (!some(a.name, lower) || isSetter(before(a.text, a.start, 12))) || a.isFlag() || at(a.text, a.start-1) == '#'
}

func isSetter(name string) bool {
	return containsAny(name, "set", "Set", "put", "with", "With")
}

func isTernary(s string, name int) bool {
	return strings.HasSuffix(strings.TrimRight(before(s, name, 4), ` "'`), "?")
}

// skipType moves past the type in a declaration such as name: str = "value".
func (a *assignment) skipType() {
	s := upTo(a.text, a.value+40)
	end := skip(s, a.value, identChar.or(setOf("&[]")))
	if i := skip(s, end, blank); end > a.value && i > end && at(s, i) == '=' {
		a.op, a.value = inCode, skip(s, i+1, blank)
	}
}

// pairedValue returns where the value starts if the name that ends before i is itself a
// value, with the real one in a "value" or "default" field after it or after its type.
func pairedValue(s string, i int) int {
	i = skip(s, i, space.or(quote).or(setOf(",+{")))
	end := skip(s, i, letter)
	field := s[i:end]
	i = skip(s, end, quote.or(blank))
	if c := at(s, i); c != ':' && c != '=' {
		return 0
	}
	i = skip(s, i+1, blank)
	switch {
	case isValueField(field), field == "default":
		return i
	case strings.EqualFold(field, "type"):
		return pairedValue(s, skip(s, skip(s, i, quote), letter))
	}
	return 0
}

// enclosedValue returns where an XML element's text starts, if the name before i names it:
// <name>, <property name="name"> or <key>name</key><string>.
func (a *assignment) enclosedValue(s string, i int) int {
	lead := before(s, a.start, len(`name="`))
	if at(s, i) == '>' && (at(s, a.start-1) == '<' || lead == `name="` || lead == ` key="`) {
		return i + 1
	}
	if rest, found := strings.CutPrefix(s[i:], "</key>"); found {
		if rest, found = strings.CutPrefix(rest[skip(rest, 0, space):], "<string>"); found {
			return len(s) - len(rest)
		}
	}
	return 0
}

// secrets returns the secret parts of the value, and how far it is known to hold no more.
func (a *assignment) secrets() (spans []span, resume int) {
	s, i := a.text, a.value
	if a.isFlag() && at(s, i+1) == '-' || at(s, i) == ',' { // the next flag, or no value
		return nil, 0
	}
	if a.op == compares {
		a.kind = a.kind.doubted()
	}
	if strings.IndexByte("bru@[", at(s, i)) >= 0 && quote.has(at(s, i+1)) { // b"…", ["…"]
		i++
	}
	switch {
	case quote.has(at(s, i)):
		return a.quotedSecrets(i)
	case a.op == inCode || a.op == compares:
		return nil, 0
	case a.kind >= authorization && a.op == assigns:
		end := headerEnd(a.kind, upTo(s, i+maxHeader), i)
		return shift(secretsOfValue(a.kind, a.name, s[i:end]), i), a.afterHeader(end)
	case a.kind >= authorization:
		return nil, 0
	case a.op == encloses:
		end := seek(upTo(s, i+maxHeader), i, setOf("<\n"))
		if at(s, end+1) != '/' {
			return nil, 0
		}
		return shift(secretsOfValue(a.kind, a.name, s[i:end]), i), end
	case a.op == assigns && isBlockScalar(s, i):
		return a.blockSecrets(lineEnd(s, i))
	}
	return a.bareSecrets()
}

// afterHeader lets names inside a header be read too, unless rereading so long a one would be costly.
func (a *assignment) afterHeader(end int) (resume int) {
	if end-a.value > maxJudged {
		return end
	}
	return 0
}

func (a *assignment) quotedSecrets(open int) (spans []span, resume int) {
	s, kind := a.text, a.kind
	if strings.HasPrefix(s[open:], `"""`) {
		open += 2
	}
	// In print("password: " + x), the quote ends a string instead of starting one.
	if c := at(s, open+1); space.has(c) || strings.IndexByte(",);+", c) >= 0 && opensBefore(s, open, s[open]) {
		return nil, 0
	}
	limit := open + maxJudged
	if kind >= authorization {
		limit = open + maxHeader
	}
	end := closingQuote(upTo(s, limit), open)
	if a.op == adjoins && !a.isFlag() && some(a.name, lower) && !a.startsLine() && !looksChosen(s[open+1:end]) {
		kind = kind.doubted()
	}
	spans = shift(secretsOfValue(kind, a.name, s[open+1:end]), open+1)
	if kind >= authorization {
		return spans, a.afterHeader(end)
	}
	if len(spans) == 0 {
		return nil, 0
	}
	spans[0].end = closingQuote(s, open)
	return spans, spans[0].end
}

// opensBefore reports whether a string in the given quotes is open at i.
func opensBefore(s string, i int, mark byte) bool {
	return strings.Count(lineBefore(s, i, maxJudged), string(rune(mark)))%2 == 1
}

// closingQuote returns the end of the string that opens at open. An unclosed one ends with its line.
func closingQuote(s string, open int) int {
	for i := open + 1; i < len(s); i++ {
		switch s[i] {
		case s[open], '\n', '\r':
			return i
		case '\\':
			if s[open] == '"' || at(s, i+1) == '\\' {
				i++
			}
		}
	}
	return len(s)
}

func isBlockScalar(s string, i int) bool {
	next := at(s, skip(s, i+1, setOf("+-\r")))
	return (at(s, i) == '|' || at(s, i) == '>') && next == '\n'
}

// blockSecrets reads the lines of a YAML block, which follow the newline at i.
func (a *assignment) blockSecrets(i int) (spans []span, resume int) {
	s := a.text
	indent := len(lineBefore(s, a.start, maxJudged))
	for i < len(s) {
		start := skip(s, i+1, blank)
		end := seek(s, start, space)
		if start-i-1 <= indent || !endsLine(s, end) || len(spans) == 0 && !isSecret(a.kind, a.name, s[start:end]) {
			break
		}
		spans, resume = append(spans, span{start: start, end: end}), end
		i = lineEnd(s, end)
	}
	return spans, resume
}

func (a *assignment) isFlag() bool { return strings.HasPrefix(a.name, "--") }

func (a *assignment) inQuery() bool {
	return at(a.text, a.start-1) == '?' || at(a.text, a.start-1) == '&'
}

// startsLine reports whether only indentation, a line number, a file name or a diff's mark precedes the name.
func (a *assignment) startsLine() bool {
	lead := lineBefore(a.text, a.start, maxJudged)
	lead = strings.TrimRight(lead, " \t+-#>")
	return lead == "" || all(lead, digit.or(blank)) || strings.HasSuffix(lead, "→") ||
		strings.IndexByte(":|", lead[len(lead)-1]) >= 0 && !some(strings.TrimSpace(lead), blank)
}

func endsLine(s string, i int) bool {
	end := skip(s, i, blank)
	return end == len(s) || s[end] == '\n' || s[end] == '\r' || s[end] == '"' && end == i || s[end] == '#' && end > i
}
