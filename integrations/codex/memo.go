package codex

import (
	"slices"
	"strings"
)

// The two ways in which Codex writes a thread.
const (
	paginated = "paginated" // each step is an item
	legacy    = "legacy"    // events for what is said, and the model's own calls
)

// notes is what the parser remembers between lines. None of its texts has a space.
type notes struct {
	ownFrom string // the ordinal at which a subagent's own history starts
	called  string // the time of the model's latest tool call
	mode    string
	thread  string // its id
	began   string
	copying string // set while a legacy fork repeats its parent's history
	counted string // the thread's token total so far, or byRecords
	// links are KEY=CALL, from a running process or a call that polls it to the call that started it.
	links []string
}

const byRecords = "records"

const maxLinks = 12

func (n *notes) fields() []*string {
	return []*string{&n.ownFrom, &n.called, &n.mode, &n.thread, &n.began, &n.copying, &n.counted}
}

func readNotes(memo string) *notes {
	n := new(notes)
	for _, field := range n.fields() {
		*field, memo, _ = strings.Cut(memo, " ")
	}
	n.links = strings.Fields(memo)
	return n
}

func (n *notes) String() string {
	var words []string
	for _, field := range n.fields() {
		words = append(words, strings.ReplaceAll(*field, " ", ""))
	}
	return strings.TrimRight(strings.Join(append(words, n.links...), " "), " ")
}

// processKey keeps a process's number apart from the ids of calls.
func processKey(number string) string { return "#" + number }

func (n *notes) link(key, call string) {
	n.links = slices.DeleteFunc(n.links, func(link string) bool { return strings.HasPrefix(link, key+"=") })
	n.links = append(n.links[max(0, len(n.links)-maxLinks+1):], key+"="+call)
}

func (n *notes) linked(key string) string {
	for _, link := range n.links {
		if call, found := strings.CutPrefix(link, key+"="); found {
			return call
		}
	}
	return ""
}
