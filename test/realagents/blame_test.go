//go:build realagents

package realagents

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestBlameTellsAPersonsLineFromTheAgentsInOneFile(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a *agent) {
		w := newWorld(t, oldGit)
		repo := w.enabledRepo(a)
		w.writeFile(filepath.Join(repo, "a.txt"), "first draft\nmiddle line\nsecond draft\n")
		w.must(repo, "git add a.txt && git commit -qm Draft && echo 'typed by the person' >>a.txt")

		first := w.run(a, Run{Dir: repo, Prompt: "Walrus!", Steps: []Step{edit("a.txt", "first draft\n", "a walrus\n")}})
		second := Run{Dir: repo, Prompt: "Seal!", Steps: []Step{
			edit("a.txt", "second draft\n", "a seal\n"), shell("git commit -am Animals"),
		}}
		if a.resume != "" {
			second.Resume = first.Session
		}
		w.run(a, second)

		var got []string
		for _, line := range gjson.Get(w.must(repo, "onrecord blame --json a.txt"), "lines").Array() {
			got = append(got, strings.ReplaceAll(allText(line.Get("[text,by,agent,prompt]")), "\n", "|"))
		}
		want := "a walrus|agent|" + a.name + "|Walrus!\nmiddle line|person\n" +
			"a seal|agent|" + a.name + "|Seal!\ntyped by the person|person"
		wantEqual(t, "blame", strings.Join(got, "\n"), want)
	})
}

func TestAGoalIsThePromptOfItsLines(t *testing.T) {
	t.Parallel()
	w := newWorld(t, oldGit)
	repo := w.enabledRepo(claude)
	w.writeFile(filepath.Join(repo, "a.txt"), "first draft\n")
	w.must(repo, "git add a.txt && git commit -qm Draft")
	first := w.run(claude, Run{Dir: repo, Prompt: "Look around"})

	const goal = "/goal the file has a walrus"
	steps := []Step{edit("a.txt", "first draft\n", "a walrus\n"), shell("git commit -am Walrus")}
	w.run(claude, Run{Dir: repo, Resume: first.Session, Prompt: goal, Steps: steps})

	wantEqual(t, "the line's prompt", gjson.Get(w.must(repo, "onrecord blame --json a.txt"), "lines.0.prompt").Str, goal)
	wantContains(t, "the conversation", w.must(repo, "onrecord checkpoint show"), "> "+goal)
}
