package observe

import (
	"strings"
	"testing"

	"onrecord/internal/attribution"
)

// saved returns a file with lines such as "one|two".
func saved(lines string) file {
	return file{}.with([]byte(strings.ReplaceAll(lines, "|", "\n") + "\n"))
}

// writers returns a letter for each line: its session, "-" for a person or "?".
func (l *ledger) writers() (letters string) {
	for _, line := range l.Lines[1 : len(l.Lines)-1] {
		switch line.Owner {
		case attribution.Person:
			letters += "-"
		case attribution.Unknown:
			letters += "?"
		default:
			letters += l.session(line.Owner)
		}
	}
	return letters
}

func TestUpdateGivesEachChangeToItsAuthor(t *testing.T) {
	type version struct {
		by    author
		lines string
	}
	person := author{}
	a := author{step: &Step{Session: "a"}, sure: true}
	b := author{step: &Step{Session: "b"}, sure: true}
	held := attribution.Owned(attribution.Keys([]string{"held text", "}"}), attribution.Context)
	program := (&Window{Step: Step{Session: "a"}, Text: held}).author(false)
	for name, c := range map[string]struct {
		versions []version // after "first|last"
		want     string
	}{
		"in turns":            {[]version{{a, "first|one|last"}, {person, "first|one|two|last"}}, "-a--"},
		"the last writer":     {[]version{{a, "first|one|last"}, {b, "first|uno|last"}}, "-b-"},
		"reformatted":         {[]version{{a, "first|one|last"}, {person, "first|  one;|last"}}, "-a-"},
		"back from a stash":   {[]version{{a, "first|one|last"}, {person, "first|last"}, {person, "first|one|last"}}, "-a-"},
		"written again":       {[]version{{a, "first|one|last"}, {person, "first|last"}, {b, "first|one|last"}}, "-b-"},
		"a program's text":    {[]version{{program, "first|held text|}|other text|last"}}, "-aa?-"},
		"only its short line": {[]version{{program, "first|}|last"}}, "-?-"},
	} {
		l := &ledger{}
		l.update(saved("first|last"), person)
		for _, v := range c.versions {
			l.update(saved(v.lines), v.by)
			l.compact()
		}
		if got := l.writers(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
