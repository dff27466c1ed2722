//go:build realagents

package realagents

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const hookless = "git -c core.hooksPath=nowhere -c hook.onrecord-prepare-commit-msg.enabled=false " +
	"-c hook.onrecord-post-commit.enabled=false"

// waitFor is a shell command that ends once a file is there, or fails after half a minute.
// It has no dollar sign, which Kilo's background tool would expand too early.
func waitFor(file string) string {
	return "timeout 30 sh -c 'until [ -e " + file + " ]; do sleep 0.1; done'"
}

func (w *world) wantWriters(repo, file, want string) {
	w.t.Helper()
	got := allText(gjson.Get(w.must(repo, "onrecord blame --json "+file), "lines.#.by"))
	wantEqual(w.t, "the writers of "+file, strings.ReplaceAll(got, "\n", " "), want)
}

func (w *world) wantUnlinked(repo, rev string) {
	w.t.Helper()
	wantContains(w.t, "checkpoint show "+rev, w.sh(repo, "onrecord checkpoint show "+rev).Stderr, "has no checkpoint;")
}

func TestAnMCPServersWorkIsItsSessions(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a *agent) {
		able := withServerAndBackground(t, a)
		w := newWorld(t, oldGit)
		repo := w.enabledRepo(a)
		// A person commits while the server waits.
		during := w.start(w.command(repo, "sh", "-c", "until [ -e ../started ]; do sleep 0.1; done; "+
			"echo my line >mine && git add mine && git commit -qm Hooked && "+
			hookless+" commit -q --allow-empty -m Off; touch ../done"))
		result := w.run(able, Run{Dir: repo, Prompt: prompt, Steps: []Step{
			server("touch ../started; " + waitFor("../done") + "; git log -2"),
			server("echo a line from the server >served.txt"),
			server(hookless + ` commit --allow-empty -m "$(echo Unhooked)"`),
			pause(func() { time.Sleep(2 * time.Second) }), // as a real model would take, so that the transcript catches up
			server(`git add served.txt && git commit -qm "$(date)"`),
		}})
		wantEqual(t, "what the person was told", during().Stderr, "")
		wantLacks(t, "the conversation", result.Conversation, "[onrecord]")

		w.wantUnlinked(repo, "HEAD~3")
		w.wantUnlinked(repo, "HEAD~2")
		w.checkpoint(repo, "HEAD~", a, result.Session)
		last := w.checkpoint(repo, "HEAD", a, result.Session)
		wantContains(t, "the message", w.must(repo, "git log -1 --format=%B"), last.Get("id").Str)
		wantContains(t, "the end of the turn", last.Get("transcripts.0.content").Str, finalReply)
		w.wantWriters(repo, "served.txt", "agent")
		w.must(repo, "onrecord audit && git init -q --bare ../remote && git push -q ../remote main")
		wantEqual(t, "sessions held back", gjson.Get(w.must(repo, "onrecord push --json ../remote"), "held").Int(), 0)
	})
}

func TestCommandsInTheBackgroundAreTheirSessions(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a *agent) {
		if a == qwen {
			t.Skip("it refuses to run git commit in the background")
		}
		able := withServerAndBackground(t, a)
		w := newWorld(t, oldGit)
		repo := w.enabledRepo(a)
		w.writeFile(filepath.Join(repo, "serve.sh"), waitFor("../done")+"\n")
		w.must(repo, "git add . && git commit -qm Server")
		result := w.run(able, Run{Dir: repo, Prompt: prompt, Steps: []Step{
			background("sh serve.sh"),
			background(waitFor("../go") + " && echo a line from the background >late.txt && " +
				"git commit --allow-empty -m Later && " + hookless + " commit --allow-empty -m Unhooked; touch ../done"),
			shell("sleep 3"),
			pause(func() {
				w.must(repo, "echo my line >mine && git add mine && "+hookless+" commit -qm Mine")
				w.must(repo, "echo my other line >other && touch ../go && "+waitFor("../done"))
			}),
			shell("sleep 1"),
		}})
		wantLacks(t, "the conversation", result.Conversation, "[onrecord]")

		w.wantUnlinked(repo, "HEAD~2")
		w.checkpoint(repo, "HEAD~", a, result.Session)
		w.checkpoint(repo, "HEAD", a, result.Session)
		w.must(repo, "git add . && git commit -qm Both && onrecord audit")
		w.wantWriters(repo, "late.txt", "agent")
		w.wantWriters(repo, "mine", "person")
		w.wantWriters(repo, "other", "person")
	})
}

func TestCommitsWithJujutsuAreLinked(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a *agent) {
		w := newWorld(t, oldGit).with("JJ_USER=Dev", "JJ_EMAIL=dev@example.com")
		repo := w.enabledRepo(a)
		w.must(repo, "jj git init --colocate")
		result := w.run(a, Run{Dir: repo, Prompt: prompt, Steps: []Step{
			write("a.txt", "a line of the agent\n"), shell("jj commit -m First"), shell("jj describe -r @- -m Reworded"),
		}})
		wantEqual(t, "last commit", w.must(repo, "git log -1 --format=%s"), "Reworded")
		w.wantWriters(repo, "a.txt", "agent")
		wantContains(t, "checkpoint show", w.must(repo, "onrecord checkpoint show --json HEAD"), result.Session)
		w.must(repo, "onrecord audit")
	})
}

func TestASessionInASubdirectoryIsRecorded(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a *agent) {
		w := newWorld(t, newGit)
		repo := w.enabledRepo(a)
		w.writeFile(filepath.Join(repo, "web", "mine.txt"), "a line of the person\n")
		result := w.run(a, Run{Dir: filepath.Join(repo, "web"), Prompt: prompt, Steps: []Step{
			write("own.txt", "a line of the agent\n"),
			pause(func() { time.Sleep(time.Second) }), // as a real model would take
			shell("git add . && git commit -qm Both"),
		}})
		wantLacks(t, "the conversation", result.Conversation, "[onrecord]")
		stored := w.checkpoint(repo, "HEAD", a, result.Session)
		wantEqual(t, "files", stored.Get("files|@ugly").Raw, `["web/own.txt"]`)
		w.wantWriters(repo, "web/own.txt", "agent")
		w.wantWriters(repo, "web/mine.txt", "person")
	})
}

// No hook fires for what Codex types into a command that has yielded.
func TestACodexCommandThatIsFedLaterCommitsForItsSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t, oldGit)
	repo := w.enabledRepo(codex)
	typing := *codex
	typing.tool = func(s Step) toolCall {
		const script = `const started = await tools.exec_command({cmd: "bash", tty: true, yield_time_ms: 250});
			text((await tools.write_stdin({session_id: started.session_id, chars: %s, yield_time_ms: 20000})).output);`
		return toolCall{"exec", object{"script": fmt.Sprintf(script, toJSON(s.text+"; exit\n"))}}
	}
	result := w.run(&typing, Run{Dir: repo, Prompt: prompt, Steps: []Step{
		shell(commit(repo, "typed")), shell(hookless + " commit --allow-empty -m Unhooked"),
	}})
	w.checkpoint(repo, "HEAD~", codex, result.Session)
	w.checkpoint(repo, "HEAD", codex, result.Session)
	w.wantWriters(repo, "typed", "unknown")
}
