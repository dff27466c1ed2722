//go:build realagents

package realagents

import (
	"testing"

	"github.com/tidwall/gjson"
)

const (
	prompt  = "Remember the walrus."
	warning = "a coding agent is committing but no session is being recorded"
)

// forEachGit runs a parallel subtest for each version of git.
func forEachGit(t *testing.T, test func(*testing.T, gitVersion)) {
	for _, git := range []gitVersion{oldGit, newGit} {
		t.Run(string(git), func(t *testing.T) {
			t.Parallel()
			test(t, git)
		})
	}
}

// silencesGitHooks reports whether none of git's hooks run for the agent's commits.
func silencesGitHooks(a *agent, git gitVersion) bool { return a == gemini && git == oldGit }

// enabledRepo makes a repository whose committed settings record the agents.
func (w *world) enabledRepo(agents ...*agent) string {
	w.t.Helper()
	repo := w.repo()
	w.install(repo, agents...)
	return repo
}

func (w *world) install(dir string, agents ...*agent) {
	w.t.Helper()
	command := "onrecord install"
	for _, a := range agents {
		command += " --agent " + a.name
	}
	w.must(dir, command+" && git add . && git commit -qm Hooks")
}

// commit is a shell command that adds a file in dir and commits it, with its name as the subject.
func commit(dir, name string) string {
	return "cd '" + dir + "' && echo " + name + " >" + name + " && git add " + name + " && git commit -m " + name
}

// checkpoint returns a commit's only checkpoint with its transcripts, having checked that they are the session's.
func (w *world) checkpoint(dir, rev string, a *agent, session string) gjson.Result {
	w.t.Helper()
	all := gjson.Get(w.must(dir, "onrecord checkpoint show --json --transcript "+rev), "checkpoints").Array()
	if len(all) != 1 {
		w.t.Fatalf("%s has %d checkpoints, want 1", rev, len(all))
	}
	wantEqual(w.t, rev+"'s agent", all[0].Get("agent").Str, a.name)
	wantEqual(w.t, rev+"'s session", all[0].Get("session").Str, session)
	wantContains(w.t, rev+"'s main transcript", all[0].Get("transcripts.0.content").Str, prompt)
	return all[0]
}

// subagentTranscript returns what a checkpoint holds of its subagents.
func subagentTranscript(a *agent, checkpoint gjson.Result) string {
	if a == copilot { // they write to their parent's file
		return checkpoint.Get("transcripts.0.content").Str
	}
	return allText(checkpoint.Get("transcripts.#(subagent==true)#.content"))
}
