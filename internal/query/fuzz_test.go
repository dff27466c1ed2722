package query

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"onrecord/integrations"
	"onrecord/internal/agent"
	"onrecord/internal/attribution"
	"onrecord/internal/checkpoint"
	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

// addSamples seeds a target with every few lines in a row of each agent's sample transcripts.
func addSamples(f *testing.F) {
	for i, integration := range integrations.All {
		files, _ := filepath.Glob(filepath.Join("../../integrations", integration.Name, "testdata/*.jsonl"))
		if files == nil {
			f.Fatalf("%s has no sample", integration.Name)
		}
		for _, file := range files {
			text, err := os.ReadFile(file)
			if err != nil {
				f.Fatal(err)
			}
			lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(text))), func(l string) bool { return len(l) > 2500 })
			for some := range slices.Chunk(lines, 4) {
				f.Add(uint8(i), strings.Join(some, ""), "")
			}
		}
	}
}

// FuzzConversation takes a transcript through all that reads it. odd stands in for each DATE in it.
func FuzzConversation(f *testing.F) {
	addSamples(f)
	for i := range integrations.All {
		f.Add(uint8(i), `{"type":"user","timestamp":"DATE","message":{"content":"a"}}`, "9999-12-31T23:59:59-01:00")
		f.Add(uint8(i), `{"type":"event_msg","payload":{"type":"item_completed","started_at_ms":DATE,`+
			`"item":{"type":"CommandExecution","command":["ls"]}}}`, "999999999999999999")
	}
	f.Fuzz(func(t *testing.T, which uint8, transcript, odd string) {
		integration := integrations.All[int(which)%len(integrations.All)]
		var reader agent.Reader
		var entries []agent.Entry
		var deeds attribution.Deeds
		for line := range strings.Lines(strings.ReplaceAll(transcript, "DATE", odd)) {
			entries = append(entries, reader.ReadAll(integration, line)...)
		}
		hunt := newHunt([]string{"e", "İ"}, "", nil)
		for _, entry := range entries {
			deeds.Add(entry)
			hunt.lookIn("", entry)
		}
		replayOnItsOwnFiles(deeds.All)
		p := places{start: "/home/dev/repo"}
		p.root = p.rootOf([]string{"a.txt"}, entries)
		steps := withCommit(tell(entries, integration.Turns.Harmless, p), reader.Latest)
		for _, step := range steps {
			editAround(step, []Line{{Text: "a"}})
		}
		Limits{Text: 5, Output: 5, Diff: 5}.apply(steps)
		if _, err := json.Marshal(steps); err != nil {
			t.Errorf("%s: the conversation cannot be printed: %v", integration.Name, err)
		}
	})
}

// replayOnItsOwnFiles matches deeds with a commit that has each of their edits.
func replayOnItsOwnFiles(deeds []attribution.Deed) {
	var commit attribution.Commit
	for _, deed := range deeds {
		for _, edit := range deed.Edits {
			patch := gitrepo.Patch{Path: filepath.Base(edit.Path), Old: "old", New: "new"}
			for i, text := range []string{edit.Old, edit.New} {
				for _, line := range attribution.Split(text) {
					patch.Lines = append(patch.Lines, gitrepo.PatchLine{Op: "-+"[i], Text: line})
				}
			}
			commit.Diffs = append(commit.Diffs, attribution.NewDiff(patch))
		}
	}
	attribution.Describe(deeds, commit, time.Time{}).Explains(commit)
	history := attribution.NewHistory()
	history.Add("session", deeds)
	history.Next(attribution.Past{Commit: commit, Committed: time.Unix(1<<40, 0), Linked: []string{"session"}})
}

// FuzzFetchedRecords sums up a chain that anyone may have written.
func FuzzFetchedRecords(f *testing.F) {
	id := checkpoint.ID{Chain: disk.Key("claude", "s") + "00000000", Number: 1}
	record := func(number int, rest string) string {
		return fmt.Sprintf(`{"agent":"claude","session":"s","number":%d,"from":%[1]d,"parts":[{"name":"n"}],%s}`, number, rest)
	}
	f.Add(record(1, `"time":"2026-01-01T00:00:00+24:00"`), record(2, `"extends":1`), record(3, `"usage":{"m":{"input":-1}}`))
	f.Fuzz(func(t *testing.T, first, tail, third string) {
		chain := checkpoint.NewChain(id.Chain, []gitrepo.Commit{
			{Message: "Checkpoint\n\n" + first}, {Message: "Tail of " + id.String() + "\n\n" + tail}, {Message: "\n\n" + third},
		})
		r := &Reader{isPartial: func() bool { return true }}
		var commit Commit
		for n := 1; n <= 4; n++ {
			summary := r.summarise(checkpoint.ID{Chain: id.Chain, Number: n}, storedChain{Chain: chain})
			commit.Checkpoints = append(commit.Checkpoints, summary)
			for k := summary.Checkpoint; k != nil; k = k.Previous() {
				k.Place()
				_, _ = k.Passages()
			}
		}
		WithoutAbandoned(commit.Checkpoints)
		if _, err := json.Marshal([]any{commit, audit([]Commit{commit})}); err != nil {
			t.Errorf("one record keeps a listing from being printed: %v", err)
		}
	})
}

// smallLine returns one of a few lines, so that those of a file and of a description often agree.
func smallLine(b byte) string {
	return []string{"", "}", "first of the", "telling lines", "first of the telling lines", "another line", "x", "return"}[b%8]
}

// smallPatch reads a line from each byte: kept, added or removed. It also returns the file that results.
func smallPatch(lines []byte) (patch gitrepo.Patch, after []string) {
	patch.Change = gitrepo.Change{Path: "f", Old: "old", New: "new"}
	old := 0
	inHunk := false
	for _, b := range lines {
		op := " +- "[b/8%4]
		if op != ' ' && !inHunk {
			patch.Hunks = append(patch.Hunks, gitrepo.Hunk{Old: old + 1, New: len(after) + 1, Start: len(patch.Lines)})
		}
		inHunk = op != ' '
		if op != '+' {
			old++
		}
		if op != '-' {
			after = append(after, smallLine(b))
		}
		if inHunk {
			patch.Lines = append(patch.Lines, gitrepo.PatchLine{Op: op, Text: smallLine(b)})
			hunk := &patch.Hunks[len(patch.Hunks)-1]
			hunk.End = len(patch.Lines)
			hunk.Added = len(after) + 1 - hunk.New
			hunk.Removed = old + 1 - hunk.Old
		}
	}
	return patch, after
}

// smallDescription reads a line and its owner from each byte, and passages from the words.
func smallDescription(passages string, at int) *attribution.Description {
	file := attribution.File{Path: attribution.PathKey("f"), Vague: at%5 == 0}
	for passage := range strings.FieldsSeq(passages) {
		var lines attribution.Lines
		for _, b := range []byte(passage) {
			key := attribution.KeyOf(smallLine(b))
			if b >= 0xf0 {
				key = attribution.Key(b) << 60 // an edge, a secret, or no known kind
			}
			lines = append(lines, attribution.Line{Key: key, Owner: attribution.Owner(b/8%5) - 2})
		}
		file.Passages = append(file.Passages, attribution.Passage{At: at, Lines: lines})
	}
	steps := []attribution.Step{{Call: "1"}, {Call: "2"}}
	return &attribution.Description{Steps: steps, Files: []attribution.File{file}, Replayed: at%2 == 0}
}

// FuzzTracing requires that, whatever a description claims, each line is credited or handed to the parent.
func FuzzTracing(f *testing.F) {
	f.Add([]byte("\x02\x01\x0d\x09\x14\x0a\x0b\x05"), "\x02\x21\x1d\x01 \x1c", 1)
	f.Add([]byte("\r%"), "0", 1)
	f.Fuzz(func(t *testing.T, change []byte, passages string, at int) {
		patch, after := smallPatch(change)
		if patch.Hunks == nil {
			return
		}
		tr := new(Reader).newTracer()
		tr.keys[patch.New] = attribution.FileKeys(after)
		tr.readFile = func(string) ([]byte, error) { return []byte(strings.Join(after, "\n")), nil }
		c := tr.newChange(gitrepo.Commit{Hash: "commit", Parents: []string{"parent"}}, [][]gitrepo.Patch{{patch}})
		file := c.files[0]
		for i := range file.added {
			file.added[i].writer = &Writer{By: ByPerson}
		}
		summary := Summary{Checkpoint: &checkpoint.Checkpoint{Own: new(checkpoint.Record)}}
		applyAccounts([]account{{summary, smallDescription(passages, at)}}, attribution.Commit{Diffs: file.diffs}, c.files)
		c.findCarried(file)
		lines := make([]Line, len(after))
		tr.conclude(c, file, tr.passBack(c, file, appendSpan(nil, span{first: 1, count: len(lines), lines: lines})))
		for _, s := range tr.waiting["parent"]["f"] {
			if !s.credited {
				tr.credit(c, file, s, &Writer{By: ByPerson})
			}
		}
		if i := slices.IndexFunc(lines, func(l Line) bool { return l.By == "" }); i >= 0 {
			t.Errorf("line %d is lost", i+1)
		}
	})
}
