package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
)

var histories = flag.Int("histories", 8, "how many seeded histories TestBlameAgreesWithAModel plays")

// A modelLine is a line and who really wrote it. A person's has no session.
type modelLine struct{ text, session, prompt string }

// A history is two sessions and a person at work in one repository, beside a model of who wrote what.
type history struct {
	*scene
	*rand.Rand
	agents  []*fakeAgent
	prompts map[*fakeAgent]string
	files   map[string][]modelLine
	unseen  map[string]bool // files that the person has changed since a session last did
	serial  int
	commits int // since the branch left main
	log     []string
}

var (
	modelFiles = []string{"a.go", "b.go", "sub/c.go"}
	// Everyone writes these.
	commonLines = []string{"", "}", "\treturn nil", "\tif err != nil {", "\tcount++", "\tlog.Println(result)"}
)

// The first lines of each file are left to main, so that a rebase has no conflict.
const headerLines = 3

func TestBlameAgreesWithAModel(t *testing.T) {
	var agentLines, right atomic.Int64
	t.Run("seed", func(t *testing.T) {
		for seed := range *histories {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				h := newHistory(t, seed)
				h.play(40)
				all, correct := h.check()
				h.checkReaders()
				agentLines.Add(all)
				right.Add(correct)
			})
		}
	})
	t.Logf("%d of the agents' %d lines have the right session and prompt", right.Load(), agentLines.Load())
	if right.Load()*100 < agentLines.Load()*99 || agentLines.Load() == 0 {
		t.Error("that is under 99%")
	}
}

func newHistory(t *testing.T, seed int) *history {
	names := [][]string{{"claude", "codex"}, {"gemini", "claude"}, {"copilot", "pi"}, {"opencode", "opencode"}}[seed%4]
	h := &history{
		scene:  newScene(t, "mkdir sub && onrecord install --local --agent "+strings.Join(names, ",")),
		unseen: map[string]bool{},
		Rand:   rand.New(rand.NewPCG(uint64(seed), 1)), prompts: map[*fakeAgent]string{}, files: map[string][]modelLine{},
	}
	for _, name := range modelFiles {
		h.files[name] = h.unique(nil, headerLines+3)
		h.save(name)
	}
	h.sh("git add -A && git commit -qm base && git checkout -qb topic")
	for _, name := range names {
		a := h.start(name, h.repo)
		h.agents = append(h.agents, a)
		h.newTurn(a)
	}
	return h
}

func (h *history) play(steps int) {
	for range steps {
		switch n := h.IntN(20); {
		case n < 7:
			h.agentWrites()
		case n < 12:
			h.personWrites()
		case n < 14:
			h.newTurn(h.someAgent())
		case n < 17:
			h.commit()
		default:
			h.rewrite()
		}
	}
	h.git("git add -A && git commit -q --allow-empty -m last")
}

func (h *history) note(format string, args ...any) {
	h.log = append(h.log, fmt.Sprintf(format, args...))
}

func (h *history) git(command string) {
	h.note("person: %s", command)
	h.sh(command)
}

func (h *history) someAgent() *fakeAgent { return h.agents[h.IntN(len(h.agents))] }

func (h *history) someFile() string { return modelFiles[h.IntN(len(modelFiles))] }

func (h *history) next() int {
	h.serial++
	return h.serial
}

func (h *history) newTurn(a *fakeAgent) {
	if h.prompts[a] != "" {
		a.stop("")
	}
	h.prompts[a] = fmt.Sprint("Task ", h.next())
	a.prompt(h.prompts[a])
}

func (h *history) line(by *fakeAgent, text string) modelLine {
	if by == nil {
		return modelLine{text: text}
	}
	return modelLine{text, by.id, h.prompts[by]}
}

func (h *history) unique(by *fakeAgent, n int) (lines []modelLine) {
	for range n {
		lines = append(lines, h.line(by, fmt.Sprintf("\tvalue%d := compute(%d)", h.next(), h.IntN(100))))
	}
	return lines
}

// block returns new lines, among them some that everyone writes.
func (h *history) block(by *fakeAgent) []modelLine {
	lines := h.unique(by, 1+h.IntN(2))
	for range h.IntN(3) {
		lines = slices.Insert(lines, h.IntN(len(lines)+1), h.line(by, commonLines[h.IntN(len(commonLines))]))
	}
	return lines
}

func textOf(lines []modelLine) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.text + "\n")
	}
	return text.String()
}

func (h *history) save(name string) {
	if err := os.WriteFile(filepath.Join(h.repo, name), []byte(textOf(h.files[name])), 0o644); err != nil {
		h.Fatal(err)
	}
}

func isCommon(line modelLine) bool { return slices.Contains(commonLines, line.text) }

// A splice replaces some lines of a file, from index at, with others.
type splice struct {
	at       int
	old, new []modelLine
}

// splice picks a change that can be told from the text: of two equal lines side by side, nobody can say which is new.
// Only unique lines are replaced, since to remove a line and add an equal one is to move it.
func (h *history) splice(name string, by *fakeAgent, atEnd bool) splice {
	lines := h.files[name]
	for {
		s := splice{at: headerLines + 1 + h.IntN(len(lines)-headerLines), new: h.block(by)}
		if atEnd {
			s.at = len(lines)
		}
		if s.at < len(lines) && !isCommon(lines[s.at]) && h.IntN(3) == 0 {
			s.old = slices.Clone(lines[s.at : s.at+1])
			s.new = s.new[:h.IntN(len(s.new)+1)]
		}
		around := slices.Concat(lines[s.at-1:s.at], s.new, lines[s.at+len(s.old):min(len(lines), s.at+len(s.old)+1)])
		joins := func(i int) bool { return i+1 < len(around) && isCommon(around[i]) && isCommon(around[i+1]) }
		rises := len(s.new) > 0 && around[0].text == s.new[len(s.new)-1].text
		sinks := len(s.new) > 0 && len(around) > len(s.new)+1 && around[len(around)-1].text == s.new[0].text
		// Two changes that no hook saw apart could be read as one.
		blurs := by == nil && h.unseen[name] && len(s.new) > 0 && (isCommon(s.new[0]) || isCommon(s.new[len(s.new)-1]))
		if !blurs && !joins(0) && !joins(len(s.new)) && !rises && !sinks {
			h.unseen[name] = by == nil
			return s
		}
	}
}

func (h *history) apply(name string, s splice) {
	h.note("  %s:%d %q => %q", name, s.at+1, textOf(s.old), textOf(s.new))
	h.files[name] = slices.Replace(h.files[name], s.at, s.at+len(s.old), s.new...)
}

func (h *history) agentWrites() {
	a, name, how := h.someAgent(), h.someFile(), h.IntN(5)
	s := h.splice(name, a, how == 2)
	before := slices.Clone(h.files[name])
	h.note("%s (%s), way %d", a.name, h.prompts[a], how)
	h.apply(name, s)
	switch how {
	case 0:
		a.write(name, textOf(h.files[name]))
	case 1:
		const command = "{ head -n %d %s; printf '%s'; tail -n +%d %[2]s; } >tmp && mv tmp %[2]s"
		a.must(fmt.Sprintf(command, s.at, name, textOf(s.new), s.at+len(s.old)+1))
	case 2:
		a.must(fmt.Sprintf("cat >>%s <<'EOF'\n%sEOF", name, textOf(s.new)))
	default:
		anchor := s.at - 1
		for isCommon(before[anchor]) {
			anchor--
		}
		a.edit(name, textOf(before[anchor:s.at+len(s.old)]), textOf(before[anchor:s.at])+textOf(s.new))
	}
}

func (h *history) personWrites() {
	name := h.someFile()
	lines := h.files[name]
	at := headerLines + 1 + h.IntN(max(1, len(lines)-headerLines-1))
	if at < len(lines) && !isCommon(lines[at]) && h.IntN(5) == 0 {
		h.note("person reformats %s:%d", name, at+1)
		lines[at].text = "  " + lines[at].text + ";"
	} else {
		h.note("person")
		h.apply(name, h.splice(name, nil, false))
	}
	h.save(name)
}

func (h *history) commit() {
	command := fmt.Sprint("git commit -q --allow-empty -m change", h.next())
	switch name := h.someFile(); h.IntN(4) {
	case 0:
		h.git("git add " + name)
	case 1: // what is staged now, and not what is written next
		h.git("git add " + name)
		h.agentWrites()
	default:
		h.git("git add -A")
	}
	h.commits++
	if h.IntN(2) == 0 {
		h.git(command)
		return
	}
	a := h.someAgent()
	h.note("%s: %s", a.name, command)
	a.must(command)
}

// clean commits all that is pending.
func (h *history) clean() {
	h.git(fmt.Sprint("git add -A && git commit -q --allow-empty -m all", h.next()))
	h.commits++
}

func (h *history) rewrite() {
	message := fmt.Sprint(" -q --allow-empty -m rewritten", h.next())
	if h.commits < 2 {
		h.clean()
		return
	}
	switch h.IntN(9) {
	case 0:
		h.git("git commit -a --amend" + message)
	case 1:
		h.git("git reset -q --soft HEAD~2 && git commit" + message)
		h.commits--
	case 2:
		h.git("git reset -q HEAD~ && git add " + h.someFile() + " && git commit" + message + " && git commit -a" + message)
		h.commits++
	case 3:
		h.stash()
	case 4:
		h.clean()
		const fixup = `GIT_SEQUENCE_EDITOR="sed -i.bak '2,\$s/^pick/fixup/'" git rebase -qi --keep-empty HEAD~2`
		h.git(fixup + " || git commit --amend" + message) // git stops if the result is empty
		h.sh("git rebase --continue 2>/dev/null || true")
		h.commits--
	case 5:
		h.clean()
		h.moveMain()
		h.git("git rebase -q main")
	case 6:
		h.clean()
		h.moveMain()
		h.git("git checkout -q --detach main && git cherry-pick --allow-empty main..topic && git checkout -qB topic")
	case 7:
		h.clean()
		h.git("git checkout -q main && git merge -q --squash topic && git commit" + message + " && git checkout -qB topic")
		h.commits = 0
	case 8:
		h.squashOnForge()
	}
}

// stash has a session look at the files while the pending work is away.
func (h *history) stash() {
	if h.sh("git status --porcelain") == "" {
		return
	}
	h.git("git stash -q")
	h.someAgent().must("touch " + strings.Join(modelFiles, " "))
	h.git("git commit -q --allow-empty -m meanwhile && git stash pop -q")
	h.commits++
}

// moveMain adds a line to the top of a file on main.
func (h *history) moveMain() {
	name := h.someFile()
	top := h.unique(nil, 1)
	h.files[name][0] = top[0]
	h.git("git checkout -q main")
	h.git(fmt.Sprintf("sed -i.bak '1s/.*/%s/' %s && rm %[2]s.bak", top[0].text, name))
	h.git("git commit -qam upstream && git checkout -q topic")
}

// squashOnForge makes one commit of the branch with no hook, and a message that names its checkpoints.
func (h *history) squashOnForge() {
	h.clean()
	message := "Squashed (#1)\n\n"
	listing := h.sh("onrecord checkpoint list main..topic --json")
	for _, id := range gjson.Get(listing, "commits.#.checkpoints.#.id|@flatten").Array() {
		message += "* change\n\nOnrecord-Checkpoint: " + id.Str + "\n\n"
	}
	h.git(fmt.Sprintf("git branch -f main $(git commit-tree -p main -m '%s' topic^{tree})", message))
	h.git("git checkout -q main && git checkout -qB topic")
	h.commits = 0
}

// check compares blame with the model, and counts the agents' lines and those that have the right prompt.
func (h *history) check() (agentLines, right int64) {
	wrong := false
	for name, lines := range h.files {
		blamed := gjson.Parse(h.sh("onrecord blame --json " + name))
		checkpoints := blamed.Get("commits.@values.#.checkpoints|@flatten")
		for i, want := range lines {
			line := blamed.Get(fmt.Sprint("lines.", i))
			session := checkpoints.Get(`#(id=="` + line.Get("checkpoint").Str + `").session`).Str
			got := modelLine{line.Get("text").Str, session, line.Get("prompt").Str}
			if want.session != "" {
				agentLines++
			}
			switch {
			case got == want && want.session != "":
				right++
			case got.text != want.text || want.session == "" && line.Get("by").Str != "person":
				h.Errorf("%s:%d is %v, want %v", name, i+1, line.Get("@ugly"), want)
				wrong = true
			case got != want:
				h.Logf("%s:%d is %v, want %v", name, i+1, got, want)
				wrong = true
			}
		}
	}
	if wrong {
		h.Log(strings.Join(h.log, "\n"))
	}
	return agentLines, right
}
