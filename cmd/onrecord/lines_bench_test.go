package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"onrecord/internal/attribution"
	"onrecord/internal/checkpoint"
	"onrecord/internal/disk"
)

// A chronicle is a long history as input for git fast-import. Hooks would take hours to record it.
type chronicle struct {
	*rand.Rand
	input       strings.Builder
	files       [][]string
	source      []string // lines of real code
	commits     int
	checkpoints int
	agentLines  int
}

func newChronicle(files, lines int) *chronicle {
	c := &chronicle{Rand: rand.New(rand.NewPCG(1, 1)), source: strings.Split(corpus(), "\n")}
	c.commit("refs/heads/main", "start")
	c.input.WriteString("from refs/heads/main^0\n")
	for i := range files {
		c.files = append(c.files, c.fresh(lines))
		c.put(chroniclePath(i), strings.Join(c.files[i], "\n")+"\n")
	}
	return c
}

func chroniclePath(file int) string { return fmt.Sprintf("pkg%d/file%d.go", file%20, file) }

func (c *chronicle) fresh(n int) []string {
	at := c.IntN(len(c.source) - n)
	return slices.Clone(c.source[at : at+n])
}

func (c *chronicle) commit(ref, message string) {
	c.commits++
	fmt.Fprintf(&c.input, "commit %s\ncommitter Dev <dev@example.com> %d +0000\n", ref, 1_700_000_000+c.commits)
	fmt.Fprintf(&c.input, "data %d\n%s\n", len(message), message)
}

func (c *chronicle) put(path, text string) {
	fmt.Fprintf(&c.input, "M 644 inline %s\ndata %d\n%s\n", path, len(text), text)
}

// change replaces some lines of a file with so many, as an agent with a checkpoint or as a person.
func (c *chronicle) change(byAgent bool, removed, added int) {
	file := c.IntN(len(c.files))
	at := c.IntN(len(c.files[file]) - removed)
	c.files[file] = slices.Replace(c.files[file], at, at+removed, c.fresh(added)...)
	message := "change"
	if byAgent {
		d := &attribution.Description{}
		lines := attribution.Owned(attribution.FileKeys(c.files[file]), d.Number(attribution.Step{Prompt: "Change it"}))
		passages := lines.Passages(func(number int) bool { return number > at && number <= at+added })
		d.Files = []attribution.File{{Path: attribution.PathKey(chroniclePath(file)), Passages: passages}}
		message += fmt.Sprintf("\n\n%s: %s\n", checkpoint.Trailer, c.record(d))
		c.agentLines += added
	}
	c.commit("refs/heads/main", message)
	c.put(chroniclePath(file), strings.Join(c.files[file], "\n")+"\n")
}

// record stores a checkpoint. Each session has ten.
func (c *chronicle) record(d *attribution.Description) checkpoint.ID {
	session := fmt.Sprint("session", c.checkpoints/10)
	id := checkpoint.ID{Chain: disk.Key("claude", session) + "00000000", Number: c.checkpoints%10 + 1}
	c.checkpoints++
	record, _ := disk.Encode(&checkpoint.Record{
		Agent: "claude", Session: session, Number: id.Number, From: id.Number, Time: time.Unix(1_700_000_000, 0),
		Lines: true, Reading: math.MaxInt32, Parts: []checkpoint.Part{{Name: "transcript"}},
	})
	lines, _ := disk.Encode(d)
	c.commit(checkpoint.SessionRefs+id.Chain, fmt.Sprintf("checkpoint\n\n%s", record))
	c.put(fmt.Sprintf("0000/%06d-lines.json", id.Number), string(lines))
	return id
}

func (c *chronicle) scene(b *testing.B) *scene {
	s := newScene(b, "true")
	const importing = "git fast-import --quiet && git reset -q --hard && git repack -qadf && git pack-refs --all" // as in a clone
	if out, err := s.person.exec(importing, c.input.String(), nil); err != nil {
		b.Fatal(err, out)
	}
	found := gjson.Get(s.sh("onrecord stats --json"), "lines.agent").Int()
	if int(found) < c.agentLines*8/10 { // git finds some of them in the lines that they replace
		b.Fatalf("stats finds %d of the agents' %d lines", found, c.agentLines)
	}
	return s
}

// compareCPU reports the median CPU of each command, with its children, and its wall time.
func compareCPU(b *testing.B, s *scene, commands map[string]string) {
	samples := costs{}
	for b.Loop() {
		for name, command := range commands {
			samples.measure(name, s.person, func() { s.sh(command + " >/dev/null") })
		}
	}
	b.ReportMetric(0, "ns/op")
	for name := range commands {
		b.ReportMetric(milliseconds(samples.median(name).cpu), name+"-cpu-ms")
		b.ReportMetric(milliseconds(samples.median(name).wall), name+"-wall-ms")
	}
}

// BenchmarkBlame has a file of 5,000 lines that 500 checkpoints have changed.
func BenchmarkBlame(b *testing.B) {
	c := newChronicle(1, 1000)
	for range 500 {
		c.change(true, 2, 10)
	}
	file := chroniclePath(0)
	compareCPU(b, c.scene(b), map[string]string{
		"git": "git blame " + file, "onrecord": "onrecord blame " + file, "one-line": "onrecord blame -L 2500,2500 " + file,
		"git-one-line": "git blame -L 2500,2500 " + file, "why": "onrecord why " + file + ":2500",
	})
}

// BenchmarkStats has 10,000 commits to 500 files, every other one with a checkpoint.
func BenchmarkStats(b *testing.B) {
	c := newChronicle(500, 200)
	for i := range 10_000 {
		c.change(i%2 == 0, 5, 20)
	}
	compareCPU(b, c.scene(b), map[string]string{"git": "git log -p", "onrecord": "onrecord stats"})
}

// BenchmarkNetDiff reports on 200 commits that add 20,000 lines to 100 files.
func BenchmarkNetDiff(b *testing.B) {
	c := newChronicle(100, 300)
	for range 200 {
		c.change(true, 5, 100)
	}
	compareCPU(b, c.scene(b), map[string]string{"git": "git log -p -200", "onrecord": "onrecord report HEAD~200..HEAD"})
}
