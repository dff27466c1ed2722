package attribution

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"onrecord/internal/agent"
	"onrecord/internal/gitrepo"
)

func minute(n int) time.Time { return time.Date(2026, 1, 1, 0, n, 0, 0, time.UTC) }

// pastAt reads a commit to the file f. Its lines are separated by bars, and start with +, - or a space.
func pastAt(n int, patch string) Past {
	p := gitrepo.Patch{Path: "dir/f", Old: "old", New: "new"}
	for line := range strings.SplitSeq(patch, "|") {
		p.Lines = append(p.Lines, gitrepo.PatchLine{Op: line[0], Text: line[1:]})
	}
	return Past{Diffs: []*Diff{NewDiff(p)}, Authored: minute(n), Committed: minute(n)}
}

func editAt(n int, old, replacement string) Deed {
	lines := strings.NewReplacer("|", "\n")
	edit := agent.Edit{Path: "/repo/dir/f", Old: lines.Replace(old), New: lines.Replace(replacement)}
	return Deed{Call: fmt.Sprint(n), Time: minute(n), Edits: []agent.Edit{edit}}
}

func TestHistoryLinksByLines(t *testing.T) {
	const block = "open the door of the old house|walk through the long hallway|close the door behind you again"
	added := " top|+" + strings.ReplaceAll(block, "|", "|+")
	rebased := pastAt(2, added)
	rebased.Committed = minute(9)
	for name, c := range map[string]struct {
		a, b    []Deed
		commits []Past
		want    []string // the sessions of each commit
	}{
		"a part of a line": {
			a: []Deed{editAt(1, "far", "near")}, commits: []Past{pastAt(2, "-far end|+near end|+by a person")},
			want: []string{"a"},
		},
		"an edit after the commit": {
			a: []Deed{editAt(3, "top", "top|"+block)}, commits: []Past{pastAt(2, added)}, want: []string{""},
		},
		"lines that were taken": {
			a:       []Deed{editAt(1, "top", "top|"+block)},
			commits: []Past{pastAt(2, added), pastAt(3, added)}, want: []string{"a", ""},
		},
		"a block that waited": {
			a:       []Deed{editAt(1, "top", "top|"+block)},
			commits: []Past{pastAt(2, " top|+other"), pastAt(3, added)}, want: []string{"", "a"},
		},
		"a line that was discarded": {
			a:       []Deed{editAt(1, "top", "top|import fmt")},
			commits: []Past{pastAt(2, " top|+other"), pastAt(3, " top|+import fmt")}, want: []string{"", ""},
		},
		"a deletion": {
			a: []Deed{editAt(1, "top|needless|", "top|")}, commits: []Past{pastAt(2, " top|-needless")}, want: []string{"a"},
		},
		"the last writer": {
			a: []Deed{editAt(1, "top", "top|"+block)}, b: []Deed{editAt(2, "top", "top|"+block)},
			commits: []Past{pastAt(3, added)}, want: []string{"b"},
		},
		"typed again in a conflict": {
			a: []Deed{editAt(1, "top", "top|"+block)}, b: []Deed{editAt(8, "top", "top|"+block)},
			commits: []Past{rebased}, want: []string{"a"},
		},
	} {
		h := NewHistory()
		h.Add("a", c.a)
		h.Add("b", c.b)
		var got []string
		for _, commit := range c.commits {
			sessions := ""
			for _, share := range h.Next(commit) {
				sessions += share.Session
			}
			got = append(got, sessions)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the commits went to %q, want %q", name, got, c.want)
		}
	}
}

func TestTranscriptPathsLeadToFiles(t *testing.T) {
	names := Commit{Others: []string{"README", "docs/README", "a.log"}}.names()
	for _, c := range []struct {
		given, file string
		want        bool
	}{
		{"/r/docs/README", "docs/README", true},
		{"/r/docs/README", "README", false},
		{"/r/README", "README", true},
		{"/r/README", "docs/README", false},
		{`C:\r\docs\README`, "docs/README", true},
		{"/r/*.log", "a.log", true},
		{"/r/docs/*", "docs/README", true},
		{"/tmp/build/*", "a.log", false},
	} {
		if got := names.target(c.file).is(c.given); got != c.want {
			t.Errorf("%s leads to %s: got %v", c.given, c.file, got)
		}
	}
}
