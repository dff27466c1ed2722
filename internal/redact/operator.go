package redact

import "strings"

// An operator links a name to its value, and says how surely the value is a literal.
type operator uint8

const (
	noOperator operator = iota
	assigns             // name=value, name: value
	inCode              // only a quoted value is a literal: name := "value", set("name", "value")
	passes              // name("value"), name = convert("value"): the argument may be a prompt or a variable's name
	compares            // name == "value"
	adjoins             // name value
	encloses            // <name>value</name>
)

// readOperator sets op and value from what follows the name.
func (a *assignment) readOperator() {
	s := upTo(a.text, a.end+maxJudged)
	i := skipDecoration(s, a.end)
	quoted := quote.has(at(s, i))
	if quoted {
		i++
	}
	if at(s, i) == '[' && !quoted { // char name[32]
		if end := skip(s, i+1, digit); at(s, end) == ']' {
			i = end
		}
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
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "<-"):
		set(inCode, 2)
	case strings.HasPrefix(rest, "||"), strings.HasPrefix(rest, "??"):
		set(inCode, skip(upTo(rest, 3), 2, setOf("=")))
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
		} else if next > a.value && endsLine(s, seek(s, next, space)) && a.startsLine() { // alone on the next line
			a.op, a.value = adjoins, next
		}
	case at(s, i) == '|' && i > gap && at(s, i+1) == ' ': // a table's next cell
		set(adjoins, 1)
	case at(s, i) == ',' && quoted && a.namesNextArgument():
		set(inCode, 1)
	case at(s, i) == ',' && quoted:
		set(compares, 1)
	case at(s, i) == '(' && i == a.end && isSetter(a.name):
		set(inCode, 1)
	case at(s, i) == '(' && i == a.end:
		set(passes, 1)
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
