package attribution

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"onrecord/internal/agent"
	"onrecord/internal/shell"
)

// A Deed is a call in a transcript that may have changed files. It is the evidence where no hook watched.
type Deed struct {
	Step
	Edits   []agent.Edit
	Command *shell.Effects // nil for an edit
}

// Deeds gathers the deeds of a session from its entries, in order.
type Deeds struct {
	// Prompt is the start of the prompt whose turn is under way.
	Prompt string
	All    []Deed

	latest map[string]string // the text that the last result gave each file
}

const promptLength = 200

// PromptStart returns as much of a prompt as is kept beside what it led to.
func PromptStart(prompt string) string {
	return fmt.Sprintf("%.*s", promptLength, strings.TrimSpace(prompt))
}

// A Clue is what an entry says of deeds: a prompt, a deed's call, or a result that changes a deed.
type Clue struct {
	Kind agent.EntryKind
	Deed
	outcome agent.Outcome
}

// ClueIn returns an entry's clue, or nil. It copies what it keeps, since an entry's texts are parts of a whole line.
func ClueIn(e agent.Entry) *Clue {
	var deed Deed
	switch {
	case e.Kind == agent.Prompt && !e.Subagent:
		deed.Prompt = PromptStart(e.Text)
	case e.Kind == agent.Result && (e.Edits != nil || e.Outcome == agent.Refused || e.Outcome == agent.Failed):
		deed.Edits = copyEdits(e.Edits)
	case e.Kind != agent.Call || e.Inherited:
		return nil
	case e.Edits != nil:
		deed.Edits = copyEdits(e.Edits)
	case e.Shell:
		// Only the ends of paths are compared, so any folder will do.
		effects := shell.Parse(e.Text, strings.Clone(cmp.Or(e.Dir, unknownFolder)))
		if !effects.MayWrite() {
			return nil
		}
		deed.Command = &effects
	default:
		return nil
	}
	deed.Call = strings.Clone(e.ID)
	deed.Time = e.Time
	return &Clue{e.Kind, deed, e.Outcome}
}

// Add takes the next entry.
func (d *Deeds) Add(e agent.Entry) {
	if clue := ClueIn(e); clue != nil {
		d.Follow(clue)
	}
}

// Follow takes the next clue.
func (d *Deeds) Follow(clue *Clue) {
	switch clue.Kind {
	case agent.Prompt:
		d.Prompt = clue.Prompt
	case agent.Result:
		d.conclude(clue)
	default:
		deed := clue.Deed
		deed.Prompt = d.Prompt
		d.All = append(d.All, deed)
	}
}

func copyEdits(edits []agent.Edit) []agent.Edit {
	edits = slices.Clone(edits)
	for i := range edits {
		for _, text := range []*string{&edits[i].Path, &edits[i].From, &edits[i].Old, &edits[i].New} {
			*text = strings.Clone(*text)
		}
	}
	return edits
}

const unknownFolder = "/\x01"

// A result comes within this many deeds of its call.
const maxCallsAtOnce = 64

// conclude applies a result to its call. A command that failed may still have written something.
func (d *Deeds) conclude(result *Clue) {
	for i := len(d.All) - 1; i >= max(0, len(d.All)-maxCallsAtOnce); i-- {
		deed := &d.All[i]
		switch {
		case deed.Call != result.Call:
			continue
		case result.outcome == agent.Refused, result.outcome == agent.Failed && deed.Command == nil:
			d.All = slices.Delete(d.All, i, i+1)
		case result.Edits != nil && deed.Command == nil:
			deed.Edits = result.Edits
			d.shareTexts(deed.Edits)
		}
		return
	}
}

// shareTexts keeps one copy of a file's text, where an edit starts from what the last one left.
func (d *Deeds) shareTexts(edits []agent.Edit) {
	if d.latest == nil {
		d.latest = map[string]string{}
	}
	for i, edit := range edits {
		if same := d.latest[edit.Path]; same == edit.Old {
			edits[i].Old = same
		}
		d.latest[edit.Path] = edit.New
	}
}
