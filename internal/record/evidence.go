package record

import (
	"slices"
	"strings"
	"unicode"

	"onrecord/internal/call"
)

// evidence is what ties a commit to the call during which it was made.
type evidence struct {
	fit     call.Fit
	holds   bool // an argument or a script of the call has the commit's subject
	printed bool // the call's output says that it made the commit
	speaks  bool // the call may commit, with a subject that cannot be told

	served     bool // it went to an MCP server
	background bool
	ended      bool // else it may have been refused

	unmarked bool // git's hooks saw the commit, and no sign of an agent
	bypassed bool // they would not have seen one that the call made
}

// A maker is who made such a commit.
type maker int

const (
	notThisCall maker = iota // whoever it was, the call has no business with it
	thePerson
	perhapsTheCall // which is a miss
	theCall
)

func (e evidence) maker() maker {
	proven := e.printed || e.holds || e.fit == call.SameWords
	switch {
	case e.fit == call.None:
		return notThisCall
	case e.unmarked && (!proven || !e.ended): // a person may repeat a command that they refused
		return notThisCall
	case proven:
		return theCall
	case e.background && e.speaks:
		return perhapsTheCall
	case e.background:
		return notThisCall
	case e.fit == call.Commits:
		return theCall
	case !e.ended:
		return notThisCall
	case e.speaks && !e.served:
		return theCall
	case e.speaks, e.bypassed:
		return perhapsTheCall
	}
	return thePerson
}

// announces reports whether output tells of making a commit, as git commit and the common MCP servers do.
// A hash alone is not enough: a log or a build shows a person's new commit too.
func announces(output, commit string) bool {
	const shortest, nearby = 7, 60
	for {
		before, after, found := strings.Cut(output, commit[:shortest])
		if !found {
			return false
		}
		lead := before[max(0, len(before)-nearby):]
		if _, line, quoted := strings.CutLast(lead, `\n`); quoted { // the output is in JSON
			lead = line
		}
		summary := strings.Contains(lead, "[") && strings.HasPrefix(strings.TrimLeft(after, "0123456789abcdef"), "] ")
		words := strings.FieldsFunc(strings.ToLower(lead), func(c rune) bool { return !unicode.IsLetter(c) })
		if summary || slices.Contains(words, "committed") {
			return true
		}
		output = after
	}
}
