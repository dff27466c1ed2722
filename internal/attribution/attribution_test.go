package attribution

import (
	"slices"
	"strings"
	"testing"

	"onrecord/internal/gitrepo"
)

func TestKeysIgnoreOnlyWhatFormattersChange(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`const a = "x";`, "\tconst a='x'\r", true},
		{`items.map((x) => x),`, `items.map(x => x)`, true},
		{`a + b`, `a - b`, false},
		{`a[0]`, `a{0}`, false},
		{`名前 = 1`, `名字 = 1`, false},
		{``, `);`, false},
	} {
		if same := KeyOf(c.a) == KeyOf(c.b); same != c.same {
			t.Errorf("%q and %q: same is %v", c.a, c.b, same)
		}
	}
	lines := map[string]bool{"": true, "})": true, "} else {": true, "if err != nil {": true, "x++": false, "1": false}
	for line, short := range lines {
		if KeyOf(line).Short() != short {
			t.Errorf("%q: want short %v", line, short)
		}
	}
}

// Stored descriptions hold keys, so these values may never change.
func TestKeysAreStable(t *testing.T) {
	if got := KeyOf("\treturn total(a, 2);"); got != 0x20700df556061d5b {
		t.Errorf("got %#x", uint64(got))
	}
}

// diffOf reads lines such as "+added|-removed| kept".
func diffOf(path, lines string) *Diff {
	patch := gitrepo.Patch{Path: path, New: "new"}
	for line := range strings.SplitSeq(lines, "|") {
		patch.Lines = append(patch.Lines, gitrepo.PatchLine{Op: line[0], Text: line[1:]})
		if line[0] != '+' {
			patch.Old = "old"
		}
	}
	return NewDiff(patch)
}

// described describes the lines of a file that start with a star.
func described(path, lines string) *Description {
	d := &Description{}
	texts := strings.Split(lines, "|")
	owned := Owned(FileKeys(strings.Split(strings.ReplaceAll(lines, "*", ""), "|")), d.Number(Step{}))
	passages := owned.Passages(func(at int) bool { return strings.HasPrefix(texts[at-1], "*") })
	d.Files = []File{{Path: PathKey(path), Passages: passages}}
	return d
}

func TestAttribute(t *testing.T) {
	for name, c := range map[string]struct {
		description, path, diff string
		want                    string // a star for each of the session's lines
		holds                   bool
	}{
		"as it was":              {"one|*two|three", "f", " one|+two| three", "-*-", true},
		"in another place":       {"one|*two|three", "f", " zero| one|+two| three", "--*-", true},
		"beside a look-alike":    {"one|*same|two|three", "f", " one|+same| two|+same| three", "-*---", true},
		"only the look-alike":    {"one|*same|two|three|four", "f", " one| two| three|+same| four", "-----", false},
		"with new neighbours":    {"one|*two|three", "f", " one|+mine|+two|+more| three", "--*--", true},
		"either of two":          {"one|*same|two", "f", " one|+a|+same|+b|+same|+c| two", "-------", false},
		"committed already":      {"one|*same|two|three", "f", " one| same| two|+same| three", "-----", false},
		"beside its old self":    {"a|*}|*same|*two|b", "f", " a|+same|+x| }| same| two| b", "-------", false},
		"short lines alone":      {"one|*work()|*}|two", "f", " one|+mine()|+}| two", "--*-", false},
		"slid by git":            {"a|}|*b|*}|c", "f", " a|+}|+b| }| c", "-**--", true},
		"wrapped":                {"*call(first, second)", "f", "+call(|+first,|+second|+)", "****", true},
		"joined":                 {"*call(|*first,|*second|*)", "f", "+call(first, second);", "*", true},
		"renamed":                {"*a line of some length|*and another", "g", "+a line of some length|+and another", "**", true},
		"a trifle in a new file": {"one|*x++|two", "g", "+a|+x++|+b", "---", false},
	} {
		description, diff := described("f", c.description), diffOf(c.path, c.diff)
		verdict := Attribute(Commit{Diffs: []*Diff{diff}}, description)
		got := ""
		for _, w := range verdict.Writers[diff][1 : len(diff.After)-1] {
			got += map[bool]string{true: "*", false: "-"}[w.Step != nil]
		}
		if holds := verdict.Holds[description] != nil; got != c.want || holds != c.holds {
			t.Errorf("%s: got %s and holds %v, want %s and %v", name, got, holds, c.want, c.holds)
		}
	}
}

func TestTheLaterDescriptionOwnsALine(t *testing.T) {
	earlier, later := described("f", "one|*two|three"), described("f", "one|*two|three")
	diff := diffOf("f", " one|+two| three")
	if got := Attribute(Commit{Diffs: []*Diff{diff}}, earlier, later).Writers[diff][2]; got.Description != later {
		t.Errorf("got %+v", got)
	}
}

func FuzzDecode(f *testing.F) {
	stored, _ := described("f", "one|*two|*}|three").Encode(strings.Clone)
	f.Add(stored, " one|+two|+}| three")
	f.Add([]byte(`{"files":[{"passages":[{"at":-9,"lines":"AAAAAAAAAAAAAAAH"}]}]}`), "-a|+b")
	f.Fuzz(func(t *testing.T, stored []byte, lines string) {
		description, err := Decode(stored)
		if err != nil || strings.Contains("|"+lines+"|", "||") {
			return
		}
		diff := diffOf("f", lines)
		for at, w := range Attribute(Commit{Diffs: []*Diff{diff}}, description).Writers[diff] {
			if w != (Writer{}) && !diff.Added[at] {
				t.Errorf("line %d has a writer, and is not added", at)
			}
		}
	})
}

func TestAdrift(t *testing.T) {
	for name, c := range map[string]struct {
		diff string
		want []Swap
	}{
		"a copy below":            {" a|+b| }|+c|+}|+d| e", []Swap{{Added: 5, Kept: 3}}},
		"a copy above a deletion": {" a|+b|+}|+c| }|-d| e", []Swap{{Added: 3, Kept: 5}}},
		"a block that could sink": {" a|+}|+b| }| c", []Swap{{Added: 2, Kept: 4}}},
		"a block with an end":     {" a|+{|+b|+}| {| c", nil},
		"no copy":                 {" a|+b| }|+c| e", nil},
		"a copy of a part":        {" a|+b| }| x|+c|+}| e", nil},
		"beside its neighbour":    {" a| }|+c|+}|+d| e", nil},
	} {
		if got := diffOf("f", c.diff).Adrift(func(_, _ int) bool { return true }); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
