package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"onrecord/internal/disk"
)

// Protocol is how an agent talks to its hooks.
type Protocol struct {
	EventNames *EventNames
	// Parse reads a payload. dir is the hook's working directory.
	Parse func(payload gjson.Result, env Env, dir string) Event
	// Encode renders a reply to the named event.
	Encode func(event string, reply Reply) []any
	// ModelHearsLate is set if the model can only be told something after a tool has run.
	ModelHearsLate bool
	// SkipsPrompts is set if a turn may begin without a Prompted event, but with its prompt in the transcript.
	SkipsPrompts bool
	// HearsRecording is set if the hook's caller needs Reply.Recording. For others it is nothing to print.
	HearsRecording bool
	// Borrowed recognises this agent's payload when it runs hooks written for another.
	Borrowed func(payload gjson.Result, env Env) bool
	// Fits recognises this agent's own events, where other programs run its hooks too. It may be nil.
	Fits func(e Event, payload gjson.Result, env Env) bool
}

// EventNames has an agent's names for each kind of event. A map would be built at the start of every hook.
type EventNames [Ended + 1][]string

// Events yields each of the agent's events.
func (p Protocol) Events(yield func(name string, kind Kind) bool) {
	for kind, names := range p.EventNames {
		for _, name := range names {
			if !yield(name, Kind(kind)) {
				return
			}
		}
	}
}

// Kind is what an event means, whatever the agent calls it.
type Kind int

// The kinds of event.
const (
	Activity Kind = iota // only shows that the session is alive
	Began
	Prompted
	BeforeTool
	AfterTool
	TurnEnded
	SubagentEnded
	Ended
)

// Event is a hook payload in common terms.
type Event struct {
	Agent *Integration
	Name  string
	Kind  Kind

	Session    string // the root session, also inside a subagent
	Start      string // the folder that the session began in
	Transcript string // the main transcript, if the payload names it
	Prompt     string // what the person typed, in a Prompted event; empty if nobody typed the prompt
	Unsaved    bool   // the agent keeps no transcript of this session
	Subagent   string // the subagent that the event comes from
	// SubagentTranscript is that subagent's transcript, if the payload names it.
	SubagentTranscript string
	Tool               Tool
	// EnvFile takes "export" lines for the session's commands, from an agent that gives them no id itself.
	EnvFile string
}

// Tool is a tool call that can change a repository.
type Tool struct {
	ID      string
	Dir     string
	Command string   // set for a shell call
	Files   []string // every path that an edit touches; absolute
	Edits   []Edit   // what it does to them, as far as the payload tells; absolute paths
	// Arguments are those of an MCP call, as JSON.
	Arguments string
	// Background is set if what the call starts goes on after its after-hook.
	Background bool
	// Failed is set after an edit that the agent says has failed. It then has no Edits.
	Failed bool
	// Anonymous is set if what the call runs does not carry the session's id.
	Anonymous bool
	// Delegates is set for a call that runs another agent or an MCP server, which may do anything.
	Delegates bool
}

// Reply is what a hook has to say. It can never approve a call.
type Reply struct {
	Model string
	User  string
	Deny  string
	// Recording is set if the event's session is recorded, or recording is on where it began.
	Recording bool
}

// MaxPayload is the size of the largest hook payload that is read.
const MaxPayload = 128 << 20

// ErrForeign means that a payload comes from a program that onrecord does not record.
var ErrForeign = errors.New("the payload is not from a supported agent")

// TranscriptFits reports whether the event names a transcript where its agent would keep that session's.
func (e Event) TranscriptFits() bool {
	_, fits := e.Agent.Layout.Place(e.Transcript, e.Session, false)
	return fits
}

// Decode reads a payload that is taken to be a's. name is the event, for agents whose payloads lack it.
func (a *Integration) Decode(name string, payload gjson.Result, env Env, dir string) (Event, error) {
	e := a.Protocol.Parse(payload, env, dir)
	e.Agent = a
	if a.Protocol.Fits != nil && payload.IsObject() && !a.Protocol.Fits(e, payload, env) {
		return Event{}, ErrForeign
	}
	if !ValidID(e.Session) {
		return Event{}, fmt.Errorf("the session id is empty, longer than %d bytes or not text", maxIDLength)
	}
	e.Name = cmp.Or(e.Name, name)
	for name, kind := range a.Protocol.Events {
		if name == e.Name {
			e.Kind = kind
		}
	}
	if e.Subagent != "" && e.Kind != BeforeTool && e.Kind != AfterTool && e.Kind != SubagentEnded {
		e.Kind = Activity // a subagent's prompts and turns are not the session's
	}
	if e.Kind != Prompted {
		e.Prompt = ""
	}
	e.Start = disk.Resolve(dir, e.Start)
	if e.Transcript != "" {
		e.Transcript = disk.Resolve(e.Start, e.Transcript)
	}
	e.Tool.Dir = disk.Resolve(e.Start, e.Tool.Dir)
	if e.Tool.Failed {
		e.Tool.Edits = nil
	}
	e.Tool.makeAbsolute(a.Home)
	return e, nil
}

func (t *Tool) makeAbsolute(home Home) {
	for i, file := range t.Files {
		t.Files[i] = home.Expand(file, t.Dir)
	}
	for i := range t.Edits {
		edit := &t.Edits[i]
		edit.Path = home.Expand(edit.Path, t.Dir)
		if edit.From != "" {
			edit.From = home.Expand(edit.From, t.Dir)
		}
	}
}

// Answer returns what the hook prints for reply.
func (e Event) Answer(reply Reply) []byte {
	if !e.Agent.Protocol.HearsRecording {
		reply.Recording = false
	}
	if reply == (Reply{}) {
		return nil
	}
	var out bytes.Buffer
	for _, document := range e.Agent.Protocol.Encode(e.Name, reply) {
		_ = json.NewEncoder(&out).Encode(document) // only strings, so it cannot fail
	}
	return out.Bytes()
}
