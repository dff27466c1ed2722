package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"onrecord/internal/checkpoint"
	"onrecord/internal/gitrepo"
	"onrecord/internal/session"
	"onrecord/internal/settings"
	"onrecord/internal/transcript"
)

// These benchmarks time whole processes: the hooks as installed, real git, and the binary as users build it.
// docs/performance.md has the command and the figures.

type cost struct{ cpu, wall time.Duration }

// costs are samples, by the name of a kind of work.
type costs map[string][]cost

func (c costs) measure(name string, a *fakeAgent, work func()) {
	cpu, wall := a.cpu, a.wall
	work()
	c[name] = append(c[name], cost{a.cpu - cpu, a.wall - wall})
}

func (c costs) median(name string) cost {
	var cpus, walls []time.Duration
	for _, sample := range c[name] {
		cpus = append(cpus, sample.cpu)
		walls = append(walls, sample.wall)
	}
	slices.Sort(cpus)
	slices.Sort(walls)
	return cost{cpus[len(cpus)/2], walls[len(walls)/2]}
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// timeCommand reports a command's time, and with GNU time the peak memory of its largest process.
func timeCommand(b *testing.B, s *scene, command string, before func()) {
	samples := costs{}
	peak := filepath.Join(s.root, "peak")
	if _, err := s.person.exec("env time -f %M true", "", nil); err == nil {
		command = "env time -f %M -o " + peak + " " + command
	}
	for b.Loop() {
		before()
		samples.measure("run", s.person, func() { s.sh(command + " >/dev/null") })
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(samples.median("run").wall), "wall-ms")
	text, _ := os.ReadFile(peak)
	if kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64); err == nil {
		b.ReportMetric(kilobytes/1024, "peak-MiB")
	}
}

// BenchmarkStore times the commit that first stores a transcript.
func BenchmarkStore(b *testing.B) {
	for _, c := range []struct {
		name string
		fill func(*scene, *fakeAgent)
	}{
		{"30MB", func(s *scene, a *fakeAgent) { s.grow(a, 30_000_000) }},
		{"300MB", func(s *scene, a *fakeAgent) { s.grow(a, 300_000_000) }},
		{"10MB-line", func(_ *scene, a *fakeAgent) { a.logShell("", corpus()[:10_000_000]) }},
		{"10MB-image", func(_ *scene, a *fakeAgent) {
			pixels := make([]byte, 7_500_000)
			_, _ = rand.Read(pixels)
			image := obj{"type": "image", "source": obj{"type": "base64", "data": pixels}}
			a.log(obj{"type": "user", "message": obj{"content": []obj{image}}})
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := newScene(b, "onrecord install --local --agent claude")
			timeCommand(b, s, "git commit -q --allow-empty -m first", func() {
				a := s.start("claude", s.repo)
				a.prompt("Read it all")
				c.fill(s, a)
				s.person.env = append(slices.Clone(s.env), a.setup().ShellEnv...)
			})
			s.sh("onrecord checkpoint show")
		})
	}
}

// BenchmarkScan searches 1,000 transcripts, 500 MB in all, of which one in ten made a commit.
func BenchmarkScan(b *testing.B) {
	s := newScene(b, "true")
	for i := range 1000 {
		a := s.start("claude", s.repo)
		a.prompt("Work")
		if s.grow(a, 460_000); i%10 == 0 {
			a.must(fmt.Sprint("git commit -q --allow-empty -m step", i))
		}
	}
	s.sh("onrecord install --local --agent claude")
	if found := strings.Count(s.sh("onrecord recover --scan --dry-run"), "would save"); found != 100 {
		b.Fatalf("found %d sessions", found)
	}
	b.Run("search", func(b *testing.B) { timeCommand(b, s, "onrecord recover --scan --dry-run", func() {}) })
	b.Run("install", func(b *testing.B) { timeCommand(b, s, "onrecord install --local --agent claude", func() {}) })
}

// history gives each of so many sessions ten commits. It calls the recorder directly, as hooks would take ten minutes.
func (s *scene) history(b *testing.B, sessions int) (last *fakeAgent) {
	b.Setenv("HOME", lookup(s.env, "HOME"))
	repo := gitrepo.At(s.repo)
	r := session.Recorder{Repo: repo, Settings: settings.Load(repo)}
	var commits strings.Builder
	parent := "from refs/heads/main^0\n"
	for i := range sessions {
		last = newFakeAgent(s.Fatalf, "claude", s.repo, s.env)
		state := session.New(r.Repo, transcript.Source{Agent: last.name, Session: last.id}, session.Hooked, s.repo)
		state.See(last.transcript)
		file, text := fmt.Sprint("file", i%50), ""
		for j := range 10 {
			last.prompt(fmt.Sprint("Step ", j))
			last.say("Done.")
			id, err := r.Checkpoint(&state, checkpoint.Work{Files: []string{file}}, time.Time{})
			last.check(err)
			state.Bookmark.Settled, text = id.Number, text+id.String()+"\n"
			commits.WriteString("commit refs/heads/main\ncommitter Dev <dev@example.com> now\n")
			fmt.Fprintf(&commits, "data <<.\nstep\n\n%s: %s\n.\n%s", checkpoint.Trailer, id, parent)
			fmt.Fprintf(&commits, "M 644 inline %s\ndata <<.\n%s.\n", file, text)
			parent = ""
		}
		last.check(state.Save(r.Repo))
	}
	const importing = "git fast-import --quiet --date-format=now && git reset -q --hard"
	if out, err := s.person.exec(importing, commits.String(), nil); err != nil {
		b.Fatal(err, out)
	}
	return last
}

// BenchmarkCommands times each command with 10,000 checkpoints in 1,000 sessions, none of them packed.
func BenchmarkCommands(b *testing.B) {
	s := newScene(b, "git init -q --bare ../remote && git remote add origin ../remote")
	sessions := 1000
	if testing.Short() {
		sessions = 10
	}
	last := s.history(b, sessions)
	s.sh("onrecord install --local --agent claude && git push -q origin main && onrecord push origin")
	latest := fmt.Sprint("HEAD~", sessions, "..")
	for _, command := range []string{
		"checkpoint show", "checkpoint show --transcript", "checkpoint list " + latest, "audit " + latest,
		"checkpoint list --grep step " + latest, "checkpoint list", "blame file0",
		"session list", "session show " + last.id, "session resume HEAD", "push origin", "fetch", "recover",
		"status", "doctor", "repair --check", "clean", "version",
	} {
		name := strings.ReplaceAll(command, last.id, "ID")
		b.Run(name, func(b *testing.B) { timeCommand(b, s, "onrecord "+command, func() {}) })
	}
}
