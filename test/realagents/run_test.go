//go:build realagents

package realagents

import (
	"cmp"
	"net/http/httptest"
	"slices"
)

// A Run is one headless turn of an agent.
type Run struct {
	Dir    string // where the agent starts
	Prompt string
	Steps  []Step
	Resume string // a session to continue

	// Args go before the prompt. An interactive command line, such as a printed
	// resume command, works here without its first word.
	Args []string

	KeepGates bool // leave trust and approvals as they are, rather than call openGates
	MayFail   bool // else the test stops unless the agent plays every step and exits 0
}

// A Result is what a run looked like from the terminal and from the model.
type Result struct {
	output
	Session      string
	Model        string   // the name that the main thread asked for
	ToolResults  []string // what the model got back, one for each step but pauses
	Conversation string   // all text in the main thread's last request, so history appears once
	Requests     []string // the JSON body of every request
	Replies      int      // to the main thread and subagents; each reported replyTokens
}

func (w *world) run(a *agent, r Run) Result {
	w.t.Helper()
	if !r.KeepGates {
		w.openGates(a, r.Dir)
	}
	model := newModel(a, r)
	inbox := newInbox()
	server := httptest.NewServer(inbox)
	defer server.Close()
	defer inbox.close()

	argv, env := a.launch(w, w.agentHome(a), server.URL)
	if r.Resume != "" {
		argv = append(argv, a.resume, r.Resume)
	}
	argv = slices.Concat(argv, r.Args, []string{a.prompt, cmp.Or(r.Prompt, "Do the scripted work.")})
	cmd := w.with(env...).command(r.Dir, argv...)
	model.kill = func() { w.check(cmd.Cancel()) }
	wait := w.start(cmd)
	exited := make(chan output, 1)
	go func() { exited <- wait() }()

	// The model plays on the test's goroutine, so that a pause may call t.Fatal.
	for {
		select {
		case call := <-inbox.calls:
			call.reply <- model.serve(call.path, call.body)
		case out := <-exited:
			result := model.seen
			result.output = out
			if id := a.sessionID.FindStringSubmatch(out.Stdout); id != nil {
				result.Session = id[1]
			}
			if !r.MayFail && (out.Exit != 0 || !model.finished) {
				w.t.Fatalf("%s stopped after %d of %d steps: %s", a.name, model.at, len(r.Steps), out)
			}
			return result
		}
	}
}
