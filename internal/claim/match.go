package claim

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"maps"
	"slices"
	"sync"
	"unicode"

	"onrecord/internal/disk"
	"onrecord/internal/gitrepo"
)

const (
	maxText   = 4 << 20 // a larger file is known by its size and time alone
	tinyLines = 8       // editing such a file may leave none of its lines, so its words count too
)

// A signature lets a later version of a text be compared with it, and does not hold the text.
type signature struct {
	Whole string `json:"whole,omitempty"` // empty if it is not text
	Lines set    `json:"lines,omitempty"`
	Words set    `json:"words,omitempty"`
}

// A set is sorted checksums, of four bytes each.
type set []byte

func newSet(texts iter.Seq[[]byte]) (s set) {
	sums := map[uint32]bool{}
	for text := range texts {
		if bytes.ContainsFunc(text, wordy) { // a lone brace is nobody's
			sums[crc32.ChecksumIEEE(bytes.TrimSpace(text))] = true
		}
	}
	for _, sum := range slices.Sorted(maps.Keys(sums)) {
		s = binary.BigEndian.AppendUint32(s, sum)
	}
	return s
}

func wordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (s set) len() int { return len(s) / 4 }

func (s set) minus(other set) (rest set) {
	for ; len(s) >= 4; s = s[4:] {
		for len(other) >= 4 && bytes.Compare(other[:4], s[:4]) < 0 {
			other = other[4:]
		}
		if !bytes.HasPrefix(other, s[:4]) {
			rest = append(rest, s[:4]...)
		}
	}
	return rest
}

func (s set) shared(other set) int { return s.len() - s.minus(other).len() }

func sign(content []byte) signature {
	if bytes.IndexByte(content, 0) >= 0 || bytes.HasPrefix(content, []byte("version https://git-lfs")) {
		return signature{}
	}
	s := signature{Whole: disk.Key(string(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))), Lines: newSet(bytes.Lines(content))}
	if s.Lines.len() <= tinyLines && len(content) < 4096 {
		s.Words = newSet(bytes.FieldsFuncSeq(content, func(r rune) bool { return !wordy(r) }))
	}
	return s
}

// A diff is one file before a commit, in it, and in the worktree.
type diff struct {
	deleted    bool
	before     func() signature
	after, now signature
	stat       stat
}

// newDiff starts git only for a file that is not committed just as it is in the worktree.
func newDiff(repo *gitrepo.Repo, blobs *gitrepo.Blobs, change gitrepo.Change) diff {
	signBlob := func(name string) signature {
		if name == "" {
			return sign(nil)
		}
		content, err := blobs.Read(name, maxText)
		if err != nil {
			return signature{}
		}
		return sign(content)
	}
	d := diff{deleted: change.New == "", before: sync.OnceValue(func() signature { return signBlob(change.Old) })}
	var content []byte
	d.stat, d.now, content = look(repo, change.Path)
	if d.after = d.now; !gitrepo.IsBlob(change.New, content) {
		d.after = signBlob(change.New)
	}
	return d
}

// complete reports whether the commit leaves nothing of the file uncommitted.
func (d diff) complete() bool {
	return d.stat.Missing || d.after.Whole == "" || d.now.Whole == "" || d.after.Whole == d.now.Whole
}

// contains reports whether the commit holds the session's change, perhaps in part or edited.
func (d diff) contains(c Claim) bool {
	switch {
	case c.Missing || d.deleted:
		return c.Missing && d.deleted
	case c.Whole == "" || d.after.Whole == "":
		return c.stat == d.stat
	case c.Whole == d.after.Whole:
		return true
	}
	before := d.before()
	if written := c.Lines.minus(before.Lines); written.len() > 0 {
		words := c.Words.minus(before.Words)
		return substantial(written, d.after.Lines.minus(before.Lines)) || words.len() > 0 && 2*words.shared(d.after.Words) > words.len()
	}
	removed := before.Lines.minus(c.Lines)
	return removed.len() > 0 && 2*removed.minus(d.after.Lines).len() > removed.len()
}

// substantial tells kept work from the stray line that any two versions of a file share:
// a quarter of what the session wrote is there, or it makes up half of what the commit adds.
func substantial(written, added set) bool {
	kept := written.shared(added)
	return kept > 0 && (4*kept >= written.len() || 2*kept >= added.len())
}
